"""What the first release wrote and accepted, in tests/data/first-release, still works."""

import json
import re
import shlex
import shutil

from support import DATA, Case, run, run_json

RELEASE = DATA / "first-release"
INTERFACE = json.loads((RELEASE / "interface.json").read_text())


def keys_of(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, prefix)}
    if not isinstance(value, dict):
        return set()
    below = (keys_of(item, f"{prefix}{key}.") for key, item in value.items())
    return {prefix + key for key in value}.union(*below)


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


class StoredFiles(Case):
    def test_the_config_gives_the_findings_that_the_baseline_recorded(self):
        recorded = json.loads((RELEASE / "baseline.json").read_text())["baseline"]
        found = run_json("check", "kernels", cwd=RELEASE)["findings"]
        self.assertLessEqual(
            {(entry["kernel"], entry["rule"]) for entry in recorded},
            {(finding["kernel"], finding["rule"]) for finding in found},
        )

    def test_the_baseline_hides_those_but_not_worse_ones(self):
        copy = shutil.copytree(RELEASE, self.folder / "copy")
        command = ["check", "kernels", "--baseline", "baseline.json"]
        self.assertEqual(run_json(*command, cwd=copy)["findings"], [])
        spills = copy / "kernels/spills.s"
        spills.write_text(spills.read_text().replace("43", "44"))
        self.assertEqual(
            [f["kernel"] for f in run_json(*command, cwd=copy)["findings"]], ["spills"]
        )

    def test_no_kernel_differs_from_the_saved_report(self):
        saved = json.loads((RELEASE / "report.json").read_text())["kernels"]
        compared = run_json("diff", "report.json", "kernels", cwd=RELEASE)
        self.assertEqual(compared["summary"]["same"], len(saved))
        read = run_json("report", "report.json", cwd=RELEASE)["kernels"]
        self.assertCountEqual([k["referenced"] for k in read], [k["referenced"] for k in saved])

    def test_annotations_are_stripped_and_renewed(self):
        for name in ("annotated.s", "annotated_clrx.s"):
            old = (RELEASE / name).read_text()
            plain = run("annotate", "-", "--strip", stdin=old).stdout
            self.assertEqual(plain, re.sub(r"(?m)^(//|#)@regs .*\n| *(//|#)@live .*", "", old))
            paths = [self.write("old.s", old), self.write("plain.s", plain)]
            self.assertEqual([run("annotate", "-i", path).returncode for path in paths], [0, 0])
            self.assertEqual(*(path.read_text() for path in paths))
