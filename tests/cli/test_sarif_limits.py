"""SARIF keeps within what GitHub's manual gives in "SARIF results exceed one or more limits"."""

import gzip
import json
import random

from support import Case, kernel, run
from test_formats import sarif_of


class Limits(Case):
    def test_sarif_has_at_most_25000_results_and_keeps_the_errors(self):
        self.write("a.s", "// gcnregs-ignore: no-such-rule\n" * 260 + kernel("gfx900", ""))
        for index in range(99):
            self.write(f"a{index}.s", (self.folder / "a.s").read_text())
        self.write("z.s", kernel("gfx900", "v_mov_b32 v8, 0"))
        self.write(".gcnregs.yaml", "rules: {invalid-ignore: warning}\n")
        self.write("z/.gcnregs.yaml", "rules: {invalid-ignore: error}")
        self.write("z/z.s", "// gcnregs-ignore: no-such-rule\n" + kernel("gfx900", ""))
        done = run("check", ".", "--format", "sarif", cwd=self.folder)
        self.assertIn("left out 1002 findings", done.stderr)
        sarif = json.loads(done.stdout)["runs"][0]
        levels = [result["level"] for result in sarif["results"]]
        self.assertEqual((len(levels), levels.count("error")), (25000, 2))
        (notice,) = sarif["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("1002 of 26002", notice["message"]["text"])
        self.assertEqual(len(sarif_of(".", "--show-all", cwd=self.folder)["results"]), 26002)

    def test_sarif_is_under_10_mb_after_gzip(self):
        # Random names do not compress: each takes 100 kB, twice in its result.
        names = ["k" + random.Random(seed).randbytes(100_000).hex() for seed in range(70)]
        for index, name in enumerate(names):
            self.write(f"{index}.s", kernel("gfx900", "v_mov_b32 v8, 0", name=name))
        done = run("check", self.folder, "--format", "sarif")
        self.assertIn("left out", done.stderr)
        self.assertIn(len(gzip.compress(done.stdout.encode(), 6)), range(8_000_000, 10_000_000))

    def test_a_result_has_at_most_1000_locations(self):
        # Each call on the way to the instruction gets a note.
        macros = "".join(f".macro m{level + 1}\nm{level}\n.endm\n" for level in range(1100))
        body = ".macro m0\nv_mov_b32 v8, 0\n.endm\n" + macros + "m1100"
        flags = [self.write("k.s", kernel("gfx900", body)), "--max-nesting", 2000]
        (result,) = sarif_of(*flags)["results"]
        self.assertEqual(len(result["locations"] + result["relatedLocations"]), 1000)
        (result,) = sarif_of(*flags, "--show-all")["results"]
        self.assertGreater(len(result["relatedLocations"]), 1100)
