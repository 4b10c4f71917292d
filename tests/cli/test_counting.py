"""What counts as referenced."""

import re

from support import Case, assemble, kernel, llvm, run, run_json

CALL = """s_getpc_b64 s[4:5]
s_add_u32 s4, s4, {0}@rel32@lo+4
s_addc_u32 s5, s5, {0}@rel32@hi+12
s_swappc_b64 s[30:31], s[4:5]"""


class Counting(Case):
    def referenced(self, target, body, **settings):
        return self.measure(kernel(target, body, **settings))["referenced"]

    def test_only_reachable_code_counts(self):
        body = "s_cbranch_scc0 late\ns_endpgm\nv_mov_b32 v90, 0\nlate: v_mov_b32 v6, 0"
        report = self.measure(kernel("gfx900", body))
        self.assertEqual([report["referenced"]["vgprs"], report["instructions"]], [7, 4])

    def test_implicit_operands_count(self):
        self.assertTrue(self.referenced("gfx900", "v_div_fmas_f32 v0, v0, v0, v0")["vcc"])
        self.assertFalse(self.referenced("gfx900", "v_cmp_eq_u32_sdwa s[2:3], v0, v0")["vcc"])

    def test_an_instruction_written_as_data_counts(self):
        listing = llvm(
            "llvm-mc",
            "-triple=amdgcn",
            "-mcpu=gfx900",
            "-show-encoding",
            stdin="v_mov_b32 v33, s21",
        )
        used = self.referenced("gfx900", ".byte " + re.search(r"\[(.*)\]", listing)[1])
        self.assertEqual([used["vgprs"], used["sgprs"]], [34, 22])

    def test_a_known_callee_counts_and_an_unknown_one_makes_a_lower_bound(self):
        function = "\ns_endpgm\n.type f,@function\nf: v_mov_b32 v40, 0\ns_setpc_b64 s[30:31]"
        for call in (CALL.format("f"), "s_call_b64 s[30:31], f"):
            used = self.referenced("gfx900", call + function, end="")
            self.assertEqual([used["vgprs"], used["exact"]], [41, True])
        used = self.referenced("gfx900", CALL.format("elsewhere") + function, end="")
        self.assertEqual([used["vgprs"], used["exact"]], [0, False])

    def test_a_call_to_another_object_reaches_no_other_code(self):
        helper = "\ns_endpgm\nv_mov_b32 v40, 0"
        self.assertEqual(self.referenced("gfx900", CALL.format("elsewhere") + helper)["vgprs"], 0)
        unknown = "s_swappc_b64 s[30:31], s[0:1]"
        self.assertEqual(self.referenced("gfx900", unknown + helper)["vgprs"], 41)

    def test_each_of_two_callees_counts(self):
        address, call = CALL.rsplit("\n", 1)
        body = f"{address.format('f')}\ns_cbranch_scc1 meet\n{address.format('g')}\nmeet: {call}"
        body += "\ns_endpgm\n.size k, .-k"
        for name, register in (("f", "v40"), ("g", "a9"), ("unused", "v90")):
            body += f"\n.type {name},@function\n{name}: ds_read_b32 {register}, v0"
            body += "\ns_setpc_b64 s[30:31]"
        used = self.referenced("gfx90a", body, end="")
        self.assertEqual([used["vgprs"], used["agprs"], used["exact"]], [41, 10, True])

    def test_an_unknown_jump_counts_the_whole_kernel(self):
        used = self.referenced("gfx900", "s_setpc_b64 s[0:1]\nv_mov_b32 v6, 0")
        self.assertEqual([used["vgprs"], used["exact"]], [7, False])

    def test_code_that_may_be_another_function_gives_no_error(self):
        body = "s_setpc_b64 s[0:1]\nhelper: v_mov_b32 v40, 0\ns_endpgm{}"
        for size, severity in (("", "warning"), ("\n.size k, .-k", "error")):
            source = kernel("gfx900", body.format(size), end="", user_sgpr_kernarg_segment_ptr=1)
            self.assertEqual(self.assert_fires("vgpr-overflow", source)["severity"], severity)

    def test_a_lower_bound_names_its_instruction_and_reason(self):
        source = kernel(
            "gfx900", "s_nop 0\ns_swappc_b64 s[30:31], s[0:1]", user_sgpr_kernarg_segment_ptr=1
        )
        path = self.write("k.s", source)
        (bound,) = self.measure(source)["lower_bounds"]
        self.assertEqual([bound["reason"], bound["location"]["line"]], ["unknown-call", 5])
        reason = "the target of this call is not known"
        for command in ("check", "report"):
            self.assertRegex(run(command, "-v", path).stderr, f"k.s:5:1: note: .*{reason}")
            self.assertNotIn(reason, run(command, path).stderr)
        self.assertRegex(run("annotate", path).stdout, f"lower bound +at line .*{reason}")
        self.assertEqual(self.measure(kernel("gfx900", "s_nop 0"))["lower_bounds"], [])

    def test_relative_indexing_makes_a_lower_bound(self):
        self.assertFalse(self.referenced("gfx900", "s_set_gpr_idx_on s0, gpr_idx(DST)")["exact"])

    def test_preloading_enters_256_bytes_in_up_to_gfx950(self):
        body = "s_endpgm\n.p2align 8\nv_mov_b32 v3, 0"
        preload = dict(user_sgpr_kernarg_segment_ptr=1, user_sgpr_kernarg_preload_length=2)
        self.assertEqual(self.referenced("gfx942", body, **preload)["vgprs"], 4)
        self.assertEqual(self.referenced("gfx942", body)["vgprs"], 0)
        self.assertEqual(self.referenced("gfx1250", body, **preload)["vgprs"], 0)

    def test_vgpr_banks_follow_llvm_objdump(self):
        for instruction in [
            "v_fma_f32 v1, v2, v3, v4",
            "v_fmamk_f32 v1, v2, 1.5, v4",
            "ds_store_b32 v1, v2",
            "buffer_store_b32 v1, v2, s[0:3], null offen",
            "global_load_b64 v[4:5], v[2:3], off",
            "v_dual_add_f32 v4, v2, v3 :: v_dual_mul_f32 v7, v5, v6",
        ]:
            for banks in (0x01, 0x08, 0x30, 0x40):
                source = self.write(
                    "k.s", kernel("gfx1250", f"s_set_vgpr_msb {banks}\n{instruction}")
                )
                built = assemble(source, self.folder / "k.o", "gfx1250")
                numbers = re.findall(r"\bv(?:\[\d+:)?(\d+)", llvm("llvm-objdump", "-d", built))
                used = run_json("report", built)["kernels"][0]["referenced"]
                self.assertEqual(used["vgprs"], max(map(int, numbers)) + 1, (instruction, banks))

    def test_code_with_no_descriptor_gets_counts(self):
        report = self.measure("f: v_mov_b32 v9, s3\ns_setpc_b64 s[30:31]", "-d", "gfx900")
        self.assertEqual(report["referenced"]["vgprs"], 10)
        self.assertEqual(
            [report["name"], report["declared"], report["occupancy"]], ["f", None, None]
        )
