"""What clang compiles for every processor, against the compiler and an independent count."""

import re
import tempfile
from pathlib import Path

import oracle
from support import KERNELS, PROCESSORS, Case, assemble, compile_opencl, in_parallel, llvm
from support import LLVM_VERSION, llvm_path, run_json

TARGETS = [
    name for name, row in PROCESSORS.items() if 22 <= int(row["llvm_version"]) <= LLVM_VERSION
]
BUILDS = [(target, level) for target in TARGETS for level in ("O0", "O2")]
SCRATCH = tempfile.TemporaryDirectory()
BUILT = Path(SCRATCH.name)


def build(variant):
    target, level = variant
    stem = BUILT / f"{target}-{level}"
    source = compile_opencl(KERNELS / "mixed.cl", f"{stem}.s", target, f"-{level}", "-S")
    if target.startswith("gfx13"):  # llvm-mc 23 refuses a wait that clang 23 writes.
        compile_opencl(KERNELS / "mixed.cl", f"{stem}.o", target, f"-{level}", "-c")
    else:
        assemble(source, f"{stem}.o", target)
    llvm("ld.lld", "-shared", f"{stem}.o", "-o", f"{stem}.hsaco")


def setUpModule():
    in_parallel(build, BUILDS)


def tearDownModule():
    SCRATCH.cleanup()


def reports(suffix):
    kernels = run_json("report", *BUILT.glob(f"*{suffix}"))["kernels"]
    return {(Path(kernel["file"]).stem, kernel["name"]): kernel for kernel in kernels}


def oracle_rows(path):
    processor, sections, symbols = oracle.read_elf(path.read_bytes())
    listing = oracle.disassemble(llvm_path("llvm-objdump"), path, processor)
    for kernel in oracle.find_kernels(sections, symbols, listing):
        if not any(re.match(r"s_swap_?pc", line) for line in kernel.lines):
            yield dict(zip(oracle.COLUMNS[1:], oracle.describe(kernel, processor, {})))


def with_setting(source, kernel, directive, value):
    pattern = rf"(\.amdhsa_kernel {kernel}\n(?:.*\n)*?\s*\.amdhsa_{directive}) .*"
    changed, count = re.subn(pattern, rf"\1 {value}", source, count=1)
    assert count == 1
    return changed


class Compiled(Case):
    def test_there_is_no_finding(self):
        result = run_json("check", BUILT, "--disable", "over-declared")
        # LLVM 22 pads a WMMA too little on gfx1251; see docs/errata.md.
        known = {("gfx1251", "wmma-coexecution")} if LLVM_VERSION == 22 else set()
        self.assertEqual({(one["target"], one["cause"]) for one in result["findings"]}, known)
        self.assertEqual(result["failures"], [])
        self.assertEqual(result["summary"]["files"], 3 * len(BUILDS))

    def test_source_and_objects_give_the_same_counts(self):
        sources = reports(".s")
        self.assertGreaterEqual(len(sources), 8 * len(BUILDS))
        for suffix in (".o", ".hsaco"):
            objects = reports(suffix)
            self.assertEqual(sources.keys(), objects.keys())
            for key, kernel in sources.items():
                self.assertTrue(kernel["referenced"]["exact"], key)
                for figure in ("referenced", "instructions", "allocated", "occupancy"):
                    self.assertEqual(kernel[figure], objects[key][figure], (key, suffix))

    def test_counts_agree_with_llvm_objdump_where_there_is_no_call(self):
        kernels = reports(".hsaco")
        paths = sorted(BUILT.glob("gfx[!67]*.hsaco"))
        compared = 0
        for path, rows in zip(paths, in_parallel(lambda path: list(oracle_rows(path)), paths)):
            for row in rows:
                ours = kernels[path.stem, row["kernel"]]["referenced"]
                self.assertEqual(
                    [ours["vgprs"], ours["agprs"], ours["sgprs"], ours["vcc"]],
                    [row["used_vgprs"], row["used_agprs"], row["used_sgprs"], row["uses_vcc"] == 1],
                    (path.name, row["kernel"]),
                )
                compared += 1
        self.assertGreaterEqual(compared, 3 * len(paths))

    def test_gfx6_and_gfx7_counts_agree_with_the_compilers_text(self):
        kernels, compared = reports(".hsaco"), 0
        for path in BUILT.glob("gfx[67]*.s"):
            for name, body in re.findall(
                r"^(\w+):(.*?)^\.Lfunc_end", path.read_text(), re.S | re.M
            ):
                lines = re.findall(r"^\t([a-z]+_\w+[^;\n]*)", body, re.M)
                if (path.stem, name) not in kernels or "s_swappc" in body:
                    continue
                used = {"v": 0, "s": 0}
                for file, single, last in oracle.REGISTER.findall("\n".join(lines)):
                    used[file] = max(used[file], int(single or last) + 1)
                ours = kernels[path.stem, name]
                self.assertEqual(
                    [
                        ours["referenced"]["vgprs"],
                        ours["referenced"]["sgprs"],
                        ours["instructions"],
                    ],
                    [used["v"], used["s"], len(lines)],
                    (path.name, name),
                )
                compared += 1
        self.assertGreaterEqual(compared, 6 * 9)

    def test_a_count_below_the_need_is_caught(self):
        kernels = reports(".s")
        for kind in ("vgpr", "sgpr"):
            expected = set()
            for target, level in BUILDS:
                stem, row = f"{target}-{level}", PROCESSORS[target]
                if kind == "sgpr" and row["total_sgprs"] == "-":
                    continue
                source = (BUILT / f"{stem}.s").read_text()
                for name in re.findall(r"\.amdhsa_kernel (\w+)", source):
                    used, offset = (
                        kernels[stem, name][key] for key in ("referenced", "accum_offset")
                    )
                    need = used[f"{kind}s"]
                    if kind == "vgpr" and used["agprs"]:
                        need = max(need, (offset or 0) + used["agprs"])
                    if need < 2:
                        continue
                    source = with_setting(source, name, f"next_free_{kind}", need - 1)
                    if kind == "vgpr" and offset and offset > need - 1:
                        source = with_setting(source, name, "accum_offset", (need + 2) // 4 * 4)
                    expected.add((stem, name))
                self.write(f"{kind}/{stem}.s", source)
            rules = ("vgpr-overflow", "agpr-overflow", "sgpr-overflow", "undeclared-register")
            caught = {
                (Path(finding["location"]["file"]).stem, finding["kernel"])
                for finding in run_json("check", self.folder / kind)["findings"]
                if finding["rule"] in rules
            }
            self.assertGreater(len(expected), 200)
            self.assertEqual(caught, expected)

    def test_turning_off_an_input_that_the_code_uses_is_caught(self):
        # Each of these kernels computes an address from the input.
        trials = [(name, "user_sgpr_kernarg_segment_ptr") for name in ("saxpy", "grid", "pressure")]
        trials += [("grid", f"system_sgpr_workgroup_id_{axis}") for axis in "yz"]
        trials += [("saxpy", "system_sgpr_workgroup_id_x")]
        expected = set()
        for target, level in BUILDS:
            source = (BUILT / f"{target}-{level}.s").read_text()
            source = re.sub(r".*amdhsa_user_sgpr_count.*\n", "", source)
            # From gfx12 on, the id X is always there, and either of Y and Z brings the other.
            in_ttmp = target.startswith(("gfx12", "gfx13"))
            for name, setting in trials[:-2] if in_ttmp else trials:
                path = f"{target}-{level}-{name}-{setting}.s"
                if in_ttmp and setting.endswith("_y"):
                    source = with_setting(source, name, "system_sgpr_workgroup_id_z", 0)
                expected.add((str(self.write(path, with_setting(source, name, setting, 0))), name))
        caught = {
            (finding["location"]["file"], finding["kernel"])
            for finding in run_json("check", self.folder)["findings"]
            if finding["rule"] == "uninitialized-read"
        }
        self.assertLessEqual(
            len(expected - caught), len(expected) // 100, sorted(expected - caught)
        )
