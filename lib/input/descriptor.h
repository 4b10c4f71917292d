#pragma once

#include "model/kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::input {

constexpr size_t kDescriptorSize = 64;
constexpr size_t kDescriptorEntryField = 16;

/// Fills in the wave size and the descriptor of a kernel whose target is set, from the 64 bytes
/// of a code object v3 or later.
void readKernelDescriptor(Bytes bytes, Kernel& kernel);

/// Whether the bytes start with an `amd_kernel_code_t`, the header of code object v2.
bool isKernelHeader(Bytes bytes);

/// The target that such a header names, if it names a known one.
std::optional<Target> targetOfKernelHeader(Bytes bytes);

/// As `readKernelDescriptor`, from such a header. Returns its distance to the first instruction.
std::uint64_t readKernelHeader(Bytes bytes, Kernel& kernel);

/// As `readKernelDescriptor`, for formats that hold only the two registers. They do not say what
/// the user SGPRs are for.
void readProgramRegisters(std::uint32_t rsrc1, std::uint32_t rsrc2, Kernel& kernel);

/// For a format that states no wave size. Gives the kernel the size that the user has `requested`,
/// or with 0 the size `likely` as a guess. `describe` fills in the descriptor of a kernel whose
/// wave size is set.
void describeAtUnstatedWaveSize(Kernel& kernel, unsigned requested, unsigned likely,
                                llvm::function_ref<void(Kernel&)> describe);

/// As `readKernelDescriptor`, for formats that state counts and no launch state. The wave size is
/// set already. `counts.sgprs` includes the extras.
void describeByCounts(RegisterCounts counts, Kernel& kernel);

} // namespace gcnregs::input
