"""wrong-flag: a branch tests one of SCC and VCC, after an unread compare into the other."""

from rule_support import QUIET, PairCase, gfx906_source
from support import lines_of, run

SCALAR = "s_cmp_lt_u32 s4, s5"
VECTOR = "v_cmp_lt_u32 vcc, s4, v0"


def source(*lines, branch):
    return gfx906_source(*lines, f"s_cbranch_{branch} 1f", "s_nop 0", "1:")


class WrongFlag(PairCase):
    def test_both_ways(self):
        for compare, wrong, right in ((SCALAR, "vccnz", "scc1"), (VECTOR, "scc0", "vccz")):
            bad, good = source(compare, branch=wrong), source(compare, branch=right)
            finding = self.assert_pair("wrong-flag", bad, good, says=f"use s_cbranch_{right}")
            self.assertEqual(lines_of(finding), [5, 4])
            path = self.write("k.s", bad)
            run("check", path, "--fix", *QUIET)
            self.assertEqual(path.read_text(), bad)
            run("check", path, "--fix", "--unsafe-fixes", *QUIET)
            self.assertEqual(path.read_text(), good)

    def test_a_compare_that_is_read_or_older_is_no_sign(self):
        self.assert_quiet(source(SCALAR, "s_cselect_b32 s4, 1, 0", branch="vccz"), *QUIET)
        self.assert_quiet(source(SCALAR, VECTOR, branch="vccz"), *QUIET)
        later = gfx906_source(SCALAR, "s_cbranch_vccz 1f", "s_cbranch_scc0 1f", "s_nop 0", "1:")
        self.assert_quiet(later, *QUIET)
