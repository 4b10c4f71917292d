"""device-limit: more registers, LDS or scratch than the device has."""

from rule_support import PairCase
from support import LLVM_VERSION, kernel


class DeviceLimit(PairCase):
    def test_tonga_has_96_sgprs_with_its_extras(self):
        body = "s_mov_b32 s{}, 0\nv_cmp_eq_u32 vcc, 0, v0\ns_endpgm"
        self.assert_quiet(body.format(93), "-d", "tonga")
        self.assert_fires("device-limit", body.format(94), "-d", "tonga", says="s0-s93")

    def test_a_forward_reference_does_not_escape_the_range_check(self):
        source = kernel("gfx900", "", next_free_vgpr="late") + ".set late, {}\n"
        self.assert_quiet(source.format(4))
        self.assert_fires("device-limit", source.format(300), says="declares 300 VGPRs")

    def test_user_sgprs(self):
        self.assert_quiet(kernel("gfx1100", "", user_sgpr_count=16))
        # From LLVM 23 on, the assembler refuses it first.
        rule = "device-limit" if LLVM_VERSION < 23 else "assembler"
        self.assert_fires(rule, kernel("gfx1100", "", user_sgpr_count=17), says=" 16")

    def test_lds(self):
        self.assert_quiet(kernel("gfx950", "", group_segment_fixed_size=163840))
        self.assert_fires("device-limit", kernel("gfx950", "", group_segment_fixed_size=163841))

    def test_the_most_scratch_is_what_clang_allows(self):
        # clang says "stack frame size (N) exceeds limit (LIMIT)".
        for target, limit in {"gfx906": 131056, "gfx1100": 262136, "gfx1201": 2097144}.items():
            texts = [kernel(target, "", private_segment_fixed_size=limit + more) for more in (1, 0)]
            self.assert_pair("device-limit", *texts, says=f"at most {limit}")
