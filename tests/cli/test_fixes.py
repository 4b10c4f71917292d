"""--fix, --diff, and the diff command."""

import shutil
import subprocess

from support import DATA, KERNELS, Case, compile_opencl, kernel, run, run_json, table

UNDER_DECLARED = ("vgpr-overflow", "agpr-overflow", "agpr-overlap", "sgpr-overflow")
UNDER_DECLARED += ("undeclared-register", "stale-count")
SHARED = """\
.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.macro define name, last
.text
\\name:
  v_mov_b32 v[\\last], 0
  s_endpgm
.rodata
.amdhsa_kernel \\name
  .amdhsa_next_free_vgpr {}
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.endm
define a, 11
define b, {}
"""


class Fixes(Case):
    def fixed(self, source, *flags):
        path = self.write("k.s", source)
        run("check", "--fix", path, *flags)
        return path.read_bytes().decode()

    def test_the_cases(self):
        cases = shutil.copytree(DATA / "cases", self.folder / "cases")
        run("check", "--fix", "--unsafe-fixes", cases)
        for case in table("cases/cases.tsv"):
            name = case["case"]
            with self.subTest(name):
                original = (DATA / "cases" / name / "good.s").read_bytes()
                self.assertEqual((cases / name / "good.s").read_bytes(), original)
                if case["rule"] in (*UNDER_DECLARED, "over-declared"):
                    self.assertEqual(run_json("check", cases / name)["findings"], [])

    def test_only_the_numbers_change(self):
        def saved(vgprs, sgprs):
            metadata = dict(vgpr_count=f"{vgprs} # caf\xe9", sgpr_count=sgprs)
            counts = dict(next_free_vgpr=f"{vgprs:#x} // v", next_free_sgpr=sgprs)
            text = kernel("gfx900", "v_mov_b32 v8, 0\ns_mov_b32 s40, 0", metadata, **counts)
            return "\ufeff" + text.replace("\n", "\r\n").rstrip()

        path = self.write("k.s", saved(8, 16))
        path.chmod(0o750)
        shown = run("check", "--diff", "k.s", cwd=self.folder)
        self.assertEqual((shown.returncode, path.read_bytes().decode()), (1, saved(8, 16)))
        self.assertEqual(run("check", "--fix", path).returncode, 0)
        self.assertEqual(path.read_bytes().decode(), saved(9, 41))
        self.assertEqual(path.stat().st_mode & 0o777, 0o750)

    def test_the_patch_applies(self):
        source = kernel("gfx90a", "v_mov_b32 v5, 0\nv_accvgpr_write_b32 a1, 0", {"vgpr_count": 8})
        expected = self.fixed(source)
        self.assertIn("accum_offset 8", expected)
        path = self.write("k.s", source)
        patch = run("check", "--diff", "k.s", cwd=self.folder).stdout
        subprocess.run(["patch", "-sp0"], input=patch, text=True, cwd=self.folder, check=True)
        self.assertEqual(path.read_text(), expected)

    def test_expressions_and_lower_counts_are_unsafe(self):
        for body, before, after in [
            ("v_mov_b32 v8, 0", "max(4, 8)", 9),
            ("v_mov_b32 v8, 0", 256, 9),
        ]:
            source = kernel("gfx900", body, next_free_vgpr=before)
            self.assertEqual(self.fixed(source), source)
            expected = kernel("gfx900", body, next_free_vgpr=after)
            self.assertEqual(self.fixed(source, "--unsafe-fixes"), expected)

    def test_what_is_left_alone(self):
        self.write("n.inc", kernel("gfx900", "v_mov_b32 v8, 0"))
        for source in [
            kernel("gfx900", "s_set_gpr_idx_on s0, 0", next_free_vgpr=256),
            kernel("gfx900", "v_mov_b32 v64, 0", {"max_flat_workgroup_size": 1024}),
            kernel("gfx900", "v_mov_b32 v8, 0 // gcnregs-ignore: vgpr-overflow"),
            '.include "n.inc"\n',
        ]:
            self.assertEqual(self.fixed(source, "--unsafe-fixes"), source)

    def test_it_says_why_there_is_no_fix(self):
        self.write("n.inc", kernel("gfx900", "v_mov_b32 v8, 0"))
        for source, reason in [
            (kernel("gfx900", "v_mov_b32 v8, 0", next_free_vgpr="4+4"), "--unsafe-fixes"),
            (kernel("gfx900", "v_mov_b32 v64, 0", {"max_flat_workgroup_size": 1024}), "not fit"),
            ('.include "n.inc"\n', "may include this file"),
        ]:
            done = run("check", "--diff", self.write("k.s", source))
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(reason, done.stderr)

    def test_a_fix_that_breaks_a_budget_holds_up_no_other(self):
        def source(count):
            other = kernel("gfx900", "v_mov_b32 v8, 0", name="other", next_free_vgpr=count)
            return kernel("gfx900", "v_mov_b32 v40, 0") + other.split("\n", 1)[1]

        self.assertEqual(self.fixed(source(8), "--min-occupancy", 8), source(9))

    def test_a_shared_directive_suits_all_its_kernels(self):
        self.assertEqual(self.fixed(SHARED.format(8, 20)), SHARED.format(21, 20))
        self.assertEqual(self.fixed(SHARED.format(8, 199)), SHARED.format(200, 199))
        self.assertEqual(
            self.fixed(SHARED.format(256, 99), "--unsafe-fixes"), SHARED.format(100, 99)
        )
        only_a = self.fixed(SHARED.format(256, 99), "--unsafe-fixes", "--kernel", "a")
        self.assertEqual(only_a, SHARED.format(256, 99))


class Differences(Case):
    def test_optimisation_removes_scratch(self):
        slow, fast = (
            compile_opencl(KERNELS / "mixed.cl", self.folder / f"{level}.o", "gfx906", level, "-c")
            for level in ("-O0", "-O2")
        )
        saved = self.write("old.json", run("report", slow, "--format", "json").stdout)
        for old in (slow, saved):
            (saxpy,) = run_json("diff", old, fast, "--kernel", "^saxpy$")["kernels"]
            self.assertEqual((saxpy["status"], saxpy["changes"]["scratch_bytes"][1]), ("better", 0))
        self.assertEqual(run("diff", fast, slow).returncode, 1)
        self.assertRegex(run("diff", saved, slow).stdout, "^10 kernels: 10 same; findings were not")

    def test_only_growth_that_costs_fails(self):
        def side(folder, **kernels):
            for name, count in kernels.items():
                source = kernel(
                    "gfx900", f"v_mov_b32 v{count - 1}, 0", name=name, next_free_vgpr=count
                )
                self.write(f"{folder}/{name}.s", source)
            return self.folder / folder

        old = side("old", grows=8, gone=8)
        done = run("diff", old, side("free", grows=24, new_one=8), "--format", "markdown")
        self.assertEqual(done.returncode, 0)
        self.assertIn("| changed | gfx900 | grows | vgprs 8 to 24", done.stdout)
        self.assertIn("| new | gfx900 | new\\_one |", done.stdout)
        self.assertIn("1 changed, 1 new, 1 gone", done.stdout)
        done = run("diff", old, side("costly", grows=25))
        self.assertEqual(done.returncode, 1)
        self.assertIn("waves per simd 10 to 9", done.stdout)
        self.assert_refused(run("diff", old, self.write("x.json", '{"a": 1}')), "no report")

    def test_a_saved_run_that_failed_does_not_pass(self):
        self.write("old/a.s", kernel("gfx900", "", name="a"))
        self.write("old/b.s", kernel("gfx900", "", name="b"))
        broken = self.write("b.s", kernel("gfx900", "v_nonsense", name="b"))
        report = run("report", self.folder / "old/a.s", broken, "--format", "json").stdout
        done = run("diff", self.folder / "old", self.write("new.json", report))
        self.assert_refused(done, "new.json", "could not read all")
