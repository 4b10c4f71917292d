#include "commands.h"
#include "console.h"

#include <array>
#include <exception>

namespace gcnregs::tool {
namespace {

constexpr auto kSubcommands = std::to_array<Subcommand>({
    {"check", "Find missing waits, LDS races, hazards and other faults in kernels", checkCommand},
    {"report", "Show each kernel's registers and occupancy", reportCommand},
    {"annotate", "Show the live registers beside each line of code", annotateCommand},
    {"diff", "Show what got worse or better between two builds", diffCommand},
    {"server", "Run the language server for an editor", serverCommand},
    {"info", "Describe a device or an architecture", infoCommand},
    {"limits", "Show a device's register limits", limitsCommand},
    {"occupancy", "Compute the waves per SIMD, or the resources that allow a number of waves",
     occupancyCommand},
    {"compat", "Say whether code, a library or a package loads on a device", compatCommand},
    {"list", "List the known devices", listCommand},
    {"explain", "Explain a rule, or list the rules", explainCommand},
    {"generate", "Print the man page, or a shell's completion script", generateCommand},
});

ExitCode run(int argc, char** argv) {
  setUpConsole();
  ExitCode code = ExitCode::NotChecked;
  try {
    code = dispatch(kSubcommands, argc, argv);
  } catch (const std::exception& error) {
    printError(error.what());
  }
  return finishOutput() ? code : ExitCode::NotChecked;
}

} // namespace

std::span<const Subcommand> subcommands() { return kSubcommands; }

} // namespace gcnregs::tool

int main(int argc, char** argv) { return static_cast<int>(gcnregs::tool::run(argc, argv)); }
