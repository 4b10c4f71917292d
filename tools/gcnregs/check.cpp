#include "commands.h"
#include "output/findings.h"
#include "output/json.h"
#include "reading.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::tool {
namespace {

std::vector<std::string> splitAtCommas(const std::vector<std::string>& lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists)
    for (const llvm::StringRef name : llvm::split(list, ','))
      names.push_back(name.trim().str());
  return names;
}

class Check : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.list("PATH", "", paths, "Sources, binaries, folders, or - for standard input");
    arguments.require("PATH");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json"}, "The form of the output");
    arguments.flag("--werror", warningsFail, "Exit with 1 on warnings too");
    arguments.list("--enable", "RULE", enabled, "Turn a rule on");
    arguments.list("--disable", "RULE", disabled, "Turn a rule off");
    arguments.flag("-q,--quiet", quiet, "Leave out the summary line");
  }

  ExitCode run() override {
    reading.options.measureLiveness = false;
    reading.options.enabledRules = splitAtCommas(enabled);
    reading.options.disabledRules = splitAtCommas(disabled);
    const Result result = reading.read(paths).result;
    print(result);
    if (!result.failures.empty())
      return ExitCode::NotChecked;
    const bool fails = warningsFail ? !result.findings.empty() : result.count(Severity::Error) != 0;
    return fails ? ExitCode::Findings : ExitCode::Success;
  }

private:
  void print(const Result& result) const {
    if (format == "json")
      return output::writeFindingsJson(llvm::outs(), result);
    for (const Finding& finding : result.findings)
      output::writeFinding(llvm::outs(), finding);
    if (!quiet && (!result.kernels.empty() || !result.findings.empty()))
      output::writeSummary(llvm::outs(), result);
  }

  std::vector<std::string> paths;
  Reading reading;
  std::string format;
  bool warningsFail = false;
  std::vector<std::string> enabled;
  std::vector<std::string> disabled;
  bool quiet = false;
};

} // namespace

std::unique_ptr<Command> checkCommand() { return std::make_unique<Check>(); }

} // namespace gcnregs::tool
