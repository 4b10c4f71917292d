#pragma once

#include "device/triple.h"
#include "edit/comments.h"
#include "gcnregs/check.h"
#include "gcnregs/error.h"
#include "input/assembly/branch_probe.h"
#include "input/assembly/causes.h"
#include "input/assembly/compiler_output.h"
#include "input/assembly/metadata_text.h"
#include "input/assembly/preprocessor.h"
#include "input/bytes.h"
#include "input/container/container.h"
#include "input/elf/pal.h"
#include "input/format.h"
#include "input/metadata.h"
#include "input/triton.h"
#include "isa/decoder.h"
#include "output/annotate/annotated_source.h"
#include "output/depfile.h"
#include "output/terminal.h"
#include "project/baseline.h"
#include "project/compare.h"
#include "project/config.h"
#include "project/device_names.h"
#include "project/saved_report.h"
#include "project/settings.h"
#include "server/references.h"
#include "server/server.h"
#include "server/symbols.h"
#include "support/format.h"
#include "support/json.h"
#include "support/kernel_names.h"
#include "support/pattern.h"
#include "support/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::test {

inline void feedChecker(llvm::StringRef bytes, input::Format wanted) {
  static Checker checker([] {
    Options options;
    options.fallbackDevices = {resolveDevice("fiji").target};
    options.syntax = Syntax::Clrx; // LLVM's own parser is not ours to fuzz, and runs in a worker.
    options.levels["maybe-uninitialized"] = Level::On;
    options.maxExpandedBytes = 1 << 22;
    options.maxStatements = 2000;
    return options;
  }());
  input::Format format = input::identify(input::asBytes(bytes), true).format;
  if (format != input::Format::Assembly && format != input::Format::Listing)
    format = input::Format::CodeObject;
  // DWARF is read by LLVM too.
  if (format == wanted && !bytes.contains(".debug_line"))
    checker.checkBuffer(bytes, "/absent/input");
}

inline void feedDecoder(llvm::StringRef bytes) {
  static isa::DecoderPool decoders;
  decoders.trim();
  for (const char* name : {"gfx600", "gfx700"}) {
    isa::Decoder& decoder = decoders.get(*findProcessor(name), 64);
    decoder.decode(input::asBytes(bytes));
    decoder.print(input::asBytes(bytes));
  }
}

/// Takes the bytes for what a preprocessor wrote, and for a compiler's output that fails on every
/// line.
inline void feedLines(llvm::StringRef bytes) {
  const input::Preprocessed preprocessed("k.S", bytes, bytes, "k.S");
  input::Assembly assembly;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(bytes, '\n')) {
    input::Place place{{"k.S", "", ++number, number % 9, "", {}, line.str()}, {}};
    preprocessed.restore(place);
    std::ignore = preprocessed.lineInMainFile(number);
    assembly.errors.push_back({{1, static_cast<unsigned>(line.data() - bytes.data())},
                               number % 7 == 0 ? "invalid HSA metadata" : "unknown directive"});
  }
  std::string text = bytes.str();
  input::blankHarmlessStatements(text, assembly);
}

/// Takes the bytes for a source in LLVM's dialect, and gives them to all that reads its text beside
/// LLVM.
inline void feedSource(llvm::StringRef bytes) {
  input::Module module;
  module.texts = {{"k.s", bytes}, {"k.inc", bytes}};
  module.kernels.emplace_back().name = "k";
  edit::findSuppressions(module);
  edit::findSuppressions(module.texts.front());
  input::Probes().insertInto(module.texts.front(), true);
  output::stripAnnotations(bytes);
  output::isDepfile(bytes);
  input::guessTarget(bytes);
  input::clangVersionOf(bytes);
  input::MetadataText::parse(bytes);
  input::findPalSetting(bytes, ".cs", Field::Vgprs);
  input::findForeignCharacter(bytes);
  for (const llvm::StringRef line : llvm::split(bytes, '\n')) {
    input::findCause({{}, "invalid instruction"}, line, *findProcessor("gfx900"));
    statementAt(line, 1, Dialect::Llvm);
  }
  edit::findRequirements(module.texts.front(), {});
}

/// The first byte picks the reader, since a fuzzer seldom gets through a container to these.
inline void feedNote(llvm::StringRef bytes) {
  const Bytes note = input::asBytes(bytes.substr(1));
  input::ElfFile file;
  file.notes = {{"AMDGPU", llvm::ELF::NT_AMDGPU_METADATA, note},
                {"AMD", llvm::ELF::NT_AMD_PAL_METADATA, note}};
  if (bytes.starts_with("m")) {
    input::readMetadata(note);
  } else if (bytes.starts_with("k")) {
    input::kpackFilesOf(note);
  } else {
    file.notes = {file.notes[bytes.starts_with("p") ? 0 : 1]};
    input::findPalStages(file, resolveDevice("gfx1030").target, 32);
  }
}

/// Takes the bytes for a name or a value that a user or a file gives.
inline void feedName(const std::string& text) {
  auto attempt = [](llvm::function_ref<void()> action) {
    try {
      action();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next parser may take it.
    }
  };
  output::printable(shortenedName(text, 40));
  parseTargetTriple(text);
  attempt([&] { std::ignore = KernelPattern(text).matches("_Z4gemmIfLi64EEvPT_"); });
  attempt([&] { project::targetsNamed(text, true); });
  attempt([&] { project::parseDefinition(text); });
  attempt([&] { project::parseWorkgroupSize(text); });
}

/// Takes the bytes for a document in an editor. Its first bytes also give a position in it.
inline void feedDocument(llvm::StringRef bytes) {
  const server::lsp::Position position(bytes.size() < 2 ? 0 : bytes[0] % 8,
                                       bytes.size() < 2 ? 0 : bytes[1] % 32);
  for (const Syntax syntax : {Syntax::Llvm, Syntax::Clrx}) {
    server::Document document{{}, "/absent/k.s", bytes.str(), server::withoutBareCr(bytes)};
    document.syntax = syntax;
    server::highlightsAt(document, position);
    for (const server::Mention& mention : server::mentionsIn(document.lines()))
      std::ignore = document.lines().mnemonicColumnAt(mention.line, mention.byte);
    server::applyChange(document.received,
                        {server::lsp::Range(position, {position.line + 1, 2}), {}, "\r"});
  }
}

/// Takes each line of the bytes for a message to the language server. All of them have arrived
/// before the server is idle, so it checks nothing, and reads no file.
inline void feedMessages(llvm::StringRef bytes) {
  static driver::Workspace workspace({});
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> input(std::tmpfile(), std::fclose);
  llvm::raw_fd_ostream messages(fileno(input.get()), /*shouldClose=*/false, /*unbuffered=*/true);
  const std::string all = R"({"id":0,"method":"initialize","params":{}})"
                          "\n" +
                          bytes.str();
  for (const llvm::StringRef line : llvm::split(all, '\n'))
    messages << formatted("Content-Length: {}\r\n\r\n{}", line.size(), line.str());
  messages.seek(0);
  server::serve(workspace, input.get(), llvm::nulls(), "0");
  workspace.settings.options.unsavedFiles.clear();
}

/// Gives the bytes to a parser: docs/architecture.md lists the names. The parser may refuse them.
inline void feed(std::string_view parser, llvm::StringRef bytes) {
  try {
    if (parser == "binary") {
      feedChecker(bytes, input::Format::CodeObject);
    } else if (parser == "clrx") {
      feedChecker(bytes, input::Format::Assembly);
    } else if (parser == "listing") {
      feedChecker(bytes, input::Format::Listing);
    } else if (parser == "lines") {
      feedLines(bytes);
    } else if (parser == "decoder") {
      feedDecoder(bytes);
    } else if (parser == "note") {
      feedNote(bytes);
    } else if (parser == "source") {
      feedSource(bytes);
    } else if (parser == "document") {
      feedDocument(bytes);
    } else if (parser == "messages") {
      feedMessages(bytes);
    } else if (parser == "name") {
      feedName(bytes.str());
    } else if (parser == "triton") {
      input::Module module;
      module.kernels.emplace_back().waveSize = 64;
      input::applyTritonKeys(parseJson(bytes), module);
    } else if (parser == "config") {
      std::ignore = project::Config::parse(bytes, "config").excluded.matches("some/path.s");
    } else if (bytes.contains("baseline")) {
      project::Baseline baseline("baseline", bytes);
      Finding finding{"budget", Severity::Error, "kernel 'k' spills 4", "k", "gfx900", {}, {}};
      finding.location.file = "k.s";
      finding.measure = Measure{"spills", 4};
      auto isSelected = [](const project::BaselineEntry&) { return true; };
      const std::array faults{Fault{{{finding}}}};
      baseline.record({finding.location.file, true, true, false, {}, isSelected}, faults);
      std::ignore = baseline.text();
    } else {
      const Result report = project::readSavedReport(bytes, "report");
      project::compare(report, report);
    }
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

} // namespace gcnregs::test
