// unpaired-barrier: the signals and waits of a split barrier do not take turns.
// analysis/timing/barrier_pairs.cpp finds the places.

#include "analysis/timing/barrier_pairs.h"
#include "rules/support/code_findings.h"

namespace gcnregs::rules {
namespace {

using analysis::UnpairedBarrier;

Diagnostic reportBarrier(const UnpairedBarrier& fault) {
  const std::string_view where = fault.isOnEveryPath ? "" : " on some path";
  Diagnostic diagnostic{fault.instruction->offset,
                        {"stray-wait"},
                        formatted("waits at the barrier with no s_barrier_signal before it{}; "
                                  "every wave has to signal first",
                                  where)};
  diagnostic.isCertain = fault.isOnEveryPath;
  if (fault.kind == UnpairedBarrier::Kind::SecondSignal) {
    diagnostic.cause = {"second-signal"};
    diagnostic.message = formatted("signals the barrier again with no s_barrier_wait since its "
                                   "last signal{}; wait between the two",
                                   where);
    diagnostic.notes.push_back({fault.signal->offset, "the last signal is here"});
  } else if (fault.kind == UnpairedBarrier::Kind::EndAfterSignal) {
    diagnostic = {fault.signal->offset,
                  {"no-wait"},
                  formatted("signals the barrier and ends with no s_barrier_wait{}; a signal alone "
                            "does not wait for the other waves",
                            where),
                  {{fault.instruction->offset, "the wave ends here"}}};
    diagnostic.isCertain = false;
  }
  return diagnostic;
}

} // namespace

Diagnostics unpairedBarrier(const Subject& subject) {
  return reportByCause(
      subject, faultsOf<analysis::UnpairedBarriers>(subject),
      [](const UnpairedBarrier& fault) { return std::pair(fault.kind, fault.isOnEveryPath); },
      reportBarrier);
}

} // namespace gcnregs::rules
