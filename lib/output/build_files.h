#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <span>
#include <string>

namespace gcnregs::output {

/// A rule for Make or Ninja, with an empty one for each dependency, so that any may be deleted.
std::string depfileOf(const std::string& target, std::span<const std::string> dependencies);
/// Whether `depfileOf` may have written it.
bool isDepfile(llvm::StringRef text);

/// A unified diff of two texts that have the same number of lines.
void writePatch(llvm::raw_ostream& out, const std::string& file, llvm::StringRef before,
                llvm::StringRef after);

} // namespace gcnregs::output
