"""hazard: how distances are counted and graded. test_hazard_rows.py has the figures."""

from rule_support import QUIET, READ, WRITE, HazardCase, hazard_source
from support import Case, kernel, run, run_json

DPP = ["v_mov_b32 v1, 0", "v_mov_b32 v2, v1 row_shr:1"]
MFMA = "v_mfma_f32_32x32x8_f16 v[{0}:{0}+15], v[0:1], v[0:1], v[{0}:{0}+15]"


class Hazard(HazardCase):
    def test_the_message_has_both_instructions_and_both_distances(self):
        self.assert_fires(
            "hazard",
            hazard_source("gfx906", WRITE, "s_mov_b32 s5, 0", READ),
            *QUIET,
            says="5 wait states between v_readfirstlane_b32 and buffer_store_dword, but has 1",
        )

    def test_s_nop_has_as_many_bits_as_its_generation(self):
        lane = "v_readlane_b32 s5, v0, s4"
        self.assertEqual(self.level("gfx701", WRITE, "s_nop 8", lane), "error")
        self.assertEqual(self.level("gfx906", WRITE, "s_nop 8", lane), None)
        self.assertEqual(self.level("gfx906", WRITE, "s_nop 16", lane), "error")

    def test_what_may_take_longer_lowers_the_level(self):
        for between in ("s_waitcnt vmcnt(0)", "s_barrier", "s_branch 1f\ns_endpgm\n1:"):
            self.assertEqual(self.level("gfx906", WRITE, between, READ), "warning")
            self.assertEqual(self.level("gfx906", DPP[0], between, DPP[1]), "strict")
        self.assertEqual(self.level("gfx906", WRITE, "s_cbranch_scc1 1f", READ, "1:"), "error")
        self.assertEqual(self.level("gfx906", WRITE, "s_not_b32 s5, s4", READ), "warning")

    def test_a_scalar_read_of_a_compare_lets_a_lane_select_through(self):
        compare, lane = "v_cmp_eq_u32 vcc, s4, v0", "v_readlane_b32 s4, v0, s4"
        for mask, level in (("vcc", "warning"), ("exec", "error")):
            narrow = f"s_and_saveexec_b64 s[6:7], {mask}"
            self.assertEqual(self.level("gfx704", WRITE, compare, narrow, lane), level)

    def test_a_matrix_instruction_stalls_the_next(self):
        first, second, read = MFMA.format(16), MFMA.format(32), "v_mov_b32 v2, v16"
        self.assertEqual(self.level("gfx942", first, "s_nop 5", read), "error")
        self.assertEqual(self.level("gfx942", first, "s_nop 6", read), "warning")
        self.assertEqual(self.level("gfx942", first, second, "s_nop 1", read), "warning")
        self.assertEqual(self.level("gfx942", first, second, "s_nop 2", read), "strict")
        self.assertEqual(self.level("gfx942", first, "s_nop 10", read), None)

    def test_the_formats_of_f8f6f4_decide_its_passes(self):
        for formats, factors, needs in (("", 7, 12), ("cbsz:4 blgp:4", 3, 8)):
            first = f"v_mfma_f32_16x16x128_f8f6f4 v[8:11], v[0:{factors}], v[0:{factors}], 0"
            text = kernel(
                "gfx950", f"{first} {formats}\nv_mov_b32 v0, v8", next_free_vgpr=12, accum_offset=12
            )
            self.assert_fires("hazard", text, *QUIET, says=f"needs {needs} wait states")

    def test_the_walk_goes_into_a_callee(self):
        lines = [WRITE, "s_call_b64 s[6:7], f", "s_endpgm", "f:", READ, "s_setpc_b64 s[6:7]"]
        self.assertEqual(self.level("gfx906", *lines), "warning")

    def test_an_unrolled_fault_is_one_finding(self):
        text = hazard_source("gfx906", ".rept 300", *DPP, ".endr")
        self.assert_fires("hazard", text, *QUIET, says="299 more places")

    def test_on_rdna_only_a_cure_helps(self):
        first, use = "v_exp_f32 v1, v0", "v_mov_b32 v2, v1"
        for between in ("s_nop 15", "v_exp_f32 v3, v0", "s_waitcnt_depctr 0x1fff"):
            self.assertEqual(self.level("gfx1100", first, between, use), "warning")
        for cure in ("v_nop\n" * 6, "v_exp_f32 v3, v0\n" * 2, "ds_store_b32 v0, v0"):
            self.assertEqual(self.level("gfx1100", first, cure, use), None)


class AcrossReturns(HazardCase):
    """The distances are those of section 4.5 of the MI300 ISA manual, and of section 7.5 for the
    matrix instruction. A return does not end a hazard: Mesa's aco_insert_NOPs.cpp pads before each
    s_setpc_b64."""

    CALL, RETURN = "s_call_b64 s[6:7], f", "s_setpc_b64 s[6:7]"

    def call(self, callee, *after):
        return [self.CALL, *after, "s_endpgm", "f:", callee, self.RETURN]

    def test_the_return_counts_as_one_wait_state(self):
        for padding, level in (("", "warning"), ("s_nop 2", "warning"), ("s_nop 3", None)):
            self.assertEqual(self.level("gfx906", *self.call(WRITE, padding, READ)), level)
            self.assertEqual(self.level("gfx906", *self.call(f"{WRITE}\n{padding}", READ)), level)

    def test_a_hazard_returns_through_several_functions(self):
        inner = ["g:", WRITE, "s_setpc_b64 s[8:9]"]
        for padding, level in (("s_nop 1", "warning"), ("s_nop 2", None)):
            lines = self.call(f"s_call_b64 s[8:9], g\n{padding}", READ)
            self.assertEqual(self.level("gfx906", *lines, *inner), level)

    def test_a_hazard_returns_only_to_the_call_that_it_came_from(self):
        other = ["s_call_b64 s[6:7], g", READ]
        lines = [*self.call(WRITE, "s_nop 3", *other), "g:", self.RETURN]
        self.assertIsNone(self.level("gfx906", *lines))

    def test_a_return_lowers_a_warning_too(self):
        for padding, level in (("", "strict"), ("s_nop 0", None)):
            self.assertEqual(self.level("gfx906", *self.call(DPP[0], padding, DPP[1])), level)

    def test_compiled_code_is_reported_only_after_a_matrix_instruction(self):
        flags = [*QUIET, "--written-by", "compiler"]
        source = hazard_source("gfx942", *self.call(WRITE, READ))
        result = run_json("check", "-", *flags, stdin=source)
        self.assertEqual((result["findings"], result["summary"]["exempted"]), ([], {"hazard": 1}))
        source = hazard_source("gfx942", *self.call(MFMA.format(16), "v_mov_b32 v2, v16"))
        self.assert_fires("hazard", source, *flags, says="needs 11 wait states")

    def test_the_fix_pads_the_callee_or_the_caller(self):
        for callee in (WRITE, f"{WRITE}\ns_nop 0"):
            path = self.write("k.s", hazard_source("gfx906", *self.call(callee, READ)))
            run("check", path, "--fix", "--unsafe-fixes", *QUIET)
            self.assert_quiet(path.read_text(), *QUIET)


class TensorsAcrossCalls(Case):
    def test_a_callee_starts_with_those_of_its_callers(self):
        # The limit of 11 is that of https://github.com/llvm/llvm-project/pull/214885.
        load = "tensor_load_to_lds s[8:11], s[12:19]\n"
        callees = "f: s_call_i64 s[28:29], g\ns_set_pc_i64 s[30:31]\ng: " + load
        for loads, wait, count in [(11, "", 1), (10, "", 0), (11, "s_wait_tensorcnt 10", 0)]:
            body = f"{load * loads}{wait}\ns_call_i64 s[30:31], f\ns_endpgm\n{callees}"
            source = kernel("gfx1250", body, end="s_set_pc_i64 s[28:29]")
            found = [one["cause"] for one in self.findings(source) if one["rule"] == "hazard"]
            self.assertEqual(found, ["too-many-tensor-operations"] * count)

    def test_they_stay_in_flight_unless_the_callee_waits(self):
        loads = "tensor_load_to_lds s[8:11], s[12:19]\n" * 6
        for callee, causes in [("", ["too-many-tensor-operations"]), ("s_wait_tensorcnt 0", [])]:
            body = f"{loads}s_call_i64 s[30:31], f\n{loads}s_endpgm\nf: {callee}"
            source = kernel("gfx1250", body, end="s_set_pc_i64 s[30:31]")
            found = [one["cause"] for one in self.findings(source) if one["rule"] == "hazard"]
            self.assertEqual(found, causes)
