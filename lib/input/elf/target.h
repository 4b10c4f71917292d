#pragma once

#include "gcnregs/device/target.h"
#include "gcnregs/error.h"
#include "input/elf/elf_file.h"

namespace gcnregs::input {

/// Sound code, but for a processor that the device table lacks.
class UnknownProcessor : public Error {
public:
  using Error::Error;
};

/// The target that a code object names: in its header, which is all that is touched then, or in
/// the older ways. Throws `UnknownProcessor`, or `Error` if it is damaged.
std::optional<Target> targetOfCodeObject(Bytes bytes);

/// The version of its generic target, if that is what it has.
unsigned genericVersionOf(Bytes bytes);

/// The target of the ISA version note of code object v2.
std::optional<Target> targetOfIsaNote(const ElfFile& file);

} // namespace gcnregs::input
