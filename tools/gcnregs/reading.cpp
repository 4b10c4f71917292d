#include "reading.h"

#include "console.h"
#include "driver/selection.h"
#include "driver/walk.h"
#include "output/findings.h"
#include "query.h"
#include "rules/registry.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Threading.h>

namespace gcnregs::tool {
namespace {

Definition parseDefinition(llvm::StringRef text) {
  const auto [name, number] = text.split('=');
  Definition definition{name.str()};
  if (name.empty() || (text.contains('=') && number.getAsInteger(0, definition.value)))
    throw Error("-D takes NAME=VALUE with a whole number, not '" + text.str() + "'");
  return definition;
}

std::string describe(const Unchecked& input) {
  return (input.file.empty() ? "" : output::pathOf(input.file, input.member) + ": ") + input.reason;
}

} // namespace

ExitCode exitCodeOf(const Result& result) {
  if (!result.failures.empty())
    return ExitCode::NotChecked;
  return result.count(Severity::Error) != 0 ? ExitCode::Findings : ExitCode::Success;
}

void Reading::declare(Arguments& arguments) {
  arguments.text("-d,--device,--mcpu", "NAME", device,
                 "Assemble sources for this device, and of binaries read only its code");
  arguments.list("-I", "DIR", options.includeDirectories, "Look for included files here");
  arguments.list("-D,--defsym", "NAME=VALUE", definitions, "Define a symbol");
  arguments.number("--wave-size", waveSize, "32 or 64, for code that does not say");
  arguments.text("--kernel", "REGEX", options.kernelPattern, "Only kernels whose name matches");
  arguments.number("-j,--jobs", jobs, "Worker processes (default: one per core)", 1);
  arguments.number("--timeout", timeout, "Seconds allowed for one source or code object", 1);
  arguments.number("--max-memory", memory, "MiB allowed for one worker", 16);
  arguments.number("--max-size", size, "MiB that a bundle or a source may expand to", 1);
  arguments.flag("-v,--verbose", verbose, "Say what was skipped, and why");
}

void Reading::resolveOptions() {
  if (!device.empty())
    options.device = deviceNamed(device).target;
  else if (const std::string name = llvm::sys::Process::GetEnv("GCNREGS_DEVICE").value_or("");
           !name.empty())
    options.fallbackDevice = deviceNamed(name).target;
  for (const std::string& definition : definitions)
    options.definitions.push_back(parseDefinition(definition));
  if (waveSize && waveSize != 32 && waveSize != 64)
    throw Error("--wave-size is 32 or 64");
  options.waveSize = waveSize.value_or(0);
  if (size)
    options.maxExpandedBytes = std::uint64_t{*size} << 20;
  const driver::Selection validated(options);
}

driver::WorkerLimits Reading::workerLimits() const {
  constexpr unsigned kMostWorkers = 256;
  driver::WorkerLimits limits;
  limits.workers =
      std::min(jobs ? *jobs : llvm::hardware_concurrency().compute_thread_count(), kMostWorkers);
  if (timeout)
    limits.timeout = std::chrono::seconds(*timeout);
  if (memory)
    limits.memoryBytes = std::uint64_t{*memory} << 20;
  return limits;
}

void Reading::measureOnly() {
  for (const rules::Rule& rule : rules::allRules())
    if (rule.name != rules::kAssemblerRule && rule.name != rules::kIncompleteAnalysisRule)
      options.disabledRules.emplace_back(rule.name);
}

driver::Outcome Reading::read(const std::string& path, std::string_view contents) {
  resolveOptions();
  const driver::Input input{path == "-" ? "<stdin>" : path,
                            std::make_shared<const Options>(options), true, contents, wishes};
  return run({&input, 1}, {});
}

driver::Outcome Reading::read(const std::vector<std::string>& paths) {
  resolveOptions();
  const auto shared = std::make_shared<const Options>(options);
  driver::Outcome all;
  std::vector<driver::Input> inputs;
  std::unique_ptr<llvm::MemoryBuffer> standardInput;
  for (const std::string& path : paths) {
    if (path == "-") {
      if (!standardInput)
        standardInput = readFile(path);
      inputs.push_back({"<stdin>", shared, true, standardInput->getBuffer()});
    } else if (llvm::sys::fs::is_directory(path)) {
      for (std::string& file : driver::filesBelow(path, all.result.failures))
        inputs.push_back({std::move(file), shared, false});
    } else {
      inputs.push_back({path, shared});
    }
  }
  return run(inputs, std::move(all));
}

driver::Outcome Reading::run(std::span<const driver::Input> inputs, driver::Outcome all) const {
  {
    ProgressLine line;
    for (driver::Outcome& outcome : driver::runInWorkers(
             inputs, workerLimits(), [&](size_t done, size_t total) { line.update(done, total); }))
      all.append(std::move(outcome));
  }
  Result& total = all.result;
  if (total.kernels.empty() && total.findings.empty() && total.failures.empty())
    total.failures.push_back({"", "",
                              options.kernelPattern.empty() || total.codeObjects == 0
                                  ? "no AMD GPU kernel was found, so nothing was checked"
                                  : "no kernel matches '" + options.kernelPattern + "'"});
  if (verbose || total.codeObjects == 0)
    for (const Unchecked& input : total.skipped)
      printNote("skipped " + describe(input));
  for (const Unchecked& input : total.assumed)
    printNote(describe(input));
  for (const Unchecked& input : total.failures)
    printError(describe(input));
  return all;
}

} // namespace gcnregs::tool
