"""endless-loop: a loop in which nothing changes what its exits test."""

from rule_support import QUIET, gfx906_source
from support import Case, lines_of


class EndlessLoop(Case):
    STEP = "s_sub_u32 s4, s4, 1"

    def loop(self, *body):
        return gfx906_source("1:", *body, "s_cmp_lg_u32 s4, 0", "s_cbranch_scc1 1b")

    def test_a_counter_that_stands_still_or_starts_again(self):
        self.assert_fires("endless-loop", self.loop("s_sub_u32 s5, s5, 1"), *QUIET, says="s4")
        finding = self.assert_fires("endless-loop", self.loop("s_mov_b32 s4, 8", self.STEP), *QUIET)
        self.assertEqual(lines_of(finding), [8, 5])
        top = gfx906_source("1:", "s_cmp_eq_u32 s4, 0", "s_cbranch_scc1 2f", "s_branch 1b", "2:")
        self.assert_fires("endless-loop", top, *QUIET)

    def test_loops_that_may_end(self):
        for body in (
            [self.STEP],
            ["s_load_dword s4, s[8:9], 0 glc", "s_waitcnt 0"],
            ["v_readfirstlane_b32 s4, v1"],
            ["s_getreg_b32 s4, hwreg(HW_REG_STATUS)"],
            ["s_mov_b32 s4, s5", "s_mov_b32 s5, 0"],
            ["s_cbranch_vccz 2f", "s_mov_b32 s4, 0", "2:"],
            ["v_add_u32 v1, 1, v1", "v_cmpx_gt_u32 vcc, 9, v1", "s_cbranch_execz 3f"],
        ):
            self.assert_quiet(self.loop(*body).replace("s_endpgm", "3: s_endpgm"), *QUIET)

    def test_a_loop_has_the_blocks_that_its_edges_give_it(self):
        def loop(aside):
            lines = ["1: s_cbranch_vccz 3f", "2: s_cmp_lg_u32 s4, 0", "s_cbranch_scc1 1b"]
            return gfx906_source(*lines, "s_endpgm", "3: " + aside, "s_branch 2b")

        self.assert_fires("endless-loop", loop("s_nop 0"), *QUIET, says="s4")
        self.assert_quiet(loop(self.STEP), *QUIET)

    def test_loops_on_lanes(self):
        test = "v_cmp_le_u32 vcc, s4, v1"
        collect = ["s_or_b64 s[8:9], vcc, s[8:9]", "s_andn2_b64 exec, exec, s[8:9]"]
        for end in (
            ["v_cmpx_gt_u32 vcc, s4, v1", "s_cbranch_execnz 1b"],
            [test, "s_cbranch_vccnz 1b"],
            [test, *collect, "s_cbranch_execnz 1b"],
        ):
            stuck = gfx906_source("1: v_add_u32 v2, 1, v2", *end)
            self.assert_fires("endless-loop", stuck, *QUIET, says="tests v1")
            for step in ("v_add_u32 v1, 1, v1", "s_add_u32 s4, s4, -1"):
                self.assert_quiet(gfx906_source("1: " + step, *end), *QUIET)

    def test_a_loop_over_the_distinct_values_of_the_lanes_ends(self):
        lines = ["1: v_readfirstlane_b32 s4, v1", "s_nop 4", "v_cmpx_ne_u32 vcc, s4, v1"]
        self.assert_quiet(gfx906_source(*lines, "s_cbranch_execnz 1b"), *QUIET)
