"""What the second release wrote and accepted, in tests/data/second-release, still works."""

from release_support import ReleaseCase, keys_of
from support import DATA, assemble, link, run, run_json

RELEASE = DATA / "second-release"

# Each row changes one setting of the config, and names a source for which that has to show.
SETTINGS = [
    ("devices: [gfx908]", "devices: [gfx900]", "plain.s"),
    ("include-dirs: [include]", "", "plain.s"),
    ("BASE: 5", "BASE: 6", "plain.s"),
    ("wave-size: 64", "", "rdna.s"),
    ("workgroup-size: 128", "", "waits.s"),
    ("lds: 1024", "", "waits.s"),
    ("missing-endpgm: off", "", "no_end.s"),
    ("unused-ignore: on", "", "comments.s"),
    ("vgpr-overflow: warning", "", "legacy.s"),
    ("over-declared: error", "", "waste.s"),
    ("third_party, ", "", "third_party/other.s"),
    (', "*_generated.s"', "", "old_generated.s"),
    ("max-spills: 0", "max-spills: 43", "gemm.s"),
    ("target: MI300X, ", "", "gemm_vega.s"),
    ("max-vgprs: 64, ", "", "gemm.s"),
    ("max-sgprs: 32, ", "", "gemm.s"),
    ("max-lds: 4096, ", "", "gemm.s"),
    (", max-scratch: 0", "", "gemm.s"),
    ('kernel: "^attention", min', "min", "gemm_vega.s"),
    ("min-occupancy: 5", "min-occupancy: 4", "attention.s"),
    ('kernel: "^attention", lds', "lds", "waits.s"),
    ("lds: 32768, ", "", "attention.s"),
    (", workgroup-size: 512", "", "attention.s"),
    ("^legacy_", "^waste", "legacy.s"),
    ("[sgpr-overflow]", "[vgpr-overflow]", "legacy.s"),
    ("require: matrix-cores", "", "matrix.s"),
    ("syntax: clrx", "", "dialect.s"),
    ('["rdna*"]', '["rdna*", "plain*"]', "plain.s"),
]


def places(findings):
    """Leaves out the messages, which a release may reword."""
    return [
        (f["location"]["file"], f["location"]["line"], f["kernel"], f["rule"], f["severity"])
        for f in findings
    ]


def narrowed(value, model):
    """Drops the keys that `model` lacks, since a release may add keys."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: narrowed(item, model[key]) for key, item in value.items() if key in model}
    if isinstance(value, list) and isinstance(model, list) and len(value) == len(model):
        return list(map(narrowed, value, model))
    return value


class Config(ReleaseCase):
    release = RELEASE

    def test_it_gives_the_findings_that_the_release_gave(self):
        then, now = self.stored("findings.json"), self.output("check", "kernels")
        self.assertCountEqual(places(now["findings"]), places(then["findings"]))
        self.assertEqual(narrowed(now["summary"], then["summary"]), then["summary"])
        self.assertEqual(keys_of(then) - keys_of(now), set())

    def test_it_gives_the_figures_that_the_release_gave(self):
        then = self.stored("report.json")["kernels"]
        self.assertEqual(narrowed(self.output("report", "kernels")["kernels"], then), then)

    def results_by_file(self):
        checked, report = (run_json(name, "kernels", cwd=self.copy) for name in ("check", "report"))
        results = {}
        for place in places(checked["findings"]):
            results.setdefault(place[0], []).append(place)
        for kernel in report["kernels"]:
            results.setdefault(kernel["file"], []).append(kernel)
        return results

    def test_each_setting_has_an_effect(self):
        before = self.results_by_file()
        for old, new, source in SETTINGS:
            with self.subTest(old):
                self.write("copy/.gcnregs.yaml", (RELEASE / ".gcnregs.yaml").read_text())
                self.edit(".gcnregs.yaml", old, new)
                file = f"kernels/{source}"
                self.assertNotEqual(self.results_by_file().get(file), before.get(file))

    def test_each_kind_of_comment_hides_its_finding(self):
        command = ["check", "kernels/comments.s", "--isolated"]
        self.assertEqual(self.output(*command)["findings"], [])
        self.edit("kernels/comments.s", "gcnregs-ignore", "once")
        self.assertCountEqual(
            [finding["rule"] for finding in self.output(*command)["findings"]],
            ["sgpr-overflow", "uninitialized-read", "vgpr-overflow"],
        )


class Baseline(ReleaseCase):
    release = RELEASE

    def new(self, *arguments):
        # A baseline does not record unused-ignore, which the config turns on.
        findings = self.new_findings(*arguments, "--disable", "unused-ignore")
        return [(finding["kernel"], finding["rule"]) for finding in findings]

    def build(self, name):
        path = self.write(f"copy/{name}", b"")
        link(assemble(self.copy / "kernels/waits.s", path, "gfx900"))
        return name

    def test_each_entry_hides_a_finding(self):
        self.assertEqual(self.stored("baseline.json")["version"], 2)
        inputs = ["kernels", self.build("build/libk.so.1.0")]
        self.assertEqual(self.new(*inputs, "--enable", "unused-baseline"), [])

    def test_the_entry_of_a_binary_holds_for_its_next_version(self):
        binary = self.build("build-ci/libk.so.1.1")
        found = self.output("check", binary, "--isolated")["findings"]
        self.assertEqual([finding["rule"] for finding in found], ["missing-wait"])
        self.assertEqual(self.new("kernels", binary), [])

    def test_a_new_finding_is_reported(self):
        self.edit("kernels/waits.s", "s_endpgm", "s_mov_b32 s40, 0\ns_endpgm")
        self.assertEqual(self.new("kernels"), [("waits", "sgpr-overflow")])

    def test_a_worse_amount_is_reported_but_a_better_one_is_not(self):
        self.edit("kernels/gemm.s", "spill_count: 43", "spill_count: 31")
        self.assertEqual(self.new("kernels"), [])
        self.edit("kernels/gemm.s", "spill_count: 31", "spill_count: 44")
        self.assertEqual(self.new("kernels"), [("gemm", "budget")])


class SavedReport(ReleaseCase):
    release = RELEASE

    def test_each_figure_is_read_back(self):
        then = self.stored("report.json")
        self.assertIn("kernels.resources.vgprs", keys_of(then))
        now = self.output("report", "report.json")
        for key in ("kernels", "targets"):
            self.assertEqual(narrowed(now[key], then[key]), then[key])

    def test_no_kernel_differs_from_its_source(self):
        self.assert_report_matches_the_sources()

    def test_a_lost_wave_is_worse(self):
        self.edit("kernels/waste.s", "next_free_vgpr 128", "next_free_vgpr 256")
        changed = self.output("diff", "report.json", "kernels")["kernels"]
        self.assertEqual([(k["name"], k["status"]) for k in changed], [("waste", "worse")])


class AnnotatedSource(ReleaseCase):
    release = RELEASE

    def test_annotations_are_stripped_and_renewed(self):
        old, original = ((RELEASE / name).read_text() for name in ("annotated.s", "original.s"))
        self.assert_stripped_and_renewed(old, original)

    def test_the_old_figures_give_way_to_those_of_changed_code(self):
        self.edit("annotated.s", ".set v_tmp, 47", ".set v_tmp, 2")
        self.assertEqual(run("annotate", "-i", "annotated.s", cwd=self.copy).returncode, 0)
        renewed = (self.copy / "annotated.s").read_text()
        self.assertNotIn("v47", renewed)
        self.assertEqual(renewed.count("//@regs pairs ("), 1)
        self.assertIn("//@regs   referenced  3 VGPRs", renewed)
