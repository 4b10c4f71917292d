#pragma once

#include "gcnregs/device/target.h"
#include "input/elf/elf_file.h"

namespace gcnregs::input {

/// The target that a code object names: in its header, which is all that is touched then, or in
/// the older ways. Throws `Error` for an unknown processor.
std::optional<Target> targetOfCodeObject(Bytes bytes);

/// The version of its generic target, if that is what it has.
unsigned genericVersionOf(Bytes bytes);

/// The target of the ISA version note of code object v2.
std::optional<Target> targetOfIsaNote(const ElfFile& file);

} // namespace gcnregs::input
