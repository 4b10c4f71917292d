"""lost-value, dead-write and endless-loop."""

from support import Case, kernel, lines_of

QUIET = ["--disable", "uninitialized-read", "--disable", "over-declared"]


def source(*lines):
    return kernel("gfx906", "\n".join(lines), next_free_vgpr=16, next_free_sgpr=40)


class LostValue(Case):
    def assert_pair(self, bad, *good, lines=None):
        finding = self.assert_fires("lost-value", source(*bad), *QUIET)
        if lines:
            self.assertEqual(lines_of(finding), lines)
        for near_miss in good:
            self.assert_quiet(source(*near_miss), *QUIET)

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
        text = source(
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


class DeadWrite(Case):
    def test_it_is_off_and_minds_exec(self):
        flags = [*QUIET, "--enable", "dead-write"]
        first, rest = "v_mov_b32 v1, 0", ["v_not_b32 v1, v0", "ds_write_b32 v0, v1"]
        self.assert_fires("dead-write", source(first, *rest), *flags, says="v1", line=4)
        self.assert_quiet(source(first, *rest), *QUIET)
        self.assert_quiet(source(first, "s_mov_b64 exec, 1", *rest), *flags)


class EndlessLoop(Case):
    STEP = "s_sub_u32 s4, s4, 1"

    def loop(self, *body):
        return source("1:", *body, "s_cmp_lg_u32 s4, 0", "s_cbranch_scc1 1b")

    def test_a_counter_that_stands_still_or_starts_again(self):
        self.assert_fires("endless-loop", self.loop("s_sub_u32 s5, s5, 1"), *QUIET, says="s4")
        finding = self.assert_fires("endless-loop", self.loop("s_mov_b32 s4, 8", self.STEP), *QUIET)
        self.assertEqual(lines_of(finding), [8, 5])
        top = source("1:", "s_cmp_eq_u32 s4, 0", "s_cbranch_scc1 2f", "s_branch 1b", "2:")
        self.assert_fires("endless-loop", top, *QUIET)

    def test_loops_that_may_end(self):
        for body in (
            [self.STEP],
            ["s_load_dword s4, s[8:9], 0 glc", "s_waitcnt 0"],
            ["v_readfirstlane_b32 s4, v1"],
            ["s_getreg_b32 s4, hwreg(HW_REG_STATUS)"],
            ["s_mov_b32 s4, s5", "s_mov_b32 s5, 0"],
            ["s_cbranch_vccz 2f", "s_mov_b32 s4, 0", "2:"],
            ["s_cbranch_execz 3f"],
        ):
            self.assert_quiet(self.loop(*body).replace("s_endpgm", "3: s_endpgm"), *QUIET)
