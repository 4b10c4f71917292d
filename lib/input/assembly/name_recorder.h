#pragma once

#include "input/assembly/assembler.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/MC/MCParser/MCParsedAsmOperand.h>

namespace llvm {
class MCContext;
} // namespace llvm

namespace gcnregs::input {

/// Notes which symbols a source defines, and which of them its operands are written with. LLVM
/// folds a symbol into a number as it parses it, so the names are read from the text.
class NameRecorder {
public:
  NameRecorder(llvm::MCContext& context, Assembly& assembly)
      : context(context), assembly(assembly) {}

  /// `statement` starts at the symbol, which a comma or an equals sign follows.
  void define(llvm::StringRef statement, Position position);

  /// Gives the spellings the offset `number`, for the caller to replace.
  void noteOperands(llvm::StringRef mnemonic,
                    llvm::ArrayRef<std::unique_ptr<llvm::MCParsedAsmOperand>> operands,
                    unsigned number);

private:
  void evaluate(Name& name) const;
  NameId nameInBrackets(const char* text, char file);
  Spelling spellingOf(llvm::MCRegister reg);

  llvm::MCContext& context;
  Assembly& assembly;
  llvm::StringMap<NameId> current;
  NameId latest = NameId::None; ///< LLVM gives it its value after `define` has returned.
  llvm::DenseMap<unsigned, Spelling> registers;
};

} // namespace gcnregs::input
