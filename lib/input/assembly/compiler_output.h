#pragma once

// A compiler that is newer than the linked LLVM writes directives which that LLVM does not know. A
// compiler makes no typos, so an unknown directive in its output can be skipped if it cannot affect
// the analysis.

#include "input/assembly/mode.h"

namespace gcnregs::input {

/// Whether the text has the marks that LLVM's code generator leaves in all of its assembly.
bool isCompilerOutput(llvm::StringRef text);

/// The major version in `.ident "clang version 23.1.3"`; 0 if there is none.
unsigned clangVersionOf(llvm::StringRef text);

/// Overwrites with spaces the statements that `assembly` failed on, and all similar statements,
/// provided that they produce no code and affect no rule. Line numbers do not change. Returns the
/// names of the directives, symbols and metadata keys that were blanked.
std::vector<std::string> blankHarmlessStatements(std::string& text, const Assembly& assembly);

} // namespace gcnregs::input
