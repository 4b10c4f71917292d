"""Waits and padding that a compiler wrote, taken out again."""

import random
import re
import tempfile
from pathlib import Path

from support import KERNELS, LLVM_VERSION, PROCESSORS, Case, compile_opencl, in_parallel
from support import run, run_json

TARGETS = [
    name for name, row in PROCESSORS.items() if 22 <= int(row["llvm_version"]) <= LLVM_VERSION
]
FAMILIES = "600 701 803 906 908 90a 942 950 1010 1030 1100 1151 1201 1250".split()
BUILDS = [(target, "O2") for target in TARGETS] + [(f"gfx{name}", "O0") for name in FAMILIES]
WAIT = re.compile(r"^\t(s_waitcnt|s_wait_(?:load|ds|km|exp|loadcnt_ds|storecnt_ds)cnt) .*\n", re.M)
NOP = re.compile(r"^\ts_nop (\d+)\n", re.M)
# clang also writes each kernel as a function with a longer name, which nothing calls.
KERNEL = re.compile(r"^[a-z]+:.*?^\.Lfunc_end", re.S | re.M)
SOURCES = {}


def setUpModule():
    with tempfile.TemporaryDirectory() as folder:

        def build(variant):
            target, level = variant
            # With XNACK on, LLVM also pads between clauses, which is no hazard.
            has_xnack = PROCESSORS[target]["xnack"] == "y" and "gfx12" not in target
            output = Path(folder) / f"{target}-{level}.s"
            processor = target + (":xnack-" if has_xnack else "")
            return compile_opencl(KERNELS / "timing.cl", output, processor, f"-{level}", "-S")

        SOURCES.update({path.stem: path.read_text() for path in in_parallel(build, BUILDS)})


def loosened(wait):
    """The wait with its last count one higher."""
    return re.sub(
        r"(0x[0-9a-f]+|\d+)(\)?\n)", lambda count: f"{int(count[1], 0) + 1}{count[2]}", wait
    )


def shortened(nop):
    count = int(nop.split()[1])
    return f"\ts_nop {count - 1}\n" if count else ""


class Mutants(Case):
    def write_mutants(self, pattern, count, changes):
        places = [
            (name, match)
            for name in (f"gfx{family}-O2" for family in FAMILIES)
            for kernel in KERNEL.finditer(SOURCES[name])
            for match in pattern.finditer(SOURCES[name], *kernel.span())
        ]
        for number, (name, match) in enumerate(random.Random(13).sample(places, count)):
            text = SOURCES[name]
            line = text.count("\n", 0, match.start()) + 1
            changed = changes[number % len(changes)](match[0])
            self.write(f"{name}-{line}.s", text[: match.start()] + changed + text[match.end() :])

    def assert_caught(self, share, rules, *flags):
        result = run_json("check", self.folder, *flags)
        self.assertEqual(result["failures"], [])
        mutants = {str(path) for path in self.folder.iterdir()}
        caught = {one["location"]["file"] for one in result["findings"] if one["rule"] in rules}
        missed = sorted(Path(path).name for path in mutants - caught)
        self.assertGreaterEqual(len(caught), share * len(mutants), missed)

    def test_the_compilers_own_output_is_quiet(self):
        for name, text in SOURCES.items():
            self.write(f"{name}.s", text)
        result = run_json("check", self.folder, "--disable", "over-declared")
        self.assertEqual(result["findings"] + result["failures"], [])
        self.assertEqual(result["summary"]["files"], len(BUILDS))

    def test_a_deleted_or_loosened_wait_is_caught(self):
        self.write_mutants(WAIT, 300, [lambda _: "", loosened])
        self.assert_caught(0.98, ["missing-wait"])

    def test_a_deleted_or_shortened_nop_is_caught(self):
        self.write_mutants(NOP, 80, [lambda _: "", shortened])
        self.assert_caught(0.9, ["hazard", "strict-hazard"], "--enable", "strict-hazard")

    def test_fixes_put_all_waits_and_nops_back(self):
        for name in (f"gfx{family}-{level}" for family in FAMILIES for level in ("O0", "O2")):
            self.write(f"{name}.s", NOP.sub("", WAIT.sub("", SOURCES[name])))
        flags = [self.folder, "--disable", "over-declared"]
        broken = {one["location"]["file"] for one in run_json("check", *flags)["findings"]}
        self.assertEqual(len(broken), 2 * len(FAMILIES))
        done = run("check", *flags, "--fix", "--unsafe-fixes", "--werror")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(run_json("check", *flags)["findings"], [])
