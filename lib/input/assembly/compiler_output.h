#pragma once

// A compiler that is newer than the linked LLVM writes directives which that LLVM does not know.
// Unlike a person, it makes no typos, so those that cannot matter may be passed over.

#include "input/assembly/mode.h"

namespace gcnregs::input {

/// Whether the text has the marks that LLVM's code generator leaves in all of its assembly.
bool isCompilerOutput(llvm::StringRef text);

/// The major version in `.ident "clang version 23.1.3"`; 0 if there is none.
unsigned clangVersionOf(llvm::StringRef text);

/// Blanks the statements that `assembly` failed on, and all like them, where they make no code and
/// bear on no rule. Lines keep their numbers. Returns the names of what was blanked.
std::vector<std::string> blankHarmlessStatements(std::string& text, const Assembly& assembly);

} // namespace gcnregs::input
