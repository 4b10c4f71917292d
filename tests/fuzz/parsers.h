#pragma once

#include "gcnregs/check.h"
#include "gcnregs/error.h"
#include "input/bytes.h"
#include "input/format.h"
#include "isa/decoder.h"
#include "project/baseline.h"
#include "project/compare.h"
#include "project/config.h"

namespace gcnregs::test {

inline void feedChecker(llvm::StringRef bytes, bool wantsText) {
  static Checker checker([] {
    Options options;
    options.fallbackDevices = {resolveDevice("fiji").target};
    options.syntax = Syntax::Clrx; // LLVM's own parser is not ours to fuzz, and runs in a worker.
    options.levels["maybe-uninitialized"] = Level::On;
    options.maxExpandedBytes = 1 << 22;
    options.maxStatements = 2000;
    return options;
  }());
  const bool isText =
      input::identify(input::asBytes(bytes), true).format == input::Format::Assembly;
  // DWARF is read by LLVM too.
  if (isText == wantsText && !bytes.contains(".debug_line"))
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

/// Gives the bytes to a parser: "binary", "clrx", "decoder", "config" or "saved". It may refuse
/// them.
inline void feed(std::string_view parser, llvm::StringRef bytes) {
  try {
    if (parser == "binary" || parser == "clrx") {
      feedChecker(bytes, parser == "clrx");
    } else if (parser == "decoder") {
      feedDecoder(bytes);
    } else if (parser == "config") {
      std::ignore = project::Config::parse(bytes, "config").excluded.matches("some/path.s");
    } else if (bytes.contains("baseline")) {
      std::ignore = project::Baseline("baseline", bytes).text();
    } else {
      const std::vector<KernelReport> kernels = project::readSavedReport(bytes, "report").kernels;
      project::compare(kernels, kernels);
    }
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

} // namespace gcnregs::test
