#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// A place in a source or a binary. What does not apply is empty or 0.
struct Location {
  std::string file;
  std::string member; ///< The way to a code object inside the file, if it is a container.
  unsigned line = 0;  ///< Counted from 1, as is `column`, which counts bytes.
  unsigned column = 0;
  std::string symbol;                  ///< The kernel or function that holds the instruction.
  std::optional<std::uint64_t> offset; ///< The instruction's distance from `symbol`, in bytes.
  std::string text;                    ///< The source line, or the disassembled instruction.
};

/// A further place that helps to understand a finding.
struct Note {
  /// A `Remark` says something of its own. Each other kind is one step on the way between an
  /// instruction and the text that its author wrote.
  enum class Kind : std::uint8_t {
    Remark,
    MacroCall,
    MacroBody,
    Repetition,
    Include,
    CompiledLine
  };

  std::string message;
  Location location;
  Kind kind = Kind::Remark;
};

enum class Severity : std::uint8_t { Warning, Error };

constexpr std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

/// Replaces `size` bytes within one line. The replacement may have several lines.
struct Edit {
  Location location;
  unsigned size = 0;
  std::string replacement;
};

struct Fix {
  bool isSafe = true; ///< It only raises a count, tightens a wait or lengthens an `s_nop`.
  std::vector<Edit> edits;
};

/// How bad a finding is, for those that can get better without going away.
struct Measure {
  static constexpr std::string_view kWaves = "waves"; ///< The one measure of which more is better.

  std::string name; ///< It tells a kernel's findings of one rule apart.
  std::uint64_t amount = 0;
  std::uint64_t limit = 0; ///< The amount at which the finding would go away.
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  std::string message;
  std::string kernel; ///< The symbol; empty if the source did not assemble.
  std::string target;
  Location location;
  std::vector<Note> notes;
  std::optional<Fix> fix = {};
  /// Where a source is checked for several targets: all that have this finding, `target` first.
  std::vector<std::string> targets = {};
  std::optional<Measure> measure = {};
  /// For compiled code with debug information, the line of the kernel's own source.
  std::optional<Location> source = {};

  // Messages are for people, and may be reworded. Programs and baselines read the fields below.

  /// Which of the rule's kinds of fault this is, such as "load-past-end".
  std::string cause = {};
  std::string registers =
      {}; ///< The registers at fault, such as "v[4:5]". Empty if there are none.
  /// The numbers, registers and mnemonics that tell this fault from another of the same cause.
  std::vector<std::string> figures = {};
  /// False if the fault depends on a path, on timing, or on code that may not be the kernel's.
  bool isCertain = true;
  unsigned places = 1; ///< How many places in the kernel have this fault. `location` is the first.
  std::string predicate =
      {}; ///< The message without the kernel's name, for tables that have a column for that.
};

} // namespace gcnregs
