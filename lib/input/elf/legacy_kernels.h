#pragma once

#include "input/elf/elf_file.h"
#include "model/kernel.h"

namespace gcnregs::input {

struct LegacyKernel {
  Kernel kernel; ///< All but its code and its entry.
  ElfFile::Symbol symbol;
  std::uint64_t headerSize = 0;
  /// Where in `.AMDGPU.config` its RSRC1 lies, if that is what describes it.
  std::optional<std::uint64_t> configOffset = {};
};

constexpr llvm::StringRef kMesaConfigSection = ".AMDGPU.config";

/// The kernels that start with a header, as in code object v2, or that Mesa's `.AMDGPU.config`
/// describes. Throws `Error` for graphics shaders.
std::vector<LegacyKernel> findLegacyKernels(const ElfFile& file, const Target& target,
                                            unsigned waveSize);

/// "search" for "&__OpenCL_search_kernel", as AMD's OpenCL drivers name it.
llvm::StringRef openClKernelName(llvm::StringRef symbol);

} // namespace gcnregs::input
