#include "reading.h"

#include "console.h"
#include "driver/selection.h"
#include "gcnregs/error.h"
#include "model/figures.h"
#include "output/findings/findings.h"
#include "project/device_names.h"
#include "project/saved_report.h"
#include "project/settings.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <unistd.h>

#include <filesystem>

namespace gcnregs::tool {

ExitCode exitCodeOf(const Result& result) {
  if (!result.failures.empty())
    return ExitCode::NotChecked;
  return result.count(Severity::Error) != 0 ? ExitCode::Findings : ExitCode::Success;
}

std::vector<std::string> splitAtCommas(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists)
    for (const llvm::StringRef name : llvm::split(list, ','))
      names.push_back(name.trim().str());
  return names;
}

void Reading::declare(Arguments& arguments) {
  arguments.list("-d,--device,--mcpu", "NAME", devices,
                 "Assemble sources for this device, and read only this device's code from "
                 "binaries; may be repeated");
  arguments.text("--device-regex", "REGEX", devicePattern,
                 "Like --device, for every device whose name matches this regular expression");
  arguments.list("-I", "DIR", flags.includeDirectories, "Search this folder for included files");
  arguments.list("-D,--defsym", "SYMBOL=VALUE", definitions,
                 "Define a symbol before a source is assembled (default value: 1)");
  arguments.text("--cpp", "PROGRAM", flags.preprocessor,
                 "The compiler that preprocesses .S files (default: cc)");
  arguments.choice(
      "--syntax", syntax, {"auto", "llvm", "clrx"},
      "The assembly dialect of sources (default: auto, which goes by their directives)");
  arguments.text("--written-by", "auto|hand|compiler", author,
                 "Say who wrote the code instead of letting gcnregs guess; some rules pass over "
                 "what compilers do on purpose");
  arguments.number("--wave-size", waveSize,
                   "The wave size, 32 or 64, of code that does not state its own");
  arguments.number("--lds", flags.launchLdsBytes,
                   "The bytes of dynamic LDS that the host adds when it launches a kernel");
  arguments.text("--workgroup-size", "X[,Y[,Z]]", workgroupSize,
                 "The workgroup size that the host launches kernels with");
  arguments.number("--lds-effort", flags.ldsEffort,
                   "Allow the search for LDS races N times its usual number of paths and steps");
  arguments.text(
      "--kernel", "REGEX", flags.kernelPattern,
      "Read only the kernels whose symbol or demangled name matches this regular expression");
  arguments.text("--config", "FILE", config,
                 "Use this config instead of the nearest .gcnregs.yaml");
  arguments.flag("--isolated", isIsolated, "Ignore every .gcnregs.yaml");
  declareLimits(arguments);
  arguments.flag("-v,--verbose", verbose,
                 "Also say what was skipped or left unchecked, and why a register count is only a "
                 "lower bound");
}

void Reading::declareLimits(Arguments& arguments) {
  arguments.number("-j,--jobs", jobs, "The number of worker processes (default: one per core)", 1);
  arguments.number("--timeout", timeout, "The time limit for one source or code object, in seconds",
                   1);
  arguments.number("--max-memory", memory, "The memory limit for one worker process, in MiB", 16);
  arguments.number("--max-size", size,
                   "The size in MiB that a compressed bundle, a member of an archive or the data "
                   "of a source may expand to",
                   1);
  arguments.number("--max-nesting", nesting,
                   "The greatest depth to which macros, includes and containers may nest", 1);
  arguments.number("--max-statements", statements,
                   "The most instructions and directives that a source may expand to", 1);
}

void Reading::measureOnly() {
  onlyMeasures = true;
  flags.baseline = "";
  driver::keepOnlyMeasuringRules(flags);
}

Options Reading::resolvedFlags() const {
  Options options = flags;
  auto add = [&](const Target& target) {
    if (!llvm::is_contained(options.devices, target))
      options.devices.push_back(target);
  };
  for (const std::string& name : splitAtCommas(devices))
    llvm::for_each(project::targetsNamed(name, expandsGeneric), add);
  if (!devicePattern.empty()) {
    std::vector<const Processor*> matching = project::processorsMatching(devicePattern);
    std::erase_if(matching, std::mem_fn(&Processor::isGeneric));
    if (matching.empty())
      throw Error("no device matches '" + devicePattern + "'; 'gcnregs list' shows them all");
    for (const Processor* processor : matching)
      add({processor});
  }
  for (const std::string& definition : definitions)
    options.definitions.push_back(project::parseDefinition(definition));
  if (!syntax.empty() && syntax != "auto")
    options.syntax = project::parseSyntax(syntax);
  if (!author.empty())
    options.author = project::parseAuthor(author);
  if (waveSize)
    options.waveSize = project::checkedWaveSize(*waveSize);
  if (!workgroupSize.empty())
    options.workgroupSize = project::parseWorkgroupSize(workgroupSize);
  // A launch on the command line is checked even if the config turns launch-limit off.
  if (!workgroupSize.empty() || options.launchLdsBytes)
    options.levels.emplace(rules::kLaunchLimitRule, Level::On);
  if (size)
    options.maxExpandedBytes = std::uint64_t{*size} << 20;
  options.maxStatements = statements.value_or(options.maxStatements);
  options.maxNesting = nesting.value_or(options.maxNesting);
  const driver::Selection validated(options);
  return options;
}

Result Reading::readReports(const std::vector<std::string>& paths) {
  Result result;
  std::vector<std::string> others;
  std::unique_ptr<llvm::MemoryBuffer> stream; // A pipe can be read only once, so keep its bytes.
  for (const std::string& path : paths) {
    std::error_code error;
    const bool isStream =
        path == "-" || (paths.size() == 1 && std::filesystem::is_other(path, error));
    auto file =
        isStream || (llvm::sys::fs::is_regular_file(path) && ::access(path.c_str(), R_OK) == 0)
            ? readFile(path)
            : nullptr;
    if (file && project::mayBeSavedReport(file->getBuffer())) {
      hasReadSavedReport = true;
      result.append(selectFrom(project::readSavedReport(file->getBuffer(), path)));
      continue;
    }
    others.push_back(path);
    if (isStream)
      stream = std::move(file);
  }
  if (others.empty() && result.kernels.empty()) {
    driver::Outcome saved;
    saved.result = result;
    result.failures.push_back(driver::nothingChecked(saved, flags.kernelPattern));
  }
  printProblems(result);
  if (!others.empty())
    result.append(
        read(others, stream ? std::optional<std::string_view>(stream->getBuffer()) : std::nullopt)
            .result);
  return result;
}

/// Keeps the kernels of a saved report that --kernel and --device select. If the flags describe a
/// launch, computes the occupancy of those kernels again.
Result Reading::selectFrom(Result saved) const {
  const Options options = resolvedFlags();
  const driver::Selection selection(options);
  std::erase_if(saved.kernels, [&](const KernelReport& kernel) {
    auto runsThere = [&](const Target& device) {
      return runsOn(resolveDevice(kernel.target).target, device);
    };
    return !selection.kernels.matches(kernel.name) ||
           (!options.devices.empty() && llvm::none_of(options.devices, runsThere));
  });
  if (options.launchLdsBytes || !options.workgroupSize.empty())
    for (KernelReport& kernel : saved.kernels) {
      kernel.launch.overlay(selection.launchOf(kernel.name));
      rateOccupancy(kernel, *resolveDevice(kernel.target).target.processor);
    }
  return saved;
}

driver::Workspace& Reading::workspace() {
  if (isIsolated && !config.empty())
    throw Error("--config and --isolated exclude each other");
  WorkspaceSettings settings{resolvedFlags(), {}, {}, {.workers = jobs.value_or(0)}};
  if (const std::string name = llvm::sys::Process::GetEnv("GCNREGS_DEVICE").value_or("");
      !name.empty() && settings.options.devices.empty())
    settings.defaults.fallbackDevices = project::targetsNamed(name, false);
  if (isIsolated || !config.empty())
    settings.config = config;
  if (timeout)
    settings.limits.timeout = std::chrono::seconds(*timeout);
  if (memory)
    settings.limits.memoryBytes = std::uint64_t{*memory} << 20;
  if (!shared)
    return shared.emplace(std::move(settings));
  shared->settings = std::move(settings);
  return *shared;
}

driver::Outcome Reading::read(const std::vector<std::string>& paths) {
  const std::unique_ptr<llvm::MemoryBuffer> standardInput =
      llvm::is_contained(paths, "-") ? readFile("-") : nullptr;
  return read(paths, standardInput ? std::optional<std::string_view>(standardInput->getBuffer())
                                   : std::nullopt);
}

driver::Outcome Reading::read(const std::string& path, std::string_view contents) {
  return read(std::vector{path}, contents);
}

/// `contents`, if given, holds the bytes of standard input or of the only path in `paths`.
driver::Outcome Reading::read(const std::vector<std::string>& paths,
                              std::optional<std::string_view> contents) {
  order.paths = paths;
  order.contents = contents;
  order.jobOptions.locatesLowerBounds = verbose;
  std::optional<ProgressLine> line(std::in_place);
  order.progress = [&](size_t done, size_t total) { line->update(done, total); };
  driver::Outcome outcome = workspace().read(order);
  line.reset();
  printProblems(outcome.result);
  return outcome;
}

void Reading::printProblems(const Result& result) const {
  if (verbose || (result.codeObjects == 0 && result.verdicts.empty()))
    for (const Unchecked& input : result.skipped)
      printNote("skipped " + output::describe(input));
  if (verbose)
    for (const KernelReport& kernel : result.kernels)
      output::writeLowerBounds(llvm::errs(), kernel);
  if (verbose && !onlyMeasures) {
    llvm::for_each(output::describeLdsCoverage(result), printNote);
    llvm::for_each(output::describeExemptions(result), printNote);
  }
  for (const Unchecked& input : result.assumed)
    printNote(output::describe(input));
  for (const Unchecked& input : result.failures)
    printError(output::describe(input));
  for (const Finding& finding : result.findings)
    if (onlyMeasures && driver::isMeasuringRule(finding.rule))
      output::writeFinding(llvm::errs(), finding);
  llvm::errs().flush();
}

} // namespace gcnregs::tool
