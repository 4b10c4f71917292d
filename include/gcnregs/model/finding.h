#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs {

/// A place in a source or a binary. A field that does not apply is empty or 0.
struct Location {
  std::string file;
  /// If the file is a container, such as an archive, the path of the code object within the file.
  std::string member;
  unsigned line = 0; ///< Lines and columns count from 1. A column counts bytes.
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

/// Replaces `size` bytes at `location`. Those bytes lie within one line, but the replacement may
/// have several lines.
struct Edit {
  Location location;
  unsigned size = 0;
  std::string replacement;
};

/// The edits of a source that make a finding go away.
struct Fix {
  /// Whether the fix only raises a declared count, tightens a wait or lengthens an `s_nop`.
  bool isSafe = true;
  std::vector<Edit> edits;
};

/// Says how bad a finding is. Only a finding that can get better without going away has a measure,
/// such as a budget that is exceeded by some amount.
struct Measure {
  /// The name of the only measure for which a higher amount is better.
  static constexpr std::string_view kWaves = "waves";

  /// What is measured. The name tells apart the findings that one rule has for one kernel.
  std::string name;
  std::uint64_t amount = 0;
  std::uint64_t limit = 0; ///< The amount at which the finding would go away.
};

/// One problem that a rule has found.
struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  std::string message;
  std::string kernel; ///< The kernel's symbol. It is empty if the source did not assemble.
  std::string target;
  Location location;
  std::vector<Note> notes;
  std::optional<Fix> fix = {};
  /// If a source is checked for several targets, this lists all targets that have this finding. The
  /// first is `target`.
  std::vector<std::string> targets = {};
  std::optional<Measure> measure = {};
  /// The line in the kernel's own source from which the code was compiled. It is set only for
  /// compiled code with debug information.
  std::optional<Location> source = {};

  // Messages are for people, and may be reworded. Programs and baselines read the fields below.

  /// Which of the rule's kinds of fault this is, such as "load-past-end".
  std::string cause = {};
  /// The registers at fault, such as "v[4:5]". It is empty if the fault is not about registers.
  std::string registers = {};
  /// The numbers, registers and mnemonics that tell this fault from another of the same cause.
  std::vector<std::string> figures = {};
  /// False if the fault depends on a path, on timing, or on code that may not be the kernel's.
  bool isCertain = true;
  unsigned places = 1; ///< How many places in the kernel have this fault. `location` is the first.
  /// The message without the kernel's name, for tables that show the kernel in a column of its own.
  std::string predicate = {};
};

} // namespace gcnregs
