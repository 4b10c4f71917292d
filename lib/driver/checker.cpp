// Implements the public `Checker` as a workspace that reads no config and has no workers. It runs
// the jobs one after another in the caller's own process, so the caller is not protected from input
// that crashes LLVM.

#include "driver/pipeline.h"
#include "driver/workspace.h"
#include "gcnregs/check.h"

namespace gcnregs {
namespace {

class InProcessRunner : public driver::JobRunner {
public:
  std::vector<driver::Outcome> run(std::span<const driver::Input> inputs,
                                   const driver::Progress&) override {
    std::vector<driver::Outcome> outcomes;
    for (const driver::Input& input : inputs)
      outcomes.push_back(outcomeOfInput(input, runJobsOf(input)));
    return outcomes;
  }

private:
  /// Runs the input's first job, which lists the parts of a container, and then one job for each
  /// part. The remaining parts are skipped once the decompressed bytes exceed the container's
  /// limit.
  std::vector<driver::JobResult> runJobsOf(const driver::Input& input) {
    std::vector<driver::JobResult> jobs;
    std::uint64_t expandedBytes =
        jobs.emplace_back(pipeline.run(input, std::nullopt)).expandedBytes;
    for (const driver::Part& part : std::exchange(jobs.front().parts, {}))
      if (expandedBytes <= jobs.front().expansionLimit)
        expandedBytes += jobs.emplace_back(pipeline.run(input, part)).expandedBytes;
    return jobs;
  }

  driver::Pipeline pipeline;
};

} // namespace

class Checker::Implementation : public driver::Workspace {
public:
  explicit Implementation(Options options)
      : Workspace({.options = std::move(options), .defaults = {}, .config = "", .limits = {}},
                  std::make_unique<InProcessRunner>()) {}
};

Checker::Checker(Options options) {
  const driver::Selection validated(options);
  implementation = std::make_unique<Implementation>(std::move(options));
}

Checker::Checker(Checker&&) noexcept = default;
Checker& Checker::operator=(Checker&&) noexcept = default;
Checker::~Checker() = default;

Result Checker::checkFile(const std::string& path) {
  return implementation->read({.paths = {path}, .allowsNoKernel = true}).result;
}

Result Checker::checkBuffer(std::string_view contents, const std::string& name) {
  return implementation->read({.paths = {name}, .contents = contents, .allowsNoKernel = true})
      .result;
}

} // namespace gcnregs
