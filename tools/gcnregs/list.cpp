#include "commands.h"
#include "output/devices.h"
#include "output/table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::tool {
namespace {

std::vector<std::string> otherNamesOf(const Processor& processor) {
  std::vector<std::string> names;
  for (const std::string_view name : deviceNames())
    if (name != processor.name && resolveDevice(name).target.processor == &processor)
      names.push_back(llvm::StringRef(name).lower());
  return names;
}

class List : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text("REGEX", "", pattern, "Only devices with a name or a family that matches");
    arguments.choice("--format", format, {"text", "json"}, "The form of the output");
  }

  ExitCode run() override {
    const llvm::Regex regex(pattern.empty() ? "." : pattern, llvm::Regex::IgnoreCase);
    if (std::string reason; !regex.isValid(reason))
      throw Error("the pattern '" + pattern + "' is malformed: " + reason);
    output::Table table{{{"processor"}, {"family"}, {"other names"}}};
    std::vector<output::Record> records;
    for (const Processor& processor : processors()) {
      const std::vector<std::string> names = otherNamesOf(processor);
      const std::string family(nameOf(processor.family()));
      if (!regex.match(processor.name) && !regex.match(family) &&
          llvm::none_of(names, [&](const std::string& name) { return regex.match(name); }))
        continue;
      table.rows.push_back({std::string(processor.name), family, llvm::join(names, ", ")});
      records.push_back(output::recordOf(resolveDevice(processor.name)));
    }
    if (format == "json")
      output::writeJson(llvm::outs(), "devices", records);
    else
      output::writeAligned(llvm::outs(), table);
    return ExitCode::Success;
  }

private:
  std::string pattern;
  std::string format;
};

} // namespace

std::unique_ptr<Command> listCommand() { return std::make_unique<List>(); }

} // namespace gcnregs::tool
