#include "commands.h"
#include "device/triple.h"
#include "driver/folder_walk.h"
#include "gcnregs/error.h"
#include "output/device/compatibility.h"
#include "project/device_names.h"
#include "project/package.h"
#include "reading.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace gcnregs::tool {
namespace {

class Compat : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text("CODE", "", code,
                   "A file or a folder with GPU code, or a target id such as gfx90a:xnack-");
    arguments.list("NAME", "", names,
                   "The devices to ask about, such as MI300X or gfx90a:xnack+; without any, list "
                   "the targets that CODE was built for");
    arguments.require("CODE");
    arguments.choice("--format", format, {"text", "json"}, "The output format (default: text)");
    arguments.flag("-q,--quiet", quiet,
                   "Do not suggest or examine values of HSA_OVERRIDE_GFX_VERSION");
    arguments.flag("-v,--verbose", verbose,
                   "List every missing kernel, and every finding against an override");
    reading.declareLimits(arguments);
  }

  ExitCode run() override {
    std::vector<std::pair<Target, std::string>> devices; // The string is the card's name, if any.
    for (const std::string& name : splitAtCommas(names))
      for (const Target& device : project::targetsNamed(name, false))
        devices.emplace_back(
            device, project::namesDevice(name) &&
                            !llvm::StringRef(name).starts_with_insensitive(device.processor->name)
                        ? name
                        : "");
    std::vector<PackageEntry> entries = listCode();
    if (!isWhole)
      return ExitCode::NotChecked;

    const project::Package package(std::move(entries), code);
    const output::PackageView view{package.targets(), package.partCount(), verbose,
                                   package.spirvPartCount()};
    const bool isText = format == "text";
    std::vector<Compatibility> answers;
    for (const auto& [device, cardName] : devices) {
      Compatibility& answer = answers.emplace_back(package.on(device));
      answer.cardName = cardName;
      if (isText) {
        output::writeVerdict(llvm::outs(), view, answer);
        llvm::outs().flush(); // Examining the overrides takes much longer.
      }
      if (!quiet)
        examineOverrides(answer);
      if (isText && !quiet)
        output::writeOverrides(llvm::outs(), view, answer);
      if (isText)
        output::writeReasons(llvm::outs(), view, answer);
    }
    if (!isText)
      output::writeCompatibilityJson(llvm::outs(), view, answers);
    else if (devices.empty())
      output::writeTargets(llvm::outs(), view);

    if (!isWhole)
      return ExitCode::NotChecked;
    return std::ranges::count(answers, Coverage::Whole, &Compatibility::coverage) ==
                   std::ssize(answers)
               ? ExitCode::Success
               : ExitCode::Findings;
  }

private:
  std::vector<PackageEntry> listCode() {
    // A target id may follow its triple, as in amdgcn-amd-amdhsa--gfx90a.
    const std::optional<TargetTriple> triple = parseTargetTriple(code);
    const std::string id = triple ? triple->targetId : code;
    const bool looksLikePath = code == "-" || code.find_first_of("/.") != std::string::npos;
    if (!llvm::sys::fs::exists(code) && (project::namesDevice(id) || !looksLikePath))
      return {{"", "", project::deviceNamed(id).target.id()}};

    paths = {code};
    if (const auto folder =
            llvm::sys::fs::is_regular_file(code) ? driver::tensileFolderOf(code) : std::nullopt) {
      paths.push_back(*folder);
      reading.order.allowsHostOnlyFiles = true;
    }
    reading.measureOnly();
    reading.flags.measureLiveness = false;
    reading.order.jobOptions.targetsOnly = true;
    driver::Outcome outcome = reading.read(paths);
    isWhole = exitCodeOf(outcome.result) == ExitCode::Success;
    for (const KernelReport& kernel : outcome.result.kernels) // Only sources give kernels.
      outcome.entries.push_back(
          {kernel.file, kernel.member, kernel.target, kGenericVersion, {kernel.name}});
    return std::move(outcome.entries);
  }

  /// Checks the code that each override would load against the real device. Then sorts the
  /// overrides: those that load all parts come first, and among equals those with fewer findings.
  void examineOverrides(Compatibility& answer) {
    if (paths.empty() || code == "-")
      return;
    reading.order.jobOptions.targetsOnly = false;
    reading.order.jobOptions.realDevice = answer.device.processor;
    for (Compatibility::Override& option : answer.overrides) {
      reading.flags.devices = {option.target};
      Result result = reading.read(paths).result;
      isWhole &= result.failures.empty();
      option.kernels = result.kernels.size();
      option.findings = std::move(result.findings);
    }
    std::ranges::stable_sort(answer.overrides, {}, [](const Compatibility::Override& option) {
      return std::tuple(option.coverage != Coverage::Whole,
                        std::ranges::count(option.findings, Severity::Error, &Finding::severity),
                        option.findings.size());
    });
  }

  std::string code;
  std::vector<std::string> names;
  std::string format;
  bool quiet = false;
  bool verbose = false;
  Reading reading;
  std::vector<std::string> paths; ///< Empty if the code is only a target id.
  bool isWhole = true;            ///< Whether every input could be read.
};

} // namespace

std::unique_ptr<Command> compatCommand() { return std::make_unique<Compat>(); }

} // namespace gcnregs::tool
