#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

namespace gcnregs::output {

/// Writes a unified diff between a source and the same source with its fixes applied.
void writePatch(llvm::raw_ostream& out, const std::string& file, llvm::StringRef before,
                llvm::StringRef after);

} // namespace gcnregs::output
