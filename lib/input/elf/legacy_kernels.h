#pragma once

#include "input/elf/elf_file.h"
#include "model/kernel.h"

namespace gcnregs::input {

struct LegacyKernel {
  Kernel kernel; ///< The kernel, whose `code` and `entry` are not set yet.
  ElfFile::Symbol symbol;
  std::uint64_t headerSize = 0;
  /// The offset of the kernel's RSRC1 value in `.AMDGPU.config`, if that section describes the
  /// kernel.
  std::optional<std::uint64_t> configOffset = {};
};

constexpr llvm::StringRef kMesaConfigSection = ".AMDGPU.config";

/// The kernels that start with a header, as in code object v2, or that Mesa's `.AMDGPU.config`
/// describes. Throws `Error` for graphics shaders.
std::vector<LegacyKernel> findLegacyKernels(const ElfFile& file, const Target& target,
                                            unsigned waveSize);

/// Removes the decoration that AMD's OpenCL drivers add to a kernel's name, so that
/// "&__OpenCL_search_kernel" becomes "search". Any other symbol is returned unchanged.
llvm::StringRef openClKernelName(llvm::StringRef symbol);

} // namespace gcnregs::input
