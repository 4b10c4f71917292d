#pragma once

#include <llvm/Support/raw_ostream.h>

#include <chrono>
#include <optional>
#include <string_view>

namespace gcnregs::tool {

/// Turns colour on for each standard stream that is a terminal, unless NO_COLOR is set.
void setUpConsole();

/// Prints "gcnregs: error: " and the message on standard error.
void printError(std::string_view message);
void printNote(std::string_view message);

/// Shows the progress of a long run in one line, if standard error is a terminal.
class ProgressLine {
public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(size_t done, size_t total);

private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point due = Clock::now() + std::chrono::milliseconds(500);
  bool isShown = false;
};

/// Returns the value of COLUMNS, or else the width of the terminal on standard output, if any.
std::optional<size_t> terminalWidth();

/// Flushes standard output. If writing has failed, prints an error and returns false.
bool finishOutput();

} // namespace gcnregs::tool
