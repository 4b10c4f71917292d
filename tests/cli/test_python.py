"""The Python module, from the checkout and with the program that was built."""

import dataclasses
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

from support import GCNREGS, ROOT, Case, assemble, compile_opencl, kernel, run_json

sys.path.insert(0, str(ROOT / "python"))
os.environ["PATH"] = f"{Path(GCNREGS).parent}{os.pathsep}{os.environ['PATH']}"
import gcnregs  # noqa: E402

GOOD = kernel("gfx942", "v_mov_b32 v3, 0")
BAD = kernel("gfx942", "v_mov_b32 v8, 0", accum_offset=8)
HUNGRY = """kernel void k(global volatile float* p) {
  float x[COUNT];
  _Pragma("unroll") for (int i = 0; i < COUNT; ++i) x[i] = p[i];
  _Pragma("unroll") for (int i = 0; i < COUNT; ++i) p[i] = x[i];
}"""


def example(name, **names):
    """Runs the block of docs/python.md that defines a function, and returns that."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    (block,) = [block for block in blocks if f"def {name}(" in block]
    exec(block, names)
    return names[name]


class Module(Case):
    def test_a_false_value_leaves_a_switch_off(self):
        path = self.write("k.s", BAD)
        for value in (0, False, None, ""):
            self.assertFalse(gcnregs.check(path, fix=value))
            self.assertEqual(path.read_text(), BAD)
        self.assertTrue(gcnregs.check(path, fix=1))

    def test_a_path_text_and_bytes_give_the_finding(self):
        path = self.write("-k é.s", BAD)
        built = assemble(path, self.folder / "k.o", "gfx942")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        for source, line in [(path, 4), (path.name, 4), (BAD, 4), (built.read_bytes(), None)]:
            result = gcnregs.check(source)
            self.assertFalse(result)
            (finding,) = result.findings
            self.assertEqual((finding.rule, finding.location.line), ("vgpr-overflow", line))
        self.assertTrue(gcnregs.check(GOOD))

    def test_keywords_are_flags(self):
        self.write("a,b/last.inc", "LAST = 5\n")
        text = kernel("gfx900", '.include "last.inc"\nv_mov_b32 v[LAST+EXTRA], 0')
        text = text.split("\n", 1)[1]

        def check(extra, **options):
            folder = self.folder / "a,b"
            return gcnregs.check(text, include_dirs=folder, defines={"EXTRA": extra}, **options)

        self.assertTrue(check(2, device="vega10", werror=False))
        self.assertTrue(check(3, device="vega10", disable=["budget", "vgpr-overflow"]))
        self.assertFalse(check(2, device="vega10", max_vgprs=0))
        grid = check(3, device=["gfx900", "gfx906"]).grid
        self.assertEqual([(row.device, row.status) for row in grid],
                         [("gfx900", "fail"), ("gfx906", "fail")])  # fmt: skip
        self.assertTrue(check(3, config=self.write("c", "devices: gfx900\nrules:\n"
                                                   "  vgpr-overflow: warning")))  # fmt: skip
        self.assertFalse(check(3, config=self.folder / "c", werror=True))

    def test_what_was_not_checked_raises(self):
        self.write("bad.s", BAD)
        self.write("lost.s", "version https://git-lfs.github.com/spec/v1\n")
        with self.assertRaisesRegex(gcnregs.Error, "lost.s") as caught:
            gcnregs.check(self.folder)
        self.assertEqual(len(caught.exception.result.findings), 1)
        for call, says in [
            (lambda: gcnregs.check("s_endpgm"), "No such file"),
            (lambda: gcnregs.check(b""), "empty"),
            (lambda: gcnregs.check(GOOD, max_vgpr=3), "--max-vgpr"),
            (lambda: gcnregs.report(kernel("gfx942", "v_nonsense v0")), "invalid instruction"),
            (lambda: gcnregs.info("gfx1"), "gfx1"),
            (lambda: gcnregs.occupancy("gfx900", vgprs=257), "at most 256"),
        ]:
            self.assertRaisesRegex(gcnregs.Error, says, call)

    def test_devices(self):
        # CDNA3 has 512 VGPRs, given out by 8: 100 take 104, and five waves allow 96.
        self.assertEqual(gcnregs.info("MI300X").total_vgprs_wave64, 512)
        self.assertIn("gfx1100", gcnregs.info("RDNA3").members)
        answer = gcnregs.occupancy("MI300X", vgprs=100, workgroup_size=(64, 4))
        self.assertEqual((answer.waves_per_simd, answer.shed_vgprs), (4, 4))

    def test_the_dataclasses_hold_all_of_the_json(self):
        samples = ROOT / "samples"
        for result, command in [
            (gcnregs.check(samples), ["check", samples]),
            (gcnregs.report(samples), ["report", samples]),
            (gcnregs.info("RDNA3"), ["info", "RDNA3"]),
            (gcnregs.occupancy("gfx900", vgprs=70), ["occupancy", "gfx900", "--vgprs", 70]),
        ]:
            fields = {**dataclasses.asdict(result), "schema": 1}
            fields.pop("ok", None)
            self.assertEqual(fields, run_json(*command), "python/gcnregs/results.py is behind")


class Examples(Case):
    def test_a_configuration_that_spills_is_dropped(self):
        is_worth_timing = example("is_worth_timing")
        source = self.write("k.cl", HUNGRY)
        # gfx900 has 256 VGPRs, and 64 KiB of LDS for four SIMDs.
        for count, lds, expected in [(8, 0, True), (8, 65536, False), (300, 0, False)]:
            built = compile_opencl(source, self.folder / "k", "gfx900", "-O1", f"-DCOUNT={count}")
            compiled = SimpleNamespace(
                asm={"hsaco": built.read_bytes()}, metadata=SimpleNamespace(shared=lds)
            )
            self.assertEqual(is_worth_timing(compiled), expected)
        self.assertGreater(gcnregs.report(built).kernels[0].spills.vgprs, 0)

    def test_the_assertion_names_the_finding(self):
        name = "test_the_generated_kernel_is_clean"
        example(name, generate_kernel=lambda: GOOD)()
        with self.assertRaisesRegex(AssertionError, r"^<stdin>:4: error: .*v8.*\[vgpr-overflow\]$"):
            example(name, generate_kernel=lambda: BAD)()
