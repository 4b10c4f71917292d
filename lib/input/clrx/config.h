#pragma once

#include "input/clrx/sources.h"
#include "input/clrx/symbols.h"
#include "isa/instruction.h"

#include <map>

namespace gcnregs::input::clrx {

enum class BinaryFormat : std::uint8_t { Amd, Amdcl2, Gallium, Rocm, Raw };

/// What the directives of one kernel say.
struct KernelConfig {
  struct Setting {
    std::int64_t value = 1;
    Origin origin;
  };

  /// Reads a directive's operands if the directive configures a kernel. Returns whether it does.
  bool read(llvm::StringRef directive, Cursor& cursor, Symbols& symbols, Origin place);

  [[nodiscard]] const Setting* find(llvm::StringRef directive) const;
  /// Returns the setting that gives a field its value, or null if the source has no such directive.
  [[nodiscard]] const Setting* settingOf(Field field) const;

  std::string name;
  Origin origin;
  std::map<std::string, Setting, std::less<>> settings;
  /// The `.entry` directives of `.proginfo`, by their keys.
  std::map<std::int64_t, Setting> entries;
  /// The registers that the kernel's instructions write. clrxasm derives the register counts from
  /// these if the source states none.
  isa::Footprint written;
};

/// The settings that apply to all kernels of a source.
struct Platform {
  BinaryFormat format = BinaryFormat::Amd;
  std::int64_t policy = 0;
};

/// Gives a kernel the descriptor that clrxasm would write. `header` holds the bytes that the source
/// put where a kernel header goes, for a kernel with no `.config`.
void describeKernel(const KernelConfig& config, const Platform& platform, Bytes header,
                    Kernel& kernel);

} // namespace gcnregs::input::clrx
