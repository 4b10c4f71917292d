"""lost-carry: the high word of an address does not take the carry of its low word."""

from rule_support import QUIET, PairCase, wait_source
from support import lines_of, run

LOW = "s_add_u32 s4, s4, s8"
HIGH = "s_addc_u32 s5, s5, s9"
STORE = "global_store_dword v0, v0, s[4:5]"


def source(*lines, target="gfx906"):
    """s[4:11] hold arguments. The lines start at line 6."""
    return wait_source(target, "s_load_dwordx8 s[4:11], s[0:1], 0", "s_waitcnt lgkmcnt(0)", *lines)


class LostCarry(PairCase):
    def test_the_high_word_gets_nothing(self):
        finding = self.assert_pair("lost-carry", source(LOW, STORE), source(LOW, HIGH, STORE))
        self.assertEqual((finding["severity"], lines_of(finding)), ("error", [6, 7]))
        self.assertIn("add it to s5 with s_addc_u32", finding["message"])

    def test_a_compiler_leaves_an_old_value_in_an_address_on_an_unused_path(self):
        # In rocPRIM's partition for gfx803, the addition reaches the access on only one path.
        skip = "s_cmp_eq_u32 s10, 0", "s_cbranch_scc1 use"
        path = self.write("k.s", source(*skip, LOW, "use:", STORE))
        self.assertIn("[lost-carry]", run("check", path, *QUIET).stdout)
        compiled = ("--written-by", "compiler", *QUIET)
        self.assertNotIn("[lost-carry]", run("check", path, *compiled).stdout)
        on_every_path = self.write("k.s", source(LOW, STORE))
        self.assertIn("[lost-carry]", run("check", on_every_path, *compiled).stdout)

    def test_an_offset_needs_no_carry(self):
        use = "v_mov_b32 v1, s10", "global_store_dword v1, v0, s[4:5]"
        self.assert_quiet(source("s_add_u32 s10, s10, s8", *use), *QUIET)

    def test_a_plain_addition_is_fixed_only_on_request(self):
        path = self.write("k.s", bad := source(LOW, "s_add_u32 s5, s5, s9", STORE))
        self.assertEqual(run("check", path, "--fix", *QUIET).returncode, 1)
        self.assertEqual(path.read_text(), bad)
        self.assertEqual(run("check", path, "--fix", "--unsafe-fixes", *QUIET).returncode, 0)
        self.assertEqual(path.read_text(), source(LOW, HIGH, STORE))

    def test_a_line_of_a_macro_is_not_respelled(self):
        macro = ".macro plus r, x", "s_add_u32 \\r, \\r, \\x", ".endm"
        path = self.write("k.s", bad := source(*macro, "plus s4, s8", "plus s5, s9", STORE))
        done = run("check", path, "--fix", "--unsafe-fixes", *QUIET)
        self.assertEqual((done.returncode, path.read_text()), (1, bad))

    def test_the_carry_is_overwritten(self):
        bad = source(LOW, "s_sub_u32 s12, s8, 1", HIGH, STORE)
        good = source(LOW, "s_mul_i32 s12, s8, 3", HIGH, STORE)
        self.assert_pair("lost-carry", bad, good, says="s_sub_u32 replaces the carry")

    def test_a_signed_addition_makes_no_carry(self):
        self.assert_pair("lost-carry", source("s_addk_i32 s4, 64", HIGH, STORE), says="no carry")

    def test_a_shift_between_the_halves_of_any_number(self):
        def between(line):
            return source("s_add_u32 s12, s12, 1", line, "s_addc_u32 s13, s13, 0")

        good = between("s_cmp_lg_u32 s8, 0")  # Code rounds up in this way.
        finding = self.assert_pair("lost-carry", between("s_lshl_b32 s8, s8, 1"), good)
        self.assertEqual(finding["severity"], "warning")

    def test_vector_addresses(self):
        def adding(low, high):
            return source("v_mov_b32 v3, s5", low, high, "global_store_dword v[2:3], v0, off")

        low, high = "v_add_co_u32 v2, vcc, s4, v0", "v_addc_co_u32 v3, vcc, 0, v3, vcc"
        self.assert_pair("lost-carry", adding(low, ""), adding(low, high), says="v_addc_co_u32")
        self.assert_pair("lost-carry", adding("v_add_u32 v2, s4, v0", high))

    def test_a_buffer_that_a_loop_steps(self):
        def loop(high):
            lines = ["s_and_b32 s5, s5, 0xffff", "1: buffer_store_dword v0, off, s[4:7], 0", LOW]
            return source(*lines, high, "s_sub_u32 s10, s10, 1", "s_cbranch_scc0 1b")

        self.assert_pair("lost-carry", loop(""), loop(HIGH))

    def test_a_generic_pointer_to_lds_has_32_bits(self):
        def with_high(high):
            return source("v_add_co_u32 v2, vcc, s10, v0", *high, "flat_store_dword v[2:3], v0")

        aperture = with_high(["s_mov_b64 s[12:13], src_shared_base", "v_mov_b32 v3, s13"])
        finding = self.assert_pair("lost-carry", with_high(["v_mov_b32 v3, s5"]), aperture)
        self.assertEqual(finding["severity"], "warning")
