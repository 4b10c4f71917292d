#include "commands.h"
#include "output/devices.h"
#include "query.h"

namespace gcnregs::tool {
namespace {

class Info : public Command {
public:
  void declare(Arguments& arguments) override { query.declare(arguments); }

  ExitCode run() override {
    query.print(
        std::visit([](auto subject) { return output::recordOf(subject); }, query.subject()));
    return ExitCode::Success;
  }

private:
  Query query;
};

} // namespace

std::unique_ptr<Command> infoCommand() { return std::make_unique<Info>(); }

} // namespace gcnregs::tool
