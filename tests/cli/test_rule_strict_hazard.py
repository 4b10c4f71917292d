"""strict-hazard: pairs that LLVM pads, and many shipped kernels do not."""

from rule_support import READ, WRITE, HazardCase


class StrictHazard(HazardCase):
    def test_an_overwritten_register_is_only_strict(self):
        self.assertEqual(self.level("gfx906", WRITE, "s_mov_b32 s4, 0", READ), "strict")

    def test_the_levels_of_rdnas_rows(self):
        mask = ["v_cndmask_b32 v1, 0, 1, s[4:5]", "s_mov_b64 s[4:5], 0"]
        halves = ["v_mov_b32 v1, 0", "s_mov_b64 exec, -1", "v_mov_b32 v2, 0"]
        wmma = "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]"
        branch = ["ds_write_b32 v0, v0", "s_cbranch_scc1 1f", "1:"]
        padded = [*mask, "s_wait_alu 0xfffe", "v_mov_b32 v3, s4", "s_mov_b32 s4, 1"]
        for target, before, cure, second, level in (
            ("gfx1010", branch, "s_waitcnt_vscnt null, 0", READ, "strict"),
            ("gfx1100", mask, "s_waitcnt_depctr 0xfffe", "s_mov_b32 s6, s4", "warning"),
            ("gfx1100", halves, "s_waitcnt_depctr 0xfff", "v_or_b32 v3, v1, v2", "warning"),
            ("gfx1201", mask, "s_wait_alu 0xfffe", "v_mov_b32 v2, s4", "strict"),
            ("gfx1201", padded, "s_wait_alu 0xfffe", "v_mov_b32 v2, s4", "warning"),
            ("gfx1250", [wmma], "v_nop\n" * 4, "v_mov_b32 v30, v16", "warning"),
        ):
            wave = {} if target == "gfx1250" else {"wavefront_size32": 0}
            self.assertEqual(self.level(target, *before, second, **wave), level, before)
            self.assertEqual(self.level(target, *before, cure, second, **wave), None, before)

    def test_an_instruction_arms_the_rewrite_of_its_own_source(self):
        carry_in = "v_add_co_ci_u32 v3, null, 0, v1, s0"
        self.assertEqual(self.level("gfx1201", "v_add_co_u32 v2, s0, s0, v1", carry_in), "strict")
        self.assertEqual(self.level("gfx1201", "v_add_co_u32 v2, s0, s2, v1", carry_in), None)

    def test_a_load_to_lds_is_a_warning_where_the_kernel_pads_for_it_elsewhere(self):
        write, load = "s_mov_b32 m0, s4", "buffer_load_dword v0, s[8:11], 0 offen lds"
        self.assertEqual(self.level("gfx950", write, load), "strict")
        self.assertEqual(self.level("gfx950", write, "s_nop 0", load, write, load), "warning")
