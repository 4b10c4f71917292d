"""Each rule's page in docs/rules.md has the same parts, and its example gets the rule's finding."""

import re

from support import ROOT, Case, kernel, run

SECTIONS = re.split(r"(?m)^## (.*)\n", (ROOT / "docs/rules.md").read_text(encoding="utf-8"))
PAGES = dict(zip(SECTIONS[1::2], SECTIONS[2::2]))
PARTS = re.compile(
    r"""\n(?P<summary>(?:.+\n){1,2})
        \nWhy\ it\ matters:\ (?:.+\n)+
        \nExample(?:\ for\ (?P<device>gfx\w+)|.*):\n
        \n```(?P<language>\w+)\n(?P<example>(?:[^`\n].*\n)+)```\n
        \nFix:\ """,
    re.VERBOSE,
)


def source_of(rule, device, example):
    """Completes an excerpt. Below its `...` stand directives of the descriptor, and metadata."""
    if device is None:
        return example
    code, _, settings = example.partition("  ...\n")
    directives = dict(re.findall(r"\.amdhsa_(\w+) (\d+)", settings))
    metadata = dict(re.findall(r"\.(\w+): (.+)", settings)) or None
    if rule == "misaligned":  # The example has the kernel's label in it.
        return kernel(device, "", name="second").replace("second:", code)
    end = "" if rule == "missing-endpgm" else "s_endpgm"
    return kernel(device, code, metadata, end=end, **directives)


class RulePages(Case):
    def test_each_rule_has_one_page(self):
        rules = [line.split()[0] for line in run("explain").stdout.splitlines()[1:]]
        self.assertCountEqual(SECTIONS[1::2], rules)

    def test_a_page_starts_with_what_why_example_and_fix(self):
        for rule, page in PAGES.items():
            with self.subTest(rule):
                self.assertTrue(PARTS.match(page), page)

    def test_an_example_in_assembly_gets_the_finding_of_its_rule(self):
        for rule, page in PAGES.items():
            parts = PARTS.match(page)
            if parts and parts["language"] == "asm":
                with self.subTest(rule):
                    source = source_of(rule, parts["device"], parts["example"])
                    findings = self.findings(source, "--enable", rule)
                    self.assertIn(rule, [finding["rule"] for finding in findings])

    def test_the_manual_fits_a_string_literal(self):
        # The program embeds the file, and with -Wpedantic clang warns about a longer literal.
        self.assertLess((ROOT / "docs/rules.md").stat().st_size, 65536)
