#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gcnregs {

struct ProgramOutput {
  bool succeeded = false;
  bool isCutOff = false; ///< The program wrote more than it was allowed to, and was killed.
  std::string output;
  std::string errors;
};

/// Runs the program at `arguments[0]`, with no shell. Its standard input is a regular file that
/// holds `input`. The program and its children are killed when this call returns or this process
/// ends. Throws `Error` if the program cannot be started.
ProgramOutput runProgram(const std::vector<std::string>& arguments, std::string_view input,
                         std::uint64_t maxOutputBytes);

} // namespace gcnregs
