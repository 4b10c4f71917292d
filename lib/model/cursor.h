#pragma once

// Describes the word under an editor's cursor, and holds what the analyses know about that word.

#include "gcnregs/model/finding.h"

namespace gcnregs {

struct Cursor {
  std::string file; ///< An absolute path.
  unsigned line = 0;
  std::string word; ///< A symbol, or registers such as "v5" or "s[4:7]".
  /// The number of earlier operands in the same statement that also contain the word.
  unsigned occurrence = 0;
  /// The number of earlier statements on the same line that also contain the word.
  unsigned statement = 0;
  /// The word's column if the word starts a statement, and so may be a mnemonic. Otherwise it is 0.
  unsigned mnemonicColumn = 0;
};

/// An operand of the instruction under the cursor.
struct OperandFacts {
  std::string registers;
  bool isRead = false;
  /// The last write before this instruction. It is unset if the registers still hold their values
  /// from the launch, or if this instruction does not read them.
  std::optional<Location> writtenAt = {};
  std::optional<Location> readAt = {};
  std::optional<Location> loadInFlight = {};
};

/// A memory operation that may be in flight before a wait.
struct OperationAtWait {
  /// The registers that the operation loads, with their name in the source. A store has none.
  std::string registers;
  Location location;
  bool isRetired = false;
};

/// The instruction whose mnemonic is under the cursor.
struct InstructionFacts {
  std::string text; ///< The instruction as the disassembler spells it.
  std::vector<std::string> writes = {};
  std::vector<std::string> reads = {};
  /// The wait counters that count the instruction until it completes.
  std::vector<std::string> counters = {};
  /// A sentence for each hazard that the instruction can start, with the distance that it needs.
  std::vector<std::string> hazards = {};
  /// The number of wait states that the instruction supplies, if it is an `s_nop`.
  unsigned waitStates = 0;
  /// The operations that may be in flight here. It is set only if the instruction is a wait.
  std::optional<std::vector<OperationAtWait>> inFlight = {};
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
