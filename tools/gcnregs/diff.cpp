#include "commands.h"
#include "console.h"
#include "output/report/differences.h"
#include "project/compare.h"
#include "reading.h"

namespace gcnregs::tool {
namespace {

class Diff : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text("OLD", "", paths[0], "A file, a folder, or what 'report --format json' wrote");
    arguments.text("NEW", "", paths[1], "The same, of the new build");
    arguments.require("OLD");
    arguments.require("NEW");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "markdown"}, "The form of the output");
  }

  ExitCode run() override {
    reading.measureOnly();
    reading.flags.measureLiveness = false;
    const std::vector<KernelReport> before = kernelsOf(paths[0]);
    const std::vector<KernelReport> after = kernelsOf(paths[1]);
    if (!isWhole && (before.empty() || after.empty()))
      return ExitCode::NotChecked;
    const std::vector<Difference> differences = project::compare(before, after);
    if (format == "json")
      output::writeDifferencesJson(llvm::outs(), differences);
    else
      output::writeDifferences(llvm::outs(), differences, format == "markdown",
                               format == "text" ? terminalWidth() : std::nullopt);
    if (!isWhole)
      return ExitCode::NotChecked;
    return std::ranges::count(differences, Trend::Worse, &Difference::trend) != 0
               ? ExitCode::Findings
               : ExitCode::Success;
  }

private:
  std::vector<KernelReport> kernelsOf(const std::string& path) {
    Result result = reading.readReports({path});
    isWhole &= exitCodeOf(result) == ExitCode::Success;
    return std::move(result.kernels);
  }

  std::array<std::string, 2> paths;
  Reading reading;
  std::string format;
  bool isWhole = true;
};

} // namespace

std::unique_ptr<Command> diffCommand() { return std::make_unique<Diff>(); }

} // namespace gcnregs::tool
