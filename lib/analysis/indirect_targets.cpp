// Code calls a function by reading the PC, adding a displacement, perhaps loading from the GOT,
// and jumping through the result. This pass propagates constants through scalar registers to
// follow that. It pretends that the code is loaded at a fixed address, and that every call
// passes the same, made-up return address.

#include "analysis/indirect_targets.h"

#include "analysis/known_values.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <bitset>
#include <set>

namespace gcnregs::analysis {
namespace {

using isa::Flow;
using isa::RegisterFile;
using isa::Registers;

constexpr std::uint64_t kReturnAddress = 0x7fff'5a5a'0000;

/// Where the calling convention keeps the return address (AMDGPUUsage, "Non-Kernel Functions").
constexpr Registers kStandardLink{RegisterFile::Sgpr, 2, 30};

class Resolver {
public:
  Resolver(const Kernel& kernel, const FlowGraph& graph)
      : kernel(kernel), graph(graph), states(graph.blocks.size()) {}

  std::map<Offset, IndirectTarget> resolve() {
    KnownValues atEntry;
    // Without a descriptor the code may be a function, which someone else calls.
    if (!kernel.descriptor) {
      atEntry.set(kStandardLink, kReturnAddress);
      links.push_back(kStandardLink);
    }
    for (const BlockId entry : graph.entries)
      flowInto(entry, atEntry);
    for (const BlockId presumed : graph.presumed)
      flowInto(presumed, {});
    while (!pending.empty())
      visit(pending.extract(pending.begin()).value());

    for (const Block& block : graph.blocks)
      if (const Step& last = graph.lastStepOf(block); last.instruction->flow == Flow::IndirectJump)
        settleReturn(last);
    for (BlockId id = 0; id < graph.blocks.size(); ++id)
      findCandidatesAfter(id);
    return std::move(targets);
  }

private:
  void flowInto(BlockId id, const KnownValues& values) {
    std::optional<KnownValues>& state = states[id];
    if (!state)
      state = values;
    else if (!state->keepCommon(values))
      return;
    pending.insert(id);
  }

  /// Two branches may each pick a function, and then meet to call it.
  void findCandidatesAfter(BlockId id) {
    for (const BlockId next : graph.blocks[id].successors) {
      const Step& call = graph.lastStepOf(graph.blocks[next]);
      if (!states[id] || graph.blocks[id].exit != Exit::Onward ||
          call.instruction->flow != Flow::IndirectCall || isResolved(call))
        continue;
      KnownValues values = *states[id];
      for (const BlockId block : {id, next})
        for (const Step& step : graph.stepsOf(graph.blocks[block]))
          if (&step != &call)
            values.execute(step, *kernel.code);
      if (const IndirectTarget target =
              targetOf(values.get(call.instruction->sources[0].registers));
          target.kind == TargetKind::Known)
        targets[call.offset].candidates.push_back(target.offset);
    }
  }

  void visit(BlockId id) {
    const Block& block = graph.blocks[id];
    KnownValues values = states[id].value_or(KnownValues());
    for (const Step& step : graph.stepsOf(block)) {
      const Flow flow = step.instruction->flow;
      if (flow == Flow::IndirectCall || flow == Flow::IndirectJump)
        targets[step.offset] = targetOf(values.get(step.instruction->sources[0].registers));
      values.execute(step, *kernel.code);
    }
    if (block.exit == Exit::Call)
      call(block, values);
    // A call that this round resolves is entered in the next; until then it clobbers nothing.
    else if (block.exit == Exit::UnknownCall && !isResolved(graph.lastStepOf(block)))
      values.forgetIf([](Registers reg) { return !isCalleeSaved(reg); });
    for (const BlockId successor : block.successors)
      flowInto(successor, values);
  }

  [[nodiscard]] bool isResolved(const Step& step) const {
    return targets.at(step.offset).kind == TargetKind::Known;
  }

  static bool isCalleeSaved(Registers reg) {
    return reg.file == RegisterFile::Sgpr && reg.first >= kStandardLink.end();
  }

  void call(const Block& block, KnownValues& values) {
    const Registers link = graph.lastStepOf(block).instruction->result;
    if (!llvm::is_contained(links, link))
      links.push_back(link);
    KnownValues inside = values;
    inside.set(link, kReturnAddress);
    flowInto(block.callee, inside);
    // A function that returns through the standard link is taken to keep the convention.
    const Sgprs& written = writtenBy(block.callee);
    values.forgetIf([&](Registers reg) {
      return reg.file != RegisterFile::Sgpr ||
             (written[reg.first] && (link != kStandardLink || !isCalleeSaved(reg)));
    });
  }

  using Sgprs = std::bitset<128>;

  const Sgprs& writtenBy(BlockId callee) {
    auto [entry, isNew] = writtenByCallee.try_emplace(callee);
    if (isNew)
      for (const BlockId id : graph.blocksFrom(callee, true))
        for (const Step& step : graph.stepsOf(graph.blocks[id]))
          addWrites(*step.instruction, entry->second);
    return entry->second;
  }

  static void addWrites(const isa::Instruction& instruction, Sgprs& written) {
    for (const isa::Operand& operand : instruction.operands)
      if (operand.writes() && operand.registers.file == RegisterFile::Sgpr)
        for (unsigned index = operand.registers.first; index < operand.registers.end(); ++index)
          written.set(index);
  }

  static IndirectTarget targetOf(std::optional<std::uint64_t> address) {
    if (!address)
      return {};
    if (*address == kReturnAddress)
      return {TargetKind::Return};
    return {TargetKind::Known, static_cast<std::int64_t>(*address - KnownValues::kLoadAddress)};
  }

  /// A return address that went through memory is lost to us, but comes back to its register.
  void settleReturn(const Step& jump) {
    const auto found = targets.find(jump.offset);
    if (found != targets.end() && found->second.kind == TargetKind::Unknown &&
        llvm::is_contained(links, jump.instruction->sources[0].registers) && !isComputed(jump))
      found->second = {TargetKind::Return};
  }

  /// Whether the last write to the jump's register, in the order of the code, is arithmetic.
  [[nodiscard]] bool isComputed(const Step& jump) const {
    const Registers address = jump.instruction->sources[0].registers;
    const Offset start = kernel.code->functionAt(jump.offset)->start;
    for (const Step& step : llvm::reverse(llvm::ArrayRef(graph.steps.data(), &jump))) {
      if (step.offset < start)
        break;
      const isa::Instruction& instruction = *step.instruction;
      const Registers result = instruction.result;
      if (result.file == address.file && result.first == address.first)
        return instruction.operation == isa::Operation::Add ||
               instruction.operation == isa::Operation::AddSigned ||
               instruction.operation == isa::Operation::Subtract;
    }
    return false;
  }

  const Kernel& kernel;
  const FlowGraph& graph;
  std::vector<std::optional<KnownValues>> states;
  std::set<BlockId> pending;
  std::map<Offset, IndirectTarget> targets;
  llvm::SmallVector<Registers> links;
  llvm::DenseMap<BlockId, Sgprs> writtenByCallee;
};

} // namespace

std::map<Offset, IndirectTarget> resolveIndirectTargets(const Kernel& kernel,
                                                        const FlowGraph& graph) {
  return Resolver(kernel, graph).resolve();
}

} // namespace gcnregs::analysis
