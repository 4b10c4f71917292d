#include "analysis/dataflow/register_use.h"

#include "analysis/dataflow/solver.h"

namespace gcnregs::analysis {
namespace {

/// The state is the registers that no path has written.
struct UseDomain {
  using State = RegisterSet;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(RegisterSet& unwritten, const RegisterSet& other) {
    return unwritten.intersect(other);
  }

  void transfer(RegisterSet& unwritten, const Instruction& instruction) {
    // Soon most instructions name only registers that are known to be written.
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
  bool isWrittenInSight; ///< A register leaves the state only by a write that `use` has seen.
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
