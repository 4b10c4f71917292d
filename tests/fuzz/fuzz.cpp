// libFuzzer's entry for the parsers of this project. GCNREGS_FUZZ names the one to run.

#include "parsers.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  static const char* const parser = std::getenv("GCNREGS_FUZZ");
  gcnregs::test::feed(parser != nullptr ? parser : "binary",
                      {reinterpret_cast<const char*>(data), size});
  return 0;
}
