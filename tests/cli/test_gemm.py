"""Mistakes of the kinds that people make, planted one at a time in samples/gemm_cdna.s."""

import re

from support import ROOT, Case, run_json

ORIGINAL = (ROOT / "samples/gemm_cdna.s").read_text()
COUNT = "  s_lshr_b32 s[s_count], s[s_k], 4\n"
STEP = "  s_sub_u32 s[s_count], s[s_count], 1\n"
SELECT = "  s_cselect_b32 s[s_step], 32, 0"
BRANCH = "  s_cbranch_scc0 .Lnext_tile"
LOOP = ".Lnext_tile:\n"


def moved(name, value):
    return [(re.search(rf"\.set {name}, \w+", ORIGINAL)[0], f".set {name}, {value}")]


MISTAKES = {
    "a temporary on the lane id": moved("v_tmp", 0),
    "a temporary on the LDS address": moved("v_tmp", 3),
    "two LDS addresses on one register": moved("v_write", 3),
    "the output address on the global one": moved("v_out", 1),
    "the output address in a tile": moved("v_out", 19),
    "the results on the output address": moved("v_result", 20),
    "a scalar temporary on an argument": moved("s_tmp", 11),
    "the step on the row size and a pointer": moved("s_step", 9),
    "the return address on a pointer": moved("s_return", 8),
    "a temporary on the return address": moved("s_tmp", 16),
    "an argument's name on its neighbour": moved("s_k", 11),
    "a name without its brackets": [("v[v_tmp], 4, v[v_global]", "v_tmp, 4, v[v_global]")],
    "a name in the wrong file": [("v[v_out], s[s_ldc]", "v[v_out], v[s_ldc]")],
    "the loads overlap by half": moved("v_load_b", 6),
    "the factors overlap by half": moved("v_b", 14),
    "a load runs into the factors": moved("v_load_b", 10),
    "the results run past the VGPRs": moved("v_result", 26),
    "the sum runs past the AGPRs": moved("a_sum", 8),
    "a factor is read from the wrong half": [
        ("v[v_a+2:v_a+3], v[v_read]", "v[v_a:v_a+1], v[v_read]")
    ],
    "no wait for the arguments": [("  .endr\n  s_waitcnt lgkmcnt(0)\n", "  .endr\n")],
    "vmcnt one too high": [("vmcnt(1)", "vmcnt(2)")],
    "no wait for the second tile": [("  s_waitcnt vmcnt(0)\n", "")],
    "the wrong counter for a tile": [("s_waitcnt vmcnt(0)", "s_waitcnt lgkmcnt(0)")],
    "lgkmcnt one too high": [("lgkmcnt(2)", "lgkmcnt(3)")],
    "no wait for the second factors": [("  s_waitcnt lgkmcnt(0)\n  multiply 1", "  multiply 1")],
    "the products in the wrong order": [
        ("multiply 0", "multiply  1"),
        ("multiply 1\n", "multiply 0\n"),
    ],
    "no nop before the results": [("  s_nop 8\n", "")],
    "a nop one too short": [("s_nop 8", "s_nop 7")],
    "a factor is scaled just before use": [
        ("  multiply 1\n", "  v_pk_add_f16 v[v_a+2], v[v_a+2], 1.0\n  multiply 1\n")
    ],
    "the counter is not stepped": [(STEP, "")],
    "the counter is set inside the loop": [(COUNT, ""), (LOOP, LOOP + COUNT)],
    "the counter shares the step's register": moved("s_count", 14),
    "the counter is never set": [(COUNT, "")],
    "the counter goes the wrong way": [(STEP, STEP.replace("s_sub", "s_add"))],
    "the branch has the wrong sense": [("s_cbranch_scc0", "s_cbranch_scc1")],
    "an addition before the select": [(SELECT, f"  advance s_c, 0\n{SELECT}")],
    "a shift before the branch": [(BRANCH, f"  s_lshl_b32 s[s_tmp], s[s_ldc], 2\n{BRANCH}")],
    "LDS for one tile": [("size 2048", "size 1024"), ("size: 2048", "size: 1024")],
    "the second tile too far up": moved("lds_b", 2048),
    "LDS a little too small": [("size 2048", "size 1536"), ("size: 2048", "size: 1536")],
    "too few VGPRs": [("next_free_vgpr 44", "next_free_vgpr 40")],
    "too few SGPRs": [("next_free_sgpr 18", "next_free_sgpr 16")],
    "accum_offset too low": [("accum_offset 28", "accum_offset 24")],
    "no workgroup id Y": [("workgroup_id_y 1", "workgroup_id_y 0")],
    "the dispatch pointer comes first": [("dispatch_ptr 0", "dispatch_ptr 1")],
    "no kernarg pointer": [("kernarg_segment_ptr 1", "kernarg_segment_ptr 0")],
    "no s_endpgm": [("  s_endpgm\n", "")],
    "the last argument is left out": [
        ("kernarg_size 32", "kernarg_size 28"),
        ("segment_size: 32", "segment_size: 28"),
    ],
    "the arguments are loaded a word late": moved("arg_a", 4),
    "two arguments overlap": [(".offset: 24", ".offset: 20")],
}

MISSED = {
    # The registers are used soundly in these, and only the numbers are wrong.
    "the counter goes the wrong way",
    "the branch has the wrong sense",
    # The kernel runs on into its function, whose jump then has no known target.
    "no s_endpgm",
}


class Gemm(Case):
    def test_the_original_is_quiet(self):
        self.assert_quiet(ORIGINAL, "--enable", "bank-conflict")

    def test_the_default_rules_catch_most_mistakes(self):
        names = {}
        for number, (name, edits) in enumerate(MISTAKES.items()):
            text = ORIGINAL
            for old, new in edits:
                self.assertEqual(text.count(old), 1, (name, old))
                text = text.replace(old, new)
            names[str(self.write(f"{number}.s", text))] = name
        findings = run_json("check", self.folder)["findings"]
        self.assertEqual([one for one in findings if one["rule"] == "assembler"], [])
        missed = MISTAKES.keys() - {names[one["location"]["file"]] for one in findings}
        self.assertEqual(missed, MISSED)
        self.assertLessEqual(len(missed), 0.15 * len(MISTAKES))
