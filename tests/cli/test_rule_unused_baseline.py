"""unused-baseline: an entry of the baseline that matches no finding."""

from rule_support import OVERFLOW, Tree
from support import kernel


class UnusedBaseline(Tree):
    def test_an_entry_is_unused_once_its_fault_is_gone(self):
        flags = ("--baseline", "b.json", "--enable", "unused-baseline")
        self.write("k.s", kernel("gfx900", OVERFLOW))
        self.check("--write-baseline", "b.json")
        self.assertEqual(self.rules(*flags), [])
        self.write("k.s", kernel("gfx900", ""))
        self.assertEqual(self.rules(*flags), ["unused-baseline"])
