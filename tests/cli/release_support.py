"""Helpers for the suites that open the files of earlier releases."""

import json
import shutil

from support import Case, run, run_json


def keys_of(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, prefix)}
    if not isinstance(value, dict):
        return set()
    below = (keys_of(item, f"{prefix}{key}.") for key, item in value.items())
    return {prefix + key for key in value}.union(*below)


class ReleaseCase(Case):
    """Works on a copy of the folder that a subclass names in `release`."""

    def setUp(self):
        super().setUp()
        self.copy = shutil.copytree(self.release, self.folder / "copy")

    def stored(self, name):
        return json.loads((self.release / name).read_text())

    def output(self, *arguments):
        result = run_json(*arguments, cwd=self.copy)
        self.assertEqual(result.get("failures", []), [])
        return result

    def edit(self, name, old, new):
        text = (self.copy / name).read_text()
        self.assertIn(old, text)
        (self.copy / name).write_text(text.replace(old, new))

    def new_findings(self, *arguments):
        return self.output("check", *arguments, "--baseline", "baseline.json")["findings"]

    def assert_report_matches_the_sources(self):
        saved = self.stored("report.json")["kernels"]
        compared = self.output("diff", "report.json", "kernels")
        self.assertEqual(compared["summary"]["same"], len(saved))
        read = self.output("report", "report.json")["kernels"]
        self.assertCountEqual([k["referenced"] for k in read], [k["referenced"] for k in saved])

    def assert_stripped_and_renewed(self, old, plain):
        """Stripping `old` gives `plain`, and annotating either gives the same text."""
        self.assertNotEqual(old, plain)
        self.assertEqual(run("annotate", "-", "--strip", stdin=old).stdout, plain)
        paths = [self.write("old.s", old), self.write("plain.s", plain)]
        self.assertEqual([run("annotate", "-i", path).returncode for path in paths], [0, 0])
        self.assertEqual(*(path.read_text() for path in paths))
