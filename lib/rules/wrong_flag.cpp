// wrong-flag: a branch tests one of SCC and VCC, right after a compare that writes the other and
// that nothing reads. The rule looks back from each such branch, within its block, as far as the
// last write of the flag that the branch tests.

#include "analysis/dataflow/def_use.h"
#include "rules/support/code_findings.h"

namespace gcnregs::rules {
namespace {

using analysis::Function;
using isa::Instruction;
using isa::Registers;

struct WrongFlag {
  const Instruction* branch;
  const Instruction* compare;
};

/// The wrong branches of a function. `Function::cached` computes the list once per function.
struct WrongFlags : std::vector<WrongFlag> {
  explicit WrongFlags(const Function& function) {
    for (const analysis::Block& block : function.blocks)
      if (const Instruction& last = function.lastOf(block);
          last.flow() == isa::Flow::ConditionalBranch &&
          last.opcode().condition <= isa::Condition::Vccnz)
        search(function, function.instructionsOf(block));
  }

  void search(const Function& function, analysis::Instructions block) {
    const Instruction& branch = block.back();
    Registers tested = isa::registersOf(isa::Special::Scc);
    Registers other = isa::registersOf(isa::Special::VccLo);
    if (testsVcc(branch.opcode().condition))
      std::swap(tested, other);
    for (const Instruction& earlier : llvm::reverse(block.first(block.size() - 1))) {
      // The carry of a vector addition lands in VCC too, but code hardly ever branches on it.
      const bool isCarry = isValu(earlier) && (earlier.opcode().has(isa::Trait::MakesCarry) ||
                                               earlier.opcode().has(isa::Trait::TakesCarry));
      if (!earlier.isUnderstood() || (earlier.writes().overlap(tested) && !isCarry) ||
          earlier.reads().overlap(other))
        return;
      if (!earlier.writes().overlap(other))
        continue;
      if (comparedFlagOf(earlier).count != 0 && analysis::isResultUnread({&function, &earlier}))
        push_back({&branch, &earlier});
      return;
    }
  }
};

Diagnostic reportFlag(const Subject& subject, const WrongFlag& wrong) {
  constexpr std::array kOtherBranches{"s_cbranch_vccz", "s_cbranch_vccnz", "s_cbranch_scc0",
                                      "s_cbranch_scc1"};
  const isa::Condition condition = wrong.branch->opcode().condition;
  const std::string meant = kOtherBranches.at(static_cast<size_t>(condition));
  const std::string compare = mnemonicOf(subject, *wrong.compare);
  return {.anchor = wrong.branch->offset,
          .cause = {testsVcc(condition) ? "vcc-for-scc" : "scc-for-vcc", compare},
          .message = formatted(
              "branches on {}, but the {} before it writes {}, which nothing reads; use {}",
              testsVcc(condition) ? "VCC" : "SCC", compare, testsVcc(condition) ? "SCC" : "VCC",
              meant),
          .notes = {{wrong.compare->offset, "this compare is not used"}},
          .change = respelling(wrong.branch->offset, {meant})};
}

} // namespace

Diagnostics wrongFlag(const Subject& subject) {
  return reportByCause(
      subject, faultsOf<WrongFlags>(subject),
      [](const WrongFlag& wrong) { return &wrong.compare->opcode(); },
      [&](const WrongFlag& wrong) { return reportFlag(subject, wrong); });
}

} // namespace gcnregs::rules
