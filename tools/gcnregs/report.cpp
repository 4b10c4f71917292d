#include "commands.h"
#include "output/findings.h"
#include "output/json.h"
#include "output/kernels.h"
#include "reading.h"
#include "rules/registry.h"

namespace gcnregs::tool {
namespace {

class Report : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.list("PATH", "", paths, "Sources, binaries, folders, or - for standard input");
    arguments.require("PATH");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json"}, "The form of the output");
  }

  ExitCode run() override {
    // Only the rules that say why a figure is missing or too low.
    for (const rules::Rule& rule : rules::allRules())
      if (rule.name != rules::kAssemblerRule && rule.name != rules::kIncompleteAnalysisRule)
        reading.options.disabledRules.emplace_back(rule.name);
    const Result result = reading.read(paths);
    for (const Finding& finding : result.findings)
      output::writeFinding(llvm::errs(), finding);
    llvm::errs().flush();

    if (format == "json")
      output::writeKernelsJson(llvm::outs(), result);
    else if (!result.kernels.empty())
      output::writeText(llvm::outs(), output::kernelTable(result.kernels));
    if (!result.failures.empty())
      return ExitCode::NotChecked;
    return result.count(Severity::Error) != 0 ? ExitCode::Findings : ExitCode::Success;
  }

private:
  std::vector<std::string> paths;
  Reading reading;
  std::string format;
};

} // namespace

std::unique_ptr<Command> reportCommand() { return std::make_unique<Report>(); }

} // namespace gcnregs::tool
