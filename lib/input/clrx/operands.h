#pragma once

#include "input/clrx/symbols.h"
#include "isa/clrx_spelling.h"

namespace gcnregs::input::clrx {

/// An instruction, some of whose numbers may be known only at the end of the source.
struct ParsedInstruction {
  /// Marks an open value, one that is not known yet, in the instruction's text. The marks
  /// correspond to the elements of `open`, in order.
  static constexpr char kOpen = '\x01';

  isa::ClrxInstruction instruction;
  std::vector<Expression> open;
  std::vector<Spelling> spellings; ///< The register operands. Their offsets are not set yet.
};

/// Parses the operands and modifiers that follow a mnemonic. The target of a branch is always left
/// as an open value.
ParsedInstruction parseInstruction(llvm::StringRef mnemonic, Cursor& cursor, Symbols& symbols);

} // namespace gcnregs::input::clrx
