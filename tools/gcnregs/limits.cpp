#include "commands.h"
#include "output/device/devices.h"
#include "query.h"

namespace gcnregs::tool {
namespace {

class LimitsQuery : public Command {
public:
  void declare(Arguments& arguments) override {
    query.declare(arguments);
    arguments.flag("--vcc", extras.vcc, "Reserve SGPRs for VCC");
    arguments.flag("--flat", extras.flatScratch, "Reserve SGPRs for FLAT_SCRATCH");
    arguments.flag("--xnack", extras.xnackMask,
                   "Reserve SGPRs for XNACK_MASK, as a name that ends in :xnack+ does");
  }

  ExitCode run() override {
    const Query::Subject subject = query.subject(query.names.front());
    if (const Device* device = std::get_if<Device>(&subject)) {
      // A name such as GFX901 implies that XNACK is on, but CLRX's limits for it reserve no mask.
      // The mask is therefore reserved only if the user added :xnack+ to the name.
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
