"""hazard: how distances are counted and graded. test_hazard_rows.py has the figures."""

from rule_support import QUIET, READ, WRITE, HazardCase, hazard_source
from support import Case, kernel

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


class TensorsAcrossCalls(Case):
    def test_they_stay_in_flight_unless_the_callee_waits(self):
        loads = "tensor_load_to_lds s[8:11], s[12:19]\n" * 6
        for callee, causes in [("", ["too-many-tensor-operations"]), ("s_wait_tensorcnt 0", [])]:
            body = f"{loads}s_call_i64 s[30:31], f\n{loads}s_endpgm\nf: {callee}"
            source = kernel("gfx1250", body, end="s_set_pc_i64 s[30:31]")
            found = [one["cause"] for one in self.findings(source) if one["rule"] == "hazard"]
            self.assertEqual(found, causes)
