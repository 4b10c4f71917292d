"""metadata-mismatch: metadata that disagrees with the descriptor."""

from support import Case, kernel


class MetadataMismatch(Case):
    def test_sizes_must_agree(self):
        for key, directive in [
            ("group_segment_fixed_size", "group_segment_fixed_size"),
            ("private_segment_fixed_size", "private_segment_fixed_size"),
            ("kernarg_segment_size", "kernarg_size"),
        ]:
            self.assert_quiet(kernel("gfx900", "", {key: 16}, **{directive: 16}))
            self.assert_fires(
                "metadata-mismatch", kernel("gfx900", "", {key: 32}, **{directive: 16})
            )

    def test_an_argument_size_of_0_is_not_stated(self):
        self.assert_quiet(kernel("gfx900", "", {"kernarg_segment_size": 32}))
