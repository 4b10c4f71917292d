"""sgpr-overflow: SGPRs and special pairs beyond the allocation."""

from rule_support import ScalarCase
from support import kernel


class SgprOverflow(ScalarCase):
    def test_only_the_pairs_that_are_needed_count(self):
        self.assert_quiet(kernel("gfx803", "s_mov_b32 s15, 0", **self.BARE))
        for use in ("v_cmp_eq_u32 vcc, 0, v0", "s_mov_b64 flat_scratch, 0"):
            self.assert_fires(
                "sgpr-overflow", kernel("gfx803", f"s_mov_b32 s15, 0\n{use}", **self.BARE)
            )

    def test_the_xnack_mask_needs_room_unless_xnack_is_off(self):
        settings = dict(next_free_sgpr=8, **self.BARE)
        source = kernel("gfx900:xnack+", "s_mov_b32 s12, 0", **settings)
        self.assert_fires("sgpr-overflow", source, says="XNACK_MASK")
        source = kernel("gfx900:xnack-", "s_mov_b32 s12, 0", **settings)
        self.assert_fires("undeclared-register", source, says="needs 13")

    def test_counts_do_not_matter_from_gfx10_on(self):
        self.assert_quiet(kernel("gfx1030", "s_mov_b32 s105, 0", next_free_sgpr=1))
