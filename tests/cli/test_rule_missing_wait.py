"""missing-wait: a register that is used while a memory operation may still use it."""

from rule_support import LOAD, QUIET, STORE, WaitCase, named_source, wait_source
from support import lines_of, run_json, text_of


class MissingWait(WaitCase):
    def test_the_count_is_the_number_of_younger_operations(self):
        lines = [LOAD.format(1), LOAD.format(2), STORE.format(3), STORE.format(1)]
        self.assert_early("gfx906", lines, "s_waitcnt vmcnt(2)")
        self.assert_early("gfx1030", lines, "s_waitcnt vmcnt(1)")
        self.assert_early("gfx1201", lines, "s_wait_loadcnt 1")

    def test_the_high_bits_of_vmcnt_count(self):
        lines = [LOAD.format(1), *[LOAD.format(2)] * 20, "s_waitcnt vmcnt(21)", STORE.format(1)]
        self.assert_early("gfx906", lines, "s_waitcnt vmcnt(20)", "warning")

    def test_a_full_counter_has_retired_the_oldest(self):
        read, write = "ds_read_b32 v1, v0", "ds_write_b32 v0, v2"
        self.assert_sound("gfx942", read, *[write] * 15, STORE.format(1))
        self.assert_early("gfx942", [read, *[write] * 14, STORE.format(1)], "s_waitcnt lgkmcnt(14)")

    def test_a_scalar_load_neither_ages_an_lds_read_nor_voids_a_wait_for_it(self):
        lines = ["ds_read_b32 v1, v0", "s_load_dword s4, s[0:1], 0", "ds_read_b32 v2, v0"]
        self.assert_early("gfx906", [*lines, STORE.format(1)], "s_waitcnt lgkmcnt(1)")

    def test_each_counter_of_gfx12(self):
        ray = "[v9, v10, v[11:13], v[14:16], v[17:19]]"
        for load, wait in {
            "ds_load_b32 v1, v0": "s_wait_dscnt 0",
            "image_sample v1, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D": "s_wait_samplecnt 0",
            f"image_bvh_intersect_ray v[1:4], {ray}, s[4:7]": "s_wait_bvhcnt 0",
            "flat_load_b32 v1, v[2:3]": "s_wait_loadcnt 0 and s_wait_dscnt 0",
        }.items():
            self.assert_early("gfx1201", [load, STORE.format(1)], wait)
        lines = ["s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)", STORE.format(1)]
        self.assert_early("gfx1201", lines, "s_wait_kmcnt 0")

    def test_loads_of_one_kind_may_overwrite_each_other(self):
        sample = "image_sample v1, v0, s[0:7], s[8:11] dmask:1"
        self.assert_sound("gfx906", LOAD.format(1), LOAD.format(1))
        self.assert_sound("gfx1201", "ds_load_b32 v1, v0", "ds_load_b32 v1, v0")
        self.assert_early("gfx906", [LOAD.format(1), sample], "s_waitcnt vmcnt(0)")
        self.assert_early("gfx906", [LOAD.format(1), "ds_read_b32 v1, v0"], "s_waitcnt vmcnt(0)")

    def test_a_scalar_load_may_be_repeated_but_not_replaced(self):
        load = "s_load_dword s4, s[0:1], 0"
        self.assert_sound("gfx942", load, load)
        step = ["s_add_u32 s0, s0, 4", "s_addc_u32 s1, s1, 0"]
        self.assert_early("gfx942", [load, *step, load], "s_waitcnt lgkmcnt(0)")

    def test_halves_are_apart(self):
        low, high = "ds_read_u16_d16 v1, v0", "global_load_short_d16_hi v1, v0, s[0:1]"
        self.assert_sound("gfx900", low, high)
        self.assert_sound("gfx900", high, "ds_write_b16 v0, v1")
        # With SRAM ECC such a load writes the whole register (LLVM's d16PreservesUnusedBits).
        self.assert_early("gfx906", [high, "ds_write_b16 v0, v1"], "s_waitcnt vmcnt(0)", "warning")
        lines = [high, "ds_write_b16_d16_hi v0, v1"]
        self.assert_early("gfx906", lines, "s_waitcnt vmcnt(0)", "warning")

    def test_halves_are_apart_if_the_target_turns_ecc_off(self):
        high, store = "global_load_short_d16_hi v1, v0, s[0:1]", "ds_write_b16{} v0, v1"
        needs = "s_waitcnt vmcnt(0)"
        self.assert_sound("gfx906:sramecc-", high, store.format(""))
        self.assert_early("gfx906:sramecc+", [high, store.format("")], needs, "warning")
        self.assert_early("gfx906:sramecc-", [high, store.format("_d16_hi")], needs, "warning")

    def test_flat_loads_that_fill_the_counter_push_the_oldest_out(self):
        first, younger = "flat_load_dword v1, v[2:3]", "flat_store_dword v[2:3], v4"
        rest = ["s_waitcnt lgkmcnt(0)", "flat_store_dword v[2:3], v1"]
        self.assert_sound("gfx906", first, *[younger] * 63, *rest)
        lines = [first, *[younger] * 62, *rest]
        self.assert_early("gfx906", lines, "s_waitcnt vmcnt(0)", "warning")

    def test_flat_needs_both_counters_from_gfx9_on(self):
        load, store = "flat_load_dword v1, v[2:3]", "flat_store_dword v[2:3], v1"
        self.assert_early("gfx803", [load, store], "s_waitcnt vmcnt(0)")
        self.assert_early("gfx906", [load, store], "s_waitcnt vmcnt(0) lgkmcnt(0)")
        lines = [load, "s_waitcnt lgkmcnt(0)", store]
        self.assert_early("gfx803", lines, "s_waitcnt vmcnt(0)", "warning")

    def test_only_a_returning_atomic_writes(self):
        self.assert_sound("gfx906", "buffer_atomic_add v1, off, s[0:3], 0", STORE.format(1))
        lines = ["buffer_atomic_add v1, off, s[0:3], 0 glc", STORE.format(1)]
        self.assert_early("gfx906", lines, "s_waitcnt vmcnt(0)")

    def test_expcnt_guards_what_is_still_to_be_read(self):
        store, load = "buffer_store_dword v1, off, s[0:3], 0", "ds_read_b32 v1, v0"
        self.assert_early("gfx600", [store, load], "s_waitcnt expcnt(0)", "warning")
        self.assert_sound("gfx600", store, store)
        self.assert_sound("gfx701", store, load)
        for first in ("exp mrt0 v1, off, off, off", "ds_write_b32 v0, v1 gds"):
            self.assert_early("gfx906", [first, LOAD.format(1)], "s_waitcnt expcnt(0)", "warning")

    def test_an_interpolation_waits_by_itself(self):
        lines = ["lds_param_load v1, attr0.x", "v_interp_p10_f32 v2, v1, v0, v1 wait_exp:{}"]
        text = wait_source("gfx1100", *lines, STORE.format(2))
        self.assert_quiet(text.format(0), *QUIET)
        self.assert_fires("missing-wait", text.format(1), *QUIET, says="expcnt(0)")

    def test_an_error_is_close_and_certain(self):
        for between in ("s_nop 15", "s_barrier", "s_mov_b64 exec, 1"):
            lines = [LOAD.format(1), between, STORE.format(1)]
            self.assert_early("gfx906", lines, "s_waitcnt vmcnt(0)", "warning")
        lines = [LOAD.format(1), "s_cbranch_scc1 1f", "s_waitcnt vmcnt(0)", "1:", STORE.format(1)]
        finding = self.assert_early("gfx906", lines, "s_waitcnt vmcnt(0)", "warning")
        self.assertIn("on some path", finding["message"])

    def test_a_result_that_nothing_reads_does_no_harm(self):
        self.assert_sound("gfx906", LOAD.format(1), "v_not_b32 v2, v1")

    def test_a_load_is_followed_around_a_loop(self):
        lines = ["1:", STORE.format(1), LOAD.format(1), "s_cbranch_scc1 1b"]
        finding = self.assert_fires("missing-wait", wait_source("gfx906", *lines), *QUIET)
        self.assertEqual(lines_of(finding), [5, 6])

    def test_a_path_that_contradicts_a_compare_is_left_out(self):
        def twice(second, between=""):
            first = ["s_cmp_eq_u32 s4, 0", "s_cbranch_scc1 1f", LOAD.format(1), "1:", between]
            wait = [second, "s_cbranch_scc1 2f", "s_waitcnt vmcnt(0)", "2:", STORE.format(1)]
            return wait_source("gfx906", *first, *wait)

        for second in ("s_cmp_eq_u32 s4, 0", "s_cmp_lt_u32 s4, 1", "s_cmp_gt_u32 1, s4", ""):
            self.assert_quiet(twice(second), *QUIET)
        for text in (
            twice("s_cmp_eq_u32 s4, 0", "s_sub_u32 s4, s4, 1"),
            twice("s_cmp_lt_i32 s4, 1"),
            twice("s_cmp_eq_u32 s5, 0"),
        ):
            self.assert_fires("missing-wait", text, *QUIET)

    def test_two_branches_on_the_same_field_of_a_register_agree(self):
        def twice(second, *between):
            first = ["s_and_b32 s5, s4, 255", "s_cmp_gt_u32 s5, 2", "s_cbranch_scc1 1f"]
            first += [LOAD.format(1), "1:", *between]
            wait = [second, "s_cmp_gt_u32 s6, 2", "s_cbranch_scc1 2f", "s_waitcnt vmcnt(0)", "2:"]
            callee = ["s_endpgm", "3:", "s_not_b32 s4, s4", "4:", "s_setpc_b64 s[30:31]"]
            return wait_source("gfx906", *first, *wait, STORE.format(1), *callee)

        same = "s_and_b32 s6, s4, 255"
        for text in (
            twice(same),
            twice("s_and_b32 s6, 255, s4"),
            twice(same, "s_not_b32 s5, s5"),
            twice(same, "s_call_b64 s[30:31], 4f"),
        ):
            self.assert_quiet(text, *QUIET)
        for text in (
            twice("s_and_b32 s6, s4, 511"),
            twice("s_and_b32 s6, s7, 255"),
            twice(same, "s_add_u32 s4, s4, 1"),
            twice(same, "s_not_b64 s[4:5], s[4:5]"),
            twice(same, "s_call_b64 s[30:31], 3f"),
        ):
            self.assert_fires("missing-wait", text, *QUIET)

    def test_what_each_route_to_a_load_shows_is_kept_apart(self):
        """Counts above 2 and the other counts join before the load. The load lacks its wait only
        if the count is above 2 and a copy of the count passes the test."""

        def source(step, test):
            above_two = ["s_and_b32 s5, s4, 255", "s_cmp_gt_i32 s5, 2"]
            lines = [*above_two, "s_cbranch_scc1 1f", "s_sub_i32 s5, s5, 1", "1:", LOAD.format(1)]
            lines += ["s_mov_b32 s6, s5", f"s_sub_i32 s6, s6, {step}", test, "s_cbranch_scc1 2f"]
            lines += ["s_waitcnt vmcnt(0)", "2:", *above_two, "s_cbranch_scc1 3f"]
            return wait_source("gfx906", *lines, "s_waitcnt vmcnt(0)", "3:", STORE.format(1))

        self.assert_quiet(source(1, "s_cmp_eq_i32 s6, 0"), *QUIET)
        self.assert_quiet(source(2, "s_cmp_eq_i32 s6, 0"), *QUIET)
        self.assert_fires("missing-wait", source(3, "s_cmp_eq_i32 s6, 0"), *QUIET)
        self.assert_fires("missing-wait", source(1, "s_cmp_lg_i32 s6, 0"), *QUIET)
        # A count of 3 wraps around, and so passes this test.
        self.assert_fires("missing-wait", source(4, "s_cmp_gt_u32 s6, -2"), *QUIET)

    def test_one_possible_route_to_a_load_is_enough(self):
        def source(cases, odd_one):
            lines = []
            for case in range(cases):
                lines += [f"s_mov_b32 s5, {0 if case == odd_one else case + 1}"]
                lines += [f"s_cmp_eq_u32 s4, {case}", "s_cbranch_scc1 1f"]
            lines += ["s_endpgm", "1:", LOAD.format(1), "s_cmp_eq_u32 s5, 0", "s_cbranch_scc1 2f"]
            return wait_source("gfx906", *lines, "s_waitcnt vmcnt(0)", "2:", STORE.format(1))

        self.assert_quiet(source(3, None), *QUIET)
        for cases, odd_one in ((3, 0), (3, 1), (3, 2), (40, 0), (40, 39)):
            self.assert_fires("missing-wait", source(cases, odd_one), *QUIET)

    def test_a_load_with_no_lane_on_writes_nothing(self):
        rest = ["s_cbranch_execz 1f", "s_waitcnt vmcnt(0)", "1:", STORE.format(1)]
        self.assert_sound("gfx906", "s_mov_b64 exec, vcc", LOAD.format(1), *rest)
        text = wait_source("gfx906", LOAD.format(1), "s_mov_b64 exec, vcc", *rest)
        self.assert_fires("missing-wait", text, *QUIET)

    def test_an_else_may_write_the_other_lanes_before_gfx11(self):
        """Mesa's README-ISA.md has this difference between the generations."""
        start = ["s_and_saveexec_b64 s[8:9], vcc", LOAD.format(1)]
        inner = ["s_and_saveexec_b64 s[10:11], vcc", "v_mov_b32 v2, 0"]
        restore, flip = "s_mov_b64 exec, s[10:11]", "s_andn2_b64 exec, s[8:9], exec"
        write, end = "v_mov_b32 v1, 0", "s_mov_b64 exec, s[8:9]"
        use = ["s_waitcnt vmcnt(0)", STORE.format(1)]
        self.assert_sound("gfx906", *start, flip, write, end, *use)
        self.assert_sound("gfx906", *start, *inner, restore, flip, write, end, *use)
        for target, lines in (
            ("gfx1100", [flip, write, end, *use]),
            ("gfx906", [flip, end, write, *use]),
            ("gfx906", [flip, write, end, STORE.format(1)]),
            ("gfx906", [*inner, flip, write, end, *use]),
            ("gfx906", [*inner, "s_mov_b32 s11, 0", restore, flip, write, end, *use]),
        ):
            findings = run_json("check", "-", stdin=wait_source(target, *start, *lines))["findings"]
            self.assertIn("missing-wait", [finding["rule"] for finding in findings], lines)

    def test_a_load_is_followed_through_and_out_of_a_callee(self):
        def calling(before, inside):
            lines = [before, "s_call_b64 s[6:7], f", STORE.format(1), "s_endpgm"]
            return wait_source("gfx906", *lines, "f:", inside, "s_setpc_b64 s[6:7]")

        self.assert_quiet(calling(LOAD.format(1), "s_waitcnt vmcnt(0)"), *QUIET)
        self.assert_quiet(calling(LOAD.format(1), LOAD.format(2) + "\ns_waitcnt vmcnt(1)"), *QUIET)
        text = calling(LOAD.format(1), LOAD.format(2))
        self.assert_fires("missing-wait", text, *QUIET, says="vmcnt(1)", line=6)
        finding = self.assert_fires("missing-wait", calling("", LOAD.format(1)), *QUIET)
        self.assertEqual(lines_of(finding), [6, 9])

    def test_an_unknown_callee_retires_everything(self):
        self.assert_sound(
            "gfx906", LOAD.format(1), "s_swappc_b64 s[30:31], s[4:5]", STORE.format(1)
        )

    def test_an_unrolled_fault_is_one_finding(self):
        text = wait_source("gfx906", *[LOAD.format(1), STORE.format(1)] * 200)
        self.assert_fires("missing-wait", text, *QUIET, says="199 more places", line=5)
        hidden = text.replace("v1, s[0:1]", "v1, s[0:1] // gcnregs-ignore: missing-wait", 1)
        self.assert_fires("missing-wait", hidden, *QUIET, line=7)
        lines = text.splitlines()
        lines[6] += " // gcnregs-ignore: missing-wait"
        self.assert_fires("missing-wait", "\n".join(lines), *QUIET, line=5)

    def test_one_missing_wait_for_several_loads_is_one_finding(self):
        lines = ["s_load_dword s4, s[0:1], 0", "s_load_dwordx2 s[6:7], s[0:1], 8"]
        uses = ["v_mov_b32 v1, s4", "global_store_dword v0, v1, s[6:7]"]
        finding = self.assert_fires(
            "missing-wait", wait_source("gfx906", *lines, *uses), *QUIET, line=6
        )
        self.assertNotIn("more place", text_of(finding))

    def test_a_missing_wait_is_told_by_name(self):
        text = named_source("v_a = 2", "ds_read_b64 v[v_a:v_a+1], v0", "ds_write_b32 v0, v[v_a+1]")
        self.assertIn(
            "reads v[v_a+1] (v3)", text_of(self.assert_fires("missing-wait", text, *QUIET))
        )
