#include "driver/scheduler.h"

#include "driver/pipeline.h"
#include "driver/wire.h"
#include "driver/worker.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/StringRef.h>
#include <poll.h>

#include <algorithm>
#include <deque>

namespace gcnregs::driver {
namespace {

using Clock = std::chrono::steady_clock;

/// A worker is handed jobs ahead of time, since waking it for each costs more than a small job.
constexpr size_t kLongestQueue = 16;

struct Task {
  Request request;
  size_t place = 0; ///< Among the results of its input.
};

struct Slot {
  std::unique_ptr<Worker> worker; ///< Started when it is first needed, and again after a death.
  std::deque<Task> tasks;         ///< Handed out. The first is being worked on.
  std::deque<Task> waiting;
  Clock::time_point deadline;
};

class Scheduler {
public:
  Scheduler(std::span<const Input> inputs, const WorkerLimits& limits)
      : inputs(inputs), limits(limits), slots(std::max(limits.workers, 1U)), jobs(inputs.size()),
        total(inputs.size()) {
    for (size_t index = 0; index < inputs.size(); ++index) {
      slots[0].waiting.push_back({{index, std::nullopt}});
      jobs[index].resize(1);
    }
  }

  std::vector<Outcome> run(const Progress& progress) {
    while (done < total) {
      for (Slot& slot : slots) {
        if (slot.waiting.empty() && slot.tasks.empty())
          takeOverWork(slot);
        // Queues shorten towards the end, so that all workers finish together.
        while (!slot.waiting.empty() &&
               slot.tasks.size() <= std::min(slot.waiting.size() / 8, kLongestQueue))
          handOut(slot);
      }
      progress(done, total);
      awaitAnswers();
    }
    std::vector<Outcome> results;
    results.reserve(inputs.size());
    for (size_t index = 0; index < inputs.size(); ++index)
      results.push_back(outcomeOfInput(inputs[index], std::move(jobs[index])));
    return results;
  }

private:
  /// Runs in a worker.
  std::string answer(std::string_view message, const std::function<void()>& showProgress) {
    Request request;
    decode(message, request);
    return encode(pipeline.run(inputs[request.input], request.part, showProgress));
  }

  /// Takes the last half of the longest queue. Neighbours share most of their instructions, so
  /// handing them out in turns would have each worker decode the same ones.
  void takeOverWork(Slot& idle) {
    std::deque<Task>& longest = std::ranges::max_element(slots, {}, [](const Slot& slot) {
                                  return slot.waiting.size();
                                })->waiting;
    for (const size_t kept = longest.size() / 2; longest.size() > kept; longest.pop_back())
      idle.waiting.push_front(std::move(longest.back()));
  }

  void handOut(Slot& slot) {
    if (!slot.worker)
      slot.worker =
          std::make_unique<Worker>(std::bind_front(&Scheduler::answer, this), limits.memoryBytes);
    if (slot.tasks.empty())
      slot.deadline = Clock::now() + limits.timeout;
    slot.tasks.push_back(std::move(slot.waiting.front()));
    slot.waiting.pop_front();
    slot.worker->send(encode(slot.tasks.back().request));
  }

  void awaitAnswers() {
    std::vector<pollfd> watched;
    Clock::time_point soonest = Clock::now() + std::chrono::seconds(1);
    for (const Slot& slot : slots) {
      watched.push_back({slot.tasks.empty() ? -1 : slot.worker->descriptor(), POLLIN, 0});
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
    }
  }

  void collect(Slot& slot, bool hasAnswer) {
    const Task task = slot.tasks.front();
    slot.deadline = Clock::now() + limits.timeout;
    JobResult job;
    try {
      if (!hasAnswer)
        throw Error(
            formatted("it was not done after {} s; --timeout allows more", limits.timeout.count()));
      const std::string answer = slot.worker->receive();
      if (answer.empty()) // The time limit is for one code object, and another has been read.
        return;
      decode(answer, job);
      slot.tasks.pop_front();
    } catch (const Error& error) {
      const auto& [input, part] = task.request;
      job.outcome.result.failures.push_back(
          {inputs[input].path, part ? part->member : "", error.what()});
      slot.waiting.insert(slot.waiting.begin(), slot.tasks.begin() + 1, slot.tasks.end());
      slot.tasks.clear();
      slot.worker.reset();
    }
    finish(task, std::move(job), slot.waiting);
  }

  void finish(const Task& task, JobResult job, std::deque<Task>& waiting) {
    std::vector<JobResult>& results = jobs[task.request.input];
    const size_t first = waiting.size();
    for (Part& part : job.parts) {
      waiting.push_back({{task.request.input, std::move(part)}, results.size()});
      results.emplace_back();
      ++total;
    }
    // A member's last name holds its target. Code for one target in a row keeps the cache warm.
    std::ranges::stable_sort(waiting.begin() + first, waiting.end(), {}, [](const Task& added) {
      return llvm::StringRef(added.request.part->member).rsplit('/').second;
    });
    results[task.place] = std::move(job);
    ++done;
  }

  std::span<const Input> inputs;
  const WorkerLimits& limits;
  Pipeline pipeline; ///< Each worker fills its own copy.
  std::vector<Slot> slots;
  std::vector<std::vector<JobResult>> jobs; ///< By input.
  size_t done = 0;
  size_t total;
};

} // namespace

std::vector<Outcome> runInWorkers(std::span<const Input> inputs, const WorkerLimits& limits,
                                  const Progress& progress) {
  return Scheduler(inputs, limits).run(progress);
}

} // namespace gcnregs::driver
