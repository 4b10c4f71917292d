// lds-wait: an access to LDS is still in flight when another needs its bytes. Either it passes the
// barrier that should hand it to another wave, or it is a copy that its own wave overtakes. These
// races come from a run of one workgroup (see analysis/lds).
//
// The address of a tensor load is often in memory, where no run can see it. Such a load is reported
// if LDS is read after it, and no wait for it follows on any path.

#include "analysis/cfg/edges.h"
#include "rules/support/code_findings.h"
#include "rules/support/race_findings.h"
#include "rules/support/wait_cure.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Function;
using analysis::Race;
using analysis::Site;
using isa::Instruction;

Diagnostic reportShortWait(const Subject& subject, const Race& race) {
  const Hardware& hardware = subject.kernel.processor();
  const Function* body = subject.analysis.body.get();
  const analysis::MissingWait& missing = *race.wait;
  const isa::Counter counter = counterOf(race.first.queue, hardware);
  const Site before{body, missing.before};
  const WaitCure cure{{counter, missing.count},
                      missing.shortWait,
                      {counter, missing.countThere},
                      limitOfInsertion({body, race.first.instruction}, before),
                      maskOf(race.first.queue)};
  const bool isOneWave = race.first.wave == race.second.wave;
  Diagnostic diagnostic = describeRace(subject, race,
                                       formatted("it needs {} {}", textOf(cure.needed, hardware),
                                                 isOneWave ? "first" : "before the barrier"));
  diagnostic.isCompilerHabit =
      isOneWave && race.first.queue == isa::Queue::Lds && race.second.queue == isa::Queue::Loads;
  diagnostic.cause.figures.push_back(std::to_string(missing.count));
  if (missing.shortWait != nullptr)
    diagnostic.notes.push_back(
        noteOnShortWait(*missing.shortWait, counter, cure.neededThere, hardware));
  else if (!isOneWave)
    diagnostic.notes.push_back({missing.before->offset, "it is still in flight at this barrier"});
  if (!isOneWave)
    noteAssumedSize(subject, diagnostic);
  if (subject.listsAllPlaces)
    diagnostic.change = changeOf(cure, before);
  return diagnostic;
}

/// The first read of LDS that a path reaches from a tensor load, if no path reaches a wait for the
/// load. The result is null otherwise.
const Instruction* unguardedReadAfter(Site load) {
  const Instruction* read = nullptr;
  const bool mayBeWaitedFor = analysis::anyReachable(load, [&](const Instruction& next) {
    if (read == nullptr && next.is(isa::Property::AccessesLds) && next.opcode().loads)
      read = &next;
    // A descriptor can also ask for a barrier in LDS to be signalled, which code then polls.
    return !next.isUnderstood() || next.flow() == isa::Flow::Call ||
           next.flow() == isa::Flow::IndirectCall ||
           next.opcode().has(isa::Trait::HasOtherLdsAddress) ||
           (next.is(isa::Property::Waits) &&
            waitOf(next, *load.function->hardware)[isa::Counter::Tensors] != isa::Wait::kAny);
  });
  return mayBeWaitedFor ? nullptr : read;
}

std::optional<Diagnostic> reportUnwaitedTensorLoad(const Subject& subject) {
  const Function& body = *subject.analysis.body;
  const auto load = llvm::find_if(body.memoryAccesses, [](const Instruction* access) {
    return access->opcode().has(isa::Trait::MovesTensor) &&
           access->opcode().has(isa::Trait::LoadsToLds);
  });
  if (load == body.memoryAccesses.end() || subject.kernel.isFunction ||
      llvm::any_of(racesOf(subject.kernel, subject.analysis),
                   [](const Race& race) { return race.first.queue == isa::Queue::Tensors; }))
    return std::nullopt;
  const Instruction* read = unguardedReadAfter({&body, *load});
  if (read == nullptr)
    return std::nullopt;
  const std::string name = mnemonicOf(subject, **load);
  return Diagnostic{read->offset,
                    {"tensor-never-waited-for", name},
                    formatted("reads LDS after a {} that nothing ever waits for; it needs "
                              "s_wait_tensorcnt 0 first, and before any barrier between the two",
                              name),
                    {{(*load)->offset, formatted("the {} is issued here", name)}}};
}

} // namespace

Diagnostics ldsWait(const Subject& subject) {
  if (!subject.analysis.body->has(isa::Property::TouchesLds))
    return {};
  Diagnostics diagnostics = reportByCause(
      subject, racesToReport(subject, /*areCuredByWait=*/true),
      [](const Race& race) {
        return std::pair(opcodesOf(race), race.first.wave == race.second.wave);
      },
      [&](const Race& race) { return reportShortWait(subject, race); });
  if (std::optional<Diagnostic> unwaited = reportUnwaitedTensorLoad(subject))
    diagnostics.push_back(std::move(*unwaited));
  return diagnostics;
}

} // namespace gcnregs::rules
