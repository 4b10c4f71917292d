"""agpr-overlap: a VGPR and an AGPR that are the same register."""

from support import Case, kernel


class AgprOverlap(Case):
    def test_a_vgpr_above_accum_offset_matters_only_if_its_agpr_is_referenced(self):
        body = "v_mov_b32 v5, 0\nv_accvgpr_write_b32 a{}, 0"
        self.assert_quiet(kernel("gfx90a", body.format(0)))
        self.assert_fires("agpr-overlap", kernel("gfx90a", body.format(1)), says="v5 and a1")
