#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Block;
using analysis::BlockId;
using analysis::Function;
using isa::Instruction;
using isa::Registers;

/// The blocks from the target of a branch backward up to that branch.
class Loop {
public:
  Loop(const Function& function, BlockId head, BlockId latch)
      : function(function), head(head), latch(latch) {}

  /// Whether each way out rests on a test that comes out the same in every round.
  bool isEndless() {
    bool hasExit = false;
    for (BlockId id = latch + 1; id-- > head;) {
      const Block& block = function.blocks[id];
      if (block.isCall || block.gap || block.returns || block.successors.empty() || !spend(1))
        return false;
      if (llvm::all_of(block.successors,
                       [&](BlockId next) { return next >= head && next <= latch; }))
        continue;
      hasExit = true;
      if (function.lastOf(block).opcode().condition > isa::Condition::Scc1 ||
          !isInvariant(isa::registersOf(isa::Special::Scc), block.end - 1))
        return false;
    }
    return hasExit && tested.count != 0;
  }

  /// A register that the test reads, and the instruction in the loop that sets it anew, if any.
  Registers tested;
  const Instruction* reset = nullptr;

private:
  /// Past this much work, a loop is taken to end.
  bool spend(unsigned steps) { return (spent += steps) < 100'000; }

  /// Whether all paths to an instruction in this round pass an earlier one.
  [[nodiscard]] bool alwaysPrecedes(unsigned earlier, unsigned later) const {
    const BlockId from = function.blockOf(earlier);
    const BlockId to = function.blockOf(later);
    for (BlockId id = from + 1; id <= to; ++id)
      if (llvm::any_of(function.cached<analysis::Predecessors>()[id],
                       [&](BlockId before) { return before < from || before >= id; }))
        return false;
    return true;
  }

  bool isInvariant(Registers reg, unsigned reader, unsigned depth = 0) {
    constexpr unsigned kDeepest = 32;
    const unsigned first = function.blocks[head].first;
    const unsigned end = function.blocks[latch].end;
    auto writesIt = [&](const Instruction& instruction) {
      return !instruction.isUnderstood() ||
             (instruction.is(isa::Property::WritesScalar) && instruction.writes().overlap(reg));
    };
    unsigned index = reader;
    while (index > first && !writesIt(function.instructions[index - 1]))
      --index;
    if (!spend(reader - index + 1) || depth == kDeepest || reg.isVector() || reg.isExec())
      return false;
    if (tested.count == 0 && reg.file == isa::RegisterFile::Sgpr)
      tested = reg;
    if (index == first)
      return spend(end - reader) && std::none_of(&function.instructions[reader],
                                                 function.instructions.data() + end, writesIt);
    const Instruction& write = function.instructions[index - 1];
    const isa::Opcode& opcode = write.opcode();
    if (!write.isUnderstood() || opcode.unit != isa::Unit::Scalar || write.form->queues != 0 ||
        opcode.has(isa::Trait::GetsHardwareRegister) ||
        write.operandAt(0).access != isa::Access::Write || !alwaysPrecedes(index - 1, reader))
      return false;
    if (reg == tested && !write.reads().overlap(reg))
      reset = &write;
    // A source that is neither a register nor a constant is a value of the hardware, such as a
    // clock.
    const isa::Source source = write.source(0);
    if (!source.isConstant && source.registers.count == 0)
      return false;
    for (const isa::Operand operand : write.reads())
      for (unsigned part = 0; part < operand.registers.count; ++part)
        if (!isInvariant(operand.registers.at(part), index - 1, depth + 1))
          return false;
    return true;
  }

  const Function& function;
  const BlockId head;
  const BlockId latch;
  unsigned spent = 0;
};

Draft draftLoop(const Subject& subject, const Instruction& branch, const Loop& loop) {
  Draft draft{branch.offset,
              {"invariant-exit", nameOf(loop.tested)},
              formatted("has a loop that never ends once it repeats: its exit tests "
                        "{}, which is the same in every round",
                        nameOf(loop.tested))};
  if (loop.reset != nullptr)
    draft.notes.push_back(
        {loop.reset->offset,
         formatted(
             "each round sets {} anew here; move this before the loop, or use another register",
             spelledName(subject, loop.reset->offset, loop.tested))});
  else
    draft.message += "; change that inside the loop";
  return draft;
}

} // namespace

Drafts endlessLoop(const Subject& subject) {
  Drafts drafts;

  for (const Function* function : subject.analysis.functions) {
    if (function->has(isa::Property::IndexesRegisters))
      continue;
    for (BlockId id = 0; id < function->blocks.size(); ++id) {
      const Block& block = function->blocks[id];
      const Instruction& last = function->lastOf(block);
      if ((last.flow() != isa::Flow::Branch && last.flow() != isa::Flow::ConditionalBranch) ||
          last.target() > last.offset)
        continue;
      const auto* head = llvm::find_if(block.successors, [&](BlockId next) { return next <= id; });
      if (head == block.successors.end() || !function->cached<analysis::SureBlocks>()[id])
        continue;
      if (Loop loop(*function, *head, id); loop.isEndless())
        drafts.push_back(draftLoop(subject, last, loop));
    }
  }
  return drafts;
}

} // namespace gcnregs::rules
