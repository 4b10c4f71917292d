"""Runs the tool, and writes small kernels for it."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
KERNELS = ROOT / "tests/kernels"
GCNREGS = os.environ.get("GCNREGS", str(ROOT / "build/bin/gcnregs"))
LLVM_VERSION = int(os.environ.get("GCNREGS_LLVM", "22"))  # The one that the tool is built with.
os.environ.pop("GCNREGS_DEVICE", None)


def table(path):
    with open(DATA / path, newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert rows
    return rows


PROCESSORS = {row["name"]: row for row in table("facts/processors.tsv")}


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def llvm_path(name):
    """Debian adds the version to a program's name, and conda-forge does not."""
    path = shutil.which(f"{name}-{LLVM_VERSION}") or shutil.which(name)
    assert path, f"the tests need {name} of LLVM {LLVM_VERSION}"
    return path


# clang-offload-bundler looks for llvm-objcopy by its plain name.
os.environ["PATH"] += os.pathsep + str(Path(llvm_path("llvm-mc")).resolve().parent)


def llvm(name, *arguments, stdin=None):
    done = subprocess.run(
        [llvm_path(name), *map(str, arguments)], input=stdin, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{name} {arguments}: {done.stderr}"
    return done.stdout


def assemble(source, output, processor, *flags):
    triple = "-triple=amdgcn-amd-amdhsa"
    llvm("llvm-mc", triple, f"-mcpu={processor}", "-filetype=obj", source, "-o", output, *flags)
    return output


def link(path):
    """Replaces an object by the code object that a loader takes."""
    llvm("ld.lld", "-shared", path, "-o", path)
    return path


def compile_opencl(source, output, processor, *flags):
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={processor}", "-nogpulib"]
    version = "1.2" if processor.startswith("gfx6") else "2.0"  # gfx6 has no generic pointers.
    language = ["-x", "cl", f"-cl-std=CL{version}", "-fvisibility=default", "-w"]
    llvm("clang", *target, *language, *flags, source, "-o", output)
    return output


def run(*arguments, stdin="", cwd=None, env=None):
    return subprocess.run(
        [GCNREGS, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
    )


def run_json(*arguments, **options):
    done = run(*arguments, "--format", "json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def lines_of(finding):
    return [finding["location"]["line"]] + [note["location"]["line"] for note in finding["notes"]]


def text_of(finding):
    return "\n".join([finding["message"]] + [note["message"] for note in finding["notes"]])


def kernel(target, body, metadata=None, name="k", end="s_endpgm", **directives):
    """A source whose body starts at line 4. Directives lose their ".amdhsa_"."""
    settings = {"next_free_vgpr": 8, "next_free_sgpr": 16}
    if PROCESSORS[target.split(":")[0]]["unified_register_file"] == "y":
        settings["accum_offset"] = 4
    settings.update(directives)
    lines = [f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"', ".text", f"{name}:", body, end]
    lines += [".rodata", ".p2align 6", f".amdhsa_kernel {name}"]
    lines += [f"  .amdhsa_{key} {value}" for key, value in settings.items()]
    lines += [".end_amdhsa_kernel"]
    if metadata is not None:
        keys = dict(name=name, symbol=f"{name}.kd", kernarg_segment_size=0, kernarg_segment_align=8)
        keys.update(group_segment_fixed_size=0, private_segment_fixed_size=0, wavefront_size=64)
        keys.update(sgpr_count=102, vgpr_count=512, max_flat_workgroup_size=256)
        keys.update(metadata)
        lines += [".amdgpu_metadata", "---", "amdhsa.version: [1, 2]", "amdhsa.kernels:", "  -"]
        lines += [f"    .{key}: {value}" for key, value in keys.items()]
        lines += ["...", ".end_amdgpu_metadata"]
    return "\n".join(lines) + "\n"


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def findings(self, source, *flags):
        result = run_json("check", "-", *flags, stdin=source)
        self.assertEqual(result["failures"], [])
        return result["findings"]

    def measure(self, source, *flags):
        result = run_json("report", "-", *flags, stdin=source)
        self.assertEqual(len(result["kernels"]), 1, result)
        return result["kernels"][0]

    def assert_fires(self, rule, source, *flags, says="", line=None):
        """The source gets this finding and no other."""
        findings = self.findings(source, *flags)
        self.assertEqual([finding["rule"] for finding in findings], [rule], findings)
        self.assertIn(says, text_of(findings[0]))
        if line is not None:
            self.assertEqual(findings[0]["location"]["line"], line)
        return findings[0]

    def assert_quiet(self, source, *flags):
        self.assertEqual(self.findings(source, *flags), [])

    def assert_refused(self, done, *phrases):
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)
