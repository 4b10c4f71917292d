#include "commands.h"
#include "console.h"
#include "output/report/kernels.h"
#include "output/report/kernels_json.h"
#include "output/report/targets.h"
#include "reading.h"

namespace gcnregs::tool {
namespace {

class Report : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.list(
        "PATH", "", paths,
        "Assembly sources, binaries, folders, saved JSON reports, or - for standard input");
    arguments.require("PATH");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "csv", "markdown"},
                     "The output format (default: text)");
    arguments.choice("--sort", sortKey, sortKeys(),
                     "Sort the kernels by this column; figures are sorted with the worst first");
    arguments.number(
        "--top", top,
        "Show only the first N kernels; without --sort, these are the N with the most VGPRs");
  }

  ExitCode run() override {
    reading.measureOnly();
    Result result = reading.readReports(paths);
    sortKernels(result.kernels, top && sortKey == "input" ? "vgprs" : sortKey);
    print(result);
    return exitCodeOf(result);
  }

private:
  void print(const Result& result) const {
    const auto shown =
        std::span(result.kernels).first(std::min<size_t>(top.value_or(~0U), result.kernels.size()));
    if (format == "json")
      return output::writeKernelsJson(llvm::outs(), result, shown);
    if (format == "csv")
      return output::writeCsv(llvm::outs(), output::flatKernelTable(shown));

    const auto write = format == "markdown" ? output::writeMarkdown : output::writeAligned;
    if (!shown.empty())
      write(llvm::outs(),
            output::kernelTable(shown, format == "text" ? terminalWidth() : std::nullopt));
    for (const std::string& note : output::footnotesOf(shown))
      llvm::outs() << (format == "text" ? note : "\n" + output::escapeMarkdown(note)) << '\n';
    if (result.kernels.size() > 1) {
      llvm::outs() << (shown.empty() ? "" : "\n");
      write(llvm::outs(), output::targetTable(output::summarizeTargets(result.kernels)));
    }
  }

  std::vector<std::string> paths;
  Reading reading;
  std::string format;
  std::string sortKey;
  std::optional<unsigned> top;
};

} // namespace

std::unique_ptr<Command> reportCommand() { return std::make_unique<Report>(); }

} // namespace gcnregs::tool
