// lost-carry: the high word of a 64-bit address does not take the carry of its low word. Such code
// works until a buffer crosses a multiple of 4 GiB. analysis/values/lost_carries.cpp finds the
// places.

#include "analysis/values/lost_carries.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"

namespace gcnregs::rules {
namespace {

using analysis::LostCarry;
using isa::Trait;

std::string carryTakerFor(const isa::Instruction& add, const Hardware& hardware) {
  const bool subtracts = add.opcode().has(Trait::Subtracts);
  if (!isValu(add) && hardware.generation < 12)
    return subtracts ? "s_subb_u32" : "s_addc_u32";
  if (isValu(add) && hardware.generation < 10)
    return formatted("v_{}{}_u32", subtracts ? "subb" : "addc",
                     hardware.generation == 9 ? "_co" : "");
  return formatted("{}_{}_co_ci_u32", isValu(add) ? 'v' : 's', subtracts ? "sub" : "add");
}

Diagnostic reportCarry(const Subject& subject, const LostCarry& lost) {
  const isa::Instruction& add = *lost.add;
  const std::string name = mnemonicOf(subject, add);
  const std::string taker = carryTakerFor(add, subject.kernel.processor());
  const std::string high = nameOf(lost.high);
  const bool isTaken = lost.highAdd != nullptr && lost.highAdd->opcode().has(Trait::TakesCarry);
  Diagnostic diagnostic{add.offset,
                        {"dropped", name, nameOf(add.result())},
                        formatted("adds to {}, the low word of {}, and ",
                                  spelledName(subject, add.offset, add.result()),
                                  lost.access != nullptr ? "an address" : "a 64-bit number")};
  if (!add.opcode().has(Trait::MakesCarry)) {
    diagnostic.cause.name = "not-made";
    diagnostic.message +=
        formatted("{} makes no carry for {}; use an unsigned addition with a carry, and then {}",
                  name, high, taker);
  } else if (isTaken && lost.overwrite != nullptr) {
    diagnostic.cause.name = "overwritten";
    diagnostic.message +=
        formatted("{} replaces the carry before {} takes it; put the two halves next to each other",
                  mnemonicOf(subject, *lost.overwrite), high);
    diagnostic.notes.push_back({lost.overwrite->offset, "the carry is overwritten here"});
  } else {
    diagnostic.message += formatted("nothing takes the carry; add it to {} with {}", high, taker);
  }
  if (lost.highAdd != nullptr) {
    diagnostic.notes.push_back(
        {lost.highAdd->offset,
         isTaken ? "this takes another carry" : "this adds the high words, and takes no carry"});
    if (!isTaken && lost.overwrite == nullptr && !isValu(add) &&
        add.opcode().has(Trait::MakesCarry) && lost.highAdd->opcode().format == isa::Format::Sop2 &&
        lost.highAdd->opcode().has(Trait::Subtracts) == add.opcode().has(Trait::Subtracts))
      diagnostic.change = respelling(lost.highAdd->offset, {taker});
  }
  if (lost.access != nullptr)
    diagnostic.notes.push_back(
        {lost.access->offset,
         "this uses the address, which is wrong if the sum crosses a multiple of 4 GiB"});
  diagnostic.isCertain = lost.isOfOnePointer;
  diagnostic.isCompilerHabit = lost.isOnSomePaths;
  return diagnostic;
}

} // namespace

Diagnostics lostCarry(const Subject& subject) {
  return reportByCause(
      subject, faultsOf<analysis::LostCarries>(subject),
      [](const LostCarry& lost) {
        return std::tuple(&lost.add->opcode(), slotOf(lost.high), lost.isOfOnePointer);
      },
      [&](const LostCarry& lost) { return reportCarry(subject, lost); });
}

} // namespace gcnregs::rules
