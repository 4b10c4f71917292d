#include "commands.h"
#include "output/device/card.h"
#include "output/device/devices.h"
#include "project/device_names.h"
#include "query.h"

namespace gcnregs::tool {
namespace {

class Info : public Command {
public:
  void declare(Arguments& arguments) override { query.declare(arguments, true); }

  ExitCode run() override {
    for (const std::string& name : query.names) {
      if (project::isNative(name))
        addNative();
      else
        std::visit([&](const auto& subject) { add(subject); }, query.subject(name));
    }
    if (query.wantsText())
      output::writeCards(llvm::outs(), titles, records);
    else if (records.size() == 1)
      query.print(records.front());
    else
      query.print("devices", records);
    return ExitCode::Success;
  }

private:
  void add(const Device& device) {
    titles.emplace_back(device.target.processor->name);
    records.push_back(
        output::recordOf(device, device.product != nullptr ? device.product->gpuCount : 1));
  }

  void add(Architecture architecture) {
    titles.emplace_back(nameOf(architecture));
    records.push_back(output::recordOf(architecture));
  }

  void addNative() {
    const std::vector<Target> gpus = project::gpusOfThisMachine();
    for (const Target& target : project::targetsNamed("native", false)) {
      const auto count = std::ranges::count(gpus, target);
      titles.push_back(std::to_string(count) + " x " + std::string(target.processor->name));
      records.push_back(output::recordOf(resolveDevice(target.id()), static_cast<double>(count)));
    }
  }

  Query query;
  std::vector<std::string> titles;
  std::vector<output::Record> records;
};

} // namespace

std::unique_ptr<Command> infoCommand() { return std::make_unique<Info>(); }

} // namespace gcnregs::tool
