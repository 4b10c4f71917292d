#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

namespace gcnregs::output {

/// A unified diff between a source and the same source with its fixes made.
void writePatch(llvm::raw_ostream& out, const std::string& file, llvm::StringRef before,
                llvm::StringRef after);

} // namespace gcnregs::output
