#include "input/bytes.h"
#include "input/container/container.h"

#include <llvm/Object/Archive.h>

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
  for (const Archive::Child& child : children)
    visit(child, bytes, archive->isThin(), visitor);
}

} // namespace gcnregs::input
