"""What annotate says of a compiler's kernels: variables, source lines, loops and spills."""

import collections
import re
import shutil

from support import KERNELS, Case, compile_opencl, in_parallel, llvm, run, run_json

ATTENTION = KERNELS / "attention.hip"
HIP = ["-x", "hip", "-nogpuinc", "-nogpulib", "--offload-device-only"]
# It has loops three deep, an array in scratch that is no spill, and too many uniform values.
NESTED = """\
kernel void nested(global int* out, int n) {
  int table[64], kept[128];
  #pragma unroll
  for (int i = 0; i < 128; ++i) __asm volatile("s_mov_b32 %0, 1" : "=s"(kept[i]));
  for (int i = 0; i < n; ++i) {
    table[out[i] & 63] = i;
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < j; ++k) {
        #pragma unroll
        for (int m = 0; m < 128; ++m) __asm volatile("s_cmp_eq_u32 %0, 0" :: "s"(kept[m]) : "scc");
      }
  }
  out[0] = table[n & 63] + table[3];
}
"""


def line_with(text, source=ATTENTION):
    return 1 + [text in line for line in source.read_text().splitlines()].index(True)


def annotation_of(path):
    return run_json("annotate", path)["kernels"][0]


def spill_totals(annotation):
    totals = collections.Counter()
    for spill in (row["spill"] for row in annotation["rows"] if "spill" in row):
        totals[spill["place"], spill["reload"]] += spill["registers"]
    return totals


class Attention(Case):
    def compile(self, processor, kind="-c", source=ATTENTION, sizes=(64, 1024)):
        flags = [*HIP, "-O2", "-g"]
        flags += ["--no-gpu-bundle-output", f"-DDIM={sizes[0]}", f"-DTHREADS={sizes[1]}"]
        output = self.folder / f"{processor}-{sizes[0]}.{'s' if kind == '-S' else 'co'}"
        llvm("clang", *flags, f"--offload-arch={processor}", kind, source, "-o", output)
        return output

    def test_the_first_screen_names_the_variables_and_lines(self):
        for kind in ("-c", "-S"):
            screen = "\n".join(
                run("annotate", self.compile("gfx942", kind)).stdout.splitlines()[:20]
            )
            # The peak lies in the inlined `dot`, which is charged to its call.
            self.assertRegex(screen, rf"peak +attention.hip:{line_with('= dot(')} .*float score")
            self.assertIn(f"64 VGPRs: acc, attention.hip:{line_with('float acc[')}", screen)
            self.assertRegex(
                screen, rf"spills .*\n.* VGPRs: query, attention.hip:{line_with('float query[')}"
            )

    def test_a_constant_is_not_named_for_the_line_before_it(self):
        names = {group["name"] for group in annotation_of(self.compile("gfx906"))["spilled"]}
        self.assertLessEqual({"query", "acc"}, names)
        self.assertNotIn("row", names)  # The first values of `acc` carry its line.

    def test_the_marked_spills_are_the_compilers_own(self):
        builds = [("gfx906", (64, 1024)), ("gfx908", (64, 1024)), ("gfx942", (64, 1024))]
        builds += [("gfx1100", (128, 256)), ("gfx908", (60, 1024))]  # The last spills to AGPRs.

        def both(build):
            return [self.compile(build[0], kind, sizes=build[1]) for kind in ("-S", "-c")]

        for source, binary in in_parallel(both, builds):
            lines, annotation = source.read_text().splitlines(), annotation_of(source)
            commented = {
                number: bool(re.search("Folded Reload|accvgpr_read", line))
                for number, line in enumerate(lines, 1)
                if re.search("Folded (Spill|Reload)|Reload Reuse", line)
            }
            # LLVM 23 puts the comment for a whole clause of spills on its s_clause.
            for number in list(commented):
                if clause := re.match(r"\ts_clause (\w+)", lines[number - 1]):
                    later = enumerate(lines[number:], number + 1)
                    code = [place for place, line in later if re.match(r"\t[a-z]", line)]
                    members = code[: int(clause[1], 0) + 1]
                    commented.update(dict.fromkeys(members, commented.pop(number)))
            marked = {
                row["line"]: row["spill"]["reload"]
                for row in annotation["rows"]
                if row.get("spill", {}).get("place") in ("scratch", "agpr")
            }
            self.assertEqual(marked, commented, source.name)
            totals = spill_totals(annotation_of(binary))
            self.assertEqual(totals, spill_totals(annotation))
            counted = int(re.search(r"vgpr_spill_count: (\d+)", source.read_text())[1])
            self.assertGreater(counted, 0)
            self.assertEqual(totals["scratch", False] + totals["agpr", False], counted)

    def test_each_source_line_has_its_text_loops_and_share_of_the_spills(self):
        annotation = annotation_of(self.compile("gfx906"))
        lines = {line["line"]: line for line in annotation["source_lines"]}
        for number, line in lines.items():
            self.assertEqual(line["text"], ATTENTION.read_text().splitlines()[number - 1])
        depths = [
            lines[line_with(text)]["loop_depth"] for text in ("= queries[", "= dot(", "/ total")
        ]
        self.assertEqual(depths, [0, 1, 0])
        self.assertEqual(
            sum(line["spills"] for line in lines.values()), annotation["spills"]["vgprs"]
        )
        most = max(line["live"]["vgprs"] for line in lines.values())
        self.assertEqual(most, annotation["live"]["vgprs"])

    def test_a_source_that_is_gone_leaves_lines_and_a_note(self):
        copy = shutil.copy(ATTENTION, self.folder / "gone.hip")
        binary = self.compile("gfx942", source=copy)
        copy.unlink()
        text = run("annotate", binary).stdout
        self.assertRegex(text, rf"peak +gone.hip:{line_with('= dot(')} ")
        self.assertRegex(text, r"note .*gone.hip")

    def test_github_and_sarif_point_at_the_source_line(self):
        binary = self.compile("gfx942")
        flags = ["check", binary, "--max-vgprs", "8", "--format"]
        self.assertRegex(
            run(*flags, "github").stdout,
            rf"file=\S*attention.hip,line={line_with('KERNEL attention')}::",
        )
        self.assertRegex(run(*flags, "sarif").stdout, r'"uri": *"[^"]*attention.hip"')


class Nested(Case):
    def setUp(self):
        super().setUp()
        source = self.write("nested.cl", NESTED)
        self.assembly, self.binary = (
            compile_opencl(source, self.folder / name, "gfx90a", "-O2", flag)
            for name, flag in (("k.s", "-S"), ("k.o", "-c"))
        )

    def test_lanes_are_spills_and_an_array_in_scratch_is_none(self):
        text = self.assembly.read_text()
        self.assertIn("buffer_store_dword", text)
        expected = {("lane", False): int(re.search(r"sgpr_spill_count: (\d+)", text)[1])}
        expected["lane", True] = text.split(".Lfunc_end")[0].count("v_readlane_b32")
        self.assertEqual(spill_totals(annotation_of(self.binary)), expected)

    def test_the_depth_of_each_block_is_the_compilers(self):
        depth, expected = 0, {}
        for number, line in enumerate(self.assembly.read_text().splitlines(), 1):
            depth = 0 if re.match(r"\.LBB|; %bb", line) else depth
            if found := re.search(r"(?:Loop Header:|in Loop: \S+) Depth=(\d)", line):
                depth = int(found[1])
            expected[number] = depth
        # A block of the compiler's may end in two branches, and the second then leaves the loop.
        rows = [
            row for row in annotation_of(self.assembly)["rows"] if "s_branch" not in row["text"]
        ]
        depths = [row.get("loop_depth", 0) for row in rows]
        self.assertEqual(depths, [expected[row["line"]] for row in rows])
        self.assertEqual(max(depths), 3)

    def test_each_branch_names_a_label_at_its_target(self):
        text = run("annotate", self.binary).stdout
        branches = re.findall(r"\+0x(\w+) +s_c?branch\w* (\S+)", text)
        listed = llvm("llvm-objdump", "-d", self.binary)
        targets = re.findall(r"s_c?branch.*<nested\+0x(\w+)>", listed)
        places = dict(re.findall(r"(?m)^(\S+):.*\n +\+0x(\w+) ", text))
        self.assertEqual([places[label] for _, label in branches], targets)
        self.assertGreater(len(targets), 3)


class Unoptimised(Case):
    def test_spills_count_from_the_frame_pointer(self):
        source = self.write(
            "k.hip",
            "__attribute__((global)) void k(int* p, int n) {\n"
            "  for (int i = 0; i < n; ++i) if (p[i] > 3) p[i] = 0;\n"
            "}",
        )
        path = self.folder / "k.s"
        llvm("clang", *HIP, "-O0", "--offload-arch=gfx906", "-S", source, "-o", path)
        lines = path.read_text().splitlines()
        rows = annotation_of(path)["rows"]
        marked = [row["line"] for row in rows if row.get("spill", {}).get("place") == "scratch"]
        self.assertEqual(
            marked, [row["line"] for row in rows if "Folded" in lines[row["line"] - 1]]
        )
        self.assertTrue(marked)


class Callees(Case):
    def test_no_value_is_named_for_the_pointer_that_it_is_stored_through(self):
        source = self.write(
            "k.cl",
            "__attribute__((noinline)) float f(float x) { return x * x; }\n"
            "__attribute__((noinline)) float g(float x) { return f(x) * 3; }\n"
            "kernel void k(global float* p) {\n"
            "  float sum = p[4] * p[5];\n"
            "  p[0] = p[1] * p[2] + g(p[3]);\n"
            "  p[9] = sum;\n"
            "}",
        )
        binary = compile_opencl(source, self.folder / "k.o", "gfx90a", "-O2", "-g", "-c")
        annotation = run_json("annotate", binary, "--kernel", "^k$")["kernels"][0]
        names = {group["name"] for group in annotation["peak"]["groups"] + annotation["spilled"]}
        self.assertEqual(names, {None, "sum"})

    def test_an_inlined_function_names_what_it_assigns_to(self):
        source = self.write(
            "k.hip",
            "static __attribute__((device, always_inline)) void add(float (&sum)[16], float* p) {\n"
            "  for (int i = 0; i < 16; ++i)\n"
            "    sum[i] += p[i * 64 + __builtin_amdgcn_workitem_id_x()];\n"
            "}\n"
            "__attribute__((global)) void k(float* p, int n) {\n"
            "  float sum[16] = {};\n"
            "  for (int j = 0; j < n; ++j)\n"
            "    add(sum, p + j * 1024);\n"
            "  for (int i = 0; i < 16; ++i) p[i] = sum[i];\n"
            "}",
        )
        path = self.folder / "k.s"
        llvm("clang", *HIP, "-O2", "-g", "--offload-arch=gfx906", "-S", source, "-o", path)
        self.assertIn("16 VGPRs: sum,", run("annotate", path).stdout)

    def test_the_kernel_comes_first(self):
        source = self.write(
            "k.cl",
            "__attribute__((noinline)) static int callee(global int* p) { return p[1] * p[7]; }\n"
            "kernel void k(global int* p) { p[0] = callee(p); }",
        )
        binary = compile_opencl(source, self.folder / "k.o", "gfx90a", "-O2", "-c")
        symbols = [row["symbol"] for row in annotation_of(binary)["rows"] if "symbol" in row]
        self.assertEqual(symbols, ["k", "callee"])
