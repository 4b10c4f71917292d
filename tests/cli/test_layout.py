"""Where a rule's code and tests lie, and which code may walk the edges of the graph."""

import re

from support import ROOT, Case, run

NOT_ABOUT_A_KERNEL = {
    "assembler",
    "unused-budget",
    "invalid-ignore",
    "unused-ignore",
    "unused-baseline",
}
MAY_WALK_EDGES = {ROOT / "lib/analysis/cfg", ROOT / "lib/analysis/dataflow"}
EDGES = re.compile(r"\.successors\b|\bPredecessors\b")
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/
      | R"(\w*)\(.*?\)\1" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])'""",
    re.DOTALL | re.VERBOSE,
)


def code_of(path):
    """The lines of a C++ file, without its comments and literals."""
    text = path.read_text(encoding="utf-8")
    return COMMENT_OR_LITERAL.sub(lambda found: " " + "\n" * found[0].count("\n"), text).split("\n")


class Layout(Case):
    def test_each_rule_has_files_under_its_name(self):
        rules = [line.split()[0] for line in run("explain").stdout.splitlines()[1:]]
        self.assertLess(NOT_ABOUT_A_KERNEL, set(rules))
        paths = []
        for rule in rules:
            name = rule.replace("-", "_")
            paths.append(f"tests/cli/test_rule_{name}.py")
            if rule not in NOT_ABOUT_A_KERNEL:
                paths.append(f"lib/rules/{name}.cpp")
        self.assertEqual([path for path in paths if not (ROOT / path).is_file()], [])

    def test_only_cfg_and_dataflow_walk_the_edges(self):
        paths = sorted([*ROOT.glob("lib/**/*.cpp"), *ROOT.glob("lib/**/*.h")])
        self.assertTrue(paths)
        places = [
            f"{path.relative_to(ROOT)}:{number}"
            for path in paths
            if MAY_WALK_EDGES.isdisjoint(path.parents)
            for number, line in enumerate(code_of(path), 1)
            if EDGES.search(line)
        ]
        self.assertEqual(places, [])
