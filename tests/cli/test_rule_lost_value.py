"""lost-value: a value that is overwritten before its reader."""

from rule_support import QUIET, gfx906_source
from support import Case, kernel, lines_of


class LostValue(Case):
    def assert_pair(self, bad, *good, lines=None):
        finding = self.assert_fires("lost-value", gfx906_source(*bad), *QUIET)
        if lines:
            self.assertEqual(lines_of(finding), lines)
        for near_miss in good:
            self.assert_quiet(gfx906_source(*near_miss), *QUIET)

    def test_a_scalar_compare(self):
        compare, step, branch = "s_cmp_eq_u32 s4, 0", "s_sub_u32 s5, s5, 1", "s_cbranch_scc0 1f\n1:"
        good = [step, compare, branch], [step, branch], [compare, compare, branch]
        carry = [compare, step, "s_subb_u32 s6, s6, 0"]
        self.assert_pair([compare, step, branch], *good, carry, lines=[4, 5, 6])

    def test_a_vector_compare(self):
        compare, select = "v_cmp_eq_u32 vcc, v0, v1", "v_cndmask_b32 v2, v0, v1, vcc"
        add = "v_add_co_u32 v3, {}, v3, v0"
        self.assert_pair(
            [compare, add.format("vcc"), select], [compare, add.format("s[4:5]"), select]
        )

    def test_an_operand(self):
        second, both = "v_not_b32 v2, v0", "v_and_b32 v3, v2, v2"
        self.assert_pair(
            ["v_mov_b32 v2, 5", second, both],
            ["v_mov_b32 v2, 0", second, both],
            ["v_mov_b32 v2, 5", "s_mov_b64 exec, 1", second, both],
            ["v_mov_b32 v2, 5", second, "v_and_b32 v3, v2, v0"],
        )

    def test_a_compilers_unread_load_is_no_loss(self):
        text = gfx906_source(
            "ds_read_b32 v2, v0", "ds_read_b32 v2, v1", "s_waitcnt 0", "v_max_f32 v3, v2, v2"
        )
        self.assert_fires("lost-value", text, *QUIET)
        self.assert_quiet(text + '.ident "clang version 21"\n', *QUIET)

    def test_a_part_of_a_load(self):
        def loads(second, read):
            return ["ds_read_b128 v[4:7], v0", f"ds_read_b128 {second}, v1", "s_waitcnt 0", read]

        read = "ds_write_b64 v0, v[4:5]"
        self.assert_pair(loads("v[6:9]", read), loads("v[4:7]", read), loads("v[6:9]", ""))

    def test_a_return_address(self):
        def calling(*inside):
            return ["s_call_b64 s[4:5], f", "s_endpgm", "f:", *inside, "s_setpc_b64 s[4:5]"]

        use = ["s_lshl_b32 s5, s6, 1", "v_mov_b32 v1, s5"]
        saved = calling("v_writelane_b32 v2, s5, 0", *use, "v_readlane_b32 s5, v2, 0")
        self.assert_pair(calling(*use), saved, lines=[7, 4, 9])


class InlineAssembly(Case):
    def test_compiled_code_reads_its_scc(self):
        def source(inside, after="s_cselect_b32 s5, 1, 0"):
            before = ["s_cmp_lt_u32 s0, 4", "s_cselect_b32 s4, 1, 0"]
            lines = [*before, ";;#ASMSTART", inside, ";;#ASMEND", after]
            return kernel("gfx906", "\n".join(lines))

        add = "s_add_u32 s4, s4, 1"
        self.assert_fires("lost-value", source(add), says='add "scc" to the clobbers', line=7)
        self.assert_quiet(source("s_mul_i32 s4, s4, 3"))
        self.assert_quiet(source(add + "\ns_addc_u32 s5, 0, 0", "s_nop 0"))
