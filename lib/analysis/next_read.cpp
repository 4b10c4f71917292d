#include "analysis/next_read.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {
namespace {

/// After this many instructions, a register is taken to be read.
constexpr unsigned kLongestSearch = 4096;

class Search {
public:
  Search(const Function& function, isa::Registers reg) : function(function), reg(reg) {}

  bool mayReadFrom(BlockId start, unsigned index) {
    llvm::SmallVector<std::pair<BlockId, unsigned>> pending{{start, index}};
    while (!pending.empty()) {
      const auto [id, from] = pending.pop_back_val();
      const Block& block = function.blocks[id];
      const Fate fate = fateIn(block, from);
      if (fate == Fate::Read ||
          (fate == Fate::Kept && (block.isCall || block.returns || block.gap)))
        return true;
      for (const BlockId next : block.successors)
        if (fate == Fate::Kept && seen.insert(next).second)
          pending.emplace_back(next, function.blocks[next].first);
    }
    return false;
  }

private:
  enum class Fate : std::uint8_t { Kept, Read, Overwritten };

  Fate fateIn(const Block& block, unsigned from) {
    for (unsigned index = from; index < block.end; ++index) {
      const Instruction& instruction = function.instructions[index];
      if (++steps > kLongestSearch || !instruction.isUnderstood())
        return Fate::Read;
      if (instruction.reads().overlap(reg))
        return Fate::Read;
      // Under another EXEC, a write may leave some lanes as they were.
      hasExecChanged |= instruction.form->execChange != isa::ExecChange::None;
      for (const isa::Operand operand : instruction.writes())
        if (operand.access == isa::Access::Write && operand.registers.overlaps(reg) &&
            (!reg.isVector() || !hasExecChanged))
          return Fate::Overwritten;
    }
    return Fate::Kept;
  }

  const Function& function;
  const isa::Registers reg;
  llvm::SmallDenseSet<BlockId, 16> seen;
  unsigned steps = 0;
  bool hasExecChanged = false;
};

} // namespace

bool isResultUnread(Site site) {
  const Instruction& instruction = *site.instruction;
  const isa::Form& form = *instruction.form;
  if (form.queues != 0 || form.opcode->space != isa::Space::None || form.writesEnd == 0 ||
      form.flow != isa::Flow::Next || form.execChange != isa::ExecChange::None ||
      site.function->has(isa::Property::IndexesRegisters))
    return false;
  for (const isa::Operand operand : instruction.writes()) {
    // The hardware reads some special registers without an operand that says so.
    if (operand.registers.file == isa::RegisterFile::Special &&
        !operand.registers.contains(isa::Special::Scc) &&
        !operand.registers.contains(isa::Special::VccLo))
      return false;
    for (unsigned index = 0; index < operand.registers.count; ++index)
      if (Search(*site.function, operand.registers.at(index))
              .mayReadFrom(site.block(), site.index() + 1))
        return false;
  }
  return true;
}

} // namespace gcnregs::analysis
