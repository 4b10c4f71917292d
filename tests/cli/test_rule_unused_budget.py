"""unused-budget: a budget or a launch of the config that matches no kernel."""

from rule_support import Tree
from support import kernel, run_json


class UnusedBudget(Tree):
    def test_one_for_paths_that_are_gone_is_reported_by_a_check_of_the_tree(self):
        self.write("new/k.s", kernel("gfx900", ""))
        self.write(".gcnregs.yaml", "overrides: [{paths: old, budgets: [{max-vgprs: 8}]}]")
        self.assertEqual(self.rules(), ["unused-budget"])
        self.assertEqual(run_json("check", self.folder / "new")["findings"], [])
        self.write("old/k.s", kernel("gfx900", ""))
        self.assertEqual(self.rules(), [])

    def test_a_launch_that_matches_no_kernel_is_reported(self):
        self.write("k.s", kernel("gfx900", ""))
        for pattern, rules in (("^k$", []), ("^old$", ["unused-budget"])):
            self.write(".gcnregs.yaml", f"launches: [{{kernel: {pattern}, lds: 64}}]")
            self.assertEqual(self.rules(), rules)
