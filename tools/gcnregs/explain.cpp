#include "commands.h"
#include "output/table.h"
#include "rules/registry.h"

#include <algorithm>

namespace gcnregs::tool {
namespace {

class Explain : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text("RULE", "", name,
                   "The rule to explain, as named in brackets at the end of a finding; without it, "
                   "list all rules");
  }

  ExitCode run() override {
    if (!name.empty()) {
      llvm::outs() << rules::pageOf(rules::ruleNamed(name));
      return ExitCode::Success;
    }
    output::Table table{{{"rule"}, {"level"}, {"fires when"}}};
    for (const rules::Rule& rule : rules::allRules()) {
      std::string summary(rules::summaryOf(rule));
      std::ranges::replace(summary, '\n', ' ');
      table.rows.push_back({std::string(rule.name),
                            std::string(rule.onByDefault ? nameOf(rule.severity) : "off"),
                            summary});
    }
    output::writeAligned(llvm::outs(), table);
    return ExitCode::Success;
  }

private:
  std::string name;
};

} // namespace

std::unique_ptr<Command> explainCommand() { return std::make_unique<Explain>(); }

} // namespace gcnregs::tool
