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
    arguments.text("PATH", "", path, "A source, a binary, or - for standard input");
    arguments.require("PATH");
    reading.declare(arguments);
    arguments.choice("--format", format, {"text", "json", "html"}, "The form of the output");
    arguments.flag("--map", withMap,
                   "Add a column per register: ^ written, v read, x both, : live");
    arguments.flag("--strip", strips, "Take the annotations out of a source");
    arguments.flag("-i,--in-place", isInPlace, "Rewrite the source");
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
    // A source has to be the very text that was read. A binary is left to the workers to map.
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
  /// Of the code that a text assembles to. None if it does not.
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
