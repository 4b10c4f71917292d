"""clobbered-name: a register that is overwritten under another name."""

from rule_support import QUIET, named_source
from support import Case, lines_of

CLOBBER = ["v_mov_b32 v[a], 1", "v_mov_b32 v[b], 2", "ds_write_b32 v[a], v[b]"]


class ClobberedName(Case):
    def assert_clobbers(self, *lines, says=""):
        return self.assert_fires("clobbered-name", named_source(*lines), *QUIET, says=says)

    def assert_sound(self, *lines):
        self.assert_quiet(named_source(*lines), *QUIET)

    def test_the_finding_has_the_read_the_write_and_both_definitions(self):
        finding = self.assert_clobbers(
            ".set v_a, 20",
            "v_b = 22",
            "ds_read_b128 v[v_a:v_a+3], v0\ns_waitcnt 0",
            "v_mov_b32 v[v_b], 0",
            "ds_write_b32 v0, v[ v_a + 2 ]",
            says="v[v_b] (v22) overwrites v_a+2 here",
        )
        self.assertEqual(lines_of(finding), [9, 8, 4, 5])

    def test_names_may_take_turns(self):
        self.assert_clobbers("a = 1", "b = 1", *CLOBBER)
        self.assert_sound("a = 1", "b = 2", *CLOBBER)
        turn = "v_mov_b32 v[{0}], 1\nds_write_b32 v0, v[{0}]"
        self.assert_sound("a = 1", "b = 1", *map(turn.format, "aba"))

    def test_a_name_is_followed_through_a_macro(self):
        macro = ".macro clear name\nv_mov_b32 v[\\name], 0\n.endm"
        self.assert_clobbers("a = 1", "b = 1", macro, CLOBBER[0], "clear b", CLOBBER[2])

    def test_an_alias_is_the_same_name_but_a_link_of_a_chain_is_not(self):
        wide = "ds_read_b64 v[a:a+1], v0\ns_waitcnt 0\nv_mov_b32 v[b], 0\nds_write_b64 v0, v[a:a+1]"
        self.assert_sound("a = 2", "b = a", wide)
        self.assert_sound("a = 2", "b = a + 1", wide)
        self.assert_clobbers("a = 2", "b = a + 1", "c = b + 1", "end = c + 1", wide)
        self.assert_sound("a = 2", "a_hi = 3", wide.replace("[b]", "[a_hi]"))
        self.assert_clobbers("a = 2", "b = 3", wide, says="define it as a+1")
        self.assert_clobbers("base = 2", "a = base", "b = base + 1", wide)

    def test_some_writes_replace_no_name(self):
        for write in (
            "v_add_u32 v[b], 4, v[b]",
            "v_add_u32 v[b], 4, v[a]",
            "v_mov_b32 v1, 0",
            "v_writelane_b32 v[b], 0, 1",
        ):
            self.assert_sound("a = 1", "b = 1", CLOBBER[0], write, "ds_write_b32 v0, v[a]")

    def test_a_counter_is_no_name(self):
        def each(counter, line):
            return f"{counter} = 1\n.rept 2\n{line}\n{counter} = {counter} + 1\n.endr"

        writes = [each("i", "v_mov_b32 v[i], 0"), each("j", "v_mov_b32 v[j], 1")]
        self.assert_sound(*writes, each("i", "ds_write_b32 v0, v[i]"))

    def test_one_path_or_the_next_round_is_enough(self):
        first, second, read = CLOBBER[0], CLOBBER[1], "ds_write_b32 v0, v[a]"
        self.assert_clobbers("a = 1", "b = 1", first, "s_cbranch_vccz 1f", second, "1:", read)
        self.assert_clobbers("a = 1", "b = 1", first, "1:", read, second, "s_cbranch_vccz 1b")
        self.assert_sound("a = 1", "b = 1", "1:", first, read, second, "s_cbranch_vccz 1b")

    def test_an_argument_has_the_name_that_reads_it(self):
        load = "s_load_dwordx4 s[s_m:s_m+3], s[0:1], 0\ns_waitcnt 0"
        use = "s_mul_i32 s[s_tmp], s[s_m], s[s_n]\ns_mul_i32 s[s_tmp], s[s_tmp], s[s_k]"
        text = f"s_m = 4\ns_n = 5\ns_k = {{}}\ns_pad = 7\ns_tmp = {{}}\n{load}\n{use}"
        self.assert_sound(text.format(6, 8))
        self.assert_sound(text.format(6, 5))
        self.assert_clobbers(text.format(6, 6), says="overwrites s_k")
        self.assert_clobbers(text.format(5, 8), says="the argument in s6 has no name")

    def test_a_callee_overwrites_with_a_temporary_but_not_with_its_result(self):
        def calling(*inside):
            call = [CLOBBER[0], "s_call_b64 s[4:5], f", "ds_write_b32 v0, v[a]", "s_endpgm"]
            return ["a = 1", "b = 1", *call, "f:", *inside, "s_setpc_b64 s[4:5]"]

        self.assert_clobbers(*calling(CLOBBER[1], "ds_write_b32 v0, v[b]"))
        self.assert_sound(*calling(CLOBBER[1]))
        self.assert_sound(*calling("v_not_b32 v2, v[b]", CLOBBER[1], "ds_write_b32 v2, v[b]"))

    def test_register_symbols_of_clrx(self):
        text = ".rawcode\n.gpu gfx900\ntile = %v[4:5]\ntemp = %{}\n"
        text += "v_mov_b32 tile[1], 0\nv_mov_b32 temp, 1\nds_write_b64 temp, tile\ns_endpgm\n"
        finding = self.assert_fires("clobbered-name", text.format("v5"), says="overwrites tile+1")
        self.assertEqual(lines_of(finding), [7, 6, 3, 4])
        self.assert_quiet(text.format("v6"))
        self.assert_quiet(text.format("tile[1]"))
