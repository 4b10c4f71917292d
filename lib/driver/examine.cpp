// Takes one code object through the analyses and the rules. `Examiner` first reports on and checks
// each selected kernel, and then checks each function that no kernel has reached. Diagnostics and
// lower bounds are collected on the way, and get their locations together at the end.
//
// Small kernels go through each stage in batches. The host runs one analysis on many kernels faster
// than many analyses on one kernel, because the analysis stays in its caches.

#include "driver/examine.h"

#include "analysis/cfg/analysis.h"
#include "analysis/cfg/uncalled_functions.h"
#include "analysis/launch/wave_size.h"
#include "analysis/lds/flat_accesses.h"
#include "analysis/lds/lds_check.h"
#include "analysis/liveness/liveness.h"
#include "analysis/liveness/spills.h"
#include "annotate/cursor.h"
#include "annotate/listing.h"
#include "driver/clean_kernels.h"
#include "driver/rule_runner.h"
#include "input/bytes.h"
#include "input/triton.h"
#include "isa/hazards.h"
#include "isa/llvm_target.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

namespace gcnregs::driver {
namespace {

/// A batch is examined once it has this many instructions, which still fit in the host's cache.
constexpr size_t kBatchSize = 8'000;
/// What a kernel counts in a batch besides its instructions.
constexpr size_t kInstructionsPerKernel = 100;

/// Gives a location to each lower bound in `reports`. `queries` has one entry for each lower bound,
/// in the same order. Without `asksReader`, the location is made from the code offset alone.
void locateLowerBounds(std::span<KernelReport> reports, std::span<const input::Query> queries,
                       input::Module& module, isa::DecoderPool& decoders, bool asksReader) {
  std::vector<input::Place> places;
  if (asksReader && !queries.empty())
    places = module.locate(queries, decoders);
  size_t next = 0;
  for (KernelReport& report : reports)
    for (LowerBound& bound : report.lowerBounds) {
      bound.location =
          asksReader ? std::move(places[next].location)
                     : input::codeLocation(module.code, std::get<Offset>(queries[next].anchor));
      ++next;
    }
}

void addListing(const Kernel& kernel, const analysis::Analysis& analysis,
                const JobOptions& jobOptions, bool isSource, annotate::Listings& listings) {
  if (jobOptions.onlyFigures)
    listings.addFigures(kernel, analysis);
  else
    listings.add(kernel, analysis, jobOptions.marksLines && isSource);
}

/// Adds a note to `assumptions` for each budget that may pass only because the LDS added at launch,
/// or the spills of a callee, are unknown.
void noteOpenBudgets(const KernelReport& kernel, const analysis::Analysis& analysis,
                     std::span<const Budget* const> budgets,
                     std::vector<std::string>& assumptions) {
  auto assume = [&](std::string_view text) {
    if (!llvm::is_contained(assumptions, text))
      assumptions.emplace_back(text);
  };
  for (const Budget* budget : budgets) {
    if (kernel.hasUnknownLds() && (budget->minWaves || budget->maxLdsBytes))
      assume("its budget was checked as if the launch added no LDS; give that with --lds or in the "
             "config");
    if (budget->maxSpills && kernel.isCompiled && analysis.callsUnknownCode())
      assume("its budget of spills leaves out the functions that it calls through an unknown "
             "address; --max-scratch covers those");
  }
}

/// The rules of the hardware that apply to a kernel, and that no rule of gcnregs covers.
std::vector<std::string> unknownRulesOf(const Kernel& kernel, const analysis::Analysis& analysis) {
  std::vector<std::string> subjects;
  if (!isa::hasKnownHazards(kernel.processor()))
    subjects.emplace_back("the hazards of " + std::string(kernel.processor().name));
  if (analysis.has(isa::Property::SkipsVectors))
    subjects.emplace_back("the effect of s_setvskip on waits and hazards");
  if (kernel.processor().generation >= 12 &&
      std::ranges::any_of(analysis.functions, &analysis::Function::hidesTimingMode))
    subjects.emplace_back("the waits of a scheduling or replay mode that is set from an SGPR");
  return subjects;
}

void recordLdsCoverage(const Kernel& kernel, const analysis::Analysis& analysis,
                       KernelReport& report) {
  const bool touchesLds = analysis.has(isa::Property::TouchesLds);
  const bool hasLds = touchesLds || report.ldsBytes.value_or(0) != 0 || report.needsLaunchLds ||
                      kernel.launch.ldsBytes.value_or(0) != 0;
  const unsigned flat = hasLds ? analysis::countFlatAccessesToLds(kernel, analysis) : 0;
  if (!touchesLds && flat == 0)
    return;
  report.ldsCoverage = analysis::ldsCoverageOf(kernel, analysis);
  report.ldsCoverage->flat = flat;
}

void applyAuthor(Author author, input::Module& module) {
  if (author != Author::Guessed)
    for (Kernel& kernel : llvm::concat<Kernel>(module.kernels, module.functions))
      kernel.byCompiler = author == Author::Compiler;
}

void recordSources(input::Module& module, const JobOptions& jobOptions, Outcome& outcome) {
  if (jobOptions.digests != JobOptions::Digests::None && module.syntax)
    outcome.digests.push_back(
        llvm::xxh3_64bits(jobOptions.digests == JobOptions::Digests::Object
                              ? input::asText(module.contents()).str()
                              : input::asText(module.code.bytes).str() + module.constantData()));
  if (jobOptions.onlyFigures)
    outcome.namedRegisters = annotate::namedRegistersOf(module.code.names);
  if (jobOptions.dependencies)
    for (const input::SourceText& text : module.texts)
      outcome.dependencies.push_back(text.name);
}

void recordProblems(input::Module& module, Result& result) {
  if (const auto obstacle = result.kernels.empty()
                                ? std::nullopt
                                : isa::obstacleToDecoding(module.kernels.front().processor()))
    module.problems.push_back("only its descriptors and metadata were checked, not its code: " +
                              *obstacle);
  for (std::string& problem : module.problems)
    result.failures.push_back({"", "", std::move(problem)});
  for (std::string& assumption : module.assumptions)
    result.assumed.push_back({"", "", std::move(assumption)});
}

class Examiner {
public:
  Examiner(input::Module& module, const Input& input, const Selection& selection,
           isa::DecoderPool& decoders, const input::SkippedComments& skippedComments,
           CleanKernels* cleanKernels)
      : module(module), jobOptions(input.jobOptions), selection(selection), decoders(decoders),
        cleanKernels(cleanKernels), listings(module, input.path, decoders),
        usages(module, input.path, selection, skippedComments) {}

  Outcome run() {
    result.kernels.reserve(module.kernels.size());
    for (Kernel& kernel : module.kernels)
      if (selection.kernels.matches(kernel.name))
        addKernel(kernel);
    examineBatch();
    if (jobOptions.realDevice != nullptr || !selection.onlyMeasures())
      for (Kernel* function : uncalled.remaining())
        if (selection.kernels.matches(function->name))
          addFunction(*function);
    examineBatch();

    locateLowerBounds(result.kernels, imprecisions, module, decoders,
                      jobOptions.locatesLowerBounds || selection.options.measureLiveness);
    runner.finish(decoders, jobOptions.fixes, outcome);
    outcome.usages = usages.conclude();
    result.codeObjects = 1;
    recordSources(module, jobOptions, outcome);
    recordProblems(module, result);
    outcome.annotations = listings.finish(result.kernels);
    return std::move(outcome);
  }

private:
  void addKernel(Kernel& kernel) {
    kernel.launch.overlay(selection.launchOf(kernel.name));
    kernel.ldsEffort =
        std::clamp(selection.options.ldsEffort.value_or(1), 1U, Options::kMostLdsEffort);
    std::vector<const Budget*> budgets = selection.budgetsOf(kernel);
    std::optional<KernelDigests> digests =
        cleanKernels != nullptr && budgets.empty() ? digester.digestsOf(kernel) : std::nullopt;
    if (digests && reportAsCopy(kernel, digests->ofCopies))
      return;
    AnalyzedKernel analyzed{kernel, analyzeAtRightWaveSize(kernel, analyzer), std::move(budgets)};
    if (digests)
      digests = completed(*digests, kernel, analyzed.analysis);
    addToBatch(std::move(analyzed), digests);
  }

  /// Returns false if the kernel is no copy of a clean one.
  bool reportAsCopy(const Kernel& kernel, Digest digest) {
    // The original may be in the batch, and the reports have to stay in order.
    if (cleanKernels->contains(digest) || llvm::any_of(batchDigests, [&](const auto& other) {
          return other && other->ofCopies == digest;
        }))
      examineBatch();
    if (!cleanKernels->contains(digest))
      return false;
    result.kernels.emplace_back(cleanKernels->reportOf(digest)).name = kernel.name;
    return true;
  }

  void examineBatch() {
    if (batch.empty())
      return;
    const size_t firstReport = result.kernels.size();
    for (auto [analyzed, digests] : llvm::zip(batch, batchDigests)) {
      std::optional<KernelReport> ofSibling;
      if (digests && cleanKernels->contains(digests->ofSiblings))
        ofSibling = cleanKernels->reportOf(digests->ofSiblings);
      analyzed.hasCleanSibling = ofSibling.has_value();
      if (!analyzed.kernel.isFunction)
        describeKernel(analyzed, ofSibling);
      for (const std::string& subject : unknownRulesOf(analyzed.kernel, analyzed.analysis)) {
        if (!llvm::is_contained(result.notChecked, subject))
          result.notChecked.push_back(subject);
        digests.reset();
      }
    }
    if (jobOptions.realDevice == nullptr)
      runner.check(batch);
    else
      for (AnalyzedKernel& analyzed : batch)
        runner.checkOnDevice(analyzed, *jobOptions.realDevice, analyzer);
    for (const auto [index, analyzed, digests] : llvm::enumerate(batch, batchDigests))
      if (digests && !analyzed.hasDiagnostics)
        cleanKernels->add(*digests, result.kernels.at(firstReport + index));
    batch.clear();
    batchDigests.clear();
    batchSize = 0;
  }

  void describeKernel(const AnalyzedKernel& analyzed,
                      const std::optional<KernelReport>& ofSibling) {
    const Kernel& kernel = analyzed.kernel;
    const analysis::Analysis& analysis = analyzed.analysis;
    uncalled.addKernel(analysis);
    KernelReport& report = result.kernels.emplace_back(analysis::reportOf(kernel, analysis));
    for (const analysis::Occurrences& imprecision : analysis.imprecisions)
      if (imprecision.count != 0)
        imprecisions.push_back({&kernel, imprecision.first->offset});
    if (selection.options.measureLiveness && analysis.isDecoded) {
      report.live = analysis::peakLiveness(kernel, analysis);
      if (kernel.byCompiler)
        report.calleeSpills = analysis::spillsOfCallees(kernel, analysis);
    }
    if (ofSibling)
      report.ldsCoverage = ofSibling->ldsCoverage;
    else if (looksAtLds)
      recordLdsCoverage(kernel, analysis, report);
    if (jobOptions.annotations && analysis.isDecoded)
      addListing(kernel, analysis, jobOptions, module.syntax.has_value(), listings);
    if (jobOptions.cursor && module.syntax && analysis.isDecoded && !outcome.atCursor.isSettled())
      annotate::describeCursor(*jobOptions.cursor, kernel, analysis, module, decoders,
                               outcome.atCursor);
    noteOpenBudgets(report, analysis, analyzed.budgets, module.assumptions);
  }

  void addFunction(Kernel& function) {
    analysis::Analysis analysis = analyzeAtRightWaveSize(function, analyzer);
    uncalled.dropCheckedCallees(analysis);
    if (analysis.body->instructions.empty())
      return;
    // An exported label with no type may as well be a table of data.
    if (module.code.functionAt(function.entry)->start != function.entry &&
        analysis.notUnderstood().count != 0)
      return result.skipped.push_back({"", "",
                                       "the label '" + function.name +
                                           "' is taken for data, since it is not all instructions; "
                                           "if it is a function, give it a .type of @function"});
    ++result.functions;
    addToBatch({function, std::move(analysis)});
  }

  void addToBatch(AnalyzedKernel analyzed, std::optional<KernelDigests> digests = {}) {
    batchSize += analyzed.analysis.body->instructions.size() + kInstructionsPerKernel;
    batch.push_back(std::move(analyzed));
    batchDigests.push_back(digests);
    // Kernels share their callees, and the budgets for searching those. A batch ends with a kernel
    // that has callees, so that no result depends on which kernels are batched together.
    if (batchSize >= kBatchSize || batch.back().analysis.functions.size() > 1)
      examineBatch();
  }

  input::Module& module;
  const JobOptions& jobOptions;
  const Selection& selection;
  isa::DecoderPool& decoders;
  CleanKernels* cleanKernels;
  const Digester digester{module, selection.options, jobOptions};
  const bool looksAtLds = jobOptions.annotations ||
                          selection.rule(rules::kLdsRaceRule) != nullptr ||
                          selection.rule(rules::kLdsWaitRule) != nullptr;
  annotate::Listings listings;
  UsageTracker usages;
  RuleRunner runner{module, selection, usages};
  analysis::Analyzer analyzer{decoders};
  analysis::UncalledFunctions uncalled{module.functions};
  std::vector<AnalyzedKernel> batch;
  /// For each kernel of the batch, the digests under which it may be remembered as clean.
  std::vector<std::optional<KernelDigests>> batchDigests;
  size_t batchSize = 0;
  /// The instruction that causes each lower bound of the kernel reports, in the reports' order.
  std::vector<input::Query> imprecisions;
  Outcome outcome;
  Result& result = outcome.result;
};

} // namespace

Outcome examine(input::Module& module, const Input& input, const Selection& selection,
                isa::DecoderPool& decoders, const input::SkippedComments& skippedComments,
                CleanKernels* cleanKernels) {
  applyAuthor(selection.options.author.value_or(Author::Guessed), module);
  for (const auto [index, text] : llvm::enumerate(module.texts))
    if (!input.jobOptions.editedFile.empty() &&
        absolutePath(text.name) == input.jobOptions.editedFile)
      module.editedText = index;
  const std::optional<std::string> tritonFile = input::tritonFileOf(input.path);
  if (tritonFile)
    input::applyTritonFile(*tritonFile, module);
  Outcome outcome =
      Examiner(module, input, selection, decoders, skippedComments, cleanKernels).run();
  if (tritonFile)
    outcome.dependencies.push_back(*tritonFile);
  return outcome;
}

} // namespace gcnregs::driver
