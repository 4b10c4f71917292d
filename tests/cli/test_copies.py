"""A worker skips the copies of a kernel that it has found clean. No result may change by that."""

import re

from rule_support import ARGUMENTS, QUIET, READ, WRITE, lds_source
from support import Case, assemble, kernel, link, run_json


class CopyCase(Case):
    def build(self, name, source, processor="gfx906"):
        text = self.write(f"{name}.s", source.replace(".text", ".text\n.p2align 8"))
        return link(assemble(text, self.folder / f"{name}.co", processor))

    def check(self, *arguments):
        return run_json("check", "-j1", "--show-all", *QUIET, *arguments)

    def assert_only_second_has(self, rule, first, second, *flags):
        found = self.check(first, second, *flags)["findings"]
        self.assertEqual([(f["rule"], f["location"]["file"]) for f in found], [(rule, str(second))])


class Copies(CopyCase):
    def test_each_copy_is_reported_under_its_own_name_and_in_order(self):
        vgprs = {"a": 3, "b": 5, "c": 3, "d": 3, "e": 7, "f": 5}
        kernels = [kernel("gfx906", f"v_mov_b32 v{n - 1}, 0", name=k) for k, n in vgprs.items()]
        padding = ".text\ns_nop 0\n"
        report = run_json("report", "-j1", self.build("k", "".join(kernels) + padding))["kernels"]
        self.assertEqual([(k["name"], k["referenced"]["vgprs"]) for k in report], [*vgprs.items()])

    def test_each_copy_of_a_faulty_kernel_has_its_finding(self):
        text = "".join(kernel("gfx906", "v_mov_b32 v8, 0", name=name) for name in "abc")
        found = self.check(self.build("k", text))["findings"]
        self.assertEqual([finding["kernel"] for finding in found], ["a", "b", "c"])

    def test_the_lds_of_each_copy_counts_as_checked(self):
        source = lds_source("gfx906", "ds_write_b32 v1, v0", "v_mov_b32 v3, 0")
        result = self.check(self.build("a", source), self.build("b", source))
        self.assertEqual(result["summary"]["lds_coverage"]["judged"], 2)

    def test_other_code_is_no_copy(self):
        first, second = (kernel("gfx906", f"v_mov_b32 v{number}, 0") for number in (7, 8))
        files = self.build("a", first), self.build("b", second)
        self.assert_only_second_has("vgpr-overflow", *files)

    def test_another_descriptor_is_no_copy(self):
        first, second = (kernel("gfx906", "v_mov_b32 v7, 0", next_free_vgpr=n) for n in (8, 4))
        files = self.build("a", first), self.build("b", second)
        self.assert_only_second_has("vgpr-overflow", *files)

    def test_other_metadata_is_no_copy(self):
        first, second = (kernel("gfx906", "s_nop 0", {"wavefront_size": n}) for n in (64, 32))
        files = self.build("a", first), self.build("b", second)
        self.assert_only_second_has("metadata-mismatch", *files)

    def test_another_processor_is_no_copy(self):
        # Only gfx90a and its successors need tuples to start at an even register.
        body = ".long 0xd28f0001, 0x00020680"  # v_lshlrev_b64 v[1:2], 0, v[3:4]
        first = self.build("a", kernel("gfx906", body))
        second = self.build("b", kernel("gfx90a", body, accum_offset=8), "gfx90a")
        self.assertEqual(self.check(first)["findings"], [])
        self.assertEqual(self.check(first, second)["findings"], self.check(second)["findings"])
        self.assertNotEqual(self.check(second)["findings"], [])

    def test_another_config_is_no_copy(self):
        source = kernel("gfx906", f"{WRITE}\n{READ}", **ARGUMENTS)
        self.write("a/.gcnregs.yaml", "rules: {hazard: off}\n")
        self.assert_only_second_has("hazard", self.build("a/k", source), self.build("b/k", source))

    def test_another_launch_is_no_copy(self):
        lines = ["ds_write_b32 v1, v0", "ds_read_b32 v3, v2", "s_waitcnt lgkmcnt(0)"]
        source = lds_source("gfx906", *lines, max_flat_workgroup_size=128)
        self.write(".gcnregs.yaml", "launches: [{kernel: k, workgroup-size: 64}]\n")
        second = self.build("b", re.sub(r"\bk\b", "j", source))
        self.assert_only_second_has("lds-race", self.build("a", source), second)

    def test_a_budget_applies_to_a_copy(self):
        first, second = (kernel("gfx906", "v_mov_b32 v7, 0", name=name) for name in "ab")
        self.write(".gcnregs.yaml", "budgets: [{kernel: b, max-vgprs: 4}]\n")
        self.assert_only_second_has("budget", self.build("a", first), self.build("b", second))

    def test_the_same_call_of_another_function_is_no_copy(self):
        def calling(body):
            callee = f".text\n.type f,@function\nf:\n{body}\ns_setpc_b64 s[30:31]\n"
            return kernel("gfx906", "s_call_b64 s[30:31], f", next_free_sgpr=32) + callee

        files = (self.build(f"k{n}", calling(f"v_mov_b32 v{n}, 0")) for n in (7, 8))
        self.assert_only_second_has("vgpr-overflow", *files)

    def test_the_same_jump_to_other_code_is_no_copy(self):
        def jumping_to(rest):
            body = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, 12\ns_addc_u32 s5, s5, 0"
            return kernel("gfx906", body, end=f"s_setpc_b64 s[4:5]\n.size k, .-k\n{rest}")

        files = (self.build(f"k{n}", jumping_to(f"v_mov_b32 v{n}, 0\ns_endpgm")) for n in (7, 8))
        self.assert_only_second_has("vgpr-overflow", *files)


class Siblings(CopyCase):
    """gfx900, gfx906 and gfx908 are siblings, so a kernel that is clean on one skips some rules."""

    def build_for(self, processors, source_for):
        return [self.build(name, source_for(name), name) for name in processors]

    def test_a_race_is_reported_for_each_sibling(self):
        lines = ["ds_write_b32 v1, v0", "ds_read_b32 v3, v2"]
        processors = ["gfx900", "gfx906", "gfx908"]
        files = self.build_for(processors, lambda name: lds_source(name, *lines))
        found = self.check(*files)["findings"]
        expected = {("lds-race", name) for name in processors}
        self.assertEqual({(f["rule"], f["target"]) for f in found}, expected)

    def test_a_sibling_has_the_same_coverage_and_its_own_report(self):
        lines = ["ds_write_b32 v1, v0", "global_load_dword v4, v1, s[0:1]", "s_waitcnt vmcnt(0)"]
        lines += ["ds_read_b32 v3, v4"]
        files = self.build_for(["gfx900", "gfx908"], lambda name: lds_source(name, *lines))
        result = self.check(*files)
        coverage = result["summary"]["lds_coverage"]
        self.assertEqual(result["findings"], [])
        self.assertEqual((coverage["judged"], coverage["unknown_address"]), (2, 2))
        report = run_json("report", "-j1", *files)["kernels"]
        self.assertEqual([k["target"] for k in report], ["gfx900", "gfx908"])

    def test_a_fault_that_needs_sram_ecc_is_found_after_a_sibling_without_it(self):
        lines = ["global_load_short_d16 v1, v0, s[0:1]", "global_load_short_d16_hi v1, v0, s[0:1]"]
        lines += ["s_waitcnt vmcnt(0)", "global_store_dword v0, v1, s[0:1]"]
        body = "\n".join(lines)
        files = self.build_for(["gfx900", "gfx906"], lambda name: kernel(name, body, **ARGUMENTS))
        self.assert_only_second_has("lost-value", *files)

    def test_an_instruction_that_a_sibling_lacks_is_not_passed(self):
        body = ".long 0x76020100"  # v_fmac_f32 v1, v0, v0, which gfx900 does not have.
        first, second = self.build_for(["gfx906", "gfx900"], lambda name: kernel(name, body))
        self.assertEqual(self.check(first)["findings"], [])
        self.assert_only_second_has("incomplete-analysis", first, second)
