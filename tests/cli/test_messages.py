"""How a finding is shown: its length, its place in macros, and its words for HIP."""

import re

from support import Case, assemble, kernel, lines_of, llvm, run, run_json, text_of

LOAD = "global_load_dword v1, v[2:3], off"
START = "v_mov_b32 v2, 0\nv_mov_b32 v3, 0\n"
STORE = "global_store_dword v[2:3], v4, off"
MACROS = """\
.macro use
v_mov_b32 v4, v1
.endm
.macro outer
use
.endm
"""


class Length(Case):
    def test_a_long_name_stands_once_and_is_one_that_kernel_takes(self):
        name = "_Z4gemmI" + "N6traits5shapeE" * 60 + "EvPf"
        body = f"{START}{LOAD}\n{STORE[:-7]}v1, off"
        source = self.write("k.s", kernel("gfx906", body, name=name))
        binary = assemble(source, self.folder / "k.o", "gfx906")
        text = run("check", "k.o", cwd=self.folder).stdout
        self.assertLess(max(map(len, text.splitlines())), 200)
        self.assertEqual((text.count("gemm<"), text.count("k.o")), (1, 1))
        self.assertRegex(text, r"(?m)^\+0x8: note: the global_load_dword is issued here")
        shown = re.search("kernel '(.*?)'", text)[1]
        selected = run_json("check", binary, "--kernel", shown)
        self.assertEqual(selected["findings"][0]["kernel"], name)

    def test_a_long_path_into_a_binary_has_a_line_of_its_own(self):
        source = self.write("k.s", kernel("gfx906", "v_mov_b32 v9, 0"))
        binary = assemble(source, self.folder / f"{'k' * 240}.o", "gfx906")
        place, message = run("check", binary).stdout.splitlines()[:2]
        self.assertEqual(place, f"{binary}: +0x0:")
        self.assertRegex(message, "^error: kernel 'k' references v9")

    def test_a_long_line_is_cut_around_its_column(self):
        source = kernel("gfx906", f"/* {'x' * 300} */ v_mov_b32 v9, 0 // {'y' * 300}")
        _, line, caret = run("check", "-", stdin=source).stdout.splitlines()[:3]
        self.assertLess(len(line), 180)
        self.assertTrue(line[caret.index("^"):].startswith("v_mov_b32 v9"), line)

    def test_a_shared_chain_stands_once_and_a_long_one_is_shortened(self):
        macros = f".macro m0\n{LOAD}\nv_mov_b32 v4, v1\n.endm\n"
        macros += "".join(f".macro m{n + 1}\nm{n}\n.endm\n" for n in range(7))
        source = macros + kernel("gfx906", f"{START}m7\n{STORE}")
        finding = self.assert_fires("missing-wait", source)
        self.assertEqual(text_of(finding).count("called here"), 8)
        short = run("check", "-", stdin=source).stdout
        self.assertEqual(re.findall(r"macro '(\w+)'", short), ["m0", "m7"])
        self.assertIn("through 6 more", short)
        self.assertEqual(run("check", "-", "--show-all", stdin=source).stdout.count("called"), 8)


class Macros(Case):
    def test_a_fault_stands_at_the_call_that_causes_it(self):
        source = MACROS + kernel("gfx906", f"{START}{LOAD}\nouter\n{STORE}")
        finding = self.assert_fires("missing-wait", source)
        self.assertEqual(finding["location"]["text"], "outer")
        self.assertEqual(lines_of(finding)[1:3], [2, 5])

    def test_a_fault_of_the_body_stays_there(self):
        macros = f".macro both\n{LOAD}\nv_mov_b32 v4, v1\n.endm\n"
        source = macros + kernel("gfx906", f"{START}both\n{STORE}")
        self.assert_fires("missing-wait", source, line=3)

    def test_an_argument_puts_the_fault_at_the_call(self):
        macros = ".macro clear r\nv_mov_b32 \\r, 0\n.endm\n.macro fixed\nv_mov_b32 v9, 0\n.endm\n"
        self.assert_fires("vgpr-overflow", macros + kernel("gfx906", "clear v9"), line=10)
        self.assert_fires("vgpr-overflow", macros + kernel("gfx906", "fixed"), line=5)


class Causes(Case):
    def fixed(self, source, *flags):
        path = self.write("k.s", source)
        run("check", path, "--fix", *flags)
        return path.read_text()

    def test_a_note_gives_the_count_that_the_fix_writes(self):
        loads = "".join(f"global_load_dword v{n}, v[2:3], off\n" for n in (4, 5, 6))
        uses = "s_waitcnt vmcnt(3)\nv_add_u32 v0, v4, v0\nv_sub_u32 v0, v6, v0\n"
        source = kernel("gfx906", f"{START}{loads}{uses}global_store_dword v[2:3], v0, off")
        findings = self.findings(source)
        self.assertEqual(len(findings), 2)
        for finding in findings:
            self.assertIn("make it s_waitcnt vmcnt(0)", text_of(finding))
        self.assertEqual(self.fixed(source), source.replace("vmcnt(3)", "vmcnt(0)"))

    def test_a_count_that_wraps_is_mended_as_the_note_says(self):
        body = "v_readfirstlane_b32 s4, v0\ns_nop 16\nv_readlane_b32 s5, v0, s4"
        source = kernel("gfx906", body)
        text = text_of(self.assert_fires("hazard", source, says="s_nop 16 gives only 1 wait state"))
        self.assertIn("make this s_nop 3", text)  # The GCN3 manual asks for 4 wait states.
        self.assertEqual(self.fixed(source), source.replace("s_nop 16", "s_nop 3"))
        self.assertNotIn("only", text_of(self.findings(source.replace("nop 16", "nop 1"))[0]))

    def test_offsets_that_are_no_bytes_get_the_usual_advice(self):
        body = "v_mov_b32 v1, 0\nds_write2_b32 v1, v0, v0 offset0:63 offset1:65"
        source = kernel("gfx906", body, group_segment_fixed_size=72)
        self.assertNotIn("units", text_of(self.assert_fires("lds-overrun", source, says="raise")))

    def test_a_name_that_is_like_no_other_gets_no_guess(self):
        source = kernel("gfx906", ".set v_col, 2\nv_mov_b32 v[v_other], 0")
        self.assert_fires("assembler", source, says="pass -D v_other=VALUE")

    def test_a_count_is_fixed_at_its_symbol_unless_the_code_uses_that(self):
        for definition in (".set N, 2", "N = 2"):
            source = kernel("gfx906", f"{definition}\nv_mov_b32 v5, 0", next_free_vgpr="N")
            self.assertEqual(self.fixed(source), source)
            raised = source.replace(definition, definition[:-1] + "6")
            self.assertEqual(self.fixed(source, "--unsafe-fixes"), raised)
        for other in (dict(), dict(group_segment_fixed_size="N")):
            body = "N = 2\nv_mov_b32 v5, " + ("0" if other else "N")
            source = kernel("gfx906", body, next_free_vgpr="N", **other)
            expected = source.replace("vgpr N", "vgpr 6")
            self.assertEqual(self.fixed(source, "--unsafe-fixes"), expected)

    def test_a_misused_name_is_respelled_even_if_its_size_changes(self):
        start = "s_a = 8\ns_mov_b32 s[s_a], 1\ns_cmp_eq_u32 s0, 0\ns_cbranch_scc1 .Lend\n"
        for wrong, operand in [("v[s_a]", "s[s_a]"), ("s_a", "s[s_a]"), ("s_a+0", "s[s_a+0]")]:
            source = kernel("gfx906", f"{start}v_add_u32 v0, v0, {wrong}\n.Lend:", next_free_vgpr=9)
            self.assertEqual(self.fixed(source), source)
            right = source.replace(f"v0, {wrong}", f"v0, {operand}")
            self.assertEqual(self.fixed(source, "--unsafe-fixes"), right)
        # The longer instruction would move the target of a branch that is written as a number.
        body = f"{start}v_add_u32 v0, v0, v[s_a]".replace(".Lend", "1")
        source = kernel("gfx906", body, next_free_vgpr=9)
        self.assertEqual(self.fixed(source, "--unsafe-fixes"), source)


class Hip(Case):
    def compile(self, body, *flags, before=""):
        """The body starts at line 2 of k.hip."""
        head = 'extern "C" __attribute__((global)) void k(float* p) {'
        self.write("k.hip", f"{before}{head}\n{body}\n}}\n")
        output = self.folder / ("k.s" if "-S" in flags else "k.co")
        target = ["--offload-arch=gfx942", "--cuda-device-only", "--no-gpu-bundle-output"]
        language = ["-x", "hip", "-nogpuinc", "-nogpulib", "-O2", "-g"]
        llvm("clang", *language, *target, *flags, self.folder / "k.hip", "-o", output)
        return output

    def texts(self, path):
        return [text_of(finding) for finding in run_json("check", path)["findings"]]

    def test_registers_that_are_not_declared_go_to_the_clobbers(self):
        writes = "\\n".join(f"v_accvgpr_write_b32 a{n}, 0" for n in range(4))
        for flags in (["-S"], []):
            texts = self.texts(self.compile(f'asm volatile("{writes}"); *p = 1;', *flags))
            self.assertTrue(texts)
            for text in texts:
                self.assertIn("add a0-a3 to the clobbers", text)
                self.assertNotIn("there too", text)
            declared = f'asm volatile("{writes}" ::: "a0", "a1", "a2", "a3"); *p = 1;'
            self.assertEqual(self.texts(self.compile(declared, *flags)), [])

    def test_an_output_over_an_input_has_to_be_early(self):
        loads = "global_load_dword %0, %2, off\\nglobal_load_dword %1, %2, off offset:4"
        body = f'float a, b; asm volatile("{loads}\\ns_waitcnt vmcnt(0)" '
        body += ': "=v"(a), "=v"(b) : "v"(p)); *p = a + b;'
        (finding,) = run_json("check", self.compile(body, "-S"))["findings"]
        self.assertIn('make this output "=&v"', text_of(finding))
        self.assertIsNone(finding["fix"])
        self.assertEqual(self.texts(self.compile(body.replace('"=v"', '"=&v"'), "-S")), [])

    def test_a_comment_on_the_line_of_cpp_ignores_a_finding(self):
        load = 'float a; asm volatile("global_load_dword %0, %1, off" : "=v"(a) : "v"(p));'
        comment = "// gcnregs-ignore: missing-wait"
        for flags in (["-S"], []):
            for body, count in [
                (f"{load}\n*p = a * 3;", 1),
                (f"{load} {comment}\n*p = a * 3;", 0),
                (f"{load} (void)'\"'; {comment}\n*p = a * 3;", 0),
                (f"{comment}\n{load}\n*p = a * 3;", 0),
                (f"{load}\n*p = a * 3;\np[1] = 0; {comment}", 1),
                (f'{load} (void)"{comment}";\n*p = a * 3;', 1),
            ]:
                self.assertEqual(len(self.texts(self.compile(body, *flags))), count, body)

    def test_a_comment_counts_only_once_it_is_compiled(self):
        load = 'float a; asm volatile("global_load_dword %0, %1, off" : "=v"(a) : "v"(p));'
        output = self.compile(f"{load}\n*p = a * 3;")
        source = self.folder / "k.hip"
        source.write_text("// gcnregs-ignore-file: missing-wait\n" + source.read_text())
        done = run("check", output)
        self.assertEqual(done.returncode, 1)
        self.assertIn("has changed since it was compiled", done.stderr)

    def test_a_source_is_told_to_be_compiled(self):
        self.write("k.hip", 'void f() { asm(R"(\nv_mov_b32 v0, 0\n)"); }\n')
        done = run("check", "k.hip", "-d", "MI210", cwd=self.folder)
        self.assert_refused(done, "hipcc --cuda-device-only --offload-arch=gfx90a -O3 -g -S k.hip")

    def test_scratch_that_is_no_spill_is_explained(self):
        body = "float local[64];\nfor (int i = 0; i < 64; ++i) local[i] = p[i];\n"
        text = run("annotate", self.compile(body + "*p = local[(int)p[64]];")).stdout
        self.assertRegex(text, r"scratch +its \d+ B are no spills, but local variables")
        self.assertIn("first used at k.hip:3", text)
        self.assertNotIn("no spills", run("annotate", self.compile(body + "*p = local[3];")).stdout)

    def test_a_kernel_that_spills_is_not_told_to_shed_registers(self):
        spills = dict(vgpr_spill_count=835, sgpr_spill_count=0)
        for metadata, says in [(spills, "already spills 835 VGPRs"), ({}, "shed 2 VGPRs")]:
            source = kernel("gfx906", "v_mov_b32 v65, 0", metadata, next_free_vgpr=66)
            text = run("annotate", "-", stdin=source).stdout
            self.assertIn(says, text)
            self.assertEqual("shed" in text, not metadata)
            self.assertEqual(self.measure(source)["next_wave"]["already_spills"], bool(metadata))


class Diff(Case):
    def diff(self, old, new, *flags):
        return run("diff", self.write("old/k.s", old), self.write("new/k.s", new), *flags)

    def test_a_new_finding_is_worse_and_an_old_one_is_not(self):
        good = kernel("gfx906", f"{START}{LOAD}\ns_waitcnt vmcnt(0)\nv_mov_b32 v4, v1\n{STORE}")
        bad = good.replace("vmcnt(0)", "vmcnt(1)")
        done = self.diff(good, bad, "--format", "markdown")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"(?s)worse.*1 new finding.*missing-wait.*k\.s:8.*1 worse")
        self.assertEqual(self.diff(bad, bad.replace(START, "s_nop 0\n" + START)).returncode, 0)
        self.assertEqual(self.diff(bad, good).returncode, 0)
        added = self.diff(good, bad.replace("k:", "j:").replace("kernel k", "kernel j"))
        self.assertRegex(added.stdout, "(?s)worse +gfx906 +j +a new kernel, 1 new.*missing-wait")
        self.assertEqual(added.returncode, 1)

    def test_lds_past_the_limit_is_worse_even_beside_a_saved_report(self):
        old, new = (kernel("gfx906", "", group_segment_fixed_size=n) for n in (65540, 70000))
        saved = self.write("old.json", run("report", "-", "--format", "json", stdin=old).stdout)
        done = run("diff", saved, self.write("k.s", new))
        self.assertEqual(done.returncode, 1)
        self.assertIn("more LDS than the device's 65536 B", done.stdout)
        self.assertIn("findings were not compared", done.stdout)
        self.assertEqual(run("diff", saved, self.write("k.s", old)).returncode, 0)


class Compat(Case):
    def test_the_answer_and_the_override_come_first_and_each_card_is_named(self):
        for target in ("gfx900", "gfx906", "gfx1030"):
            self.write(f"lib/k_{target}.s", kernel(target, ""))
        lines = run("compat", self.folder / "lib", "RX 6700 XT", "gfx942").stdout.splitlines()
        self.assertEqual(lines[0], "no: none of its code loads on RX 6700 XT (gfx1031)")
        self.assertIn("HSA_OVERRIDE_GFX_VERSION=10.3.0", lines[1])
        others = "It has code for other processors: gfx900, gfx906, gfx1030"
        self.assertEqual(lines[3:], [others, "no: none of its code loads on gfx942", others])
