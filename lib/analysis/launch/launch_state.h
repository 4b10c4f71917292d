#pragma once

#include "isa/instruction.h"
#include "model/kernel.h"

#include <optional>
#include <string>
#include <vector>

namespace gcnregs::analysis {

// Where gfx12 delivers the workgroup ids.
constexpr isa::Registers kWorkgroupIdX{isa::RegisterFile::Ttmp, 1, 9};
constexpr isa::Registers kWorkgroupIdsYZ{isa::RegisterFile::Ttmp, 1, 7};

/// Something that the hardware puts into registers before a wave starts.
struct LaunchValue {
  enum class Kind : std::uint8_t { Number, Address, KernargPointer, Argument };

  isa::Registers registers;
  std::string_view meaning; ///< For messages.
  Kind kind = Kind::Number;
};

std::vector<LaunchValue> launchValues(const Kernel& kernel, const Descriptor& descriptor);

std::optional<isa::Registers> kernargPointerOf(const Kernel& kernel, const Descriptor& descriptor);

struct LaunchHint {
  Field field;
  std::string message;
};

/// The setting that would give an unset register the value which the code likely expects there.
std::optional<LaunchHint> explainUnset(const Kernel& kernel, const Descriptor& descriptor,
                                       isa::Registers reg, bool isUsedAsPointer);

} // namespace gcnregs::analysis
