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
  const std::string listing = "shader main\n asic(GFX10)\n vgpr_count(8)\n"
                              " s_branch label_0004 // 000000000000: BF820000\nlabel_0004:\n"
                              " s_endpgm // 000000000004: BF810000\nend\n";
  const std::string lines = "# 1 \"k.S\"\n.note 1\n# 1 \"a\\303.h\" 1\n.end_note\n# 3 \"k.S\" 2\n"
                            ".set a, f(1)\n.amdgpu_metadata\n - .args:\n    - .size: 8\n";
  const std::string source =
      "k: .if 1 /* a */\n// gcnregs-ignore: hazard\n.endif //@live v 1\n"
      ".amdgpu_metadata\namdhsa.kernels:\n - .name: k\n.end_amdgpu_metadata\n";
  const std::string note = "m\x81\xae"
                           "amdhsa.kernels\x91\x82\xa5.name\xa1k\xab.vgpr_count\x08";
  const std::string name = "_Z1f1aIiiES_IS0_S0_E([[:alpha:]]{2,3}|gfx906:xnack+)\\1";
  const std::string triton = R"({"name": "k", "shared": 1024, "num_warps": 4})";
  const std::string messages =
      R"({"method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///absent/k.s","version":1},)"
      R"("contentChanges":[{"range":{"start":{"line":0,"character":1},"end":{"line":2,"character":0}},"text":"a"}]}})";
  std::mt19937 random(8); // NOLINT(bugprone-random-generator-seed): the same damage in every run.
  for (const auto& [parser, sound] : {std::pair{"clrx", clrx},
                                      {"listing", listing},
                                      {"lines", lines},
                                      {"config", config},
                                      {"saved", baseline},
                                      {"source", source},
                                      {"document", source},
                                      {"messages", messages},
                                      {"note", note},
                                      {"name", name},
                                      {"triton", triton}}) {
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
