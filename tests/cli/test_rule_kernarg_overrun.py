"""kernarg-overrun: a load past the arguments, or through the wrong launch value."""

from rule_support import ARGUMENTS, PairCase, ValueCase, value_source
from support import kernel, lines_of


class Start(ValueCase):
    def test_a_load_must_start_inside_the_arguments(self):
        def loading(body):
            return value_source("gfx900", body, user_sgpr_kernarg_segment_ptr=1, kernarg_size=24)

        self.assert_quiet(loading("s_load_dwordx4 s[4:7], s[0:1], 16"))
        self.assert_fires("kernarg-overrun", loading("s_load_dword s4, s[0:1], 24"), says="28")
        copied = "s_mov_b64 s[8:9], s[0:1]; s_load_dword s4, s[8:9], 24"
        self.assert_fires("kernarg-overrun", loading(copied), line=5)
        chased = "s_load_dwordx2 s[0:1], s[0:1], 0; s_waitcnt 0; s_load_dword s4, s[0:1], 24"
        self.assert_quiet(loading(chased))


class ExtentAndBase(PairCase):
    def test_the_tail_of_a_load_counts_if_it_is_used(self):
        load = "s_load_dwordx8 s[4:11], s[0:1], 0\ns_waitcnt 0\nv_mov_b32 v1, s{}"
        texts = [kernel("gfx942", load.format(number), **ARGUMENTS) for number in (10, 9)]
        self.assert_pair("kernarg-overrun", *texts, says="s10 from offset 24")

    def test_scale_offset(self):
        load = "s_mov_b32 s4, 3\ns_load_b64 s[6:7], s[0:1], s4 offset:0 {}"
        texts = [kernel("gfx1250", load.format(flag), **ARGUMENTS) for flag in ("scale_offset", "")]
        self.assert_pair("kernarg-overrun", *texts, says="offset 24")

    def test_the_wrong_base_comes_with_its_setting(self):
        load = "s_load_dword s8, s[0:1], 0"
        for setting, holds in {
            "dispatch_ptr": "dispatch",
            "private_segment_buffer": "scratch",
        }.items():
            settings = {f"user_sgpr_{setting}": 1, **ARGUMENTS}
            both = f"{load}\ns_load_dword s9, s[{'2:3' if holds == 'dispatch' else '4:5'}], 0"
            bad, good = (kernel("gfx906", body, **settings) for body in (load, both))
            finding = self.assert_pair("kernarg-overrun", bad, good, says=f"holds the {holds}")
            self.assertIn(setting, bad.splitlines()[lines_of(finding)[1] - 1])
        ids = kernel("gfx906", load, system_sgpr_workgroup_id_y=1)
        self.assert_pair("kernarg-overrun", ids, says="kernarg pointer is not enabled")
