#include "analysis/dataflow/def_use.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {
namespace {

constexpr unsigned kLongestSearch = 4096;
constexpr unsigned kLongestLookBack = 128;

class Search {
public:
  Search(const Function& function, isa::Registers reg,
         llvm::function_ref<bool(const Instruction&, const isa::Operand&)> counts)
      : function(function), reg(reg), counts(counts) {}

  NextRead run(BlockId start, unsigned index) {
    llvm::SmallVector<std::pair<BlockId, unsigned>> pending{{start, index}};
    while (!pending.empty() && found.instruction == nullptr) {
      const auto [id, from] = pending.pop_back_val();
      const Block& block = function.blocks[id];
      if (!survives(block, from))
        continue;
      found.isUnknown |= block.isCall || block.returns || block.gap;
      for (const BlockId next : block.isCall ? decltype(block.successors)() : block.successors)
        if (seen.insert(next).second)
          pending.emplace_back(next, function.blocks[next].first);
    }
    return found;
  }

private:
  /// Whether the search goes on past the end of the block.
  bool survives(const Block& block, unsigned from) {
    for (unsigned index = from; index < block.end; ++index) {
      const Instruction& instruction = function.instructions[index];
      if (++steps > kLongestSearch || !instruction.isUnderstood()) {
        found.isUnknown = true;
        return false;
      }
      if (std::ranges::any_of(instruction.reads(), [&](isa::Operand operand) {
            return operand.registers.overlaps(reg) && (!counts || counts(instruction, operand));
          })) {
        found = {&instruction};
        return false;
      }
      // Under another EXEC, a write may leave some lanes as they were.
      hasExecChanged |= instruction.form->execChange != isa::ExecChange::None;
      for (const isa::Operand operand : instruction.writes())
        if (operand.access == isa::Access::Write && operand.registers.overlaps(reg) &&
            (!reg.isVector() || !hasExecChanged))
          return false;
    }
    return true;
  }

  const Function& function;
  const isa::Registers reg;
  const llvm::function_ref<bool(const Instruction&, const isa::Operand&)> counts;
  llvm::SmallDenseSet<BlockId, 16> seen;
  NextRead found;
  unsigned steps = 0;
  bool hasExecChanged = false;
};

/// The hardware reads the other special registers without an operand that says so.
bool hasVisibleReaders(isa::Registers registers) {
  return registers.file != isa::RegisterFile::Special || registers.contains(isa::Special::Scc) ||
         registers.contains(isa::Special::VccLo);
}

} // namespace

NextRead findNextRead(Site site, isa::Registers reg,
                      llvm::function_ref<bool(const Instruction&, const isa::Operand&)> counts) {
  return Search(*site.function, reg, counts).run(site.block(), site.index() + 1);
}

bool isResultUnread(Site site) {
  const Instruction& instruction = *site.instruction;
  const isa::Form& form = *instruction.form;
  if (form.opcode->stores || form.writesEnd == 0 || form.flow != isa::Flow::Next ||
      site.function->has(isa::Property::IndexesRegisters))
    return false;
  return std::ranges::all_of(instruction.writes(), [&](isa::Operand operand) {
    for (unsigned index = 0;
         hasVisibleReaders(operand.registers) && index < operand.registers.count; ++index)
      if (const NextRead read = findNextRead(site, operand.registers.at(index));
          read.instruction != nullptr || read.isUnknown)
        return false;
    return hasVisibleReaders(operand.registers);
  });
}

const Instruction* lastWriteInBlock(Site site, isa::Registers registers) {
  const unsigned first = site.function->blocks[site.block()].first;
  const unsigned end = site.index();
  for (unsigned index = end; index > first && end - index < kLongestLookBack; --index)
    if (const Instruction& earlier = site.function->instructions[index - 1];
        earlier.writes().overlap(registers))
      return &earlier;
  return nullptr;
}

std::optional<std::uint32_t> constantAt(Site site, isa::Registers reg) {
  const Instruction* write = lastWriteInBlock(site, reg);
  if (write == nullptr || write->operation() != isa::Operation::Move || write->result() != reg ||
      !write->source(0).isConstant || (*write->writes().begin()).access != isa::Access::Write)
    return std::nullopt;
  return static_cast<std::uint32_t>(write->source(0).constant);
}

} // namespace gcnregs::analysis
