// Distributes jobs over the worker processes. Each worker has a `Slot` with the tasks sent to it
// and the tasks waiting for it. All tasks start in the first slot, and an idle slot steals half of
// the longest waiting queue. The job for a container adds a task for each of its parts.
//
// The parent polls the workers' sockets. A worker that dies or misses its deadline is replaced, and
// only its current task fails. Time and decompressed bytes are also summed per input, so that a
// container of many members has a limit too.

#include "driver/scheduler.h"

#include "driver/pipeline.h"
#include "driver/wire.h"
#include "gcnregs/error.h"
#include "support/files.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>
#include <poll.h>

#include <algorithm>
#include <deque>

namespace gcnregs::driver {
namespace {

using Clock = std::chrono::steady_clock;

/// The most jobs that are queued behind a worker's current one. Jobs are sent ahead of time because
/// waking a worker for each costs more than a small job does.
constexpr size_t kLongestQueue = 16;

/// The largest request, in bytes, that is sent to a busy worker. A larger one could fill the socket
/// while the worker is writing an answer, and the two processes would deadlock.
constexpr size_t kLargestQueuedRequest = 4096;

struct Task {
  size_t input = 0;
  std::optional<Part> part = {};
  /// The index of this task's result among the results of its input.
  size_t place = 0;
};

/// Answers requests inside a worker. It keeps the last options and contents that it received, so
/// that a later request can leave them out.
class Responder {
public:
  std::string answer(std::string_view message, const std::function<void()>& showProgress) {
    Request request;
    decode(message, request);
    if (request.options)
      options = std::make_shared<const Options>(std::move(*request.options));
    if (request.contents)
      contents = std::move(*request.contents);
    const Input input{request.path, options, request.isNamed,
                      request.hasContents ? std::optional<std::string_view>(contents)
                                          : std::nullopt,
                      request.jobOptions};
    return encode(pipeline.run(input, request.part, showProgress));
  }

private:
  Pipeline pipeline;
  std::shared_ptr<const Options> options;
  std::string contents;
};

struct Slot {
  WorkerPool::Seat& seat;
  const Input* contentsOf = nullptr; ///< The input whose contents the worker has.
  /// The tasks that were sent to the worker, which is running the first of them.
  std::deque<Task> tasks = {};
  /// The tasks that are assigned to the worker but not yet sent. An idle slot may steal them.
  std::deque<Task> waiting = {};
  Clock::time_point deadline = {};
};

/// What the jobs of one input have cost so far. A container has many jobs, and the sums of their
/// time and of their decompressed bytes are limited.
struct Expense {
  Clock::duration time = {};
  std::uint64_t expandedBytes = 0;
  /// The message for an input that has run out of time. The first job that is dropped reports it.
  std::string timeFailure = {};
  /// Whether the input has exceeded a limit, so that its remaining jobs are dropped.
  bool isStopped = false;
};

class Scheduler {
public:
  Scheduler(std::span<const Input> inputs, const WorkerLimits& limits,
            std::span<WorkerPool::Seat> seats)
      : inputs(inputs), limits(limits), jobs(inputs.size()), expenses(inputs.size()),
        total(inputs.size()) {
    for (WorkerPool::Seat& seat : seats)
      slots.push_back({seat});
    for (size_t index = 0; index < inputs.size(); ++index) {
      slots[0].waiting.push_back({index});
      jobs[index].resize(1);
    }
  }

  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  /// Kills the workers that are still busy, so that the next run does not receive the answers of a
  /// cancelled run.
  ~Scheduler() {
    for (const Slot& slot : slots)
      if (!slot.tasks.empty())
        slot.seat = {};
  }

  std::vector<Outcome> run(const Progress& progress) {
    while (done < total) {
      for (Slot& slot : slots) {
        if (slot.waiting.empty() && slot.tasks.empty())
          takeOverWork(slot);
        // Queues shorten towards the end, so that all workers finish together.
        while (!slot.waiting.empty() &&
               slot.tasks.size() <= std::min(slot.waiting.size() / 8, kLongestQueue))
          if (!handOut(slot))
            break;
      }
      progress(done, total);
      if (llvm::any_of(slots, [](const Slot& slot) { return !slot.tasks.empty(); }))
        awaitAnswers();
    }
    std::vector<Outcome> results;
    results.reserve(inputs.size());
    for (size_t index = 0; index < inputs.size(); ++index)
      results.push_back(outcomeOfInput(inputs[index], std::move(jobs[index])));
    return results;
  }

private:
  /// Moves the last half of the longest waiting queue to the idle slot. Neighbouring jobs share
  /// most of their instructions, so dealing them out round-robin would make every worker decode the
  /// same instructions.
  void takeOverWork(Slot& idle) {
    std::deque<Task>& longest = std::ranges::max_element(slots, {}, [](const Slot& slot) {
                                  return slot.waiting.size();
                                })->waiting;
    for (const size_t kept = longest.size() / 2; longest.size() > kept; longest.pop_back())
      idle.waiting.push_front(std::move(longest.back()));
  }

  /// Sends the slot's next waiting task to its worker, or drops the task if its input has exceeded
  /// a limit. Returns false if the request has to wait until the worker is idle.
  bool handOut(Slot& slot) {
    WorkerPool::Seat& seat = slot.seat;
    const Task& task = slot.waiting.front();
    if (expenses[task.input].isStopped) {
      drop(task);
      slot.waiting.pop_front();
      return true;
    }
    const Input& input = inputs[task.input];
    Request request{input.path, input.isNamed, input.jobOptions, task.part,
                    input.contents.has_value()};
    if (input.contents && slot.contentsOf != &input) {
      if (!slot.tasks.empty())
        return false;
      request.contents = *input.contents;
    }
    if (seat.options != input.options)
      request.options = *input.options;
    const std::string message = encode(request);
    if (message.size() > kLargestQueuedRequest && !slot.tasks.empty())
      return false;

    if (!seat.worker)
      seat.worker = std::make_unique<Worker>(
          std::bind_front(&Responder::answer, std::make_shared<Responder>()), limits.memoryBytes);
    seat.options = input.options;
    slot.contentsOf = input.contents ? &input : slot.contentsOf;
    if (slot.tasks.empty())
      slot.deadline = Clock::now() + limits.timeout;
    slot.tasks.push_back(std::move(slot.waiting.front()));
    slot.waiting.pop_front();
    seat.worker->send(message);
    return true;
  }

  void awaitAnswers() {
    std::vector<pollfd> watched;
    Clock::time_point soonest = Clock::now() + std::chrono::milliseconds(100);
    for (const Slot& slot : slots) {
      watched.push_back({slot.tasks.empty() ? -1 : slot.seat.worker->descriptor(), POLLIN, 0});
      if (!slot.tasks.empty())
        soonest = std::min(soonest, slot.deadline);
    }
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(soonest - Clock::now());
    if (poll(watched.data(), watched.size(), std::max(static_cast<int>(wait.count()), 0)) < 0)
      return;
    for (size_t index = 0; index < slots.size(); ++index) {
      const bool hasAnswer = watched[index].revents != 0;
      if (Slot& slot = slots[index];
          hasAnswer || (!slot.tasks.empty() && Clock::now() >= slot.deadline))
        collect(slot, hasAnswer);
      // Abandon a running job whose container has exceeded a limit. Otherwise that job, and the
      // jobs queued behind it, would go on spending time on the container.
      if (Slot& slot = slots[index];
          !slot.tasks.empty() && expenses[slot.tasks.front().input].isStopped) {
        drop(slot.tasks.front());
        replaceWorker(slot);
      }
    }
  }

  void collect(Slot& slot, bool hasAnswer) {
    const Task task = slot.tasks.front();
    const Clock::time_point started = std::exchange(slot.deadline, Clock::now() + limits.timeout);
    chargeTime(task.input, slot.deadline - started);
    JobResult job;
    try {
      if (!hasAnswer)
        throw Error(
            formatted("it was not done after {} s; --timeout allows more", limits.timeout.count()));
      const std::string answer = slot.seat.worker->receive();
      // An empty answer means that the worker has read another code object. The time limit is per
      // code object, so the job goes on with its new deadline.
      if (answer.empty())
        return;
      decode(answer, job);
      slot.tasks.pop_front();
    } catch (const Error& error) {
      job.outcome.result.failures.push_back(
          {inputs[task.input].path, task.part ? task.part->member : "", error.what()});
      replaceWorker(slot);
    }
    finish(task, std::move(job), slot.waiting);
  }

  /// Kills the worker and discards its current task. The tasks that were queued behind the current
  /// one go back to the waiting queue.
  static void replaceWorker(Slot& slot) {
    slot.waiting.insert(slot.waiting.begin(), slot.tasks.begin() + 1, slot.tasks.end());
    slot.tasks.clear();
    slot.seat = {};
    slot.contentsOf = nullptr;
  }

  /// Adds `time` to an input's total, and stops the input if that exceeds its limit. The limit is
  /// one timeout more than `sharesOfContainer` gives for the file's size, so that a single member
  /// which hangs leaves time for the others.
  void chargeTime(size_t index, Clock::duration time) {
    Expense& expense = expenses[index];
    expense.time += time;
    if (expense.time <= limits.timeout || expense.isStopped)
      return;
    const Input& input = inputs[index];
    std::uint64_t size = input.contents.value_or("").size();
    if (!input.contents)
      std::ignore = llvm::sys::fs::file_size(input.path, size);
    const std::uint64_t seconds = limits.timeout.count() * (input::sharesOfContainer(size) + 1);
    expense.isStopped = std::cmp_greater_equal(
        std::chrono::floor<std::chrono::seconds>(expense.time).count(), seconds);
    if (expense.isStopped)
      expense.timeFailure = formatted("its members together were not done after {} s, so not all "
                                      "were read; --timeout allows more",
                                      seconds);
  }

  void drop(const Task& task) {
    if (std::string reason = std::exchange(expenses[task.input].timeFailure, ""); !reason.empty())
      jobs[task.input][task.place].outcome.result.failures.push_back(
          {inputs[task.input].path, "", std::move(reason)});
    ++done;
  }

  void finish(const Task& task, JobResult job, std::deque<Task>& waiting) {
    std::vector<JobResult>& results = jobs[task.input];
    const size_t first = waiting.size();
    for (Part& part : job.parts) {
      waiting.push_back({task.input, std::move(part), results.size()});
      results.emplace_back();
      ++total;
    }
    // The last component of a member's path names its target. Sorting by that component puts the
    // code for one target together, which keeps the worker's decode cache warm.
    std::ranges::stable_sort(waiting.begin() + first, waiting.end(), {}, [](const Task& added) {
      return llvm::StringRef(added.part->member).rsplit('/').second;
    });
    Expense& expense = expenses[task.input];
    expense.expandedBytes += job.expandedBytes;
    results[task.place] = std::move(job);
    expense.isStopped |= expense.expandedBytes > results.front().expansionLimit;
    ++done;
  }

  std::span<const Input> inputs;
  const WorkerLimits& limits;

  std::vector<Slot> slots;
  std::vector<std::vector<JobResult>> jobs; ///< By input.
  std::vector<Expense> expenses;            ///< By input.
  size_t done = 0;
  size_t total;
};

} // namespace

WorkerPool::WorkerPool(WorkerLimits limits) : limits(limits) {
  constexpr unsigned kMostWorkers = 256;
  seats.resize(std::min(limits.workers != 0 ? limits.workers
                                            : llvm::hardware_concurrency().compute_thread_count(),
                        kMostWorkers));
}

std::vector<Outcome> WorkerPool::run(std::span<const Input> inputs, const Progress& progress) {
  const std::string previousFolder = std::exchange(workingFolder, absolutePath("."));
  for (Seat& seat : seats) {
    // Drop a worker that has died or was started in another working folder. An idle worker's socket
    // is readable only if the worker has died.
    pollfd idle{seat.worker ? seat.worker->descriptor() : -1, POLLIN, 0};
    if (seat.worker && (previousFolder != workingFolder || poll(&idle, 1, 0) != 0))
      seat = {};
  }
  return Scheduler(inputs, limits, seats).run(progress);
}

} // namespace gcnregs::driver
