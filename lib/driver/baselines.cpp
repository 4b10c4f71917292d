// Applies baselines, the files of known faults, to a run. Each baseline is read once and kept by
// its absolute path. It is told how much of each input was checked, so that an entry for unchecked
// code is not taken for a fixed fault. What a baseline hides and keeps is decided in
// project/baseline.cpp.

#include "driver/baselines.h"

#include "driver/usage.h"
#include "gcnregs/error.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/Support/FileSystem.h>

namespace gcnregs::driver {

Baselines::File* Baselines::fileFor(const Options& options) {
  const std::string path = options.baseline.value_or("");
  if (path.empty())
    return nullptr;
  const std::string key = absolutePath(path);
  if (const auto known = files.find(key); known != files.end())
    return &known->second;
  // An existing file is parsed even when recording, so that only a baseline can be overwritten.
  const bool isNew = use == Use::Record && !holdsData(path);
  if (!isNew && !llvm::sys::fs::exists(path))
    throw Error(path + ": cannot be read: there is no such baseline; --write-baseline makes one");
  return &files
              .emplace(key, File{isNew ? project::Baseline(path)
                                       : project::Baseline(path, readFile(path)->getBuffer()),
                                 options})
              .first->second;
}

void Baselines::open(std::span<const Input> inputs, const Options& flags) {
  for (const Input& input : inputs)
    if (File* file = fileFor(*input.options))
      file->baseline.expect(input.path);
  fileFor(flags);
  if (use == Use::Record && files.empty())
    throw Error("--write-baseline needs a file: after it, as --baseline FILE, or as 'baseline' in "
                "the config");
}

void Baselines::apply(const Input& input, Outcome& outcome) {
  File* file = fileFor(*input.options);
  Result& result = outcome.result;
  if (file == nullptr || result.codeObjects == 0)
    return;
  const Selection selection(*input.options);
  auto isSelected = [&](const project::BaselineEntry& entry) {
    return selection.rule(entry.rule) != nullptr && selection.kernels.matches(entry.kernel);
  };
  // The faults are not folded into findings yet, so any finding here is an assembler error.
  const bool isWhole = result.failures.empty() && result.findings.empty();
  const project::CheckedFile checked{input.path,     outcome.syntax.has_value(),
                                     isWhole,        !input.options->devices.empty(),
                                     result.kernels, isSelected};
  if (use == Use::Record) {
    file->baseline.record(checked, outcome.faults);
    std::ranges::move(std::exchange(outcome.faults, {}), std::back_inserter(recordedFaults));
    return;
  }
  const size_t before = outcome.faults.size();
  file->baseline.filter(checked, outcome.faults);
  result.ignored += before - outcome.faults.size();
}

void Baselines::conclude(std::span<const std::string> paths, Outcome& outcome) {
  for (auto& [key, file] : files) {
    project::Baseline& baseline = file.baseline;
    outcome.dependencies.push_back(baseline.path);
    baseline.noteDeletedFiles(paths);
    if (use == Use::Record)
      continue;
    if (const unsigned places = baseline.placesOnTrust; places != 0)
      outcome.result.assumed.push_back(
          {baseline.path, "",
           formatted("an earlier release wrote it, and recorded only the first place of each "
                     "fault; {} more are taken to be as old, and a new one would be too; run "
                     "--write-baseline to record them all",
                     places)});
    const Selection selection(file.options);
    Location origin;
    origin.file = baseline.path;
    for (const project::BaselineEntry* entry : baseline.unusedEntries())
      if (std::optional<Finding> finding =
              findingAboutSettings(selection, rules::kUnusedBaselineRule,
                                   formatted("the entry for {} ({}) in kernel '{}' of {} ({}) "
                                             "matches no finding; --write-baseline takes it out",
                                             entry->rule, entry->figures, demangled(entry->kernel),
                                             entry->file, entry->target),
                                   origin))
        outcome.result.findings.push_back(std::move(*finding));
  }
}

} // namespace gcnregs::driver
