"""vgpr-overflow: a VGPR beyond the allocation."""

from rule_support import named_source
from support import Case, kernel, lines_of


class VgprOverflow(Case):
    def test_the_granule_decides_between_error_and_warning(self):
        # The allocation granules of tests/data/facts/processors.tsv.
        for target, wave32, granule in [
            ("gfx803", None, 4), ("gfx90a", None, 8), ("gfx1010", 1, 8), ("gfx1010", 0, 4),
            ("gfx1030", 1, 16), ("gfx1100", 1, 24), ("gfx1100", 0, 12), ("gfx1250", None, 16),
        ]:  # fmt: skip
            size = {} if wave32 is None else {"wavefront_size32": wave32}

            def writing(index):
                return kernel(target, f"v_mov_b32 v{index}, 0", next_free_vgpr=2, **size)

            with self.subTest(target=target, wave32=wave32):
                self.assert_quiet(writing(1))
                self.assert_fires("undeclared-register", writing(granule - 1), line=4)
                self.assert_fires("vgpr-overflow", writing(granule), says=f"needs {granule + 1}")

    def test_a_note_gives_the_name(self):
        text = named_source(".set v_tile, 30", "ds_read_b128 v[v_tile:v_tile+3], v0")
        finding = self.assert_fires("vgpr-overflow", text, says="v_tile is v30, so v33 is v_tile+3")
        self.assertEqual(lines_of(finding)[-1], 4)
