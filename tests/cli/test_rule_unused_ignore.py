"""unused-ignore: a suppression that hides no finding."""

from rule_support import OVERFLOW, Tree
from support import kernel


class UnusedIgnore(Tree):
    def test_one_in_a_shared_file_is_used_if_any_source_uses_it(self):
        self.write("m.inc", f"{OVERFLOW} // gcnregs-ignore: vgpr-overflow\n")
        self.write("a.s", kernel("gfx900", '.include "m.inc"', next_free_vgpr=9))
        self.assertEqual(self.rules("--enable", "unused-ignore"), ["unused-ignore"])
        self.write("b.s", kernel("gfx900", '.include "m.inc"'))
        self.assertEqual(self.rules("--enable", "unused-ignore"), [])
