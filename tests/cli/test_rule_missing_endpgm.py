"""missing-endpgm: a path that runs off the end of the code."""

from rule_support import ValueCase, value_source


class MissingEndpgm(ValueCase):
    def test_every_path_must_end(self):
        body = "s_cmp_eq_u32 s0, 0; s_cbranch_scc1 more; s_endpgm; more: v_mov_b32 v1, 0"
        self.assert_quiet(value_source("gfx900", body))
        self.assert_fires("missing-endpgm", value_source("gfx900", body, end=""), line=7)

    def test_one_of_two_opposite_branches_is_taken(self):
        body = "s_cmp_eq_u32 s0, 0; s_branch on; out: s_endpgm;"
        body += "on: s_cbranch_scc1 out; s_cbranch_{} out"
        self.assert_quiet(value_source("gfx900", body.format("scc0"), end=""))
        self.assert_fires("missing-endpgm", value_source("gfx900", body.format("execz"), end=""))
