#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <string>

namespace gcnregs::output {

/// Makes text from an input safe for a terminal. Control characters other than the tab become
/// escapes such as "\x1B", and characters that reorder text become escapes such as "\u202E".
std::string printable(llvm::StringRef text);

/// Writes text unchanged, since another program may read it back. Only if the stream is a terminal
/// does each line go through `printable`.
void writeVerbatim(llvm::raw_ostream& out, llvm::StringRef text);

/// Returns the number of terminal columns that printable text occupies.
size_t widthOf(llvm::StringRef text);

enum class Style : std::uint8_t { Strong, Error, Warning, Note, Good };

/// Writes the text in a style, or as plain text if the stream has colours off.
void writeStyled(llvm::raw_ostream& out, Style style, llvm::StringRef text);

} // namespace gcnregs::output
