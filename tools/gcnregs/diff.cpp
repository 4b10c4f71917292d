#include "commands.h"
#include "console.h"
#include "output/report/differences.h"
#include "project/compare.h"
#include "reading.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::tool {
namespace {

class Diff : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text(
        "OLD", "", paths[0],
        "The old build: a file, a folder, or the saved output of 'report --format json'");
    arguments.text("NEW", "", paths[1], "The new build, in any of the forms that OLD may have");
    arguments.require("OLD");
    arguments.require("NEW");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "markdown"},
                     "The output format (default: text)");
  }

  ExitCode run() override {
    reading.printMeasuringFindings();
    reading.flags.measureLiveness = false;
    const Result before = read(paths[0]);
    if (reading.hasReadSavedReport)
      reading.measureOnly();
    Result after = read(paths[1]);
    if (!isWhole && (before.kernels.empty() || after.kernels.empty()))
      return ExitCode::NotChecked;
    const bool comparesFindings = !reading.hasReadSavedReport;
    if (!comparesFindings)
      after.findings.clear();
    const std::vector<Difference> differences = project::compare(before, after);
    if (format == "json")
      output::writeDifferencesJson(llvm::outs(), differences, comparesFindings);
    else
      output::writeDifferences(llvm::outs(), differences, format == "markdown",
                               format == "text" ? terminalWidth() : std::nullopt, comparesFindings);
    if (!isWhole)
      return ExitCode::NotChecked;
    return std::ranges::count(differences, Trend::Worse, &Difference::trend) != 0
               ? ExitCode::Findings
               : ExitCode::Success;
  }

private:
  Result read(const std::string& path) {
    Result result = reading.readReports({path});
    isWhole &=
        result.failures.empty() && llvm::none_of(result.findings, [](const Finding& finding) {
          return finding.severity == Severity::Error && driver::isMeasuringRule(finding.rule);
        });
    return result;
  }

  std::array<std::string, 2> paths;
  Reading reading;
  std::string format;
  bool isWhole = true;
};

} // namespace

std::unique_ptr<Command> diffCommand() { return std::make_unique<Diff>(); }

} // namespace gcnregs::tool
