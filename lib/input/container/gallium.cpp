// Extracts the code from a program binary of Clover, Mesa's OpenCL driver. Clover writes a table of
// kernels, whose layout has grown from version to version, and then a Mesa object. That object
// describes its kernels fully, so the table is skipped by searching for the ELF magic.

#include "input/bytes.h"
#include "input/container/container.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

std::uint32_t wordAt(Bytes bytes, size_t offset) {
  return numberAt<std::uint32_t>(bytes, offset, "the Gallium program");
}

/// Returns the offset of the ELF object, or 0 if there is none. The two words before the object
/// must hold its size plus 4 and its size.
size_t objectOffset(Bytes bytes) {
  constexpr size_t kLargestTable = 1 << 22;
  const size_t at = asText(bytes).take_front(kLargestTable).find(llvm::ELF::ElfMagic, 16);
  return at != llvm::StringRef::npos && wordAt(bytes, at - 8) == wordAt(bytes, at - 4) + 4 ? at : 0;
}

} // namespace

// The format has no magic number. A file starts with the number of kernels and the name of the
// first kernel, so those are checked for plausibility.
bool isGallium(Bytes bytes) {
  if (bytes.size() < 16 || wordAt(bytes, 0) - 1 > 0xffff || wordAt(bytes, 4) - 1 > 0xfff)
    return false;
  return llvm::all_of(asText(bytes).substr(8, wordAt(bytes, 4)), llvm::isPrint) &&
         objectOffset(bytes) != 0;
}

void openGallium(Bytes bytes, MemberVisitor& visitor) {
  const size_t at = objectOffset(bytes);
  visitor.member("", slice(bytes, at, wordAt(bytes, at - 4), "the Gallium program's code"));
}

} // namespace gcnregs::input
