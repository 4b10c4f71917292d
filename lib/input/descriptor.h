#pragma once

#include "model/kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::input {

constexpr size_t kDescriptorSize = 64;
constexpr size_t kDescriptorEntryField = 16;

/// Fills in a kernel's wave size and descriptor from the 64-byte kernel descriptor of code object
/// v3 or later. The kernel's target must be set already.
void readKernelDescriptor(Bytes bytes, Kernel& kernel);

/// Whether the bytes start with an `amd_kernel_code_t`, the header of code object v2.
bool isKernelHeader(Bytes bytes);

/// Returns the target that an `amd_kernel_code_t` header names, or nothing if it is unknown.
std::optional<Target> targetOfKernelHeader(Bytes bytes);

/// Like `readKernelDescriptor`, for an `amd_kernel_code_t` header. Returns the distance in bytes
/// from the start of the header to the kernel's first instruction.
std::uint64_t readKernelHeader(Bytes bytes, Kernel& kernel);

/// Like `readKernelDescriptor`, for formats that hold only the registers COMPUTE_PGM_RSRC1 and
/// COMPUTE_PGM_RSRC2. Those registers do not say what the user SGPRs are for.
void readProgramRegisters(std::uint32_t rsrc1, std::uint32_t rsrc2, Kernel& kernel);

/// Sets the wave size and descriptor of a kernel whose format states no wave size. The kernel gets
/// the `requested` size if its processor supports that size, and otherwise `likely` as a guess.
/// `describe` must fill in the descriptor of a kernel whose wave size is set. After a guess, it is
/// called for the other wave size too.
void describeAtUnstatedWaveSize(Kernel& kernel, unsigned requested, unsigned likely,
                                llvm::function_ref<void(Kernel&)> describe);

/// Like `readKernelDescriptor`, for formats that state register counts but no launch state. The
/// kernel's wave size must be set already. `counts.sgprs` includes the extra SGPRs, such as VCC.
void describeByCounts(RegisterCounts counts, Kernel& kernel);

} // namespace gcnregs::input
