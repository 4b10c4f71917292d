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
# The chips whose code also waits for the VALU and for address translations, in both of their modes.
NEWEST = [(f"gfx{name}", level) for name in ("1201", "1250") for level in ("O2", "expert")]
BUILDS += [build for build in NEWEST if build not in BUILDS]
FLAGS = {"expert": ["-O2", "-mllvm", "-amdgpu-expert-scheduling-mode"]}
WAIT = re.compile(r"^\t(s_waitcnt|s_wait_(?:load|ds|km|exp|loadcnt_ds|storecnt_ds)cnt) .*\n", re.M)
NOP = re.compile(r"^\ts_nop (\d+)\n", re.M)
# After s_wait_xcnt 0 no access needs its sources any more, so LLVM's next wait for them is idle.
ALU_WAIT = re.compile(r"^(?!(?<=s_wait_xcnt 0x0\n).*alu depctr_vm_vsrc)\ts_wait_alu .*\n", re.M)
TRANSLATION_WAIT = re.compile(r"^\ts_wait_xcnt .*\n", re.M)
# LLVM 23 starts each kernel of gfx1250 with global_wb and v_nop, whatever code follows.
VECTOR_NOP = re.compile(r"^(?<!\tglobal_wb\n)\tv_nop\n", re.M)
STRICT = ["--enable", "strict-hazard"]
TIMING_RULES = ["missing-wait", "hazard", "strict-hazard"]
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
            flags = FLAGS.get(level, [f"-{level}"])
            return compile_opencl(KERNELS / "timing.cl", output, processor, *flags, "-S")

        SOURCES.update({path.stem: path.read_text() for path in in_parallel(build, BUILDS)})


def loosened(wait):
    """The wait with its last count one higher."""
    return re.sub(
        r"(0x[0-9a-f]+|\d+)(\)?\n)", lambda count: f"{int(count[1], 0) + 1}{count[2]}", wait
    )


def shortened(nop):
    count = int(nop.split()[1])
    return f"\ts_nop {count - 1}\n" if count else ""


def vgprs_in(text):
    ranges = re.findall(r"\bv\[?(\d+):?(\d*)", text)
    return {number for low, high in ranges for number in range(int(low), int(high or low) + 1)}


def lines_before(match):
    """The lines that run before a match, the latest first. At a loop's head they go on from the
    loop's end, and they stop at any other label."""
    for line in reversed(match.string[: match.start()].splitlines()):
        if label := re.match(r"([.\w]+):", line):
            rest = match.string[match.end() :]
            end = re.search(rf"^\ts_cbranch_\w+ {re.escape(label[1])}$", rest, re.M)
            yield from reversed(rest[: end.start() if end else 0].splitlines())
            return
        yield line


def is_idle(wait):
    """Whether a wait for sources protects a register whose last reader another wait has already
    retired. LLVM 23 writes such waits."""
    if not re.fullmatch(r"\ts_wait_alu depctr_vm_vsrc\(\d+\)\n", wait[0]):
        return False
    writer = re.search(r"^\t(v|global|ds)_.*", wait.string[wait.end() :], re.M)[0]
    written = vgprs_in(" ".join(half.split(",")[0] for half in writer.split("::")))
    counters = {"global_load": ("loadcnt", "xcnt"), "ds_": ("dscnt",)}
    # For each kind of access, how many of the next older ones may still be in flight.
    in_flight = dict.fromkeys(counters, 64)
    for line in lines_before(wait):
        for kind, names in counters.items():
            if count := re.match(rf"\ts_wait_(?:{'|'.join(names)}) (\w+)", line):
                in_flight[kind] = min(in_flight[kind], int(count[1], 0))
            elif line.startswith(f"\t{kind}"):
                if written & vgprs_in(line.partition(",")[2] if "_load" in line else line):
                    return in_flight[kind] <= 0
                in_flight[kind] -= 1
    return False


class Mutants(Case):
    def write_mutants(self, pattern, count, changes, builds=None):
        places = [
            (name, match)
            for name in builds or (f"gfx{family}-O2" for family in FAMILIES)
            for kernel in KERNEL.finditer(SOURCES[name])
            for match in pattern.finditer(SOURCES[name], *kernel.span())
            if not is_idle(match)
        ]
        self.assertGreater(len(places), 5)
        chosen = random.Random(13).sample(places, count) if count else places
        for number, (name, match) in enumerate(chosen):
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
        result = run_json("check", self.folder, "--disable", "over-declared", *STRICT)
        # docs/errata.md has these two, for which LLVM pads too little.
        known = {("gfx9-4-generic:xnack-", "matrix-then-read")}
        known |= {("gfx1251", "wmma-coexecution")} if LLVM_VERSION == 22 else set()
        # At -O0, LLVM 23 relies on a branch to drain xcnt, and then removes that branch.
        known |= {("gfx1250", "overwrite:s_or_saveexec_b32")} if LLVM_VERSION == 23 else set()
        self.assertEqual({(one["target"], one["cause"]) for one in result["findings"]}, known)
        self.assertEqual(result["failures"], [])
        self.assertEqual(result["summary"]["files"], len(BUILDS))

    def test_a_deleted_or_loosened_wait_is_caught(self):
        self.write_mutants(WAIT, 300, [lambda _: "", loosened])
        self.assert_caught(0.98, ["missing-wait"])

    def test_a_deleted_or_shortened_nop_is_caught(self):
        self.write_mutants(NOP, 80, [lambda _: "", shortened])
        self.assert_caught(0.9, ["hazard", "strict-hazard"], *STRICT)

    def assert_deletions_caught(self, pattern, *builds):
        self.write_mutants(pattern, None, [lambda _: ""], builds)
        self.assert_caught(0.95, TIMING_RULES, *STRICT)

    def test_each_nop_of_gfx950(self):
        self.assert_deletions_caught(NOP, "gfx950-O2")

    def test_each_alu_wait(self):
        self.assert_deletions_caught(ALU_WAIT, "gfx1201-O2")

    def test_each_alu_wait_of_expert_mode(self):
        self.assert_deletions_caught(ALU_WAIT, "gfx1201-expert", "gfx1250-expert")

    def test_each_wait_for_translations(self):
        self.assert_deletions_caught(TRANSLATION_WAIT, "gfx1250-O2")

    def test_each_vector_nop(self):
        self.assert_deletions_caught(VECTOR_NOP, "gfx1250-O2")

    def test_fixes_put_all_waits_and_nops_back(self):
        for name in (f"gfx{family}-{level}" for family in FAMILIES for level in ("O0", "O2")):
            self.write(f"{name}.s", NOP.sub("", WAIT.sub("", SOURCES[name])))
        flags = [self.folder, "--disable", "over-declared"]
        broken = {one["location"]["file"] for one in run_json("check", *flags)["findings"]}
        self.assertEqual(len(broken), 2 * len(FAMILIES))
        done = run("check", *flags, "--fix", "--unsafe-fixes", "--werror")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertEqual(run_json("check", *flags)["findings"], [])
