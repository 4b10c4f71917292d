// Follows the counters of one wave exactly, which is possible because the wave takes one path. The
// operations of a queue finish in order, so two numbers say which of them are in flight: how many
// were issued, and how many are known to have retired.

#include "analysis/lds/timeline.h"

namespace gcnregs::analysis {
namespace {

void forEachQueue(isa::Queues queues, auto visit) {
  for (; queues != 0; queues &= queues - 1)
    visit(static_cast<isa::Queue>(std::countr_zero(queues)));
}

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

void Timeline::count(const isa::Instruction& instruction, isa::Queues watched,
                     const Hardware& hardware) {
  now.instruction = &instruction;
  forEachQueue(orderedQueuesOf(instruction, hardware) & watched, [&](isa::Queue name) {
    Moment::Queue& queue = now.queues[static_cast<size_t>(name)];
    ++queue.issued;
    leaveInFlight(queue, maximumOf(counterOf(name, hardware), hardware));
  });
}

const TimedAccess& Timeline::add(TimedAccess access) {
  access.number = now.queues[static_cast<size_t>(access.queue)].issued;
  access.signals = signals;
  access.round = round;
  access.isInsideBarrier = isInsideBarrier();
  freshWaits = 0;
  return (access.queue == isa::Queue::Lds ? direct : copies).emplace_back(access);
}

// The latest wait is the cheapest to tighten. But if the wait just before it names the counter,
// that is the one which its author meant.
void Timeline::wait(const isa::Instruction& instruction, isa::Queues watched,
                    const Hardware& hardware) {
  const isa::Wait counts = waitOf(instruction, hardware);
  forEachQueue(watched, [&](isa::Queue name) {
    Moment::Queue& queue = now.queues[static_cast<size_t>(name)];
    const isa::Counter counter = counterOf(name, hardware);
    const bool isNamed = counts[counter] != isa::Wait::kAny;
    if (isNamed) {
      leaveInFlight(queue, counts[counter]);
      freshWaits |= maskOf(name);
    }
    if (isNamed || ((freshWaits & maskOf(name)) == 0 &&
                    hasField(instruction.opcode().waitKind, counter, hardware))) {
      queue.wait = &instruction;
      queue.issuedAtWait = queue.issued;
    }
  });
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
