"""stale-count: a count in the metadata below what is referenced."""

from support import Case, kernel


class StaleCount(Case):
    def test_counts_must_cover_what_is_referenced(self):
        body = "v_mov_b32 v5, 0\ns_mov_b32 s9, 0\nv_accvgpr_write_b32 a2, 0"
        for key, need in [("vgpr_count", 6), ("sgpr_count", 10), ("agpr_count", 3)]:
            self.assert_quiet(kernel("gfx908", body, {key: need}))
            source = kernel("gfx908", body, {key: need - 1})
            self.assert_fires("stale-count", source, says=f"write {need}")
