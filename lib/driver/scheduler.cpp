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

/// A worker is handed jobs ahead of time, since waking it for each costs more than a small job.
constexpr size_t kLongestQueue = 16;

/// A larger request could fill the socket while the worker is writing an answer, and both would
/// wait.
constexpr size_t kLargestQueuedRequest = 4096;

struct Task {
  size_t input = 0;
  std::optional<Part> part = {};
  size_t place = 0; ///< Among the results of its input.
};

/// Runs in a worker, and keeps what a later request may leave out.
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
  std::deque<Task> tasks = {};       ///< Handed out. The first is being worked on.
  std::deque<Task> waiting = {};
  Clock::time_point deadline = {};
};

/// What the jobs of one input have cost so far. A container has many jobs, and limits on their sum.
struct Expense {
  Clock::duration time = {};
  std::uint64_t expandedBytes = 0;
  std::string timeFailure = {}; ///< Set once its time is up, until that has cost it a job.
  bool isStopped = false;       ///< It has passed a limit, so its remaining jobs are dropped.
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

  /// The next run must not get the answers of one that was given up.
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
  /// Takes the last half of the longest queue. Neighbours share most of their instructions, so
  /// handing them out in turns would have each worker decode the same ones.
  void takeOverWork(Slot& idle) {
    std::deque<Task>& longest = std::ranges::max_element(slots, {}, [](const Slot& slot) {
                                  return slot.waiting.size();
                                })->waiting;
    for (const size_t kept = longest.size() / 2; longest.size() > kept; longest.pop_back())
      idle.waiting.push_front(std::move(longest.back()));
  }

  /// Returns false if the request has to wait until the worker is idle.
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
      // A job that is under way would go on costing its container, as would those queued after it.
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
      if (answer.empty()) // The time limit is for one code object, and another has been read.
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

  /// Ends the worker with its current task. The tasks that were queued behind that one wait again.
  static void replaceWorker(Slot& slot) {
    slot.waiting.insert(slot.waiting.begin(), slot.tasks.begin() + 1, slot.tasks.end());
    slot.tasks.clear();
    slot.seat = {};
    slot.contentsOf = nullptr;
  }

  /// A container has one share more than its size gives it, so that a single member which hangs
  /// leaves time for the others.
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
    // A member's last name holds its target. Code for one target in a row keeps the cache warm.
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
    // An idle worker has something to read only if it has died.
    pollfd idle{seat.worker ? seat.worker->descriptor() : -1, POLLIN, 0};
    if (seat.worker && (previousFolder != workingFolder || poll(&idle, 1, 0) != 0))
      seat = {};
  }
  return Scheduler(inputs, limits, seats).run(progress);
}

} // namespace gcnregs::driver
