"""CLRX's dialect. The expected values are those of its manual, and of clrxasm 0.1.9."""

import json

from rule_support import program
from support import ROOT, Case, lines_of, run, run_json

SAMPLE = (ROOT / "samples/scale_clrx.s").read_text()


class Language(Case):
    def listing(self, body, *flags, gpu="fiji"):
        done = run("annotate", "-", "--format=json", *flags, stdin=f".rawcode\n.gpu {gpu}\n{body}")
        self.assertEqual(done.stderr, "")
        return [row["text"] for row in json.loads(done.stdout)["kernels"][0]["rows"]]

    def values(self, body, *flags):
        """What the macro `put` was given."""
        put = ".macro put x; s_mov_b32 s0, \\x; .endm\n"
        return [
            int(text.split()[-1].strip("lit()"), 0) for text in self.listing(put + body, *flags)
        ]

    def test_expressions(self):
        for expression, value in [
            ("8//2", 4), ("-7/2", -3), ("7%%4", 3), ("1+2&4", 1), ("1|2*4", 9), ("-16>>>2", -4),
            ("2>1", -1), ("-1<@1", 0), ("2&&3", 1), ("0?1:2?3:4", 3), ("010+0b1+'A'", 74),
            ("0!-2", 1), ("1 + 2", 3),
        ]:  # fmt: skip
            self.assertEqual(self.values(f"put {expression}"), [value], expression)

    def test_statements(self):
        for body, values in [
            ("put 1; PUT 2 # put 3\n/* put 4\n*/ put \\\n5", [1, 2, 5]),
            ("x = 1; put x; x = x+1; put x; .eqv y, x*2; x = 5; put y", [1, 2, 10]),
            ("a: put b-a; put later; b: later = 1000", [16, 1000]),
            ("1: put 1f-1b; 1: put .-1b+100", [8, 100]),
            (
                ".rept 2; put 1; .endr; .irp n, 2 3; put \\n; .endr; .irpc n, 45; put \\n; .endr",
                [1, 1, 2, 3, 4, 5],
            ),
            (".for i=1, i<9, i+i; put i; .endr", [1, 2, 4, 8]),
            (
                ".macro m a, b=7, c:vararg; put \\a\\()0+\\b; "
                ".ifb \\c; .exitm; .endif; put 0; .endm; m 1; m 2,1,x,y",
                [17, 21, 0],
            ),
            (
                ".if 0; .if 1; put 1; .else; put 2; .endif;"
                ".elseifarch gcn1.2; put 3; .else; put 4; .endif",
                [3],
            ),
            (
                ".ifgpu tonga; put 1; .elseifngpu baffin; put 2;.endif; .ifnfmt raw; put 3; .endif",
                [2],
            ),
            (".macro s_nop; put 9; .endm; s_nop", [9]),
            (".int 0xbe800087; .enum A, >4, B; put A+B", [7, 4]),
        ]:
            self.assertEqual(self.values(body), values, body)

    def test_a_flag_names_the_chip(self):
        body = ".ifgpu ellesmere; put 1; .elseifgpu baffin; put 2; .else; put SIZE; .endif"
        for device, value in (("polaris11", 2), ("RX 580", 1), ("tonga", 64)):
            self.assertEqual(self.values(body, "-d", device, "-D", "SIZE=64"), [value])

    def test_spellings(self):
        for gpu, written, meant in [
            ("fiji", "a = %v[4:7]; b = %a[2:3]; V_MOV_B32 b[1], S[1+2]", "v_mov_b32_e32 v7, s3"),
            ("fiji", "v_cmp_lg_u32 vcc, 0, v1", "v_cmp_ne_u32_e32 vcc, 0, v1"),
            ("fiji", "v_add_f32 v0, 1.5s, v1", "v_add_f32_e32 v0, 0x3fc00000, v1"),
            ("fiji", "v_add_f32 v0, -|v2|, v1 clamp:0 vop3", "v_add_f32_e64 v0, -|v2|, v1"),
            (
                "fiji",
                "s_getreg_b32 s0, hwreg(mode, 2, 2)",
                "s_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 2)",
            ),
            (
                "fiji",
                "buffer_load_dword v0, v9, s[0:3], 0 glc offset:2*2",
                "buffer_load_dword v0, off, s[0:3], 0 offset:4 glc",
            ),
            (
                "fiji",
                "v_mov_b32 v0, v1 src0_sel:byte1",
                "v_mov_b32_sdwa v0, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1",
            ),
            (
                "fiji",
                "v_mov_b32 v0, v1 bound_ctrl row_bcast15",
                "v_mov_b32_dpp v0, v1 row_bcast:15 row_mask:0xf bank_mask:0xf bound_ctrl:1",
            ),
            (
                "fiji",
                "v_cmpx_class_f64 s[0:1], v[0:1], s[4:5]",
                "v_cmpx_class_f64_e64 s[0:1], v[0:1], s4",
            ),
            (
                "gfx900",
                "global_load_dword v0, v[2:3], off inst_offset:-8",
                "global_load_dword v0, v[2:3], off offset:-8",
            ),
            ("tahiti", "v_add_u32 v0, vcc, v1, v2", "v_add_i32_e32 v0, vcc, v1, v2"),
        ]:
            self.assertEqual(self.listing(written, gpu=gpu), [meant])

    def test_what_is_not_understood_is_an_error_at_its_line(self):
        for body, says in [
            (".regvar x:v", ".regvar is not supported"),
            (".scope a", ".scope is not supported"),
            ("v_mov_b32 v0, absent", "'absent' is not defined"),
            ("v_mov_b32 v0, v1 wings", "unknown modifier 'wings'"),
            ("v_nonsense v0", "invalid instruction"),
            ("v_mov_b32 v0, 1/0", "division by zero"),
            ("a = %v[0:1]; v_mov_b32 a[2], 0", "outside the registers"),
            ("a = b; b = a; v_mov_b32 v0, a", "by itself"),
            (".macro m; m; .endm; m", "nested"),
            (".rept 2", "no .endr"),
            (".if 1", "no .endif"),
            ('.error "no; really"', "no; really"),
        ]:
            self.assert_fires("assembler", program(body), says=says, line=4)
        endless = run("check", "-", "--max-statements", 1000, stdin=program(".while 1; .endr"))
        self.assert_refused(endless, "more than 1000 statements")


class Formats(Case):
    def test_whether_sgprsnum_includes_vcc(self):
        # 16 SGPRs are allocated for 16 with VCC, and 32 for 16 and VCC.
        for top, config, includes in [
            (".amd", "", False), (".amdcl2", "", False), (".amd; .policy 200", "", True),
            (".amdcl2", ".hsaconfig", True), (".gallium", "", True), (".rocm", "", True),
        ]:  # fmt: skip
            body = "s_mov_b32 s15, 0; s_mov_b32 vcc_lo, 0"
            source = program(body, f".sgprsnum 16; {config}", f"{top}; .gpu fiji")
            if includes:
                self.assert_fires("sgpr-overflow", source, says="needs 18", line=4)
            else:
                self.assert_quiet(source)

    def test_where_the_group_id_arrives(self):
        for top, config, register in [
            (".amd; .gpu tahiti", "", "s2"),
            (".amd; .gpu tahiti", ".userdata imm_const_buffer, 0, 4, 4", "s8"),
            (".amdcl2; .gpu fiji", ".useargs", "s6"),
            (".amdcl2; .gpu gfx900", ".useargs", "s8"),
            (".amdcl2; .gpu fiji", ".usegeneric", "s12"),
            (".gallium; .gpu verde", "", "s4"),
            (".rocm; .gpu fiji", ".use_kernarg_segment_ptr", "s2"),
        ]:
            launch = run_json("annotate", "-", stdin=program("", config, top))["kernels"][0][
                "launch"
            ]
            self.assertIn({"registers": register, "meaning": "workgroup id X"}, launch)

    def test_the_automatic_count_misses_what_is_only_read(self):
        self.assert_quiet(program("v_mov_b32 v20, v1", ""))
        self.assert_fires("vgpr-overflow", program("v_mov_b32 v1, v20", ""), says="no .vgprsnum")

    def test_several_kernels_and_raw_disassembly(self):
        source = (
            ".amd\n.gpu tahiti\n.kernel a\n.config\n.text\n/*7e080280*/ v_mov_b32 v4, 0\ns_endpgm\n"
            ".kernel b\n.proginfo\n.entry 0x80001041, 4\n.entry 0x80001042, 8\n.text\n"
            "v_mov_b32 v4, 0\ns_endpgm\n"
        )
        self.assertEqual(self.assert_fires("vgpr-overflow", source, line=13)["kernel"], "b")

    def test_code_that_is_jumped_into_keeps_its_count(self):
        config = ".vgprsnum 128; .useargs"
        self.assert_fires("over-declared", program("", config))
        self.assert_quiet(program("s_swappc_b64 s[8:9], s[4:5]", config))


class Commands(Case):
    def test_a_finding_leads_through_macros_and_includes(self):
        self.write("inc/m.inc", ".macro far\n  v_mov_b32 v8, 0\n.endm\n")
        source = program('.include "m.inc"\n.rept 1\nfar\n.endr')
        finding = self.assert_fires("vgpr-overflow", source, "-I", self.folder / "inc")
        self.assertEqual(lines_of(finding), [2, 6, 5, 2])
        ignored = source.replace("far", "far # gcnregs-ignore: vgpr-overflow")
        self.assert_quiet(ignored, "-I", self.folder / "inc")

    def test_fix(self):
        path = self.write(
            "k.s", SAMPLE.replace("num 11", "num 8").replace("vgprsnum 4", "vgprsnum 2")
        )
        self.assertEqual(run("check", "--fix", path).returncode, 0)
        self.assertEqual(path.read_text(), SAMPLE)

    def test_annotate_uses_its_comments(self):
        source = SAMPLE.replace("v1, factor, v1", "v1, \\\n factor, v1")
        text = run("annotate", "-", stdin=source).stdout
        self.assertRegex(text, r"v1, \\\n factor, v1 +#@live v  3")
        self.assertEqual(self.measure(text), self.measure(source))
        self.assertEqual(run("annotate", "-", stdin=text).stdout, text)
        self.assertEqual(run("annotate", "-", "--strip", stdin=text).stdout, source)

    def test_the_syntax_can_be_named(self):
        flags = ("-d", "fiji", "--syntax", "clrx")
        self.assertEqual(self.measure("s_nop 0; s_endpgm", *flags)["instructions"], 2)
