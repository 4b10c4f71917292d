#include "server/server.h"

#include "commands.h"
#include "reading.h"

#include <llvm/Support/raw_ostream.h>

namespace gcnregs::tool {
namespace {

class Serve : public Command {
public:
  void declare(Arguments& arguments) override {
    reading.declare(arguments);
    arguments.flag(
        "--stdio", usesStandardStreams,
        "Accepted because some editors pass it; the server always uses standard input and output");
  }

  ExitCode run() override {
    constexpr unsigned kTimeoutSeconds = 10;
    reading.timeout = reading.timeout.value_or(kTimeoutSeconds);
    reading.expandsGeneric = true;
    // The protocol asks for exit code 1 if the editor leaves without a shutdown request.
    return server::serve(reading.workspace(), stdin, llvm::outs(), GCNREGS_VERSION)
               ? ExitCode::Success
               : ExitCode::Findings;
  }

private:
  Reading reading;
  bool usesStandardStreams = false;
};

} // namespace

std::unique_ptr<Command> serverCommand() { return std::make_unique<Serve>(); }

} // namespace gcnregs::tool
