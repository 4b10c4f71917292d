// Helps the rules that report on single instructions to list the places of a fault and to place a
// fix. An insertion must not break the group of an `s_clause` or an `s_delay_alu`, so a backward
// search in the block finds the start of the group, and the insertion moves there if it may.

#include "rules/support/code_findings.h"

#include "isa/instruction_group.h"

#include <llvm/ADT/StringRef.h>

namespace gcnregs::rules {

std::string mnemonicOf(const Subject& subject, const isa::Instruction& instruction) {
  const std::string text =
      subject.analysis.decoder->print(subject.kernel.code->bytes.subspan(instruction.offset));
  llvm::StringRef mnemonic = llvm::StringRef(text).split(' ').first;
  for (const llvm::StringRef encoding : {"_e32", "_e64"})
    mnemonic.consume_back(encoding);
  return mnemonic.str();
}

isa::Registers comparedFlagOf(const isa::Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  const bool isCompare = opcode.relation != isa::Relation::None ||
                         opcode.has(isa::Trait::Compares) || opcode.format == isa::Format::Sopc;
  return isCompare && instruction.form->writesEnd == 1 &&
                 instruction.form->execChange == isa::ExecChange::None
             ? instruction.operandAt(0).registers
             : isa::Registers();
}

bool isBeyondDoubt(analysis::Site site, isa::Registers registers) {
  const analysis::Function& function = *site.function;
  return (registers.file == isa::RegisterFile::Special ||
          !function.has(isa::Property::IndexesRegisters)) &&
         function.imprecision(analysis::Imprecision::UnknownBanks).count == 0 &&
         function.cached<analysis::SureBlocks>()[site.block()];
}

void reportPlaces(const Subject& subject, size_t places,
                  llvm::function_ref<Diagnostic(size_t)> diagnosticAt, Diagnostics& diagnostics) {
  const size_t listed = subject.listsAllPlaces ? places : std::min<size_t>(places, 2);
  for (size_t index = 0; index < listed; ++index) {
    Diagnostic& diagnostic = diagnostics.emplace_back(diagnosticAt(index));
    diagnostic.isRepeat = index != 0;
    diagnostic.unlisted = static_cast<unsigned>(places - listed);
  }
}

const isa::Instruction& startOfGroup(analysis::Site site) {
  const std::vector<isa::Instruction>& instructions = site.function->instructions;
  const unsigned first = site.function->blocks[site.block()].first;
  // Groups may overlap, so the search goes on from each start that it finds.
  unsigned start = site.index();
  for (unsigned index = start; index > first && start - index < isa::kLongestGroup;)
    if (--index; start - index <= isa::groupLengthOf(instructions[index]))
      start = index;
  return instructions[start];
}

void keepGroupIntact(analysis::Site site, CodeFix& change) {
  const isa::Instruction& start = startOfGroup(site);
  if (start.offset > change.after) {
    auto isInGroup = [&](Offset offset) { return offset >= start.offset; };
    change.insertion = change.earlierInsertion(isInGroup);
    change.before = start.offset;
    std::erase_if(change.youngerOperations,
                  [&](const auto& operation) { return isInGroup(operation.first); });
  } else if (const size_t last = site.function->indexOf(start) + isa::groupLengthOf(start);
             start.opcode().has(isa::Trait::DelaysAlu) &&
             last < site.function->instructions.size()) {
    change.splitDelay = {start, site.function->instructions[last].offset};
  }
}

Offset limitOfInsertion(analysis::Site first, analysis::Site second) {
  if (first.function == second.function && first.block() == second.block() &&
      first.instruction < second.instruction)
    return first.instruction->offset;
  // The insertion only has to stay inside the second instruction's block, so the limit is the byte
  // before that block.
  return std::max<Offset>(second.function->blocks[second.block()].start, 1) - 1;
}

Delay CodeFix::earlierInsertion(llvm::function_ref<bool(Offset)> isSkipped) const {
  Delay delay = insertion;
  for (const auto& [offset, counter] : youngerOperations)
    if (isSkipped(offset) && delay.wait[counter] != 0)
      delay.wait.tighten(counter, delay.wait[counter] - 1);
  return delay;
}

} // namespace gcnregs::rules
