"""The peak of live registers under partial writes, a narrowed EXEC and calls."""

from rule_support import value_source
from support import Case


class Liveness(Case):
    def live(self, target, body):
        return self.measure(value_source(target, body))["live"]

    def test_a_partial_write_keeps_the_old_value_live(self):
        # v4 is live across the two temporaries only if the last write keeps some of it.
        body = "v_mov_b32 v4, 0; v_mov_b32 v5, 0; v_mov_b32 v6, 0; ds_write_b32 v5, v6; {};"
        for write, peak in [
            ("v_mov_b32 v4, 1", 2),
            ("v_writelane_b32 v4, s0, 0", 3),
            ("v_mov_b32_sdwa v4, s0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE", 3),
            ("v_mov_b32_sdwa v4, s0 dst_sel:WORD_1 dst_unused:UNUSED_PAD", 2),
        ]:
            with self.subTest(write):
                live = self.live("gfx900", body.format(write) + "ds_write_b32 v4, v4")
                self.assertEqual(live["vgprs"], peak)

    def test_a_write_under_a_narrowed_exec_leaves_the_other_lanes(self):
        body = (
            "v_mov_b32 v4, 0; s_and_saveexec_b64 s[8:9], s[0:1]; v_mov_b32 v5, 0; v_mov_b32 v6, 0;"
            "ds_write_b32 v5, v6; v_mov_b32 v4, 1; {}; {}"
        )
        restore, store = "s_or_b64 exec, exec, s[8:9]", "ds_write_b32 v4, v4"
        self.assertEqual(self.live("gfx900", body.format(restore, store))["vgprs"], 3)
        self.assertEqual(self.live("gfx900", body.format(store, restore))["vgprs"], 2)

    def test_a_value_stays_live_through_a_call(self):
        body = (
            "v_mov_b32 v4, 0; s_call_b64 s[30:31], f; ds_write_b32 v4, v4; s_endpgm;"
            "f: v_mov_b32 v5, 0; v_mov_b32 v6, 0; ds_write_b32 v5, v6; s_setpc_b64 s[30:31]"
        )
        self.assertEqual(self.live("gfx900", body), {"vgprs": 3, "agprs": 0, "sgprs": 2})
