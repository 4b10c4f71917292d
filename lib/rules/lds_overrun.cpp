#include "analysis/next_read.h"
#include "analysis/solver.h"
#include "rules/code_findings.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Property;

/// An address that an access reaches at the least, unless its VGPR holds a negative number.
std::int64_t lowestAddressOf(Site site) {
  const Instruction& access = *site.instruction;
  std::int64_t offset = access.memoryOffset();
  std::int64_t base = 0;
  unsigned elementBytes = 2 * access.result().count;
  for (const isa::Operand operand : access.reads())
    if (operand.role == isa::Role::Data)
      elementBytes = 4 * operand.registers.count;
    else if (operand.registers.isVector())
      base = static_cast<std::int32_t>(constantAt(site, operand.registers).value_or(0));
  if (access.opcode().has(isa::Trait::HasTwoOffsets))
    offset = std::max(offset & 0xff, offset >> 8) * elementBytes *
             (access.opcode().has(isa::Trait::HasStride64) ? 64 : 1);
  return base + offset;
}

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
            formatted("accesses LDS past the bound of {} bytes in M0; set M0 to -1 first", bound),
            {{write->offset, "M0 is set here"}}};
    }
  }
  return std::nullopt;
}

std::optional<Draft> beyondSize(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::int64_t size = kernel.descriptor->ldsBytes;
  Site worst;
  std::int64_t highest = size - 1;
  for (const Function* function : subject.analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (instruction.is(Property::AccessesLds))
        if (const std::int64_t address = lowestAddressOf({function, &instruction});
            address > highest) {
          worst = {function, &instruction};
          highest = address;
        }
  if (worst.instruction == nullptr || !isBeyondDoubt(worst, {}))
    return std::nullopt;
  return Draft{worst.instruction->offset,
               formatted("accesses LDS at byte {} or higher, but has only {} bytes", highest, size),
               {{Field::LdsBytes, "raise this size, unless the launch adds LDS"}}};
}

} // namespace

Drafts ldsOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!subject.analysis.has(Property::AccessesLds))
    return {};
  std::optional<Draft> draft =
      subject.analysis.has(Property::BoundsLds) ? beyondM0(subject) : std::nullopt;
  // HIP and Triton add LDS at launch with no trace in the file, as may whoever declares none.
  if (!draft && kernel.hasLaunchState() && kernel.descriptor->ldsBytes != 0 && !kernel.byCompiler &&
      !kernel.metadata.takesDynamicLds)
    draft = beyondSize(subject);
  return draft ? Drafts{*draft} : Drafts();
}

} // namespace gcnregs::rules
