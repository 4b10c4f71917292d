// Records a source's symbols and the operands that are written with them, so that reports can call
// registers by the author's names. Each assignment makes a new `Name`, and an operand's text is
// searched for the symbols that are defined at that point.

#include "input/assembly/name_recorder.h"

#include "isa/encoding.h"
#include "isa/llvm_target.h"
#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSymbol.h>

#include <cstring>

namespace gcnregs::input {
namespace {

/// Returns the word that starts at `text`. No bound is needed, because LLVM's buffers end in a zero
/// byte.
llvm::StringRef symbolAt(const char* text) {
  const char* end = text;
  while (isInWord(*end))
    ++end;
  return {text, static_cast<size_t>(end - text)};
}

} // namespace

/// Stores a symbol's value in `name`. LLVM has already folded the value to a constant where it
/// could. Any other expression may take very long to evaluate, so that is done only if an operand
/// uses the symbol.
void NameRecorder::evaluate(Name& name) const {
  const llvm::MCSymbol* symbol = context.lookupSymbol(name.text);
  if (symbol != nullptr && symbol->isVariable() &&
      (name.isUsed || symbol->getVariableValue()->getKind() == llvm::MCExpr::Constant))
    symbol->getVariableValue()->evaluateAsAbsolute(name.value);
}

void NameRecorder::define(llvm::StringRef statement, Position position) {
  const llvm::StringRef text = statement.take_while(isInWord);
  const llvm::StringRef value =
      firstStatementOf(statement.drop_front(text.size()), Dialect::Llvm).ltrim(" \t,=");
  Name name{text.str()};
  for (const llvm::StringRef symbol : wordsOf(value))
    if (const auto base = current.find(symbol); base != current.end())
      name.bases.push_back(base->second);
  name.isOffset = value.drop_while(isInWord).find_first_not_of(" \t+0") != llvm::StringRef::npos;
  // Evaluate the previous symbol even if no operand uses it, because its value is needed to tell
  // whether a register has a name.
  if (latest != NameId::None)
    evaluate(assembly.names.definitions[static_cast<size_t>(latest)]);
  latest = static_cast<NameId>(assembly.names.definitions.size());
  current[text] = latest;
  assembly.names.definitions.push_back(std::move(name));
  assembly.definitions.push_back(position);
}

Spelling NameRecorder::spellingOf(llvm::MCRegister reg) {
  const auto [entry, isNew] = registers.try_emplace(reg.id());
  if (isNew) {
    const isa::Registers named =
        isa::registersNamed(isa::LlvmTarget::get().registers->getName(reg));
    if (named.count != 0 && named.file <= isa::RegisterFile::Sgpr)
      entry->second = {0, NameId::None, isa::letterOf(named.file), named.count, named.first};
  }
  return entry->second;
}

// Returns the symbol that names the register in an operand with brackets. If there are several, as
// in v[STRIDE*2+v_tile], the first that starts with the register file's letter is preferred.
NameId NameRecorder::nameInBrackets(const char* text, char file) {
  text = symbolAt(text).end();
  text += std::strspn(text, " \t");
  if (*text != '[')
    return NameId::None;
  NameId found = NameId::None;
  bool isLikeFile = false;
  const auto [start, end] = llvm::StringRef(text, std::strcspn(text, "]\n")).split(':');
  for (const llvm::StringRef symbol : wordsOf(start)) {
    const auto known = current.find(symbol);
    if (known == current.end() || isLikeFile)
      continue;
    isLikeFile = symbol.front() == file;
    found = isLikeFile || found == NameId::None ? known->second : found;
  }
  if (found == NameId::None)
    return found;
  Name& name = assembly.names.definitions[static_cast<size_t>(found)];
  if (!std::exchange(name.isUsed, true))
    evaluate(name);
  if (const auto last = current.find(end.trim());
      last != current.end() && last->second != found &&
      !llvm::is_contained(name.rangeEnds, last->second)) {
    name.rangeEnds.push_back(last->second);
    evaluate(assembly.names.definitions[static_cast<size_t>(last->second)]);
  }
  return found;
}

void NameRecorder::noteOperands(llvm::StringRef mnemonic,
                                llvm::ArrayRef<std::unique_ptr<llvm::MCParsedAsmOperand>> operands,
                                unsigned number) {
  bool isKept = isa::hasTuplesByWaveSize(mnemonic);
  if (current.empty() && !isKept)
    return;
  std::vector<Spelling>& spellings = assembly.names.spellings;
  const size_t start = spellings.size();
  for (const auto& operand : operands) {
    const char* text = operand->getStartLoc().getPointer();
    Spelling spelling;
    if (text != nullptr && operand->isReg()) {
      spelling = spellingOf(operand->getReg());
      spelling.name = spelling.count != 0 ? nameInBrackets(text, spelling.file) : NameId::None;
    } else if (const auto known = text != nullptr && operand->isImm() ? current.find(symbolAt(text))
                                                                      : current.end();
               known != current.end()) {
      spelling.name = known->second;
    }
    spelling.offset = number;
    isKept |= spelling.name != NameId::None;
    if (spelling.count != 0 || spelling.name != NameId::None)
      spellings.push_back(spelling);
  }
  if (!isKept)
    spellings.resize(start);
}

} // namespace gcnregs::input
