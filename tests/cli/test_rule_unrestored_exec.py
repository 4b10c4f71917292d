"""unrestored-exec: code runs under a mask that should have been restored."""

from rule_support import QUIET, PairCase, gfx906_source
from support import run_json

TEST = "v_cmp_gt_u32 vcc, 8, v0"
IF = TEST + "\ns_and_saveexec_b64 s[8:9], vcc"
SKIP = "s_cbranch_execz 1f"
END = "s_or_b64 exec, exec, s[8:9]"
STORE = "global_store_dword v0, v0, s[0:1]"
WORK = "\n".join([STORE] * 16)
STEP = "s_sub_u32 s4, s4, 1\ns_cbranch_scc0 2b"


class UnrestoredExec(PairCase):
    def assert_cause(self, cause, bad, *good):
        sources = [gfx906_source(*lines) for lines in (bad, *good)]
        self.assertEqual(self.assert_pair("unrestored-exec", *sources)["cause"], cause)

    def test_the_last_if_needs_no_restore(self):
        self.assert_quiet(gfx906_source(IF, SKIP, STORE, "s_barrier", STORE, "1:"), *QUIET)
        self.assert_quiet(gfx906_source("s_mov_b32 exec_hi, 0", "s_barrier", STORE), *QUIET)
        self.assert_quiet(gfx906_source(IF, STORE), *QUIET)

    def test_the_branch_skips_the_restore(self):
        for effect in (STORE, "s_barrier"):
            bad, good = [IF, SKIP, STORE, END, "1:", effect], [IF, SKIP, STORE, "1:", END, effect]
            self.assert_cause("skipped-restore", bad, good)

    def test_another_if_follows_with_no_lane_on(self):
        second = "s_and_saveexec_b64 s[10:11], vcc\ns_cbranch_execz 2f\n" + STORE + "\n2:"
        bad, good = [IF, SKIP, STORE, "1:", second], [IF, SKIP, STORE, "1:", END, second]
        self.assert_cause("skipped-restore", bad, good)

    def test_a_write_before_the_restore(self):
        start = [IF, SKIP, STORE, "1:"]
        write = "v_mov_b32 v0, 0"
        self.assert_cause("late-restore", [*start, write, END, STORE], [*start, END, write, STORE])

    def test_a_barrier_under_a_mask(self):
        moved_up = [IF, STORE, "s_barrier", END]
        self.assert_cause("barrier", [IF, "s_barrier", WORK], [IF, END, "s_barrier"], moved_up)
        move = TEST + "\ns_mov_b64 exec, vcc"
        self.assert_cause("barrier", [move, "s_barrier"], [move, "s_mov_b64 exec, -1", "s_barrier"])

    def test_a_move_of_the_saved_mask_is_a_restore(self):
        restored = [IF, STORE, "s_mov_b64 exec, s[8:9]", "s_barrier", WORK]
        narrowed = [TEST, "s_and_b64 s[8:9], exec, vcc", *restored[1:]]
        self.assert_cause("barrier", narrowed, restored)

    def test_a_compiler_restores_nothing_for_a_barrier_at_the_end(self):
        start = [IF, SKIP, STORE, "1:", "s_barrier"]
        for lines, author, causes in (
            (start, "hand", ["skipped-restore"]),
            (start, "compiler", []),
            ([*start, STORE], "compiler", ["skipped-restore"]),
        ):
            flags = ["--written-by", author, *QUIET]
            findings = run_json("check", "-", *flags, stdin=gfx906_source(*lines))["findings"]
            self.assertEqual([finding["cause"] for finding in findings], causes)

    def test_a_loops_next_trip(self):
        self.assert_cause("next-trip", ["2:", IF, STORE, STEP], ["2:", IF, STORE, END, STEP])

    def test_the_saved_mask_is_overwritten(self):
        twice = [IF, "s_and_saveexec_b64 s[8:9], vcc", STORE, END]
        other = [IF, "s_mov_b32 s10, 4", STORE, END]
        self.assert_cause("lost-save", [IF, "s_mov_b32 s8, 4", STORE, END], other, twice)

    def test_the_mask_is_saved_too_late(self):
        save, narrow = "s_mov_b64 s[8:9], exec", "v_cmpx_gt_u32 vcc, 8, v0"
        rest = [SKIP, STORE, "1:", "s_mov_b64 exec, s[8:9]", STORE]
        self.assert_cause("late-save", [narrow, save, *rest], [save, narrow, *rest])

    def test_an_address_that_only_some_lanes_have(self):
        write, use = "v_mov_b32 v5, 0", "global_store_dword v5, v0, s[0:1]"
        for skip in ("", SKIP):
            body = [IF, skip, write, "1:", END, use]
            inside = [IF, skip, write, use, "1:", END]
            self.assert_cause("partial-value", body, ["v_mov_b32 v5, 4", *body], inside)
