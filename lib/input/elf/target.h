#pragma once

#include "gcnregs/device/target.h"
#include "gcnregs/error.h"
#include "input/elf/elf_file.h"

namespace gcnregs::input {

/// Thrown for a code object that is intact, but is for a processor that the device table lacks.
class UnknownProcessor : public Error {
public:
  using Error::Error;
};

/// Returns the target that a code object names. If the ELF header names the target, nothing else is
/// read. Otherwise the target comes from the ISA note or a kernel header of code object v2. Throws
/// `UnknownProcessor`, or `Error` if the file is damaged.
std::optional<Target> targetOfCodeObject(Bytes bytes);

/// Returns the version of a code object's generic target. The result has a meaning only if the
/// target is generic.
unsigned genericVersionOf(Bytes bytes);

/// The target of the ISA version note of code object v2.
std::optional<Target> targetOfIsaNote(const ElfFile& file);

} // namespace gcnregs::input
