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

  /// Records the definition of a symbol. `statement` starts at the symbol's name, which is followed
  /// by a comma or an equals sign.
  void define(llvm::StringRef statement, Position position);

  /// Records the symbols and registers in an instruction's operands. The instruction's offset is
  /// not known yet, so each spelling gets `number` as its offset, which the caller replaces later.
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
  /// The symbol that was defined last. It has to be evaluated later, because LLVM assigns its value
  /// only after `define` has returned.
  NameId latest = NameId::None;
  llvm::DenseMap<unsigned, Spelling> registers;
};

} // namespace gcnregs::input
