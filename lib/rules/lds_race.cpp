// lds-race: two waves touch one byte of LDS, one of them writes, and no barrier orders them. The
// races come from a run of one workgroup (see analysis/lds). Most need one wave to lag far behind
// another, so they are warnings.

#include "rules/support/code_findings.h"
#include "rules/support/race_findings.h"
#include "rules/support/wait_cure.h"

namespace gcnregs::rules {
namespace {

using analysis::Race;

/// Waves drift apart by this many instructions, about 256 cycles, in ordinary runs. The shipped
/// kernels that read another wave's write as soon as this are known to give wrong results.
constexpr unsigned kOrdinaryLag = 64;

std::string barrierAdviceFor(const Race& race, const Hardware& hardware) {
  if (race.second.isInsideBarrier && !race.first.isInsideBarrier)
    return "a barrier's signal does not wait, so move this after the s_barrier_wait";
  const std::string wait = textOf(isa::Wait(counterOf(race.first.queue, hardware), 0), hardware);
  if (race.first.isInsideBarrier && !race.second.isInsideBarrier)
    return formatted("a barrier orders only what is done before its signal, so move that access "
                     "and {} before the s_barrier_signal",
                     wait);
  return formatted("no barrier orders the two, so all waves need {} and then {} between them", wait,
                   hardware.generation >= 12 ? "s_barrier_signal -1 and s_barrier_wait -1"
                                             : "s_barrier");
}

} // namespace

Diagnostics ldsRace(const Subject& subject) {
  auto isError = [&](const Race& race) {
    return race.first.writes && !race.second.writes && race.first.queue == isa::Queue::Lds &&
           race.lag <= kOrdinaryLag && ldsCheckOf(subject.kernel, subject.analysis).isSizeCertain();
  };
  return reportByCause(
      subject, racesToReport(subject, /*areCuredByWait=*/false),
      [&](const Race& race) { return std::pair(opcodesOf(race), isError(race)); },
      [&](const Race& race) {
        Diagnostic diagnostic =
            describeRace(subject, race, barrierAdviceFor(race, subject.kernel.processor()));
        diagnostic.isCertain = isError(race);
        noteAssumedSize(subject, diagnostic);
        return diagnostic;
      });
}

} // namespace gcnregs::rules
