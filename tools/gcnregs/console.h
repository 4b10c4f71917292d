#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string_view>

namespace gcnregs::tool {

/// Turns colour on for each standard stream that is a terminal, unless NO_COLOR is set.
void setUpConsole();

/// "gcnregs: error: ..." on standard error.
void printError(std::string_view message);
void printNote(std::string_view message);

/// Flushes standard output, and says so if that fails.
bool finishOutput();

} // namespace gcnregs::tool
