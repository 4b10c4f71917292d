#pragma once

#include "gcnregs/model/report.h"
#include "gcnregs/options.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// Checks and measures kernels in the calling process. Reuse one `Checker` for many inputs, because
/// it caches decoded instructions. Give each thread its own `Checker`.
///
/// LLVM's assembler and DWARF reader can abort or hang on hostile input, and the calling process
/// then aborts or hangs with them. To survive such input, use a `Workspace`, which runs LLVM in
/// worker processes.
class Checker {
public:
  /// Throws `Error` if the options name an unknown rule, or have a malformed pattern.
  explicit Checker(Options options = {});
  Checker(Checker&&) noexcept;
  Checker& operator=(Checker&&) noexcept;
  ~Checker();

  /// Checks the file at `path`. If the file cannot be read or understood, it is listed in
  /// `Result::failures`.
  Result checkFile(const std::string& path);

  /// Checks `contents` as if they were a file called `name`. The locations of findings have that
  /// name, and included files are looked for in its folder.
  Result checkBuffer(std::string_view contents, const std::string& name);

private:
  class Implementation;
  std::unique_ptr<Implementation> implementation;
};

} // namespace gcnregs
