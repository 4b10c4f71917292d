"""wave-size-mismatch: code that is written for the other wave size."""

from rule_support import PairCase, ValueCase, value_source
from support import kernel, lines_of


class WaveSizeMismatch(ValueCase):
    def test_masks_must_be_as_wide_as_the_wave(self):
        narrow = "v_cmp_eq_u32 vcc_lo, 0, v0; s_and_b32 exec_lo, exec_lo, vcc_lo"
        wide = "v_cmp_eq_u32 vcc, 0, v0; s_and_b64 exec, exec, vcc"
        for body, right in ((narrow, 1), (wide, 0)):
            self.assert_quiet(value_source("gfx1030", body, wavefront_size32=right))
            wrong = value_source("gfx1030", body, wavefront_size32=1 - right)
            self.assert_fires("wave-size-mismatch", wrong, says=f"to {right}")
        self.assert_quiet(
            value_source("gfx1030", wide, metadata={"wavefront_size": 32}, wavefront_size32=1)
        )

    def test_a_carry_must_be_as_wide_as_the_wave(self):
        body = ".macro add; v_add_co_u32 v1, {}, v0, v0; .endm; s_nop 0; add"
        narrow = value_source("gfx1030", body.format("s4"), wavefront_size32=0)
        self.assertEqual(lines_of(self.assert_fires("wave-size-mismatch", narrow))[1], 5)
        self.assert_quiet(value_source("gfx1030", body.format("s[4:5]"), wavefront_size32=0))
        other = value_source("gfx1030", "", name="other", wavefront_size32=0).split("\n", 1)[1]
        other = other.replace("other:", ".p2align 8\nother:")
        self.assert_quiet(value_source("gfx1030", body.format("s4"), wavefront_size32=1) + other)

    def test_dual_issue_needs_a_narrow_wave(self):
        text = value_source(
            "gfx1100", "v_dual_mov_b32 v4, 0 :: v_dual_mov_b32 v5, 0", wavefront_size32=0
        )
        gap, mismatch = self.findings(text)
        self.assertEqual(mismatch["rule"], "wave-size-mismatch")
        self.assertIn("needs waves of 32", gap["message"])


class Matrices(PairCase):
    def test_a_wmma_for_the_other_wave(self):
        line = "v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]"
        texts = [kernel("gfx1100", line, next_free_vgpr=24, wavefront_size32=on) for on in (1, 0)]
        self.assert_pair("wave-size-mismatch", *texts, says="written for 64")
