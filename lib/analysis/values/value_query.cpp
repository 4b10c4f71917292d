// Answers the rules' questions about values. For a scalar register, the values are solved as far
// into the function as the questions reach, and the block in question is then replayed up to the
// site. Few VGPRs matter to a rule, so a VGPR is traced back to its writes on demand instead.

#include "analysis/values/value_query.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/def_use.h"
#include "analysis/values/value_domain.h"

#include <llvm/ADT/DenseSet.h>

namespace gcnregs::analysis {
namespace {

/// The values of the scalar registers at each instruction of a function, computed on demand and
/// cached for each function.
class ScalarValues {
public:
  explicit ScalarValues(const Function& function)
      : function(function), domain(function, sets), solver(function, domain) {}

  /// The values just before a site's instruction. The result is valid until the next call. Calls
  /// for one block in the order of the text share one replay of that block.
  const Values& before(Site site) {
    const unsigned index = site.index();
    if (index < next || index >= end) {
      const BlockId id = site.block();
      values = atStartOf(id);
      next = function.blocks[id].first;
      end = function.blocks[id].end;
    }
    for (; next < index; ++next)
      domain.transfer(values, function.instructions[next]);
    return values;
  }

private:
  Values atStartOf(BlockId id) {
    // Most kernels load their arguments in the first block, which needs no solving.
    if (llvm::is_contained(function.entries, id) && hasOneWayIn(function, id))
      return Values::atEntry();
    if (!std::exchange(hasStarted, true))
      solver.start(Values::atEntry(), {});
    solver.solveFor(id);
    return solver.stateOf(id) != nullptr ? *solver.stateOf(id) : Values();
  }

  const Function& function;
  TargetSets sets;
  ValueDomain domain;
  Solver<ValueDomain> solver;
  bool hasStarted = false;
  Values values; ///< The state before the instruction `next`.
  unsigned next = 0;
  unsigned end = 0; ///< The end of the block that is being replayed.
};

/// The constant that an instruction writes to all the bits of a VGPR, or an unknown value if the
/// instruction does anything else.
Value constantWrittenBy(Site write) {
  const Instruction& move = *write.instruction;
  const isa::Source source = move.source(0);
  if (move.operation() != isa::Operation::Move || move.result().count != 1 || move.opcode().isDpp ||
      move.opcode().isSdwa || move.operandAt(0).access != isa::Access::Write ||
      source.registers.isVector())
    return {};
  const Value value = valueOf(write, source);
  return value.isConstant() ? value : Value();
}

Value valueOfVgpr(Site site, isa::Registers reg) {
  constexpr size_t kMostWrites = 4;
  const Site nearest = DefUse().lastWrite({site}, reg);
  const Value value = nearest.instruction != nullptr ? constantWrittenBy(nearest) : Value();
  if (!value.isConstant())
    return {};
  const FoundSites all = DefUse().lastWrites({site}, reg, kMostWrites);
  const bool allAgree =
      llvm::all_of(all.sites, [&](Site write) { return constantWrittenBy(write) == value; });
  return allAgree && !all.isOpen && all.sites.size() < kMostWrites ? value : Value();
}

/// Whether the instruction's result may be negative even if its register sources are not.
bool makesNegative(const Instruction& instruction) {
  if (instruction.opcode().has(isa::Trait::Subtracts) ||
      instruction.operation() == isa::Operation::Not)
    return true;
  // A negative constant in an AND does not count, because it is a mask that aligns the other
  // source.
  return instruction.operation() != isa::Operation::And &&
         llvm::any_of(std::array{0U, 1U, 2U}, [&](unsigned index) {
           return static_cast<std::int32_t>(instruction.source(index).constant) < 0;
         });
}

} // namespace

Value valueOf(Site site, isa::Registers reg) {
  assert(reg.count == 1);
  if (reg.isVector())
    return valueOfVgpr(site, reg);
  return site.function->cached<ScalarValues>().before(site).get(isa::Source{reg});
}

Value valueOf(Site site, const isa::Source& source) {
  if (source.isConstant)
    return Value::constant(source.constant);
  return source.registers.count == 0 ? Value() : valueOf(site, source.registers.at(0));
}

Value addressOfLoad(Site site) {
  return addressOfLoad(site.function->cached<ScalarValues>().before(site), *site.instruction);
}

bool usesScratchResource(Site site) {
  constexpr std::uint16_t kMark = convention::kScratchResourceMark;
  const isa::Registers resource = site.instruction->source(0).registers;
  return site.instruction->is(isa::Property::AccessesBuffer) && resource.count > kMark &&
         valueOf(site, resource.at(kMark)) == Value::atEntry(kMark);
}

bool mayBeNegative(Site site, isa::Registers reg) {
  llvm::DenseSet<const Instruction*> seen;
  llvm::SmallVector<std::pair<Site, isa::Registers>> pending{{site, reg}};
  while (!pending.empty()) {
    const auto [reader, source] = pending.pop_back_val();
    for (const Site write :
         DefUse(Calls::StepOver).lastWrites({reader}, source, ~size_t{0}).sites) {
      const Instruction& instruction = *write.instruction;
      if (instruction.opcode().loads || !seen.insert(&instruction).second)
        continue;
      if (makesNegative(instruction))
        return true;
      for (const isa::Operand operand : instruction.reads())
        if (!operand.isImplicit)
          pending.emplace_back(write, operand.registers.at(0));
    }
  }
  return false;
}

} // namespace gcnregs::analysis
