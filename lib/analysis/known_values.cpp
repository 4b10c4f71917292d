#include "analysis/known_values.h"

#include "analysis/worklist.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Operation;
using isa::RegisterFile;

constexpr isa::Registers kScc = isa::registersOf(isa::Special::Scc);

bool isScalar(RegisterFile file) {
  return file != RegisterFile::Vgpr && file != RegisterFile::Agpr;
}

std::optional<std::uint64_t> pointerAt(std::uint64_t address, const Code& code) {
  const auto found =
      code.pointers.find(static_cast<std::int64_t>(address - KnownValues::kLoadAddress));
  if (found == code.pointers.end())
    return std::nullopt;
  return KnownValues::kLoadAddress + found->second;
}

} // namespace

std::optional<std::uint32_t> KnownValues::find(Place place) const {
  const auto* found = std::ranges::lower_bound(entries, place, {}, &Entry::first);
  if (found == entries.end() || found->first != place)
    return std::nullopt;
  return found->second;
}

void KnownValues::store(Place place, std::optional<std::uint64_t> value) {
  auto* found = std::ranges::lower_bound(entries, place, {}, &Entry::first);
  if (found != entries.end() && found->first == place)
    found = entries.erase(found);
  if (value)
    entries.insert(found, {place, static_cast<std::uint32_t>(*value)});
}

std::optional<std::uint64_t> KnownValues::get(isa::Registers registers) const {
  if (registers.count == 0 || registers.count > 2 || !isScalar(registers.file))
    return std::nullopt;
  const auto low = find({registers.file, 0, registers.first});
  const auto high =
      registers.count == 1
          ? 0
          : find({registers.file, 0, static_cast<std::uint16_t>(registers.first + 1)});
  if (!low || !high)
    return std::nullopt;
  return llvm::Make_64(*high, *low);
}

void KnownValues::set(isa::Registers registers, std::optional<std::uint64_t> value) {
  // A lane keeps its value through other writes, since compilers spill and reload whole VGPRs.
  if (!isScalar(registers.file))
    return;
  for (unsigned index = registers.first; index < registers.end(); ++index) {
    store({registers.file, 0, static_cast<std::uint16_t>(index)}, value);
    if (value)
      *value >>= 32;
  }
}

std::optional<std::uint64_t> KnownValues::valueOf(const isa::Source& source) const {
  return source.isConstant ? source.constant : get(source.registers);
}

KnownValues::Outcome KnownValues::addOrSubtract(Operation operation, std::uint32_t left,
                                                std::uint32_t right) const {
  const bool takesCarry =
      operation == Operation::AddCarry || operation == Operation::SubtractBorrow;
  const std::optional<std::uint64_t> carry = takesCarry ? get(kScc) : 0;
  if (!carry)
    return {};
  const bool adds = operation == Operation::Add || operation == Operation::AddCarry;
  const std::uint64_t wide = adds ? *carry + left + right : left - (*carry + right);
  return {wide, wide >> 32 != 0 ? 1 : 0};
}

KnownValues::Outcome KnownValues::evaluate(const Step& step, const Code& code) const {
  const isa::Instruction& instruction = *step.instruction;
  const Operation operation = instruction.operation;
  const auto left = valueOf(instruction.sources[0]);
  const auto right = valueOf(instruction.sources[1]);
  if (operation == Operation::GetPc)
    return {kLoadAddress + step.end()};
  if (operation == Operation::Move)
    return {left};
  if (operation == Operation::SignExtend16 && left)
    return {llvm::SignExtend64<16>(*left)};
  if (operation == Operation::ReadLane && right)
    return {find({RegisterFile::Vgpr, static_cast<std::uint8_t>(*right),
                  instruction.sources[0].registers.first})};
  if (!left || !right)
    return {};
  switch (operation) {
  case Operation::Add:
  case Operation::AddCarry:
  case Operation::Subtract:
  case Operation::SubtractBorrow:
    return addOrSubtract(operation, llvm::Lo_32(*left), llvm::Lo_32(*right));
  case Operation::AddSigned: return {*left + *right};
  case Operation::And: return {*left & *right};
  case Operation::ShiftRight: return {llvm::Lo_32(*left) >> (*right & 31)};
  case Operation::ScalarLoad:
    return {instruction.result.count == 2
                ? pointerAt(*left + *right + instruction.displacement, code)
                : std::nullopt};
  default: return {};
  }
}

void KnownValues::execute(const Step& step, const Code& code) {
  const isa::Instruction& instruction = *step.instruction;
  if (instruction.operation == Operation::WriteLane) {
    if (const auto lane = valueOf(instruction.sources[1]))
      store({RegisterFile::Vgpr, static_cast<std::uint8_t>(*lane),
             static_cast<std::uint16_t>(instruction.result.first % 256)},
            valueOf(instruction.sources[0]));
    return;
  }
  const Outcome outcome =
      instruction.operation == Operation::Other ? Outcome() : evaluate(step, code);
  for (const isa::Operand& operand : instruction.operands)
    if (operand.writes())
      set(operand.registers, std::nullopt);
  if (outcome.result)
    set(instruction.result, outcome.result);
  if (outcome.carry)
    set(kScc, outcome.carry);
}

void KnownValues::forgetIf(llvm::function_ref<bool(isa::Registers)> shouldForget) {
  llvm::erase_if(entries, [&](const Entry& entry) {
    return isScalar(entry.first.file) && shouldForget({entry.first.file, 1, entry.first.index});
  });
}

bool KnownValues::keepCommon(const KnownValues& other) {
  const size_t before = entries.size();
  llvm::erase_if(entries,
                 [&](const Entry& entry) { return other.find(entry.first) != entry.second; });
  return entries.size() != before;
}

void forEachStepWithValues(const Kernel& kernel, const FlowGraph& graph, const KnownValues& atEntry,
                           llvm::function_ref<void(const Step&, const KnownValues&)> visit) {
  std::vector<std::optional<KnownValues>> atStart(graph.blocks.size());
  Worklist pending(graph.blocks.size(), Worklist::Direction::Forward);
  auto flowInto = [&](BlockId id, const KnownValues& values) {
    if (!atStart[id])
      atStart[id] = values;
    else if (!atStart[id]->keepCommon(values))
      return;
    pending.add(id);
  };
  auto run = [&](BlockId id, bool isFinal) {
    KnownValues values = *atStart[id];
    for (const Step& step : graph.stepsOf(graph.blocks[id])) {
      if (isFinal)
        visit(step, values);
      values.execute(step, *kernel.code);
      if (!step.instruction->understood || step.instruction->writesAnySgpr)
        values = {};
    }
    return graph.blocks[id].exit == Exit::Call || graph.blocks[id].exit == Exit::UnknownCall
               ? KnownValues()
               : values;
  };

  for (const BlockId entry : graph.entries)
    flowInto(entry, atEntry);
  for (const BlockId id : graph.presumed)
    flowInto(id, {});
  while (const std::optional<BlockId> id = pending.take()) {
    const KnownValues values = run(*id, false);
    for (const BlockId next : graph.blocks[*id].successors)
      flowInto(next, values);
  }
  for (BlockId id = 0; id < graph.blocks.size(); ++id)
    if (atStart[id])
      run(id, true);
}

} // namespace gcnregs::analysis
