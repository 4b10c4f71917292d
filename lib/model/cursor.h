#pragma once

// What an editor asks about the word under its cursor, and the answer.

#include "gcnregs/model/finding.h"

namespace gcnregs {

struct Cursor {
  std::string file; ///< An absolute path.
  unsigned line = 0;
  std::string word;        ///< A symbol, or registers such as "v5" or "s[4:7]".
  unsigned occurrence = 0; ///< How many earlier operands of its statement have the word too.
  unsigned statement = 0;  ///< How many earlier statements of the line have it.
  /// If the word starts a statement, and so may be a mnemonic, its column. Otherwise 0.
  unsigned mnemonicColumn = 0;
};

/// An operand of the instruction under the cursor.
struct OperandFacts {
  std::string registers;
  bool isRead = false;
  /// None if it is as at the launch, or is only written here.
  std::optional<Location> writtenAt = {};
  std::optional<Location> readAt = {};
  std::optional<Location> loadInFlight = {};
};

/// A memory operation that may be in flight before a wait.
struct OperationAtWait {
  std::string registers; ///< What it loads, with the source's name for that. Empty for a store.
  Location location;
  bool isRetired = false;
};

/// The instruction whose mnemonic is under the cursor.
struct InstructionFacts {
  std::string text; ///< As the disassembler spells it.
  std::vector<std::string> writes = {};
  std::vector<std::string> reads = {};
  std::vector<std::string> counters = {}; ///< The counters that count it until it is done.
  /// A sentence for each hazard that the instruction can start, with the distance that it needs.
  std::vector<std::string> hazards = {};
  unsigned waitStates = 0; ///< What it supplies, if it is an `s_nop`.
  std::optional<std::vector<OperationAtWait>> inFlight = {}; ///< Set if it is a wait.
};

struct CursorFacts {
  std::optional<std::int64_t> value; ///< The value of the symbol under the cursor.
  std::optional<Location> definition;
  std::optional<OperandFacts> operand;
  std::optional<InstructionFacts> instruction;

  /// Whether an instruction with the word was found, so that no other kernel need be asked.
  [[nodiscard]] bool isSettled() const { return operand || instruction; }
};

/// Registers that some operand of a source names through a symbol.
struct NamedRegisters {
  std::string name;
  char file = 'v';
  unsigned first = 0;
  unsigned count = 0;

  auto operator<=>(const NamedRegisters&) const = default;
};

} // namespace gcnregs
