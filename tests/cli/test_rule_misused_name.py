"""misused-name: a register's name as a constant, or in the other register file."""

from rule_support import QUIET, named_source
from support import Case


class MisusedName(Case):
    START = [".set v_offset, 4", ".set stride, 4", "v_mov_b32 v[v_offset], v[stride]"]

    def test_as_a_number_or_in_the_other_file(self):
        for line, says in {
            "v_add_u32 v1, v_offset, v1": "as the number 4",
            "v_add_u32 v1, s[v_offset], v1": "names a VGPR",
        }.items():
            self.assert_fires(
                "misused-name", named_source(*self.START, line), *QUIET, says=says, line=7
            )

    def test_other_symbols_and_indexing_are_left_alone(self):
        self.assert_quiet(named_source(*self.START, "v_add_u32 v1, stride, v1"), *QUIET)
        self.assert_quiet(named_source("v_max = 4", "v_add_u32 v1, v_max, v1"), *QUIET)
        indexing = "s_mov_b32 s4, v_offset\ns_set_gpr_idx_on s4, gpr_idx(SRC0)"
        self.assert_quiet(named_source(*self.START, indexing), *QUIET)
