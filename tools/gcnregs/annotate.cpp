#include "commands.h"
#include "gcnregs/error.h"
#include "output/annotate/annotated_source.h"
#include "output/annotate/annotations.h"
#include "output/annotate/disassembly.h"
#include "reading.h"
#include "support/files.h"

#include <llvm/Support/FileSystem.h>

namespace gcnregs::tool {
namespace {

class Annotate : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.text("PATH", "", path,
                   "The assembly source or binary to annotate, or - for standard input");
    arguments.require("PATH");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "html"},
                     "The output format (default: text)");
    arguments.flag("--map", withMap,
                   "Add a column for each register (^ written, v read, x both, : live)");
    arguments.flag("--strip", strips, "Remove the comments that annotate added to a source");
    arguments.flag("-i,--in-place", isInPlace,
                   "Write the result back to the source file instead of printing it");
  }

  ExitCode run() override {
    if ((isInPlace || strips) && format != "text")
      throw Error("-i and --strip work on the source itself, so they take no --format");
    if (isInPlace && path == "-")
      throw Error("-i needs a file, and cannot rewrite standard input");
    const std::unique_ptr<llvm::MemoryBuffer> file = readFile(path);
    const llvm::StringRef text = file->getBuffer();
    if (strips && text.contains('\0'))
      throw Error(path + ": it is no source, so it has no annotations to strip");
    if (strips || format == "text")
      reading.measureOnly();
    else
      reading.printMeasuringFindings();
    if (strips || format == "text")
      reading.order.jobOptions.digests = driver::JobOptions::Digests::Object;
    if (strips)
      return strip(text);

    reading.order.jobOptions.annotations = true;
    reading.order.jobOptions.marksLines = format == "text";
    // The workers must analyse the same text that gets the comments, so a source is passed by its
    // contents. A binary is passed by its path, and the workers map it themselves.
    driver::Outcome outcome =
        path != "-" && text.contains('\0') && llvm::sys::fs::is_regular_file(path)
            ? reading.read({path})
            : reading.read(path, text);
    const std::vector<Finding> findings = outcome.result.findings;
    std::erase_if(outcome.result.findings,
                  [](const Finding& finding) { return !driver::isMeasuringRule(finding.rule); });
    const ExitCode code = exitCodeOf(outcome.result);
    if (outcome.annotations.empty() || (code != ExitCode::Success && isInPlace))
      return code;
    const output::AnnotatedInput input{outcome.annotations, findings, outcome.syntax ? text : ""};
    if (format == "json")
      output::writeAnnotationsJson(llvm::outs(), input);
    else if (format == "html")
      output::writeAnnotationsHtml(llvm::outs(), input);
    else if (outcome.syntax)
      writeSource(text, annotated(text, outcome));
    else if (isInPlace)
      throw Error(path + ": -i rewrites only sources, and this is a binary");
    else
      output::writeDisassembly(llvm::outs(), outcome.annotations, withMap);
    return code;
  }

private:
  /// Returns the hashes of the objects that a source text assembles to. The list is empty if the
  /// text does not assemble.
  std::vector<std::uint64_t> digestsOf(std::string_view text) {
    reading.flags.measureLiveness = false;
    return reading.workspace()
        .read({.paths = {path},
               .contents = text,
               .jobOptions = {.digests = driver::JobOptions::Digests::Object}})
        .digests;
  }

  std::string annotated(llvm::StringRef text, const driver::Outcome& outcome) {
    for (const bool isTight : {false, true})
      if (std::string result = output::annotateSource(
              text, outcome.annotations, {*outcome.syntax, withMap, isInPlace, isTight});
          result == text || digestsOf(result) == outcome.digests)
        return result;
    throw Error(path + ": comments would change the code that it assembles to; --format html or "
                       "json leaves it as it is");
  }

  ExitCode strip(llvm::StringRef text) {
    const std::string result = output::stripAnnotations(text);
    if (isInPlace && result != text)
      if (const std::vector<std::uint64_t> before = digestsOf(text);
          !before.empty() && digestsOf(result) != before)
        throw Error(path + ": it assembles to other code without its annotations, so it is left as "
                           "it is; without -i you get that text");
    writeSource(text, result);
    return ExitCode::Success;
  }

  void writeSource(llvm::StringRef before, const std::string& after) const {
    if (isInPlace)
      rewriteFile(path, before, after);
    else
      llvm::outs() << after;
  }

  std::string path;
  Reading reading;
  std::string format;
  bool withMap = false;
  bool strips = false;
  bool isInPlace = false;
};

} // namespace

std::unique_ptr<Command> annotateCommand() { return std::make_unique<Annotate>(); }

} // namespace gcnregs::tool
