"""What the first release wrote and accepted, in tests/data/first-release, still works."""

import json
import re
import shlex

from release_support import ReleaseCase, keys_of
from support import DATA, Case, run, run_json

RELEASE = DATA / "first-release"
INTERFACE = json.loads((RELEASE / "interface.json").read_text())


class Interface(Case):
    def test_each_flag_is_still_there(self):
        for command, flags in INTERFACE["flags"].items():
            offered = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", run(command, "--help").stdout)
            self.assertEqual(set(flags.split()) - set(offered), set(), command)

    def test_each_rule_keeps_its_name(self):
        for rule in INTERFACE["rules"].split():
            self.assertEqual(run("explain", rule).returncode, 0, rule)

    def test_each_command_keeps_its_exit_code_and_json_keys(self):
        for command, then in INTERFACE["json"].items():
            done = run(*shlex.split(command), "--format", "json", cwd=RELEASE)
            lost = set(then["keys"].split()) - keys_of(json.loads(done.stdout))
            # CHANGELOG.md has the one exception: diff fails for kernels that bring new findings.
            status = 1 if command == "diff kernels/waste.s kernels" else then["exit"]
            self.assertEqual((done.returncode, lost), (status, set()), command)

    def test_the_columns_of_csv_keep_their_places(self):
        header = run("report", "kernels", "--format", "csv", cwd=RELEASE).stdout.splitlines()[0]
        columns = INTERFACE["csv"].split(",")
        self.assertEqual(header.split(",")[: len(columns)], columns)


class StoredFiles(ReleaseCase):
    release = RELEASE

    def test_the_config_gives_the_findings_that_the_baseline_recorded(self):
        recorded = json.loads((RELEASE / "baseline.json").read_text())["baseline"]
        found = run_json("check", "kernels", cwd=RELEASE)["findings"]
        self.assertLessEqual(
            {(entry["kernel"], entry["rule"]) for entry in recorded},
            {(finding["kernel"], finding["rule"]) for finding in found},
        )

    def test_the_baseline_hides_those_but_not_worse_ones(self):
        self.assertEqual(self.new_findings("kernels"), [])
        self.edit("kernels/spills.s", "43", "44")
        self.assertEqual([f["kernel"] for f in self.new_findings("kernels")], ["spills"])

    def test_no_kernel_differs_from_the_saved_report(self):
        self.assert_report_matches_the_sources()

    def test_annotations_are_stripped_and_renewed(self):
        for name in ("annotated.s", "annotated_clrx.s"):
            old = (RELEASE / name).read_text()
            plain = re.sub(r"(?m)^(//|#)@regs .*\n| *(//|#)@live .*", "", old)
            self.assert_stripped_and_renewed(old, plain)
