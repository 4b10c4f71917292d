// The shared machinery of the analyses, on snippets whose answers can be read off the code: the
// walker, def-use, loops, EXEC, path conditions and the solver's widening.

#include "analysis/cfg/loops.h"
#include "analysis/dataflow/def_use.h"
#include "analysis/dataflow/exec_state.h"
#include "analysis/dataflow/nearby.h"
#include "analysis/values/conditions.h"
#include "snippet.h"

#include <doctest/doctest.h>

#include <set>

namespace gcnregs::test {
namespace {

using namespace analysis;

constexpr isa::Registers kV1{isa::RegisterFile::Vgpr, 1, 1};

/// Spells each path as the counts of the `s_nop` instructions on it, and a letter for its end.
struct SpellingSearch {
  using State = std::string;
  static constexpr Direction kDirection = Direction::Forward;

  static bool walk(std::string& path, const Function&, Instructions run) {
    for (const Instruction& instruction : run)
      if (instruction.opcode().waitKind == isa::WaitKind::Nop)
        path += std::to_string(instruction.immediate);
    return true;
  }
  static bool merge(const std::string& path, const std::string& earlier) { return path != earlier; }
  void pathEnds(const std::string& path, PathEnd reason) {
    paths.insert(path + "PFU"[static_cast<int>(reason)]);
  }

  std::set<std::string> paths;
};

using Paths = std::set<std::string>;

Paths pathsOf(const std::string& text, Calls calls) {
  const Snippet snippet("gfx900", text);
  SpellingSearch search;
  CHECK(Walker(search, calls, &SearchBudget::of(snippet.body(), "paths"))
            .walkFrom({snippet.site(0)}, ""));
  CHECK(snippet.body().abandoned.empty());
  return search.paths;
}

TEST_CASE("the walker keeps paths apart") {
  CHECK(pathsOf("s_cbranch_scc1 a; s_nop 1; a: s_cbranch_vccz b; s_nop 2; b: s_endpgm",
                Calls::Stop) == Paths{"P", "1P", "2P", "12P"});
}

TEST_CASE("each policy for calls has its own paths") {
  const std::string text =
      "s_nop 1; s_call_b64 s[30:31], f; s_nop 2; s_call_b64 s[30:31], f; s_nop 3; s_endpgm;"
      "f: s_nop 9; s_setpc_b64 s[30:31]";
  CHECK(pathsOf(text, Calls::Stop) == Paths{"1U"});
  CHECK(pathsOf(text, Calls::StepOver) == Paths{"123P"});
  CHECK(pathsOf(text, Calls::Follow) == Paths{"19293P"});
  CHECK(pathsOf("s_nop 1; s_swappc_b64 s[30:31], s[4:5]; s_nop 2; s_endpgm", Calls::Follow) ==
        Paths{"1U"});
}

TEST_CASE("the walker follows calls to any depth") {
  std::string text = "s_call_b64 s[0:1], f1; s_endpgm;";
  for (int depth = 1; depth <= 40; ++depth) {
    auto link = [](int number) {
      return "s[" + std::to_string(2 * number) + ":" + std::to_string((2 * number) + 1) + "]";
    };
    text += "f" + std::to_string(depth) + ": " +
            (depth == 40 ? "s_nop 7"
                         : "s_call_b64 " + link(depth) + ", f" + std::to_string(depth + 1)) +
            "; s_setpc_b64 " + link(depth - 1) + ";";
  }
  CHECK(pathsOf(text, Calls::Follow) == Paths{"7P"});
}

TEST_CASE("a walk that runs out of its budget is recorded") {
  const Snippet snippet("gfx900", "a: s_nop 1; s_cbranch_scc1 a; s_endpgm");
  SearchBudget& budget = SearchBudget::of(snippet.body(), "paths");
  CHECK(budget.spend((1 << 24) - 1000, snippet[0]));
  SpellingSearch search; // Each round of the loop gives it a new state.
  CHECK(!Walker(search, Calls::Stop, &budget).walkFrom({snippet.site(0)}, ""));
  REQUIRE(snippet.body().abandoned.size() == 1);
  CHECK(snippet.body().abandoned[0].subject == "paths");
}

TEST_CASE("a nearby walk counts along the graph, and not along the text") {
  const Snippet snippet("gfx900",
                        "s_branch a; b: s_nop 1; s_endpgm; a: s_nop 2; s_nop 3; s_branch b");
  std::string seen;
  forEachRunWithin({snippet.site(0)}, 3, [&](Instructions run) {
    return SpellingSearch::walk(seen, snippet.body(), run);
  });
  CHECK(seen == "23");
}

TEST_CASE("the last writes are those of all paths") {
  const Snippet both(
      "gfx900", "v_mov_b32 v1, 0; v_mov_b32 v1, 1; s_cbranch_scc1 a; v_mov_b32 v1, 2; a: s_endpgm");
  const FoundSites writes = DefUse().lastWrites({both.site(4)}, kV1, 8);
  std::set<unsigned> indices;
  for (const Site site : writes.sites)
    indices.insert(site.index());
  CHECK(indices == std::set{1U, 3U});
  CHECK(!writes.isOpen);
  const Snippet one("gfx900", "s_cbranch_scc1 a; v_mov_b32 v1, 2; a: s_endpgm");
  CHECK(DefUse().lastWrites({one.site(2)}, kV1, 8).isOpen);
}

TEST_CASE("a write under a narrower EXEC does not end a value") {
  auto isUnread = [](const std::string& between) {
    const Snippet snippet(
        "gfx900", "v_mov_b32 v1, 0;" + between +
                      "; v_mov_b32 v1, 1; s_mov_b64 exec, -1; ds_write_b32 v0, v1; s_endpgm");
    return isResultUnread(snippet.site(0));
  };
  CHECK(isUnread("s_nop 0"));
  CHECK(!isUnread("s_and_saveexec_b64 s[4:5], vcc"));
  CHECK(isUnread("s_and_saveexec_b64 s[4:5], vcc; s_or_b64 exec, exec, s[4:5]"));
  CHECK(!isUnread("s_swappc_b64 s[30:31], s[4:5]"));
}

TEST_CASE("loops are found in the graph, wherever their blocks lie") {
  // Block 1 heads the outer loop and block 2 the inner one. Block 5 is a part of both, out of line.
  const Snippet snippet(
      "gfx900",
      "s_nop 0; a: s_nop 1; b: s_cbranch_vccz far; s_cbranch_scc1 a; s_endpgm; far: s_branch b");
  const auto& loops = snippet.body().cached<Loops>();
  CHECK(loops.headers == llvm::SmallVector<BlockId, 8>{1, 2});
  std::string depths;
  for (BlockId id = 0; id < snippet.body().blocks.size(); ++id)
    depths += std::to_string(loops.depthOf(id));
  CHECK(depths == "012102");
  CHECK(std::set(loops.blocksOf(1).begin(), loops.blocksOf(1).end()) ==
        std::set<BlockId>{1, 2, 3, 5});
  CHECK(loops.isExit(1, 3));
  CHECK(!loops.isExit(1, 2));
  CHECK(loops.isExit(2, 2));
  CHECK(loops.isInEveryRound(1, 3));
  CHECK(!loops.isInEveryRound(1, 5));
}

TEST_CASE("a branch backward need not close a loop") {
  const Snippet snippet("gfx900", "s_branch a; b: s_endpgm; a: s_branch b");
  CHECK(snippet.body().cached<Loops>().headers.empty());
}

TEST_CASE("EXEC is followed through the masks that save it") {
  auto lanesAfter = [](const std::string& text, unsigned waveSize = 64) {
    const Snippet snippet("gfx1030", text + "; s_endpgm; f: s_mov_b32 s4, 0; s_setpc_b64 s[30:31]",
                          waveSize);
    return snippet.body().summarized<ExecStates>().before(snippet.body().instructions.size() - 1);
  };
  const std::string narrow = "s_and_saveexec_b64 s[4:5], vcc;";
  CHECK(lanesAfter("s_nop 0") == Lanes::Own);
  CHECK(lanesAfter(narrow) == Lanes::Some);
  CHECK(lanesAfter(narrow + "s_or_b64 exec, exec, s[4:5]") == Lanes::Own);
  CHECK(lanesAfter(narrow + "s_mov_b64 s[8:9], s[4:5]; s_mov_b64 exec, s[8:9]") == Lanes::Own);
  CHECK(lanesAfter(narrow + "s_and_saveexec_b64 s[6:7], vcc; s_mov_b64 exec, s[6:7]") ==
        Lanes::Some);
  CHECK(lanesAfter(narrow + "s_cbranch_scc1 a; s_mov_b64 exec, s[4:5]; a:") == Lanes::Some);
  CHECK(lanesAfter(narrow + "s_call_b64 s[30:31], f; s_mov_b64 exec, s[4:5]") == Lanes::Some);
  CHECK(lanesAfter(narrow + "s_mov_b64 exec, -1") == Lanes::All);
  CHECK(lanesAfter(narrow + "s_mov_b32 exec_lo, -1") == Lanes::Some);
  CHECK(lanesAfter("s_and_saveexec_b32 s4, vcc_lo; s_mov_b32 exec_lo, -1", 32) == Lanes::All);
}

TEST_CASE("conditions rule out the paths that cannot run") {
  auto isReached = [](const std::string& text) {
    const Snippet snippet("gfx900",
                          text + "; s_cbranch_scc1 probe; out: s_endpgm; probe: s_endpgm");
    return snippet.body()
        .cached<PathConditions>()
        .before(snippet.body().instructions.size() - 1)
        .has_value();
  };
  const std::string belowFour = "s_cmp_lt_u32 s4, 4; s_cbranch_scc0 out;";
  CHECK(!isReached(belowFour + "s_cmp_eq_u32 s4, 4"));
  CHECK(isReached(belowFour + "s_cmp_eq_u32 s4, 3"));
  CHECK(isReached(belowFour + "s_mul_i32 s4, s4, s4; s_cmp_eq_u32 s4, 4"));
  CHECK(!isReached("s_mov_b32 s4, 1; s_cmp_eq_u32 s4, 0"));
  // A loop that steps by 2 keeps the counter even.
  auto loop = [](const char* step) {
    return std::string("s_mov_b32 s4, 0; a: s_add_u32 s4, s4, ") + step +
           "; s_cmp_lt_u32 s4, s5; s_cbranch_scc1 a; s_bitcmp1_b32 s4, 0";
  };
  CHECK(!isReached(loop("2")));
  CHECK(isReached(loop("3")));
}

/// Counts the most instructions on a path, which in a loop has no fixpoint without widening.
struct LengthDomain {
  using State = unsigned;
  static constexpr Direction kDirection = Direction::Forward;
  static constexpr unsigned kUnbounded = 1000000;

  static bool join(unsigned& length, unsigned other) {
    return other > std::exchange(length, std::max(length, other));
  }
  static void widen(unsigned& length) { length = kUnbounded; }
  void transfer(unsigned& length, const Instruction&) {
    length = std::min(length + 1, kUnbounded);
    ++steps;
  }
  static void knownCall(unsigned, const Instruction&, const Function&) {}
  static void unknownCall(unsigned, const Instruction&) {}
  static void unknownJump(unsigned) {}
  static void returns(unsigned) {}

  unsigned steps = 0;
};

TEST_CASE("widening ends a loop, and the replay gives each instruction its state") {
  const Snippet snippet("gfx900", "s_nop 0; s_nop 0; a: s_cbranch_scc1 a; s_endpgm");
  LengthDomain domain;
  Solver solver(snippet.body(), domain);
  solver.start(0, 0);
  solver.solve();
  CHECK(domain.steps < 20);
  std::vector<unsigned> lengths;
  solver.replay([&](const Instruction&, unsigned length) { lengths.push_back(length); });
  CHECK(lengths == std::vector{0U, 1U, LengthDomain::kUnbounded, LengthDomain::kUnbounded});
}

TEST_CASE("a stretch holds all the blocks that backward edges tie together") {
  const Snippet snippet("gfx900", "s_nop 0; a: s_nop 1; b: s_cbranch_scc1 a; s_cbranch_vccz b;"
                                  "c: s_cbranch_scc0 c; s_endpgm");
  std::vector<std::pair<BlockId, BlockId>> stretches;
  for (const auto [first, last] : snippet.body().cached<Stretches>())
    stretches.emplace_back(first, last);
  CHECK(stretches == decltype(stretches){{0, 0}, {1, 3}, {1, 3}, {1, 3}, {4, 4}, {5, 5}});
}

TEST_CASE("the solver finishes a loop before the code beyond it, and can stop there") {
  const Snippet snippet("gfx900", "s_nop 0; a: s_cbranch_vccz b; s_nop 1; b: s_cbranch_scc1 a;"
                                  "s_cbranch_vccz c; s_nop 2; c: s_endpgm");
  LengthDomain domain;
  Solver solver(snippet.body(), domain);
  solver.start(0, 0);
  solver.solveFor(1);
  CHECK(*solver.stateOf(1) == LengthDomain::kUnbounded);
  CHECK(solver.stateOf(5) == nullptr);
  domain.steps = 0;
  solver.solve();
  CHECK(domain.steps == 3);
  CHECK(*solver.stateOf(6) == LengthDomain::kUnbounded);
}

} // namespace
} // namespace gcnregs::test
