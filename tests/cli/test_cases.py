"""The pairs in tests/data/cases, and the samples."""

import re

from support import DATA, ROOT, Case, assemble, lines_of, run, run_json, table, text_of

RULES = [line.split()[0] for line in run("explain").stdout.splitlines()[1:]]
CASES = table("cases/cases.tsv")


def check(path, *flags):
    return run_json("check", path, "--enable", "maybe-uninitialized", *flags)["findings"]


def check_case(case, path):
    return check(path, "--enable", case["rule"])


class Cases(Case):
    def test_each_fault_gets_its_rule_at_its_line(self):
        self.assertEqual(len(CASES), 58)
        for case in CASES:
            with self.subTest(case["case"]):
                findings = check_case(case, DATA / "cases" / case["case"] / "bad.s")
                self.assertEqual({finding["rule"] for finding in findings}, {case["rule"]})
                self.assertIn(case["line"], map(str, lines_of(findings[0])))

    def test_a_fault_of_timing_has_both_lines_and_the_right_value(self):
        value = r"(?:vm|lgkm)cnt\(\d\)|s_wait_loadcnt \d|\d+ wait states?|s_nop \d|\d VALU|0xff\w+"
        for case in CASES:
            if case["rule"] in ("missing-wait", "lds-wait", "lds-race", "hazard"):
                with self.subTest(case["case"]):
                    (finding,) = check(DATA / "cases" / case["case"] / "bad.s")
                    self.assertEqual(
                        lines_of(finding)[:2], [int(case["line"]), int(case["related_line"])]
                    )
                    for expected in re.findall(value, case["right_value"]):
                        self.assertIn(expected, text_of(finding))

    def test_each_repair_is_silent(self):
        for case in table("cases/cases.tsv"):
            with self.subTest(case["case"]):
                self.assertEqual(check_case(case, DATA / "cases" / case["case"] / "good.s"), [])

    def test_a_fault_is_found_in_the_object_too(self):
        # Only a source says what was declared, and has names.
        for case in CASES:
            if case["rule"] not in ("assembler", "undeclared-register", "clobbered-name"):
                with self.subTest(case["case"]):
                    source = DATA / "cases" / case["case"] / "bad.s"
                    both = "-mattr=+wavefrontsize32,+wavefrontsize64"
                    flags = [both] if "wave32" in case["case"] else []
                    built = assemble(source, self.folder / "k.o", case["target"], *flags)
                    rules = {finding["rule"] for finding in check_case(case, built)}
                    self.assertEqual(rules, {case["rule"]})

    def test_only_the_broken_sample_has_a_finding(self):
        findings = check(ROOT / "samples")
        self.assertEqual(
            [(finding["location"]["file"], finding["rule"]) for finding in findings],
            [(str(ROOT / "samples/copy_broken.s"), "vgpr-overflow")],
        )

    def test_each_rule_has_a_page(self):
        for rule in RULES:
            page = run("explain", rule).stdout
            self.assertTrue(page.startswith(f"## {rule}\n"))
            self.assertIn("```", page)
            self.assertIn("Fix: ", page)
        self.assert_refused(run("explain", "vgpr-overflw"), "'vgpr-overflow'")
