#pragma once

#include "gcnregs/device/target.h"
#include "gcnregs/model/report.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

struct Definition {
  std::string name;
  std::int64_t value = 1;
};

struct Options {
  std::optional<Target> device;         ///< Retargets sources, and selects among binaries.
  std::optional<Target> fallbackDevice; ///< For a source that names no target.
  std::vector<std::string> includeDirectories;
  std::vector<Definition> definitions;
  unsigned waveSize = 0;     ///< For code that does not state one; 0 to infer it.
  std::string kernelPattern; ///< A regular expression; empty selects every kernel.
  std::vector<std::string> enabledRules;
  std::vector<std::string> disabledRules;
  bool measureLiveness = true; ///< No rule needs it, so a check is faster without.
  /// The most that a compressed bundle, a section or a macro expansion may grow to.
  std::uint64_t maxExpandedBytes = std::uint64_t{2} << 30;
};

/// Checks and measures kernels in this process. Keep one for many inputs, since it caches
/// decoded instructions, and give each thread its own.
///
/// LLVM's assembler can abort or hang on hostile input. The command-line tool contains that in
/// worker processes; this class does not.
class Checker {
public:
  /// Throws `Error` for an unknown rule or a malformed pattern.
  explicit Checker(Options options = {});
  Checker(Checker&&) noexcept;
  Checker& operator=(Checker&&) noexcept;
  ~Checker();

  /// An input that cannot be read or understood is listed in `Result::failures`.
  Result checkFile(const std::string& path);

  /// `name` appears in locations, and its folder is searched for included files.
  Result checkBuffer(std::string_view contents, const std::string& name);

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

} // namespace gcnregs
