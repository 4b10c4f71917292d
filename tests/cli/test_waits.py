"""The waits in `annotate`."""

import re

from rule_support import LOAD, wait_source
from support import Case, run, run_json


class Annotation(Case):
    LINES = [LOAD.format(1), LOAD.format(2), "s_load_dwordx2 s[4:5], s[0:1], 0"]
    TEXT = wait_source("gfx906", *LINES, "s_waitcnt vmcnt(1) lgkmcnt(0)", "s_waitcnt vmcnt(1)")

    def test_a_wait_names_its_loads_and_can_be_stripped(self):
        for flags in ([], ["--map"]):
            text = run("annotate", "-", *flags, stdin=self.TEXT).stdout
            self.assertEqual(
                re.findall(r"s_waitcnt.*? ((?:retires|in flight).*)", text),
                ["retires v1, s[4:5], in flight: v2", "in flight: v2"],
            )
            self.assertEqual(run("annotate", "-", "--strip", stdin=text).stdout, self.TEXT)

    def test_words_that_a_user_added_are_kept(self):
        text = run("annotate", "-", stdin=self.TEXT).stdout.replace("v2\n", "v2, or so I hope\n")
        self.assertIn("or so I hope", run("annotate", "-", "--strip", stdin=text).stdout)

    def test_json_has_the_rows(self):
        first = run_json("annotate", "-", stdin=self.TEXT)["kernels"][0]["waits"][0]
        loads = [(load["registers"], load["row"], load["retired"]) for load in first["loads"]]
        self.assertEqual(first["row"], 3)
        self.assertEqual(loads, [("v1", 0, True), ("v2", 1, False), ("s[4:5]", 2, True)])
