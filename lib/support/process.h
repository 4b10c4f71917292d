#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gcnregs {

struct ProgramOutput {
  bool succeeded = false;
  bool isCutOff = false; ///< It wrote more than it was allowed to, and was ended.
  std::string output;
  std::string errors;
};

/// Runs the program at `arguments[0]`, with no shell. Its standard input is a regular file that
/// holds `input`. The program and its children end when this call or this process does. Throws
/// `Error` if it cannot be started.
ProgramOutput runProgram(const std::vector<std::string>& arguments, std::string_view input,
                         std::uint64_t maxOutputBytes);

} // namespace gcnregs
