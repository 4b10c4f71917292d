#pragma once

// The program binaries of AMD's OpenCL drivers from before ROCm. AMD never documented them; the
// layouts are those that the CLRX project found.

#include "gcnregs/device/target.h"
#include "input/module.h"

#include <memory>

namespace gcnregs::input {

/// Catalyst's format for OpenCL 1.2 stores each kernel as an ELF file of its own, inside the
/// program's ELF file.
std::vector<Target> targetsOfCatalyst(Bytes bytes);
std::unique_ptr<Module> readCatalyst(Bytes bytes, const Target& target);

/// The AMDCL2 format for OpenCL 2.0 stores a code object v2 inside the program's ELF file. Early
/// drivers stored bare kernels there instead.
std::vector<Target> targetsOfAmdcl2(Bytes bytes);
std::unique_ptr<Module> readAmdcl2(Bytes bytes, const Target& target);

// Keys of a Catalyst kernel's program information.
constexpr std::uint32_t kCatalystRsrc2 = 0x2e13;
constexpr std::uint32_t kCatalystVgprs = 0x80001041;
constexpr std::uint32_t kCatalystSgprs = 0x80001042;
constexpr std::uint32_t kCatalystScratchDwords = 0x80001045;

/// Gives a kernel the descriptor that Catalyst would give it. `sgprs` does not include VCC.
void describeCatalystKernel(unsigned vgprs, unsigned sgprs, std::uint32_t rsrc2, Kernel& kernel);

} // namespace gcnregs::input
