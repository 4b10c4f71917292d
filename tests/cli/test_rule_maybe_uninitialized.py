"""maybe-uninitialized: a value that is unset on some path."""

from rule_support import ValueCase, value_source


class MaybeUninitialized(ValueCase):
    def test_some_paths_are_a_rule_of_their_own(self):
        body = "s_cmp_eq_u32 s0, 0; s_cbranch_{} done; v_mov_b32 v4, 0; done: ds_write_b32 v0, v4"
        enable = ("--enable", "maybe-uninitialized")
        self.assert_quiet(value_source("gfx900", body.format("scc1")))
        self.assert_fires(
            "maybe-uninitialized", value_source("gfx900", body.format("scc1")), *enable
        )
        self.assert_quiet(value_source("gfx900", body.format("execz")), *enable)
