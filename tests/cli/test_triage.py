"""Many kernels in few lines, and builds that fail only for what got worse."""

import json
import os
import subprocess

from support import GCNREGS, Case, assemble, kernel, run, run_json


def spilling(spills, name="k", target="gfx906", vgprs=8, body=""):
    body += f"\nv_mov_b32 v{vgprs - 1}, 0"
    return kernel(target, body, {"vgpr_spill_count": spills}, name, next_free_vgpr=vgprs)


def instance(size):
    """The symbol of a template of rocPRIM's kind."""
    return f"_ZN7rocprim6detail27device_segmented_radix_sortILi{size}ENS_14default_configEEEvPKfPfj"


class Reports(Case):
    def setUp(self):
        super().setUp()
        for size in (8, 16, 128):
            self.write(f"k{size}.s", spilling(size, instance(size), vgprs=size))

    def test_a_saved_report_gives_what_its_input_gave(self):
        saved = self.write("saved.json", run("report", self.folder, "--format", "json").stdout)
        for flags in (
            [],
            ["--sort", "spills", "--top", 2],
            ["--kernel", "<16,", "--format", "csv"],
            ["--lds", 32768, "--format", "markdown"],
        ):
            self.assertEqual(*(run("report", path, *flags).stdout for path in (saved, self.folder)))
        self.assertEqual(*(run_json("report", path)["kernels"] for path in (saved, self.folder)))
        self.assert_refused(run("report", saved, "-d", "gfx1100"), "nothing was checked")
        self.assert_refused(run("report", self.write("other.json", "{}")), "it is no report")

    def test_rows_fit_the_terminal_and_their_names_select_one_kernel(self):
        for width in (80, 100, 160, 400):
            text = run("report", self.folder, env={"COLUMNS": str(width)}).stdout
            heading, *rows = text.split("\n\n")[0].splitlines()
            self.assertLessEqual(max(map(len, rows)), width)
            for row, size in zip(rows, (128, 16, 8)):
                found = run_json("report", self.folder, "--kernel", row[heading.index("kernel") :])
                self.assertEqual([item["name"] for item in found["kernels"]], [instance(size)])


class Folding(Case):
    def test_a_shared_finding_becomes_a_count(self):
        for index in range(60):
            self.write(f"k{index}.s", kernel("gfx900", f"v_mov_b32 v{8 + index}, 0"))
        self.write("other.s", kernel("gfx900", "s_mov_b32 s90, 0"))
        done = run("check", self.folder)
        self.assertEqual((done.returncode, done.stdout.count(": error: ")), (1, 4))
        self.assertRegex(done.stdout, r"57 more like this(.*\n)+61 errors")
        self.assertEqual(run("check", self.folder, "--show-all").stdout.count(": error: "), 61)
        self.assertEqual(len(run_json("check", self.folder)["findings"]), 61)
        self.assertRegex(
            run("check", self.folder, "--statistics").stdout,
            r"\nvgpr-overflow +60 +0 +60 +60\nsgpr-overflow +1 ",
        )

    def test_markdown(self):
        self.write("a|b.s", kernel("gfx900", "v_mov_b32 v8, 0"))
        done = run("check", "a|b.s", "gone.s", "--format", "markdown", cwd=self.folder)
        self.assertIn("| error | vgpr-overflow | a\\|b.s:4 | gfx900 | k | references", done.stdout)
        self.assertIn("| not checked |  | gone.s |", done.stdout)


class Ratchet(Case):
    def check(self, path, *flags):
        return run("check", path, "--baseline", "known.json", *flags, cwd=self.folder).returncode

    def test_only_a_kernel_that_got_worse_fails(self):
        for flags, make, known, better, worse in [
            (["--max-spills", 0], spilling, 43, 31, 44),
            (["--min-occupancy", 8], lambda count: spilling(0, vgprs=count), 84, 64, 85),
        ]:
            self.write("k.s", make(known))
            self.assertEqual(self.check("k.s", *flags, "--write-baseline"), 0)
            for amount, code in ((known, 0), (better, 0), (worse, 1)):
                self.write("k.s", make(amount))
                self.assertEqual(self.check("k.s", *flags), code, (flags, amount))

    def test_one_limit_does_not_stand_for_another(self):
        self.write("k.s", spilling(43))
        self.check("k.s", "--max-spills", 0, "--write-baseline")
        self.write("k.s", spilling(0, vgprs=20))
        self.assertEqual(self.check("k.s", "--max-vgprs", 16), 1)

    def test_binaries_of_one_name_are_told_apart_by_their_folders(self):
        def build(path, spills):
            made = assemble(self.write("k.s", spilling(spills)), self.folder / "k.o", "gfx906")
            self.write(path, made.read_bytes())

        build("build/a/libk.so.1.0", 40)
        build("build/b/libk.so.1.0", 10)
        self.check("build", "--max-spills", 0, "--write-baseline")
        for spills, code in ((10, 0), (30, 1)):
            build("ci/b/libk.so.1.1", spills)
            self.assertEqual(self.check("ci", "--max-spills", 0), code)

    def test_a_binary_is_known_in_another_build_folder(self):
        source = self.write("k.s", spilling(43))
        data = assemble(source, self.folder / "k.o", "gfx906").read_bytes()
        for path in ("build/libk.so", "build-ci/libk.so", "build-ci/libother.so"):
            self.write(path, data)
        self.check("build/libk.so", "--max-spills", 0, "--write-baseline")
        self.assertEqual(self.check("build-ci/libk.so", "--max-spills", 0), 0)
        self.assertEqual(self.check("build-ci/libother.so", "--max-spills", 0), 1)


class Patterns(Case):
    def test_an_anchor_passes_over_the_return_type_of_a_template(self):
        source = kernel("gfx906", "", name="_Z4gemmILi8EEvv")
        for pattern, code in (("^gemm<8>", 0), ("^void gemm", 0), ("^emm", 2)):
            self.assertEqual(run("check", "-", "--kernel", pattern, stdin=source).returncode, code)


class Differences(Case):
    def diff(self, old, new):
        for side, sources in (("old", old), ("new", new)):
            for index, source in enumerate(sources):
                self.write(f"{side}/{index}.s", source)
        done = run("diff", "old", "new", "--format", "json", cwd=self.folder)
        return json.loads(done.stdout)["kernels"]

    def test_new_and_gone_kernels_have_figures(self):
        new, gone = self.diff([spilling(3, "a")], [spilling(5, "b")])
        self.assertEqual((new["status"], new["changes"]["spills"]), ("new", [None, 5]))
        self.assertEqual((gone["status"], gone["changes"]["spills"]), ("gone", [3, None]))

    def test_other_template_arguments_are_the_same_kernel(self):
        old = [spilling(0, instance(8)), spilling(0, instance(16))]
        (found,) = self.diff(old, [old[0], spilling(2, instance(32))])
        self.assertEqual((found["status"], found["former_name"]), ("worse", instance(16)))

    def test_other_target_features_are_the_same_kernel(self):
        (found,) = self.diff([spilling(2)], [spilling(0, target="gfx906:xnack-")])
        self.assertEqual((found["status"], found["former_target"]), ("better", "gfx906"))

    def test_a_lower_bound_is_marked(self):
        (found,) = self.diff([spilling(0, vgprs=8)], [spilling(0, vgprs=6, body=".long -1")])
        self.assertEqual(found["exact"]["vgprs"], [True, False])


class LargeReports(Case):
    def test_one_is_read_in_little_memory(self):
        report = run_json("report", "-", stdin=kernel("gfx906", ""))
        report["kernels"] = [{**report["kernels"][0], "name": f"k{n}"} for n in range(10_000)]
        command = [GCNREGS, "report", "--top", "1", self.write("r.json", json.dumps(report))]
        # A sanitizer would otherwise hold on to all that is freed.
        options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
        environment = {**os.environ, "ASAN_OPTIONS": options}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as tool:
            self.assertIn(b" 10000 ", tool.stdout.read())
            self.assertLess(os.wait4(tool.pid, 0)[2].ru_maxrss, 200 << 10)
