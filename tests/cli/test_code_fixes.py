"""The fixes of missing-wait and hazard."""

import subprocess

from support import Case, kernel, run

QUIET = ["--disable", "uninitialized-read", "--disable", "over-declared"]
LOADS = "global_load_dword v1, v0, s[0:1]\nglobal_load_dword v2, v0, s[0:1]\n"
STORE = "global_store_dword v0, v1, s[0:1]"
WRITE = "v_readfirstlane_b32 s0, v0\n"
UNSAFE = "--unsafe-fixes"


class CodeFixes(Case):
    def fixed(self, text, *flags):
        path = self.write("k.s", text)
        done = run("check", path, "--fix", *QUIET, *flags)
        return path.read_bytes().decode(), done.stdout + done.stderr

    def assert_fix(self, target, body, old, new, *flags):
        text, output = self.fixed(kernel(target, body), *flags)
        self.assertEqual(text, kernel(target, body.replace(old, new)), output)
        self.assert_quiet(text, *QUIET)

    def assert_no_fix(self, body, reason, *flags):
        text, output = self.fixed(kernel("gfx906", body), *flags)
        self.assertEqual(text, kernel("gfx906", body))
        self.assertIn(reason, output)

    def test_a_literal_count_is_tightened(self):
        for target, old, new in (
            ("gfx906", "s_waitcnt vmcnt(2) // both", "s_waitcnt vmcnt(1) // both"),
            ("gfx906", "s_waitcnt lgkmcnt(0)", "s_waitcnt lgkmcnt(0) vmcnt(1)"),
            ("gfx906", "s_waitcnt 0x4f72", "s_waitcnt 0x0f71"),
            ("gfx1100", "s_waitcnt 0x0ff7", "s_waitcnt 0x07f7"),
            ("gfx1030", "s_waitcnt_vmcnt null, 2", "s_waitcnt_vmcnt null, 1"),
            ("gfx1201", "s_wait_loadcnt 0x2", "s_wait_loadcnt 0x1"),
            ("gfx1201", "s_wait_loadcnt_dscnt 0x203", "s_wait_loadcnt_dscnt 0x103"),
        ):
            self.assert_fix(target, f"{LOADS}{old}\n{STORE}", old, new)

    def test_a_nop_is_lengthened(self):
        self.assert_fix("gfx906", f"{WRITE}s_nop 1\n{STORE}", "s_nop 1", "s_nop 4")

    def test_an_insertion_is_unsafe_and_keeps_the_indentation(self):
        self.assert_no_fix(LOADS + STORE, "insert s_waitcnt vmcnt(1), which takes " + UNSAFE)
        for target, first, new in (
            ("gfx906", LOADS, "s_waitcnt vmcnt(1)"),
            ("gfx1201", LOADS, "s_wait_loadcnt 1"),
            ("gfx906", WRITE, "s_nop 4"),
        ):
            self.assert_fix(target, f"{first}\t {STORE}", STORE, f"{new}\n\t {STORE}", UNSAFE)
        self.assert_fix(
            "gfx906", f"{LOADS}x: {STORE}", STORE, f"s_waitcnt vmcnt(1)\n   {STORE}", UNSAFE
        )
        use = "v_not_b32 v2, v1"
        body = f"v_rcp_f32 v1, v0\n{use}"
        self.assert_fix("gfx1100", body, use, f"s_waitcnt_depctr 0xfff\n{use}", UNSAFE)

    def test_an_expression_is_left_as_it_is(self):
        body = f".set n, 2\n{LOADS}s_waitcnt vmcnt(n)\n{STORE}"
        self.assert_no_fix(body, UNSAFE)
        self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(1)\n{STORE}", UNSAFE)

    def test_line_ends_are_kept(self):
        text, _ = self.fixed(kernel("gfx906", LOADS + STORE).replace("\n", "\r\n"), UNSAFE)
        expected = kernel("gfx906", f"{LOADS}s_waitcnt vmcnt(1)\n{STORE}")
        self.assertEqual(text, expected.replace("\n", "\r\n"))

    def test_a_wait_goes_before_a_clause(self):
        clause = "s_clause 1\nglobal_load_dword v3, v0, s[0:1]\nglobal_load_dword v4, v1, s[0:1]"
        self.assert_fix("gfx1030", LOADS + clause, clause, f"s_waitcnt vmcnt(1)\n{clause}", UNSAFE)

    def test_no_wait_goes_into_a_clause(self):
        body = "s_clause 1\nglobal_load_dword v3, v0, s[0:1]\nglobal_load_dword v4, v3, s[0:1]"
        text, output = self.fixed(kernel("gfx1030", body), UNSAFE)
        self.assertEqual(text, kernel("gfx1030", body))
        self.assertIn("no wait may stand inside this clause", output)

    def test_a_wait_may_follow_a_whole_relocation(self):
        start = "global_load_b32 v1, v0, s[2:3]\ns_get_pc_i64 s[0:1]\n"
        body = f"{start}s_add_nc_u64 s[0:1], s[0:1], k@rel64+4\n{STORE}"
        self.assert_fix("gfx1250", body, STORE, f"s_wait_loadcnt 0\n{STORE}", UNSAFE)

    def test_a_wait_for_an_outer_load_goes_before_the_macros_call(self):
        macro = ".macro put n\n  global_store_dword v0, v\\n, s[0:1]\n.endm\n"
        body = f"{macro}{LOADS}put 1\ns_waitcnt 0\nput 2"
        self.assert_fix("gfx906", body, "put 1", "s_waitcnt vmcnt(1)\nput 1", UNSAFE)

    def test_a_wait_at_the_call_allows_for_the_loads_in_the_macro(self):
        macro = f".macro put\n  global_load_dword v3, v0, s[0:1]\n  {STORE}\n.endm\n"
        body = f"{macro}{LOADS} put"
        self.assert_fix("gfx906", body, "\n put", "\n s_waitcnt vmcnt(1)\n put", UNSAFE)

    def test_a_macro_with_its_own_load_gets_what_all_its_expansions_need(self):
        line = "global_store_dword v0, v\\n, s[0:1]"
        body = f".macro put n\n{LOADS}  {line}\n.endm\nput 1\ns_waitcnt 0\nput 2"
        self.assert_fix("gfx906", body, line, f"s_waitcnt vmcnt(0)\n  {line}", UNSAFE)

    def test_a_wait_stays_inside_a_loop_that_the_macro_starts_with(self):
        loop = f"{STORE}\nglobal_load_dword v1, v0, s[0:1]\ns_sub_u32 s2, s2, 1\ns_cbranch_scc0 1b"
        body = f".macro spin\n1:\n{loop}\n.endm\nspin"
        self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(0)\n{STORE}", UNSAFE)

    def test_a_numeric_distance_is_never_broken(self):
        fault = f"{LOADS}{STORE}\n"
        for body in (
            f"s_cbranch_scc1 6\n{fault}",
            f".long 0xbf850006\n{fault}",
            f".set far, 6\ns_cbranch_scc1 far\n{fault}",
            f".macro skip n\ns_cbranch_scc1 \\n\n.endm\nskip 6\n{fault}",
            f".macro m\n{fault}.endm\nm\ns_waitcnt 0\ns_cbranch_scc1 6\nm",
        ):
            self.assert_no_fix(body, "this branch would then lead to another place", UNSAFE)
        for body in (f"s_cbranch_scc1 1f\n{fault}1:", f"s_cbranch_scc1 1\ns_nop 0\n{fault}"):
            self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(1)\n{STORE}", UNSAFE)

    def test_an_address_from_the_pc_keeps_its_data(self):
        data = f"{LOADS}{STORE}\ns_load_dword s6, s[4:5], 0\ns_endpgm\ndata: .long 7"
        add = "s_getpc_b64 s[4:5]\npc: s_add_u32 s4, s4, {}\ns_addc_u32 s5, s5, 0\n"
        self.assert_no_fix(add.format(44) + data, "this address from the PC", UNSAFE)
        for distance in ("data - pc", "data@rel32@lo+4"):
            body = add.format(distance) + data
            self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(1)\n{STORE}", UNSAFE)
        for use in ("s_add_u32 s4, s4, s2", "v_mov_b32 v3, s4"):
            self.assert_no_fix(
                f"s_getpc_b64 s[4:5]\n{use}\n{data}", "not known what is added", UNSAFE
            )

    def test_one_rigid_place_does_not_keep_the_others_from_their_fixes(self):
        body = f"s_cbranch_scc1 6\n{LOADS}{STORE}\ns_waitcnt 0\n{LOADS} {STORE}"
        expected = body.replace(f" {STORE}", f" s_waitcnt vmcnt(1)\n {STORE}")
        self.assertEqual(self.fixed(kernel("gfx906", body), UNSAFE)[0], kernel("gfx906", expected))

    def test_a_fix_that_is_not_proved_is_in_no_output(self):
        source = kernel("gfx906", f".set far, 6\ns_cbranch_scc1 far\n{LOADS}{STORE}")
        self.assertIsNone(self.assert_fires("missing-wait", source, *QUIET)["fix"])

    def test_the_second_entry_of_a_kernel_that_preloads_stays(self):
        prologue = "s_load_dword s2, s[0:1], 0\n s_mov_b32 s3, s2\ns_branch 1f\n"
        for padding, is_fixed in ((".p2align 8", True), (".fill 60, 4, 0", False)):
            body = f"{prologue}{padding}\n1: v_mov_b32 v1, s3\nds_write_b32 v0, v1"
            settings = dict(user_sgpr_kernarg_segment_ptr=1, user_sgpr_kernarg_preload_length=2)
            source = kernel("gfx942", body, **settings)
            text, output = self.fixed(source, UNSAFE)
            self.assertEqual(text != source, is_fixed, output)
            self.assertEqual("entered at another place" in output, not is_fixed)

    def test_call_frame_information_may_follow_the_code_but_other_data_may_not(self):
        body = f".cfi_startproc\n{LOADS}{STORE}\n.cfi_endproc"
        self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(1)\n{STORE}", UNSAFE)
        body = f"{LOADS}{STORE}\n1:\n.data\n.long 1b - k\n.text"
        self.assert_no_fix(body, "data outside the code", UNSAFE)

    def test_a_wait_may_take_the_place_of_the_padding_before_a_function(self):
        callee = "s_endpgm\n.p2align 6\nf: s_waitcnt 0\ns_setpc_b64 s[2:3]"
        for nops in (6, 7):  # These leave two words of padding, and one.
            body = f"{LOADS}{STORE}\ns_call_b64 s[2:3], f\n" + "v_nop\n" * nops + callee
            self.assert_fix("gfx906", body, STORE, f"s_waitcnt vmcnt(1)\n{STORE}", UNSAFE)

    def test_the_span_of_a_delay_keeps_its_instructions(self):
        delay = "s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_2)"
        first, load = "v_not_b32 v3, v3", "global_load_b32 v1, v0, s[0:1]"
        rest = "v_not_b32 v2, v1\nv_xor_b32 v4, v2, v3\nglobal_store_b32 v0, v4, s[0:1]"
        body = f"{load}\n{delay}\n{first}\nv_nop\n{rest}"
        self.assert_fix("gfx1100", body, delay, f"s_waitcnt vmcnt(0)\n{delay}", UNSAFE)
        # The load lies in the span, so the second half becomes an instruction of its own.
        body = f"{delay}\n{first}\n{load}\n{rest}"
        split = f"s_delay_alu instid0(VALU_DEP_1)\n{first}\n{load}\ns_waitcnt vmcnt(0)\n"
        split += rest.replace("v_xor", "s_delay_alu instid0(VALU_DEP_2)\nv_xor")
        self.assert_fix("gfx1100", body, body, split, UNSAFE)

    def test_an_included_file_is_left_alone(self):
        self.write("part.inc", f"{LOADS}{STORE}\n")
        self.assert_no_fix('.include "part.inc"', "other sources may include this file", UNSAFE)

    def test_clrx_is_fixed_too(self):
        start = ".rawcode\n.gpu fiji\n  s_load_dword s4, s[0:1], 0\n"
        rest = "  v_mov_b32 v1, s4 # copy\n  ds_write_b32 v0, v1\n  s_endpgm\n"
        self.assertEqual(
            self.fixed(start + rest, UNSAFE)[0], f"{start}  s_waitcnt lgkmcnt(0)\n{rest}"
        )

    def test_the_patch_applies(self):
        parts = [LOADS + STORE, "s_waitcnt 0\n" * 9, f"{LOADS}s_waitcnt vmcnt(2)\n{STORE}"]
        text = kernel("gfx906", "\n".join([*parts, *parts, WRITE + STORE]))
        path = self.write("patched.s", text)
        patch = run("check", path.name, "--diff", UNSAFE, *QUIET, cwd=self.folder).stdout
        self.assertEqual([line for line in patch.splitlines() if line.startswith("-g")], [])
        subprocess.run(["git", "apply", "-p0"], input=patch, text=True, cwd=self.folder, check=True)
        self.assertEqual(path.read_text(), self.fixed(text, UNSAFE)[0])
        self.assertNotEqual(path.read_text(), text)
