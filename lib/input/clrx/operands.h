#pragma once

#include "input/clrx/symbols.h"
#include "isa/clrx_spelling.h"

namespace gcnregs::input::clrx {

/// An instruction, some of whose numbers may be known only at the end of the source.
struct ParsedInstruction {
  /// Each open value stands in the text as `kOpen`, in order.
  static constexpr char kOpen = '\x01';

  isa::ClrxInstruction instruction;
  std::vector<Expression> open;
  std::vector<Spelling> spellings; ///< Without their offset.
};

/// Reads what follows the mnemonic. A label that it branches to is always left open.
ParsedInstruction parseInstruction(llvm::StringRef mnemonic, Cursor& cursor, Symbols& symbols);

} // namespace gcnregs::input::clrx
