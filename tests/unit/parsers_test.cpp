#include "../fuzz/parsers.h"
#include "support/files.h"

#include <doctest/doctest.h>

#include <random>

namespace gcnregs::test {
namespace {

TEST_CASE("damaged text is read or refused, and nothing else is thrown") {
  const std::string clrx = readFile(TEST_DATA "/../../samples/scale_clrx.s")->getBuffer().str();
  const std::string config =
      "devices: [fiji]\nbudgets:\n- {kernel: a, max-lds: 1}\nexclude: '**/a*'\n";
  const std::string baseline = R"({"schema": 1, "baseline": [{"file": "k.s", "count": 1}]})";
  std::mt19937 random(8); // NOLINT(bugprone-random-generator-seed): the same damage in every run.
  for (const auto& [parser, sound] :
       {std::pair{"clrx", clrx}, {"config", config}, {"saved", baseline}}) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string text = sound;
      for (int change = 0; change < 3; ++change)
        text.replace(random() % text.size(), random() % 4,
                     sound.substr(random() % sound.size(), random() % 6));
      INFO(text);
      CHECK_NOTHROW(feed(parser, text));
    }
  }
}

} // namespace
} // namespace gcnregs::test
