// Puts a missing wait into words and into a fix. An inserted wait may have to move up, in front of
// a macro's call or a clause, so the fix lists the operations that it would then pass.

#include "rules/support/wait_cure.h"

#include "rules/support/code_findings.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::rules {

std::string textOf(const isa::Wait& wait, const Hardware& hardware) {
  return llvm::join(spell(wait, hardware), " and ");
}

CodeFix changeOf(const WaitCure& cure, analysis::Site site) {
  const Hardware& hardware = *site.function->hardware;
  CodeFix change{{}, {cure.neededThere}, site.instruction->offset, {cure.needed}, cure.after};
  if (cure.shortWait != nullptr)
    change.amended = *cure.shortWait;
  // An inserted wait moves up by at most this many instructions, which keeps the cost of a long
  // block linear.
  constexpr unsigned kFarthestMove = 1024;
  const unsigned end = site.index();
  for (unsigned index = end; index-- > site.function->blocks[site.block()].first;) {
    const isa::Instruction& between = site.function->instructions[index];
    if (between.offset <= change.after || end - index == kFarthestMove) {
      change.after = std::max(change.after, between.offset);
      break;
    }
    for (unsigned queues = orderedQueuesOf(between, hardware) & cure.queues; queues != 0;
         queues &= queues - 1)
      change.youngerOperations.emplace_back(
          between.offset, counterOf(static_cast<isa::Queue>(std::countr_zero(queues)), hardware));
  }
  keepGroupIntact(site, change);
  return change;
}

Remark noteOnShortWait(const isa::Instruction& wait, isa::Counter counter, const isa::Wait& needed,
                       const Hardware& hardware) {
  isa::Wait counts = waitOf(wait, hardware);
  const std::string today =
      counts[counter] == isa::Wait::kAny
          ? ""
          : formatted(" for {}({})", nameOf(counter, hardware), counts[counter]);
  counts.tighten(needed);
  return {wait.offset, formatted("this wait{} falls short; make it ", today),
          textOf(counts, hardware)};
}

} // namespace gcnregs::rules
