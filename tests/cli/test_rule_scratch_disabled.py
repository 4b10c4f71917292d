"""scratch-disabled: scratch that is accessed and not asked for."""

from rule_support import ValueCase, value_source


class ScratchDisabled(ValueCase):
    def test_scratch_must_be_asked_for(self):
        body = "scratch_store_b32 off, v0, off"
        self.assert_fires("scratch-disabled", value_source("gfx1100", body))
        asked = dict(enable_private_segment=1, private_segment_fixed_size=4)
        self.assert_quiet(value_source("gfx1100", body, **asked))

    def test_a_buffer_is_scratch_only_through_the_scratch_resource(self):
        body = (
            "s_load_dwordx4 s[8:11], s[4:5], 0; s_waitcnt 0; buffer_store_dword v0, off, s[{}], 0"
        )
        inputs = dict(user_sgpr_private_segment_buffer=1, user_sgpr_kernarg_segment_ptr=1)
        self.assert_fires("scratch-disabled", value_source("gfx900", body.format("0:3"), **inputs))
        self.assert_quiet(value_source("gfx900", body.format("8:11"), **inputs))

    def test_the_private_path_of_a_generic_pointer_is_never_taken(self):
        body = "s_mov_b64 s[4:5], {}; s_cmp_eq_u32 s5, 0; s_cbranch_scc0 1f;"
        body += "scratch_store_b32 off, v0, off; 1:"
        self.assert_fires("scratch-disabled", value_source("gfx1100", body.format(0)))
        self.assert_quiet(value_source("gfx1100", body.format("src_private_base")))
