// Checks an assembly source once for each of its devices. With `--fix`, it applies the edits,
// checks the new text, and repeats until no fix is left; each text and its findings are a
// `Version`. The code of the final version is compared with the original's, for each device, before
// the text is returned to be stored. If the fixes harm a kernel, they are tried again without that
// kernel's.

#include "driver/source_job.h"

#include "driver/examine.h"
#include "edit/comments.h"
#include "edit/fix_proof.h"
#include "edit/fixes.h"
#include "gcnregs/error.h"
#include "input/assembly/source.h"
#include "input/clrx/reader.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::driver {
namespace {

using Fixes = JobOptions::Fixes;

/// The limit on rounds of fixing. One fix can call for another: raising a shared accum_offset can
/// require a higher count in another kernel, and a wait inserted on one path can leave another path
/// to the same instruction without a wait.
constexpr unsigned kMostFixRounds = 12;

/// Maps the name of each kernel whose fixes are left out to the reason.
using UnfixedKernels = std::map<std::string, std::string>;

/// A source as it was read for one device. The module in `source` refers to `text` and `options`,
/// so they are kept together.
struct Reading {
  std::string text;
  Options options;
  input::SourceResult source = {};
};

/// One version of the source's text, and the results of checking it.
struct Version {
  std::string text;
  Outcome outcome = {};
  /// The reading for each device. The list is filled only if fixes were requested.
  std::vector<std::shared_ptr<Reading>> readings = {};
  /// All findings of this version, with the faults folded. Filled only if fixes were requested.
  std::vector<Finding> findings = {};
};

bool isWanted(const Finding& finding, Fixes wanted, const UnfixedKernels& unfixed) {
  return finding.fix && (finding.fix->isSafe || wanted == Fixes::All) &&
         !unfixed.contains(finding.kernel);
}

/// The kernels in which the fixes caused a new finding, each with that finding's message. Two kinds
/// of new warning do not count: a warning that has a fix, as when an overflow became a lesser
/// fault, and unused registers in a kernel that shares its count with a larger kernel.
UnfixedKernels newFaults(std::span<const Finding> before, std::span<const Finding> after) {
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> known;
  for (const Finding& finding : before)
    known.emplace(finding.rule, finding.kernel, finding.target);
  UnfixedKernels faults;
  for (const Finding& finding : after)
    if (!known.contains({finding.rule, finding.kernel, finding.target}) &&
        (finding.severity == Severity::Error ||
         (!finding.fix && finding.rule != rules::kOverDeclaredRule)))
      faults.emplace(finding.kernel, finding.message);
  return faults;
}

class SourceJob {
public:
  SourceJob(const Input& input, const Selection& selection, isa::DecoderPool& decoders)
      : input(input), options(selection.options), selection(selection), decoders(decoders) {}

  Version check(std::string text) {
    Version version{std::move(text)};
    Outcome& outcome = version.outcome;
    const bool isChosen = !options.devices.empty();
    const std::vector<Target>& devices = isChosen ? options.devices : options.fallbackDevices;
    for (size_t index = 0; index < std::max<size_t>(devices.size(), 1); ++index) {
      input::TargetRequest request{.device = {}, .fallback = {}, .waveSize = options.waveSize};
      request.wantsAllLines = input.jobOptions.onlyFigures;
      if (!devices.empty())
        (isChosen ? request.device : request.fallback) = devices[index];
      const std::shared_ptr<Reading> reading = read({version.text, options}, request);
      examineReading(*reading, request, outcome);
      if (input.jobOptions.fixes != Fixes::None)
        version.readings.push_back(reading);
      if (reading->source.namesTarget && !isChosen)
        break;
    }
    outcome.result.codeObjects = std::min(outcome.result.codeObjects, 1U);
    if (input.jobOptions.fixes != Fixes::None) {
      version.findings = foldFaults(outcome.faults);
      llvm::append_range(version.findings, outcome.result.findings);
    }
    return version;
  }

  Outcome fix(Version original) {
    std::optional<Version> fixed = tryFixes(original, {});
    const UnfixedKernels unfixed = fixed ? harmOf(original, *fixed, {}) : UnfixedKernels();
    if (!unfixed.empty()) {
      fixed = tryFixes(original, unfixed);
      if (fixed && !harmOf(original, *fixed, unfixed).empty())
        fixed.reset();
    }
    Outcome outcome = std::move(fixed ? fixed->outcome : original.outcome);
    if (const size_t found = original.findings.size(); fixed)
      outcome.fixedSources.push_back(
          {input.path, std::move(original.text), std::move(fixed->text),
           static_cast<unsigned>(found - std::min(found, fixed->findings.size()))});
    for (const auto& [kernel, fault] : unfixed)
      outcome.result.assumed.push_back({input.path, "", "a fix is left out, since " + fault});
    outcome.hasHarmfulFixes = !unfixed.empty();
    if (outcome.hasHarmfulFixes)
      for (Fault& fault : outcome.faults)
        for (Occurrence& place : fault.occurrences)
          place.finding.fix.reset();
    return outcome;
  }

private:
  std::shared_ptr<Reading> read(Reading given, const input::TargetRequest& request) {
    auto reading = std::make_shared<Reading>(std::move(given));
    const bool isClrx =
        options.syntax ? options.syntax == Syntax::Clrx : input::isClrxSource(reading->text);
    reading->source =
        isClrx
            ? input::readClrxSource(reading->text, input.path, reading->options, request, decoders)
            : input::readSource(reading->text, input.path, reading->options, request);
    return reading;
  }

  /// Reads the source again with `edits` applied, and returns null if that fails. An edited include
  /// file is passed as an unsaved editor buffer, so nothing is written to disk.
  std::shared_ptr<input::Module> readWithEdits(const Reading& original,
                                               input::TargetRequest request,
                                               std::span<const Edit> edits) {
    Reading variant{original.text, options};
    std::map<std::string, std::vector<Edit>> byFile;
    for (const Edit& edit : edits)
      byFile[edit.location.file].push_back(edit);
    const std::vector<input::SourceText>& texts = original.source.module->texts;
    for (const input::SourceText& file : texts)
      if (const auto own = byFile.find(file.name); own != byFile.end())
        (&file == texts.data() ? variant.text
                               : variant.options.unsavedFiles[absolutePath(file.name)]) =
            edit::applyEdits(file.text, own->second);
    request.wantsAllLines = false;
    try {
      const std::shared_ptr<Reading> reading = read(std::move(variant), request);
      return {reading, reading->source.module.get()};
    } catch (const Error&) {
      return nullptr;
    }
  }

  void examineReading(Reading& reading, const input::TargetRequest& request, Outcome& outcome) {
    input::SourceResult& source = reading.source;
    outcome.syntax = source.syntax;
    std::vector<const Feature*> required =
        edit::findRequirements({input.path, reading.text}, source.skippedComments);
    llvm::append_range(required, options.requiredFeatures);
    if (const std::optional<std::string> lack = lackOf(source.target, required)) {
      outcome.unfit.push_back(
          {input.path, request.device.value_or(source.target).id(), Status::Skip, *lack});
      outcome.result.skipped.push_back({input.path, "", *lack});
    } else if (source.module) {
      source.module->withEdits = [this, &reading, request](std::span<const Edit> edits) {
        return readWithEdits(reading, request, edits);
      };
      outcome.append(examine(*source.module, input, selection, decoders, source.skippedComments));
    } else {
      outcome.append(refusal(std::move(source.errors)));
      if (input.jobOptions.dependencies)
        llvm::append_range(outcome.dependencies, source.filesRead);
    }
  }

  /// The kernels that the fixes harmed, each with the reason: the kernel has a new finding, its
  /// code fails the proof of the fixes, or it still needs a fix after the last round.
  [[nodiscard]] UnfixedKernels harmOf(const Version& before, const Version& after,
                                      const UnfixedKernels& unfixed) const {
    UnfixedKernels harm;
    for (const auto& [kernel, message] : newFaults(before.findings, after.findings))
      harm.emplace(kernel, "then " + message);
    // Each fix was proved only for the device that needed it. The other devices assemble the same
    // text, so the proof is repeated for all of them.
    for (const auto& [old, rewritten] : llvm::zip(before.readings, after.readings))
      if (old->source.module)
        for (const edit::Breach& breach :
             edit::proveFixes(*old->source.module, rewritten->source.module.get(), decoders)
                 .breaches)
          harm.emplace(breach.kernel->name,
                       formatted("in '{}' on {}, {}", demangled(breach.kernel->name),
                                 breach.kernel->target.id(), breach.reason));
    for (const Finding& finding : after.findings)
      if (isWanted(finding, input.jobOptions.fixes, unfixed))
        harm.emplace(finding.kernel, "then " + finding.message);
    return harm;
  }

  /// Applies the wanted fixes in rounds, except in the `unfixed` kernels. Returns the last version,
  /// or nothing if the text did not change.
  std::optional<Version> tryFixes(const Version& original, const UnfixedKernels& unfixed) {
    std::optional<Version> last;
    for (unsigned round = 0; round < kMostFixRounds; ++round) {
      const Version& current = last ? *last : original;
      std::vector<Edit> edits;
      for (const Finding& finding : current.findings)
        if (isWanted(finding, input.jobOptions.fixes, unfixed))
          llvm::append_range(edits, finding.fix->edits);
      if (edits.empty())
        break;
      last = check(edit::applyEdits(current.text, edits));
    }
    return last && last->text != original.text ? std::move(last) : std::nullopt;
  }

  [[nodiscard]] Outcome refusal(std::vector<Finding> errors) const {
    // If the rule for assembler errors is off or only a warning, fail outright. Otherwise a file
    // that was never checked would pass.
    const rules::Rule* rule = selection.rule(rules::kAssemblerRule);
    if (rule == nullptr || selection.severityOf(*rule) != Severity::Error)
      throw Error("it does not assemble: " + errors.front().message);
    Outcome outcome;
    outcome.result.codeObjects = 1;
    outcome.result.findings = std::move(errors);
    for (Finding& finding : outcome.result.findings)
      finding.rule = rule->name;
    return outcome;
  }

  const Input& input;
  const Options& options;
  const Selection& selection;
  isa::DecoderPool& decoders;
};

} // namespace

Outcome checkSource(const Input& input, llvm::StringRef text, const Selection& selection,
                    isa::DecoderPool& decoders) {
  SourceJob job(input, selection, decoders);
  Version version = job.check(text.str());
  return input.jobOptions.fixes == Fixes::None ? std::move(version.outcome)
                                               : job.fix(std::move(version));
}

} // namespace gcnregs::driver
