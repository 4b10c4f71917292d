// needless-wait: a wait is stricter than any register needs. For each operation that a wait
// retires, the rule follows that operation past the wait as if the wait were not there. If no
// instruction then comes too early, the wait did not have to retire it. A wait that may order
// memory for other waves is left alone.

#include "analysis/dataflow/nearby.h"
#include "analysis/timing/early_uses.h"
#include "rules/support/code_findings.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Site;
using isa::Instruction;

using analysis::AgedOperation;

struct Excess {
  const isa::Instruction* wait = nullptr;
  isa::Counter counter = isa::Counter::Loads;
  unsigned count = 0;
  unsigned needed = isa::Wait::kAny;
};

/// Whether the instruction may rely on an earlier wait to order memory for other waves or other
/// code. Barriers, atomics, cache controls, messages and calls are examples.
bool ordersMemory(const isa::Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  const bool controlsCache =
      (opcode.unit == isa::Unit::VectorMemory || opcode.unit == isa::Unit::ScalarMemory) &&
      instruction.form->operandCount == 0;
  return controlsCache || opcode.isAtomic || opcode.has(isa::Trait::SignalsBarrier) ||
         opcode.has(isa::Trait::WaitsAtBarrier) || opcode.has(isa::Trait::SendsMessage) ||
         opcode.has(isa::Trait::LoadsToLds) ||
         (instruction.flow() > isa::Flow::ConditionalBranch &&
          instruction.flow() != isa::Flow::End);
}

/// Whether the wait may be part of a memory fence, because an instruction that orders memory
/// follows it closely, before the next load.
bool mayBeFence(Site wait) {
  constexpr unsigned kReach = 32;
  bool isFence = false;
  analysis::forEachRunWithin({wait}, kReach, [&](analysis::Instructions run) {
    const auto next = std::ranges::find_if(run, [](const Instruction& instruction) {
      return ordersMemory(instruction) || instruction.opcode().loads;
    });
    isFence |= next != run.end() && ordersMemory(*next);
    return next == run.end();
  });
  return isFence;
}

/// Whether some register, or a caller, needs the operation to be retired by the wait.
bool isNeeded(Site wait, const AgedOperation& operation) {
  analysis::Trace trace;
  follow({{wait.function, operation.instruction}, operation.queue, operation.age}, wait, trace);
  return !trace.uses.empty() || !trace.escapes.empty();
}

void findExcess(Site site, std::span<const AgedOperation> operations, std::vector<Excess>& found) {
  const Hardware& hardware = *site.function->hardware;
  const isa::Wait wait = waitOf(*site.instruction, hardware);
  for (const isa::Counter counter : wait.counters()) {
    Excess excess{site.instruction, counter, wait[counter]};
    bool retiresAny = false;
    for (const AgedOperation& operation : operations) {
      if (!operation.isRetired || counterOf(operation.queue, hardware) != counter)
        continue;
      retiresAny = true;
      const isa::Instruction& instruction = *operation.instruction;
      if (instruction.opcode().stores || ordersMemory(instruction) ||
          (instruction.opcode().space == isa::Space::Flat && hardware.generation < 10))
        excess.needed = 0;
      else if (operation.age < excess.needed && isNeeded(site, operation))
        excess.needed = operation.age;
    }
    // A wait that finds nothing in flight costs next to nothing, and may be meant for a caller's
    // load.
    if (retiresAny && excess.needed > excess.count)
      found.push_back(excess);
  }
}

} // namespace

Diagnostics needlessWait(const Subject& subject) {
  std::vector<Excess> found;
  for (const analysis::Function* function : subject.analysis.functions) {
    // Skip a function that has code which the analysis cannot follow, since any of the function's
    // waits may be there for that code.
    if (std::ranges::any_of(function->imprecisions, &analysis::Occurrences::count))
      continue;
    auto isCounted = [&](const isa::Instruction& wait) {
      return wait.is(isa::Property::Waits) && wait.opcode().waitKind != isa::WaitKind::None &&
             !mayBeFence({function, &wait});
    };
    forEachInFlight(*function, isCounted,
                    [&](const isa::Instruction& wait, std::span<const AgedOperation> operations) {
                      findExcess({function, &wait}, operations, found);
                    });
  }
  auto causeOf = [](const Excess& excess) {
    return std::pair(excess.counter, excess.needed == isa::Wait::kAny);
  };
  return reportByCause(subject, found, causeOf, [&](const Excess& excess) {
    const std::string_view name = nameOf(excess.counter, subject.kernel.processor());
    return Diagnostic{
        excess.wait->offset,
        {formatted("{}:{}", excess.needed == isa::Wait::kAny ? "unneeded" : "too-strict", name),
         excess.count},
        formatted("waits for {}({}), but {}", name, excess.count,
                  excess.needed == isa::Wait::kAny
                      ? std::string("no register needs that wait")
                      : formatted("its registers need only {}({})", name, excess.needed))};
  });
}

} // namespace gcnregs::rules
