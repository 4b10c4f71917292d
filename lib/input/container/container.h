#pragma once

#include "model/code.h"

#include <string>

namespace gcnregs::input {

/// Receives what a container holds. A name may be empty.
class MemberVisitor {
public:
  virtual ~MemberVisitor() = default;

  /// The bytes may last only for the call.
  virtual void member(const std::string& name, Bytes bytes) = 0;
  virtual void damaged(const std::string& name, const std::string& reason) = 0;
};

// Each of these goes on after a damaged member, and throws `Error` if it can read nothing more.

/// One or more offload bundles and offload binaries, with padding between them.
void openOffloadSequence(Bytes bytes, std::uint64_t maxExpandedBytes, MemberVisitor& visitor);
/// An ELF or COFF file for a CPU.
void openHostFile(Bytes bytes, MemberVisitor& visitor);
/// `path` is where the members of a thin archive are looked for.
void openArchive(Bytes bytes, const std::string& path, MemberVisitor& visitor);
/// A program of Mesa's Clover.
void openGallium(Bytes bytes, MemberVisitor& visitor);

bool isGallium(Bytes bytes);
/// Where the next offload bundle or binary may start; the size of `bytes` if nowhere.
size_t findOffloadMagic(Bytes bytes, size_t from);

} // namespace gcnregs::input
