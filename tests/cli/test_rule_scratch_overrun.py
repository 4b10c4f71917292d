"""scratch-overrun: an access past the kernel's fixed frame."""

from rule_support import PairCase
from support import kernel


class ScratchOverrun(PairCase):
    def test_scratch_overrun(self):
        def flat(line, **more):
            return kernel(
                "gfx942", line, enable_private_segment=1, private_segment_fixed_size=16, **more
            )

        wide = "scratch_store_dwordx2 off, v[0:1], off offset:{}"
        good = flat(wide.format(8)), flat(wide.format(12), uses_dynamic_stack=1)
        self.assert_pair("scratch-overrun", flat(wide.format(12)), *good, says="size of 20")
        based = "s_mov_b32 s4, 32\nscratch_load_dword v1, off, s4 offset:{}"
        self.assert_pair("scratch-overrun", flat(based.format(0)), flat(based.format(-20)))
        old = kernel(
            "gfx803",
            "buffer_store_dword v0, off, s[0:3], 0 offset:@",
            user_sgpr_private_segment_buffer=1,
            system_sgpr_private_segment_wavefront_offset=1,
            private_segment_fixed_size=16,
        )
        self.assert_pair("scratch-overrun", old.replace("@", "16"), old.replace("@", "12"))
