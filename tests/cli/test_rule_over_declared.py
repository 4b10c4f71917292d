"""over-declared: spare registers that cost waves."""

from support import Case, kernel


class OverDeclared(Case):
    def test_spare_registers_matter_only_if_they_cost_waves(self):
        self.assert_quiet(kernel("gfx942", "", next_free_vgpr=64))
        self.assert_fires("over-declared", kernel("gfx942", "", next_free_vgpr=65), says="8 to 7")
        self.assert_quiet(kernel("gfx942", "", next_free_vgpr=256, group_segment_fixed_size=32768))
        self.assert_quiet(kernel("gfx803", "v_movreld_b32 v1, 0", next_free_vgpr=256))
        self.assert_fires("over-declared", kernel("gfx900", "", next_free_sgpr=100), says="SGPRs")

    def test_a_compiler_pads_the_count_of_a_kernel_with_lds(self):
        padded = kernel("gfx906", "", next_free_vgpr=129, group_segment_fixed_size=256)
        self.assert_fires("over-declared", padded, "--written-by", "hand")
        self.assert_quiet(padded, "--written-by", "compiler")
        bare = kernel("gfx906", "", next_free_vgpr=129)
        self.assert_fires("over-declared", bare, "--written-by", "compiler")
