// Opens `ar` archives with LLVM's reader, and passes each member to the visitor. The symbol table
// is compared with the members, to detect an archive that was cut off between two of them.

#include "input/bytes.h"
#include "input/container/container.h"

#include <llvm/DebugInfo/DWARF/LowLevel/DWARFDataExtractorSimple.h>
#include <llvm/Object/Archive.h>

#include <algorithm>

namespace gcnregs::input {
namespace {

using llvm::object::Archive;

void visit(const Archive::Child& child, Bytes archive, bool isThin, MemberVisitor& visitor) {
  const std::string name = require(child.getName(), "a member's name is damaged").str();
  llvm::Expected<llvm::StringRef> contents = child.getBuffer();
  if (!contents)
    return visitor.damaged(name, "cannot be read: " + llvm::toString(contents.takeError()));
  Bytes bytes = asBytes(*contents);
  if (const std::uint64_t room = archive.data() + archive.size() - bytes.data();
      !isThin && bytes.size() > room) {
    visitor.damaged(name, "it is cut off");
    bytes = bytes.first(room);
  }
  visitor.member(name, bytes);
}

/// Returns the member offsets that the symbol table lists. The table is read here because LLVM's
/// iterator would trust its counts.
std::vector<std::uint64_t> indexedMembers(const Archive& archive) {
  const Archive::Kind kind = archive.kind();
  const bool isGnu = kind == Archive::K_GNU || kind == Archive::K_GNU64;
  const bool isBsd = kind == Archive::K_BSD || kind == Archive::K_DARWIN;
  std::vector<std::uint64_t> offsets;
  if (!isGnu && !isBsd && kind != Archive::K_COFF)
    return offsets;
  // Unlike `DataExtractor`, this subclass has the same constructor in LLVM 22 and 23.
  const llvm::DWARFDataExtractorSimple table(archive.getSymbolTable(), /*IsLittleEndian=*/!isGnu,
                                             8);
  const unsigned width = kind == Archive::K_GNU64 ? 8 : 4;
  std::uint64_t at = 0;
  // A BSD table states its size in bytes instead of a count, and each entry has the offset of the
  // symbol's name before the offset of the member.
  for (std::uint64_t left = table.getUnsigned(&at, width) / (isBsd ? 8 : 1); left > 0; --left) {
    at += isBsd ? width : 0;
    if (!table.isValidOffsetForDataOfSize(at, width))
      break;
    offsets.push_back(table.getUnsigned(&at, width));
  }
  return offsets;
}

/// Whether the symbol table names a member that the archive lacks. This is the only sign that an
/// archive was cut off between two members.
bool lacksIndexedMember(const Archive& archive, std::span<const Archive::Child> children) {
  return llvm::any_of(indexedMembers(archive), [&](std::uint64_t offset) {
    return offset != 0 &&
           !std::ranges::binary_search(children, offset, {}, &Archive::Child::getChildOffset);
  });
}

} // namespace

void openArchive(Bytes bytes, const std::string& path, MemberVisitor& visitor) {
  constexpr std::string_view kWhat = "the archive is cut off or damaged";
  const auto archive = require(Archive::create({asText(bytes), path}), kWhat);
  std::vector<Archive::Child> children;
  llvm::Error error = llvm::Error::success();
  for (const Archive::Child& child : archive->children(error))
    children.push_back(child);
  if (error)
    visitor.damaged("", std::string(kWhat) + ": " + llvm::toString(std::move(error)));
  else if (lacksIndexedMember(*archive, children))
    visitor.damaged("", std::string(kWhat) + ": its symbol table names a member that it lacks");
  for (const Archive::Child& child : children)
    visit(child, bytes, archive->isThin(), visitor);
}

} // namespace gcnregs::input
