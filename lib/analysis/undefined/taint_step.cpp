// Passes undefined bits through one instruction. The step gathers the taints of the registers that
// the instruction reads, notes whether any of them has an effect, and then gives each result the
// taints of the bits that it depends on. In doubt a result counts as defined, since a false finding
// is worse than a missed one.

#include "analysis/undefined/taint_step.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/exec_state.h"
#include "analysis/launch/launch_state.h"
#include "analysis/values/value_query.h"
#include "isa/dependence.h"
#include "isa/exec_change.h"

namespace gcnregs::analysis {
namespace {

using isa::Operand;
using isa::Operation;
using isa::Piece;

class TaintStep {
public:
  TaintStep(Taints& state, const Instruction& instruction, const Function& function,
            const UndefinedPolicy& policy)
      : state(state), instruction(instruction), opcode(instruction.opcode()), function(function),
        policy(policy) {
    for (const Operand operand : instruction.reads()) {
      const isa::Registers accessed = operand.accessed();
      for (unsigned index = accessed.first; index < accessed.end(); ++index)
        addInput({operand, index - operand.registers.first});
    }
    for (const Input& input : inputs)
      if (const std::optional<Use> use =
              input.taint.isHarmful() ? useOf(input.piece) : std::nullopt)
        noteEffect(input.taint, *use);
    for (const Operand operand : instruction.writes())
      for (unsigned index = 0; index < operand.registers.count; ++index)
        write({operand, index});
  }

  std::optional<UndefinedEffect> effect;

private:
  struct Input {
    Piece piece;
    Taint taint;
  };

  [[nodiscard]] unsigned slotOf(const Piece& piece) const {
    return policy.slots.of(piece.operand.registers) + piece.index;
  }

  [[nodiscard]] Site site() const { return {&function, &instruction}; }

  [[nodiscard]] std::uint8_t lane() const {
    const Value value = valueOf(site(), instruction.source(1));
    return value.isConstant() ? value.offset % 64 : Taint::kAllLanes;
  }

  [[nodiscard]] bool isRead(unsigned slot) const {
    return std::ranges::any_of(instruction.reads(), [&](Operand operand) {
      return slot - policy.slots.of(operand.accessed()) < operand.accessed().count;
    });
  }

  void addInput(const Piece& piece) {
    const unsigned slot = slotOf(piece);
    const bool readsLane =
        opcode.operation == Operation::ReadLane && piece.operand.registers.isVector();
    Taint taint = state.get(slot, readsLane ? lane() : Taint::kAllLanes);
    if (taint.isHarmful() && taint.origin.firstRead == nullptr) {
      taint.origin.firstRead = &instruction;
      // Adjacent undefined registers that are read together have one cause, so they share one
      // origin.
      while (state.isAsAtEntry(slot) && isRead(slot + taint.origin.count) &&
             state.isAsAtEntry(slot + taint.origin.count))
        ++taint.origin.count;
    }
    (taint.bits != 0 ? inputs : soundInputs).push_back({piece, taint});
  }

  /// Whether the instruction may be a spill. Compilers spill registers whatever they hold, so
  /// spilling an undefined value is no fault.
  [[nodiscard]] bool isSpill() const {
    using enum UndefinedPolicy::Spills;
    if (opcode.format != isa::Format::Buffer)
      return opcode.space == isa::Space::Scratch;
    return policy.bufferSpills == ThroughAnyBuffer ||
           (policy.bufferSpills == ThroughScratchResource && usesScratchResource(site()));
  }

  [[nodiscard]] bool isStored(const Piece& data) const {
    if (!opcode.has(isa::Trait::MovesBlock))
      return true;
    const Value mask = valueOf(site(), isa::registersOf(isa::Special::M0));
    return mask.isConstant() && (mask.offset >> data.index & 1) != 0;
  }

  [[nodiscard]] std::optional<Use> useOf(const Piece& input) const {
    // A kernel cannot write a ttmp register, so reading undefined workgroup ids from one is a fault
    // whatever the value is used for.
    if (input.operand.registers == kWorkgroupIdsYZ)
      return Use::Any;
    if (instruction.flow() != isa::Flow::Next)
      return Use::Branch;
    if (opcode.space == isa::Space::None)
      return std::nullopt;
    if (input.operand.role != isa::Role::Data)
      return Use::Address;
    return !isSpill() && isStored(input) ? std::optional(Use::StoredData) : std::nullopt;
  }

  void noteEffect(const Taint& taint, Use use) {
    if (!effect)
      effect = {taint.origin, &instruction, use};
  }

  /// Whether the instruction clears or sets the bits of the active lanes in a mask. A compiler
  /// builds a lane mask in that way from a register that may hold anything, so the result counts as
  /// defined.
  [[nodiscard]] bool updatesLaneMask() const {
    return (opcode.operation == Operation::AndNot || opcode.operation == Operation::Or) &&
           instruction.form->execChange == isa::ExecChange::None && isa::namesExec(instruction);
  }

  [[nodiscard]] bool hasSoundAlternative(const Piece& result) const {
    if (opcode.operation == Operation::Select &&
        (instruction.source(0).registers.count == 0 || instruction.source(1).registers.count == 0))
      return true;
    return std::ranges::any_of(soundInputs, [&](const Input& input) {
      return dependenceOf(instruction, input.piece, ~0U, result).isAlternative;
    });
  }

  /// The taint of a result whose only input holds packed work-item ids, some of them not enabled.
  /// The bits of such an id are followed only while the register is shifted and masked by
  /// constants.
  [[nodiscard]] Taint idIn(const Piece& result) const {
    if (inputs.size() != 1 || !soundInputs.empty() ||
        result.operand.registers != instruction.result())
      return {};
    const auto& [piece, taint] = inputs.front();
    const isa::Dependence dependence = dependenceOf(instruction, piece, taint.bits, result);
    Taint moved = taint;
    moved.bits = dependence.keepsBitsApart ? dependence.bits : 0;
    moved.soundBits = dependenceOf(instruction, piece, taint.soundBits, result).bits;
    if (moved.isHarmful())
      moved.origin.firstRead = &instruction;
    return moved;
  }

  [[nodiscard]] Taint taintOf(const Piece& result) const {
    if (inputs.empty() || updatesLaneMask())
      return {};
    if (!inputs.front().taint.isHarmful() && inputs.size() == 1)
      return idIn(result);
    Taint inherited;
    for (const auto& [piece, taint] : inputs) {
      // With a run-time register index, the register that is named need not be the one that is
      // read.
      if (!taint.isHarmful() ||
          (instruction.is(isa::Property::IndexesRegisters) && !piece.operand.isImplicit))
        continue;
      const isa::Dependence dependence = dependenceOf(instruction, piece, taint.bits, result);
      if (dependence.bits == 0 || (dependence.isAlternative && hasSoundAlternative(result)))
        continue;
      if (inherited.bits == 0)
        inherited.origin = taint.origin;
      inherited.bits |= dependence.bits;
    }
    return inherited;
  }

  void write(const Piece& result) {
    const isa::Registers reg = result.operand.registers.at(result.index);
    Taint taint = taintOf(result);
    taint.slot = static_cast<std::uint16_t>(slotOf(result));
    // In a kernel without scratch, compilers set FLAT_SCRATCH up from undefined registers, so that
    // write is an effect only if the kernel has scratch.
    if (taint.isHarmful() &&
        (reg.isExec() || (policy.hasScratch && reg.contains(isa::Special::FlatScratchLo))))
      noteEffect(taint, reg.isExec() ? Use::Exec : Use::Address);
    taint.lane = opcode.operation == Operation::WriteLane ? lane() : Taint::kAllLanes;
    const Taint old = state.get(taint.slot);
    const bool merges = result.operand.access == isa::Access::Merge &&
                        taint.lane == Taint::kAllLanes &&
                        !instruction.is(isa::Property::KeepsMissingLanes);
    if (merges && taint.isHarmful())
      return;
    if (merges || reg.isExec())
      taint.bits = 0;
    taint.coversValue =
        taint.bits != 0 && reg.isVector() && taint.lane == Taint::kAllLanes &&
        (!old.isHarmful() || old.coversValue) &&
        function.summarized<ExecStates>().mayHaveLanesOff(site().index(), policy.isInCallee);
    if (taint.bits != 0 || taint.lane != Taint::kAllLanes)
      state.put(taint);
    else
      state.registers.assign(taint.slot, 1, false);
  }

  Taints& state;
  const Instruction& instruction;
  const isa::Opcode& opcode;
  const Function& function;
  const UndefinedPolicy& policy;
  /// The registers that the instruction reads and that have undefined bits.
  llvm::SmallVector<Input, 4> inputs;
  llvm::SmallVector<Input, 4> soundInputs;
};

} // namespace

std::optional<UndefinedEffect> passTaintsOn(Taints& state, const Instruction& instruction,
                                            const Function& function,
                                            const UndefinedPolicy& policy) {
  return TaintStep(state, instruction, function, policy).effect;
}

} // namespace gcnregs::analysis
