#include "analysis/dataflow/def_use.h"
#include "analysis/dataflow/solver.h"
#include "isa/unit_set.h"
#include "rules/support/code_findings.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Property;

isa::Registers addressOf(const Instruction& access) {
  for (const isa::Operand operand : access.reads())
    if (operand.role == isa::Role::Address && operand.registers.isVector())
      return operand.registers;
  return {};
}

/// The address of the last word that an access reaches, unless its VGPR holds a negative number.
std::int64_t lowestAddressOf(Site site, bool mayBeConstant = true) {
  const Instruction& access = *site.instruction;
  const bool isTwice = access.opcode().has(isa::Trait::HasTwoOffsets);
  unsigned words = access.result().count / (isTwice ? 2 : 1);
  for (const isa::Operand operand : access.reads())
    if (operand.role == isa::Role::Data)
      words = operand.registers.count;
  std::int64_t offset = access.memoryOffset();
  if (isTwice)
    offset = std::max(offset & 0xff, offset >> 8) * 4 * words *
             (access.opcode().has(isa::Trait::HasStride64) ? 64 : 1);
  const std::int32_t base =
      mayBeConstant ? static_cast<std::int32_t>(constantAt(site, addressOf(access)).value_or(0))
                    : 0;
  return base + offset + (4 * (std::max(words, 1U) - 1));
}

/// An analysis: the VGPRs that the function writes with a difference, or from a negative constant.
struct SignedVgprs : isa::UnitSet {
  explicit SignedVgprs(const Function& function) {
    for (const Instruction& instruction : function.instructions) {
      auto isNegative = [&](unsigned index) {
        return static_cast<std::int32_t>(instruction.source(index).constant) < 0;
      };
      if (instruction.result().isVector() && instruction.opcode().unit == isa::Unit::Vector &&
          (instruction.opcode().has(isa::Trait::CancelsItself) || isNegative(0) || isNegative(1) ||
           isNegative(2)) &&
          instruction.operation() == isa::Operation::Other)
        assign(instruction.result(), true);
    }
  }
};

/// What last set M0: null if that is the caller, and a mixture if paths differ.
struct M0Domain {
  struct State {
    const Instruction* write = nullptr;
    bool isMixed = false;
  };
  static constexpr analysis::Direction kDirection = analysis::Direction::Forward;

  static bool join(State& state, const State& other) {
    return (other.isMixed || other.write != state.write) && !std::exchange(state.isMixed, true);
  }
  void transfer(State& state, const Instruction& instruction) {
    if (instruction.is(Property::AccessesLds))
      bounds[&instruction] = state.isMixed ? nullptr : state.write;
    else if (instruction.writes().overlap(isa::registersOf(isa::Special::M0)))
      state = {&instruction};
  }
  static void knownCall(State& state, const Instruction&, const Function& callee);
  static void unknownCall(State& state, const Instruction&) { state.isMixed = true; }
  void unknownJump(State&) { atReturn = {nullptr, true}; }
  void returns(State& state) {
    if (atReturn)
      join(*atReturn, state);
    else
      atReturn = state;
  }

  std::map<const Instruction*, const Instruction*> bounds; ///< By access to LDS.
  std::optional<State> atReturn;
};

struct M0Writes : M0Domain {
  explicit M0Writes(const Function& function) {
    analysis::Solver<M0Domain> solver(function, *this);
    solver.start({}, {nullptr, true});
    solver.solve();
  }
};

void M0Domain::knownCall(State& state, const Instruction&, const Function& callee) {
  if (const auto& left = callee.summarized<M0Writes>().atReturn;
      left && (left->isMixed || left->write != nullptr))
    state = *left;
}

// Before gfx9, an address from M0 up is out of range (GCN3 ISA manual, "Out-of-Range behavior").
std::optional<Draft> beyondM0(const Subject& subject) {
  for (const Function* function : subject.analysis.functions) {
    for (const auto& [access, write] : function->summarized<M0Writes>().bounds) {
      if (write == nullptr || !write->is(Property::BoundsLds))
        continue;
      const auto bound = static_cast<std::uint32_t>(write->source(0).constant);
      if (lowestAddressOf({function, access}) >= bound)
        return Draft{
            access->offset,
            {"past-m0", bound},
            formatted("accesses LDS past the bound of {} bytes in M0; set M0 to -1 first", bound),
            {{write->offset, "M0 is set here"}}};
    }
  }
  return std::nullopt;
}

std::optional<Draft> beyondSize(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::int64_t size =
      std::int64_t{kernel.descriptor->ldsBytes} + kernel.launch.ldsBytes.value_or(0);
  Site worst;
  std::int64_t highest = size - 1;
  for (const Function* function : subject.analysis.functions) {
    isa::UnitSet constants; // Few addresses are among these, which spares most accesses a search.
    for (const Instruction& instruction : function->instructions) {
      if (instruction.operation() == isa::Operation::Move && instruction.source(0).isConstant)
        constants.assign(instruction.result(), true);
      if (!instruction.is(Property::AccessesLds))
        continue;
      const isa::Registers base = addressOf(instruction);
      if (const std::int64_t address =
              lowestAddressOf({function, &instruction}, constants.overlaps(base));
          address > highest && !function->cached<SignedVgprs>().overlaps(base)) {
        worst = {function, &instruction};
        highest = address;
      }
    }
  }
  if (worst.instruction == nullptr || !isBeyondDoubt(worst, {}))
    return std::nullopt;
  return Draft{.anchor = worst.instruction->offset,
               .cause = {"past-size", highest, size},
               .message = formatted("accesses LDS at byte {} or higher, but has only {} bytes",
                                    highest, size),
               .notes = {{Field::LdsBytes, "raise this size, unless the launch adds LDS"}},
               .isCompilerHabit = !kernel.launch.ldsBytes};
}

} // namespace

Drafts ldsOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!subject.analysis.has(Property::AccessesLds))
    return {};
  std::optional<Draft> draft =
      subject.analysis.has(Property::BoundsLds) ? beyondM0(subject) : std::nullopt;
  // A kernel that declares no LDS must get it at launch, so its size is not known.
  if (!draft && kernel.hasLaunchState() &&
      (kernel.launch.ldsBytes ||
       (kernel.descriptor->ldsBytes != 0 && !kernel.metadata.takesDynamicLds)))
    draft = beyondSize(subject);
  return draft ? Drafts{*draft} : Drafts();
}

} // namespace gcnregs::rules
