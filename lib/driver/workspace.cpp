// Turns a request for paths into one `Outcome`. A workspace keeps the settings, the unsaved editor
// buffers and the job runner between requests. `read` expands folders into inputs, finds each
// input's config, and runs the jobs. It then applies the baselines, folds faults into findings, and
// reports what only the whole run can show, such as unused budgets.

#include "driver/workspace.h"

#include "driver/folder_walk.h"
#include "driver/scheduler.h"
#include "driver/selection.h"
#include "driver/usage.h"
#include "driver/verdicts.h"
#include "input/format.h"
#include "model/fault.h"
#include "project/config.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <set>

namespace gcnregs::driver {
namespace {

/// Expands the request's paths into inputs, each with its own options. A folder that cannot be
/// listed is added to `unlisted`.
std::vector<Input> inputsOf(const ReadRequest& request, project::ConfigFinder& configs,
                            std::vector<Unchecked>& unlisted) {
  std::vector<Input> inputs;
  auto add = [&](const std::string& path, bool isNamed) -> Input& {
    Input& input =
        inputs.emplace_back(Input{path, configs.optionsFor(path), isNamed, {}, request.jobOptions});
    if (const auto& unsaved = input.options->unsavedFiles; !unsaved.empty())
      if (const auto buffer = unsaved.find(absolutePath(path)); buffer != unsaved.end())
        input.contents = buffer->second;
    return input;
  };
  auto isExcluded = [&](const std::string& path) { return configs.excludes(path); };
  for (const std::string& path : request.paths) {
    if (path == "-" || (request.contents && request.paths.size() == 1)) {
      Input& input = add(path, true);
      input.path = path == "-" ? "<stdin>" : path;
      input.contents = request.contents.value_or("");
    } else if (llvm::sys::fs::is_directory(path)) {
      for (const std::string& file : filesBelow(path, isExcluded, unlisted))
        add(file, false);
    } else if (!request.excludesNamedFiles || !isExcluded(path)) {
      add(path, !request.allowsHostOnlyFiles);
    }
  }
  dropLibraryLinks(inputs);
  // `findFragments` needs to know what each input includes, unless the user has named them all.
  if (!llvm::all_of(inputs, [](const Input& input) { return input.isNamed; }))
    for (Input& input : inputs)
      input.jobOptions.dependencies = true;
  return inputs;
}

/// The absolute paths of the files that were assembled as a part of another input. Only inputs
/// that nothing includes count for that, so the files of a cycle are all judged on their own.
std::set<std::string> findFragments(std::span<const Input> inputs,
                                    std::span<const Outcome> outcomes) {
  std::map<std::string, std::vector<std::string>> includers;
  for (const auto& [input, outcome] : llvm::zip(inputs, outcomes))
    for (const std::string& file : outcome.dependencies)
      if (file != input.path &&
          (input::hasSourceExtension(file) || input::hasIncludeExtension(file)))
        includers[absolutePath(file)].push_back(absolutePath(input.path));
  std::set<std::string> fragments;
  for (const auto& [file, own] : includers)
    if (llvm::any_of(own,
                     [&](const std::string& includer) { return !includers.contains(includer); }))
      fragments.insert(file);
  return fragments;
}

/// Adds an unused `Usage` for each budget and launch entry of the configs within `paths`. If the
/// paths of a config's override match no input, no job sees its entries, and they would otherwise
/// never be reported as unused.
void noteBudgets(const std::vector<std::string>& paths, project::ConfigFinder& configs,
                 Outcome& outcome) {
  // The selections are cached, because constructing one compiles all of its patterns.
  std::map<const Options*, Selection> selections;
  auto note = [&](const auto& entries, auto findingOf) {
    for (const auto& entry : entries) {
      const Options& options = *configs.optionsFor(entry.origin.file);
      if (std::optional<Finding> finding =
              findingOf(entry, selections.try_emplace(&options, options).first->second))
        outcome.usages.push_back({std::move(*finding)});
    }
  };
  for (const std::string& path : paths) {
    for (const Options* layer : configs.layersWithin(path)) {
      note(layer->budgets, unusedBudget);
      note(layer->launches, unusedLaunch);
    }
  }
}

} // namespace

Workspace::Workspace(WorkspaceSettings given, std::unique_ptr<JobRunner> runner)
    : settings(std::move(given)),
      runner(runner ? std::move(runner) : std::make_unique<WorkerPool>(settings.limits)) {}

void Workspace::setBuffer(const std::string& path, std::string text) {
  settings.options.unsavedFiles[absolutePath(path)] = std::move(text);
}

void Workspace::dropBuffer(const std::string& path) {
  settings.options.unsavedFiles.erase(absolutePath(path));
}

Outcome Workspace::read(const ReadRequest& request) {
  for (const Options* options : {&settings.defaults, &settings.options})
    const Selection validated(*options);
  project::ConfigFinder configs(settings.defaults, settings.options, settings.config);
  std::vector<Unchecked> unlisted;
  const std::vector<Input> inputs = inputsOf(request, configs, unlisted);
  if (request.baselines != nullptr)
    request.baselines->open(inputs, settings.options);
  Outcome all;
  all.warningsFail = settings.options.warningsFail.value_or(false);
  std::vector<Outcome> outcomes = runner->run(inputs, request.progress);
  const std::set<std::string> fragments = findFragments(inputs, outcomes);
  for (auto [input, outcome] : llvm::zip(inputs, outcomes)) {
    // On its own, an included source lacks the symbols and the target that its includer gives it.
    // If it declares a kernel all the same, it may also be built alone, with other conditions.
    if (!input.isNamed && !fragments.empty() && fragments.contains(absolutePath(input.path)) &&
        llvm::none_of(outcome.result.kernels,
                      [](const KernelReport& kernel) { return kernel.allocated.has_value(); }))
      continue;
    if (request.baselines != nullptr)
      request.baselines->apply(input, outcome);
    outcome.foldFaults();
    judgeByDevice(input, outcome);
    sortByPlace(outcome.result.findings);
    outcome.warningsFail = input.options->warningsFail.value_or(false);
    outcome.toleratedFindings = outcome.warningsFail ? 0 : outcome.result.findings.size();
    if (outcome.result.files != 0 && !input.contents)
      all.dependencies.push_back(input.path);
    all.append(std::move(outcome));
  }
  noteBudgets(request.paths, configs, all);
  if (request.baselines != nullptr)
    request.baselines->conclude(request.paths, all);
  if (!request.keepsUsages)
    all.reportUnused();
  llvm::append_range(all.dependencies, configs.filesRead());

  Result& result = all.result;
  llvm::append_range(result.failures, unlisted);
  const bool isEmpty = result.kernels.empty() && result.functions == 0 && all.entries.empty() &&
                       result.count(Severity::Error) == 0;
  if (isEmpty && result.failures.empty() && !request.allowsNoKernel &&
      !(inputs.empty() && request.excludesNamedFiles))
    result.failures.push_back(nothingChecked(all, settings.options.kernelPattern));
  return all;
}

Unchecked nothingChecked(const Outcome& outcome, const std::string& kernelPattern) {
  if (!outcome.unfit.empty())
    return {"", "", "every device was skipped, so nothing was checked"};
  if (kernelPattern.empty() || outcome.result.codeObjects == 0)
    return {"", "", "no AMD GPU kernel was found, so nothing was checked"};
  return {"", "", "no kernel matches '" + kernelPattern + "'"};
}

} // namespace gcnregs::driver

namespace gcnregs {

Workspace::Workspace(WorkspaceSettings settings)
    : implementation(std::make_unique<driver::Workspace>(std::move(settings))) {}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

void Workspace::setBuffer(const std::string& path, std::string text) {
  implementation->setBuffer(path, std::move(text));
}

void Workspace::dropBuffer(const std::string& path) { implementation->dropBuffer(path); }

Result Workspace::check(const std::vector<std::string>& paths) {
  driver::Baselines baselines(driver::Baselines::Use::Filter);
  return implementation->read({.paths = paths, .baselines = &baselines}).result;
}

} // namespace gcnregs
