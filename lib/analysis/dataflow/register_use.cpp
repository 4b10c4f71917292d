// Finds a function's inputs and the registers that it writes. The state is the set of registers
// that no path has written yet, and a read of such a register is an input. One forward sweep over
// the blocks is enough, because `RegisterUse::inputs` is allowed to list too many registers.

#include "analysis/dataflow/register_use.h"

#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {
namespace {

/// Fills in a `RegisterUse`. The state is the set of registers that no path has written yet.
struct UseDomain {
  using State = RegisterSet;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(RegisterSet& unwritten, const RegisterSet& other) {
    return unwritten.intersect(other);
  }

  void transfer(RegisterSet& unwritten, const Instruction& instruction) {
    // A shortcut: after the first few instructions, most name only registers that are already
    // written, and so add nothing to `use`.
    if (isWrittenInSight && !namesAnyOf(instruction, unwritten))
      return;
    for (const isa::Operand operand : instruction.reads())
      if (unwritten.overlaps(operand.registers))
        use.inputs.insert(operand.registers);
    for (const isa::Operand operand : instruction.writes()) {
      unwritten.erase(operand.registers);
      use.written.insert(operand.registers);
    }
  }

  void knownCall(RegisterSet& unwritten, const Instruction&, const Function& callee) {
    const auto& inner = callee.summarized<RegisterUse>();
    RegisterSet passed = inner.inputs;
    passed.intersect(unwritten);
    use.inputs.unite(passed);
    unwritten.subtract(inner.written);
    use.written.unite(inner.written);
    use.mayWriteAny |= inner.mayWriteAny;
  }
  void unknownCall(RegisterSet&, const Instruction&) { use.mayWriteAny = true; }
  void unknownJump(RegisterSet&) { use.mayWriteAny = true; }
  static void returns(RegisterSet&) {}

  RegisterUse& use;
  /// True if every register that is missing from the state is already in `use.written`. This fails
  /// in a function with presumed blocks, since those start with an empty state.
  bool isWrittenInSight;
};

} // namespace

RegisterUse::RegisterUse(const Function& function)
    : mayWriteAny(function.has(isa::Property::NotUnderstood) ||
                  function.has(isa::Property::IndexesRegisters)) {
  UseDomain domain{*this, function.presumed.empty()};
  Solver solver(function, domain);
  solver.start(allRegisters(), {});
  solver.sweep();
}

} // namespace gcnregs::analysis
