"""agpr-overflow: an AGPR beyond the allocation."""

from support import Case, kernel


class AgprOverflow(Case):
    def test_one_count_sizes_both_files_of_gfx908(self):
        self.assert_quiet(kernel("gfx908", "v_mov_b32 v7, 0\ns_nop 1\nv_accvgpr_write_b32 a7, v7"))
        source = kernel("gfx908", "v_accvgpr_write_b32 a8, 0")
        self.assert_fires("agpr-overflow", source, says="needs 9")

    def test_agprs_start_at_accum_offset(self):
        self.assert_quiet(kernel("gfx942", "v_accvgpr_write_b32 a3, 0"))
        source = kernel("gfx942", "v_accvgpr_write_b32 a4, 0")
        self.assert_fires("agpr-overflow", source, says="needs 9")
