"""strict-hazard: pairs that LLVM pads, and many shipped kernels do not."""

from rule_support import READ, WRITE, HazardCase


class StrictHazard(HazardCase):
    def test_an_overwritten_register_is_only_strict(self):
        self.assertEqual(self.level("gfx906", WRITE, "s_mov_b32 s4, 0", READ), "strict")

    def test_the_strict_rows_of_rdna(self):
        mask = ["v_cndmask_b32 v1, 0, 1, s[4:5]", "s_mov_b64 s[4:5], 0"]
        halves = ["v_mov_b32 v1, 0", "s_mov_b64 exec, -1", "v_mov_b32 v2, 0"]
        wmma = "v_wmma_f32_16x16x32_f16 v[16:23], v[0:7], v[8:15], v[16:23]"
        branch = ["ds_write_b32 v0, v0", "s_cbranch_scc1 1f", "1:"]
        for target, before, cure, second in (
            ("gfx1010", branch, "s_waitcnt_vscnt null, 0", READ),
            ("gfx1100", mask, "s_waitcnt_depctr 0xfffe", "s_mov_b32 s6, s4"),
            ("gfx1100", halves, "s_waitcnt_depctr 0xfff", "v_or_b32 v3, v1, v2"),
            ("gfx1201", mask, "s_wait_alu 0xfffe", "v_mov_b32 v2, s4"),
            ("gfx1250", [wmma], "v_nop\n" * 4, "v_mov_b32 v30, v16"),
        ):
            wave = {} if target == "gfx1250" else {"wavefront_size32": 0}
            self.assertEqual(self.level(target, *before, second, **wave), "strict", before)
            self.assertEqual(self.level(target, *before, cure, second, **wave), None, before)
