// Follows the counters of one wave exactly, which is possible because the wave takes one path. The
// operations of a queue finish in order, so two numbers say which of them are in flight: how many
// were issued, and how many are known to have retired.

#include "analysis/lds/timeline.h"

namespace gcnregs::analysis {
namespace {

void leaveInFlight(Timeline::Moment::Queue& queue, unsigned count) {
  if (queue.issued - queue.retired > count)
    queue.retired = queue.issued - count;
}

} // namespace

MissingWait Timeline::Moment::waitFor(const TimedAccess& access) const {
  const Queue& queue = queues[static_cast<size_t>(access.queue)];
  if (queue.wait == nullptr || queue.issuedAtWait < access.number)
    return {instruction, queue.issued - access.number};
  return {instruction, queue.issued - access.number, queue.wait,
          queue.issuedAtWait - access.number};
}

void Timeline::count(const SliceStep& step, const LdsSlice& slice) {
  for (const auto [name, capacity] : slice.watched) {
    if ((step.queues & maskOf(name)) == 0)
      continue;
    Moment::Queue& queue = now.queues[static_cast<size_t>(name)];
    ++queue.issued;
    leaveInFlight(queue, capacity);
  }
}

TimedAccess& Timeline::add(const LdsSlice::Access& access) {
  TimedAccess& added = (access.queue == isa::Queue::Lds ? direct : copies).emplace_back();
  added.instruction = access.instruction;
  added.writes = access.writes;
  added.queue = access.queue;
  added.isAtomic = access.isAtomic;
  added.number = now.queues[static_cast<size_t>(access.queue)].issued;
  added.signals = signals;
  added.round = round;
  added.isInsideBarrier = isInsideBarrier();
  now.instruction = access.instruction;
  freshWaits = 0;
  return added;
}

// The latest wait is the cheapest to tighten. But if the wait just before it names the counter,
// that is the one which its author meant.
void Timeline::wait(const SliceStep& step, const LdsSlice& slice) {
  const QueueWait& wait = slice.waits[step.index];
  for (isa::Queues rest = wait.named | (wait.nameable & ~freshWaits); rest != 0; rest &= rest - 1) {
    const unsigned name = std::countr_zero(rest);
    Moment::Queue& queue = now.queues[name];
    leaveInFlight(queue, wait.counts[name]);
    queue.wait = step.instruction;
    queue.issuedAtWait = queue.issued;
  }
  freshWaits |= wait.named;
}

void Timeline::retireAll() {
  for (Moment::Queue& queue : now.queues)
    leaveInFlight(queue, 0);
}

void Timeline::signal(const isa::Instruction& instruction) {
  now.instruction = &instruction;
  lastSignal = now;
  ++signals;
  freshWaits = 0;
}

void Timeline::passBarrier() {
  passedSignal = lastSignal;
  ++round;
  for (std::vector<TimedAccess>* list : {&direct, &copies})
    std::erase_if(*list, [&](const TimedAccess& access) { return passedSignal.isRetired(access); });
}

} // namespace gcnregs::analysis
