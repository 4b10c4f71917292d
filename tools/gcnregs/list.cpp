#include "commands.h"
#include "gcnregs/device.h"
#include "output/device/devices.h"
#include "output/table.h"
#include "project/device_names.h"
#include "reading.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::tool {
namespace {

class List : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text(
        "REGEX", "", pattern,
        "List only the devices whose name, product or family matches this regular expression");
    arguments.list("--family", "NAME", families,
                   "List only the devices of this family or architecture");
    arguments.list("--has", "FEATURE", required,
                   "List only the devices that have this hardware feature");
    arguments.flag(
        "--names,--names-only", onlyNames,
        "Print only the names of the processors, one per line, and leave out generic targets");
    arguments.choice("--format", format, {"text", "json"}, "The output format (default: text)");
  }

  ExitCode run() override {
    output::Table table{{{"processor"}, {"family"}, {"other names"}}};
    std::vector<output::Record> records;
    for (const Processor* processor : chosen()) {
      if (onlyNames && !processor->isGeneric())
        llvm::outs() << processor->name << '\n';
      table.rows.push_back({std::string(processor->name), std::string(nameOf(processor->family())),
                            llvm::join(otherNamesOf(*processor), ", ")});
      records.push_back(output::recordOf(resolveDevice(processor->name)));
    }
    if (!onlyNames && format == "json")
      output::writeJson(llvm::outs(), "devices", records);
    else if (!onlyNames)
      output::writeAligned(llvm::outs(), table);
    return ExitCode::Success;
  }

private:
  [[nodiscard]] std::vector<const Processor*> chosen() const {
    std::vector<const Processor*> found = project::processorsMatching(pattern);
    for (const std::string& name : splitAtCommas(required))
      std::erase_if(found, [&feature = resolveFeature(name)](const Processor* processor) {
        return !feature.isIn(*processor);
      });
    std::vector<const Processor*> members;
    for (const std::string& name : splitAtCommas(families)) {
      const std::vector<const Processor*> group = project::processorsOfGroup(name);
      if (group.empty())
        project::failUnknown(name, true);
      llvm::append_range(members, group);
    }
    std::erase_if(found, [&](const Processor* processor) {
      return !families.empty() && !llvm::is_contained(members, processor);
    });
    return found;
  }

  std::string pattern;
  std::vector<std::string> families;
  std::vector<std::string> required;
  bool onlyNames = false;
  std::string format;
};

} // namespace

std::unique_ptr<Command> listCommand() { return std::make_unique<List>(); }

} // namespace gcnregs::tool
