#include "commands.h"
#include "output/device/devices.h"
#include "query.h"

namespace gcnregs::tool {
namespace {

class LimitsQuery : public Command {
public:
  void declare(Arguments& arguments) override {
    query.declare(arguments);
    arguments.flag("--vcc", extras.vcc, "Set VCC aside");
    arguments.flag("--flat", extras.flatScratch, "Set FLAT_SCRATCH aside");
    arguments.flag("--xnack", extras.xnackMask, "Set XNACK_MASK aside, as :xnack+ does");
  }

  ExitCode run() override {
    const Query::Subject subject = query.subject(query.names.front());
    if (const Device* device = std::get_if<Device>(&subject)) {
      // GFX901 and the like stand for XNACK being on, but their limits are CLRX's.
      extras.xnackMask |= device->target.xnack == Setting::On &&
                          resolveDevice(device->name).target.xnack != Setting::On;
      query.print(output::recordOf(limitsOf(*device->target.processor, extras)));
    } else {
      query.print(output::recordOf(limitsOf(std::get<Architecture>(subject), extras)));
    }
    return ExitCode::Success;
  }

private:
  Query query;
  ExtraRegisters extras;
};

} // namespace

std::unique_ptr<Command> limitsCommand() { return std::make_unique<LimitsQuery>(); }

} // namespace gcnregs::tool
