#include "commands.h"
#include "console.h"
#include "driver/changed_files.h"
#include "gcnregs/error.h"
#include "output/depfile.h"
#include "output/findings/findings.h"
#include "output/findings/findings_json.h"
#include "output/findings/sarif.h"
#include "output/findings/statistics.h"
#include "output/findings/verdicts.h"
#include "output/patch.h"
#include "output/terminal.h"
#include "project/settings.h"
#include "reading.h"
#include "rules/registry.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <set>

namespace gcnregs::tool {
namespace {

using Fixes = driver::JobOptions::Fixes;

/// Calls `write`, and returns whether it succeeded. An error is printed and added to the result's
/// failures instead of being thrown, so that the findings are still shown.
bool tryWriting(const std::string& path, Result& result, llvm::function_ref<void()> write) {
  try {
    write();
    return true;
  } catch (const Error& error) {
    printError(error.what());
    result.failures.push_back({path, "", error.what()});
    return false;
  }
}

bool liesIn(const Finding& finding, const std::string& file) {
  return finding.location.file == file ||
         llvm::any_of(finding.notes, [&](const Note& note) { return note.location.file == file; });
}

class Check : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.list("PATH", "", paths,
                   "The assembly sources, binaries or folders to check, or - for standard input");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "sarif", "github", "markdown"},
                     "The output format (default: text)");
    arguments.flag("--werror", warningsFail, "Exit with 1 if there is a warning, as for an error");
    arguments.list("--enable", "RULE", enabled,
                   "Turn on these rules, separated by commas ('gcnregs explain' lists all rules)");
    arguments.list("--disable", "RULE", disabled, "Turn off these rules, separated by commas");
    arguments.list("--require", "FEATURE", required,
                   "Skip the devices that lack this hardware feature");
    for (const project::BudgetLimit& limit : project::kBudgetLimits)
      arguments.number("--" + std::string(limit.key), budget.*limit.member,
                       std::string(limit.help));

    arguments.flag("--fix", fixes,
                   "Apply the safe fixes to sources: raise register counts that are too low, "
                   "tighten waits and lengthen s_nop");
    arguments.flag("--unsafe-fixes", fixesAll,
                   "With --fix or --diff, also insert or change instructions, replace expressions "
                   "and symbol values, and lower register counts");
    arguments.flag("--diff", showsPatch, "Print the fixes as a patch, and change no file");
    arguments.text(
        "--baseline", "FILE", baselinePath,
        "Report only the findings that are new or worse than those recorded in this file");
    arguments.flag("--no-baseline", hasNoBaseline,
                   "Report all findings, even if the config names a baseline");
    arguments.optionalText("--write-baseline", "FILE", newBaseline,
                           "Record the current findings in FILE, or else in the baseline that "
                           "--baseline or the config names");
    arguments.text("--depfile", "FILE", depfile,
                   "Write a rule for Make or Ninja to FILE that lists every file that was read");
    arguments.text(
        "--depfile-target", "FILE", depfileTarget,
        "The target of the rule that --depfile writes (default: the depfile's name without .d)");
    arguments.choice(
        "--depfile-format", depfileFormat, {"make", "ninja"},
        "The build tool that reads the depfile (default: make); choose ninja for CMake");
    arguments.text("--budget-uses", "FILE", budgetUses,
                   "Record in FILE which budgets matched a kernel, instead of reporting unused "
                   "budgets; CMake's gcnregs_check uses this");
    arguments.flag("--changed-files", takesChangedFiles,
                   "Take the paths for changed files and check the kernels that they affect; "
                   "succeed if there are none");
    arguments.flag("--force-exclude", reading.order.excludesNamedFiles,
                   "Apply the config's exclude list to the files on the command line too");
    arguments.flag("--show-all", showsAll,
                   "Show everything: each kernel that shares a finding, each step of a long chain "
                   "of calls, and SARIF results beyond GitHub's limits");
    arguments.flag("--statistics", showsStatistics,
                   "Print the number of findings of each rule instead of the findings");
    arguments.flag("-q,--quiet", quiet, "Leave out the summary line");
  }

  ExitCode run() override {
    chooseBaseline();
    prepare();
    driver::Baselines baselines(newBaseline ? driver::Baselines::Use::Record
                                            : driver::Baselines::Use::Filter);
    const llvm::SaveAndRestore inUse(reading.order.baselines, &baselines);
    driver::Outcome outcome =
        reading.read(takesChangedFiles ? driver::filesAffectedBy(paths) : paths);
    if (!budgetUses.empty())
      writeBudgetUses(outcome);
    Result& result = outcome.result;
    if (newBaseline)
      return writeBaselines(baselines, result);
    if (!depfile.empty())
      tryWriting(depfile, result, [&] { writeDepfile(outcome.dependencies); });
    applyRewrites(outcome);
    if (showsPatch) // Standard output has only the patch.
      output::writeFindings(llvm::errs(), result.findings, showsAll);
    else
      print(result);
    const bool fails = outcome.failsOnWarnings() || (showsPatch && !outcome.fixedSources.empty());
    return std::max(exitCodeOf(result), fails ? ExitCode::Findings : ExitCode::Success);
  }

private:
  void prepare() {
    if (paths.empty())
      throw Error("PATH is required; see 'gcnregs check --help'");
    if (fixes && !showsPatch && llvm::is_contained(paths, "-"))
      throw Error("--fix cannot rewrite standard input; --diff shows the patch");
    if (newBaseline && (fixes || showsPatch))
      throw Error("--write-baseline goes with neither --fix nor --diff");
    Options& flags = reading.flags;
    flags.measureLiveness = false;
    if (warningsFail)
      flags.warningsFail = true;
    for (const std::string& rule : splitAtCommas(enabled))
      flags.levels[rule] = Level::On;
    for (const std::string& rule : splitAtCommas(disabled))
      flags.levels[rule] = Level::Off;
    for (const std::string& feature : splitAtCommas(required))
      flags.requiredFeatures.push_back(&resolveFeature(feature));
    // A budget on the command line is checked even if the config turns the budget rule off.
    if (llvm::any_of(project::kBudgetLimits,
                     [&](const auto& limit) { return (budget.*limit.member).has_value(); })) {
      flags.budgets.push_back(budget);
      flags.levels.emplace(rules::kBudgetRule, Level::On);
    }
    if (holdsData(depfile) && !depfile.ends_with(".d") &&
        !output::isDepfile(readFile(depfile)->getBuffer()))
      throw Error("--depfile would overwrite " + depfile + ", which is no depfile");
    if (holdsData(budgetUses) && !output::isBudgetUses(readFile(budgetUses)->getBuffer()))
      throw Error("--budget-uses would overwrite " + budgetUses + ", which is no such record");
    reading.order.keepsUsages = !budgetUses.empty();
    reading.order.allowsHostOnlyFiles = reading.order.allowsNoKernel = takesChangedFiles;
    reading.expandsGeneric = true;
    reading.order.jobOptions.dependencies = !depfile.empty();
    if (fixes || showsPatch)
      reading.order.jobOptions.fixes = fixesAll ? Fixes::All : Fixes::Safe;
  }

  void chooseBaseline() {
    // After --baseline FILE, a word that follows --write-baseline is a path to check.
    if (newBaseline && !newBaseline->empty() && *newBaseline != baselinePath) {
      if (baselinePath.empty())
        baselinePath = *newBaseline;
      else
        paths.insert(paths.begin(), *newBaseline);
    }
    if (hasNoBaseline && (newBaseline || !baselinePath.empty()))
      throw Error("--no-baseline goes with neither --baseline nor --write-baseline");
    if (hasNoBaseline || !baselinePath.empty())
      reading.flags.baseline = baselinePath;
  }

  [[nodiscard]] ExitCode writeBaselines(driver::Baselines& baselines, Result& result) {
    if (!result.failures.empty() ||
        std::ranges::count(result.findings, rules::kAssemblerRule, &Finding::rule) != 0)
      printNote("some input was not checked, so its entries stay in the baseline");
    bool areWritten = true;
    for (const auto& [key, file] : baselines.files) {
      const project::Baseline& baseline = file.baseline;
      if (tryWriting(baseline.path, result, [&] { writeFile(baseline.path, baseline.text()); }))
        printNote("wrote " + baseline.path);
      else
        areWritten = false;
    }
    if (areWritten)
      result.ignored += baselines.recordedFaults.size();
    else
      llvm::append_range(result.findings, foldFaults(std::move(baselines.recordedFaults)));
    print(result);
    return exitCodeOf(result);
  }

  void writeDepfile(const std::vector<std::string>& read) const {
    std::set files(read.begin(), read.end());
    files.erase("<stdin>");
    llvm::StringRef target = depfile;
    target.consume_back(".d");
    writeFile(depfile,
              output::depfileOf(depfileTarget.empty() ? target.str() : depfileTarget,
                                std::vector(files.begin(), files.end()), depfileFormat == "make"));
  }

  void writeBudgetUses(driver::Outcome& outcome) const {
    std::vector<output::BudgetUse> uses;
    for (driver::Usage& usage : outcome.usages)
      if (usage.ifUnused.rule == rules::kUnusedBudgetRule)
        uses.push_back({usage.ifUnused, std::exchange(usage.isUsed, true)});
    writeFile(budgetUses, output::budgetUsesOf(uses));
    outcome.reportUnused();
  }

  void applyRewrites(driver::Outcome& outcome) {
    for (const driver::FixedSource& source : outcome.fixedSources) {
      auto store = [&] {
        // The file may already be fixed, if it was named twice or was also reached through a link.
        if (readFile(source.file)->getBuffer() != source.after)
          rewriteFile(source.file, source.before, source.after);
      };
      if (showsPatch)
        printPatch(source);
      else if (tryWriting(source.file, outcome.result, store))
        printNote("fixed " + counted(source.fixed, "finding") + " in " + source.file);
      else
        restoreFindings(source, outcome.result);
    }
  }

  static void printPatch(const driver::FixedSource& source) {
    std::string patch;
    llvm::raw_string_ostream out(patch);
    output::writePatch(out, source.file, source.before, source.after);
    output::writeVerbatim(llvm::outs(), patch);
  }

  /// Called when a fixed source could not be written. Replaces the findings of the fixed text in
  /// `result` with those of the original text, which is still on disk.
  void restoreFindings(const driver::FixedSource& source, Result& result) {
    reading.order.jobOptions.fixes = Fixes::None;
    Result unfixed = reading.read(source.file, source.before).result;
    std::set<std::string_view> kernels{""};
    for (const KernelReport& kernel : unfixed.kernels)
      kernels.insert(kernel.name);
    std::erase_if(result.findings, [&](const Finding& finding) {
      return kernels.contains(finding.kernel) && liesIn(finding, source.file);
    });
    for (Finding& finding : unfixed.findings)
      if (!finding.kernel.empty() || liesIn(finding, source.file))
        result.findings.push_back(std::move(finding));
    for (Verdict& verdict : result.verdicts)
      for (const Verdict& former : unfixed.verdicts)
        if (former.file == verdict.file && former.device == verdict.device)
          verdict = former;
  }

  void print(const Result& result) const {
    if (format == "json")
      return output::writeFindingsJson(llvm::outs(), result);
    if (format == "sarif") {
      if (const size_t cut = output::writeSarif(llvm::outs(), result, GCNREGS_VERSION, showsAll))
        printNote("left out " + counted(cut, "finding") +
                  " for GitHub's limits; --show-all lists them");
      return;
    }
    if (format == "github")
      return output::writeGithubAnnotations(llvm::outs(), result);
    const bool isMarkdown = format == "markdown";
    if (showsStatistics && !result.findings.empty()) {
      (isMarkdown ? output::writeMarkdown
                  : output::writeAligned)(llvm::outs(), output::statisticsTable(result.findings));
      llvm::outs() << '\n';
    } else if (isMarkdown) {
      output::writeFindingsMarkdown(llvm::outs(), result, showsAll);
    } else {
      output::writeFindings(llvm::outs(), result.findings, showsAll);
    }
    if (quiet)
      return;
    if (!result.verdicts.empty() && !isMarkdown)
      output::writeGrid(llvm::outs(), result.verdicts);
    if (!result.kernels.empty() || !result.findings.empty() || result.functions != 0)
      output::writeSummary(llvm::outs(), result);
  }

  std::vector<std::string> paths;
  Reading reading;
  std::string format;
  bool warningsFail = false;
  std::vector<std::string> enabled;
  std::vector<std::string> disabled;
  std::vector<std::string> required;
  Budget budget;
  bool fixes = false;
  bool fixesAll = false;
  bool showsPatch = false;
  std::string baselinePath;
  std::optional<std::string> newBaseline;
  bool hasNoBaseline = false;
  std::string depfile;
  std::string depfileTarget;
  std::string depfileFormat;
  std::string budgetUses;
  bool takesChangedFiles = false;
  bool showsAll = false;
  bool showsStatistics = false;
  bool quiet = false;
};

} // namespace

std::unique_ptr<Command> checkCommand() { return std::make_unique<Check>(); }

} // namespace gcnregs::tool
