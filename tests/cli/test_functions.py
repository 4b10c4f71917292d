"""Functions that no kernel calls, and the spills of those that one does."""

import json
import re

from support import Case, assemble, compile_opencl, kernel, run, run_json

EARLY = "global_load_dword v1, v0, s[0:1]\nglobal_store_dword v0, v1, s[0:1]"
RETURN = "s_setpc_b64 s[30:31]"
SPILLING = """
__attribute__((noinline)) void hungry(global volatile float* p) {
  float x[300];
  _Pragma("unroll") for (int i = 0; i < 300; ++i) x[i] = p[i];
  _Pragma("unroll") for (int i = 0; i < 300; ++i) p[i] = x[i];
}
kernel void k(global volatile float* p) { hungry(p); }
"""


def beside_kernel(text, body=""):
    return kernel("gfx906", body, end=f"s_endpgm\n{text}", next_free_sgpr=32)


class SavedReturnAddress(Case):
    SAVE = "v_writelane_b32 v2, s30, 0\nv_writelane_b32 v2, s31, 1"
    RELOAD = "v_readlane_b32 s31, v2, 1\nv_readlane_b32 s30, v2, 0"
    OTHER = "s_getpc_b64 s[{0}:{1}]\n1: s_add_u32 s{0}, s{0}, g - 1b\ns_addc_u32 s{1}, s{1}, 0"

    def vgprs_with(self, *lines):
        """v5 is used after f has returned, and v7 only in g."""
        callee = "\n".join([".type f,@function", "f:", *lines, self.RELOAD, RETURN])
        other = ".type g,@function\ng:\nv_mov_b32 v7, 0\ns_endpgm"
        source = beside_kernel(f"{callee}\n{other}", "s_call_b64 s[30:31], f\nv_mov_b32 v5, 0")
        referenced = run_json("report", "-", stdin=source)["kernels"][0]["referenced"]
        self.assertTrue(referenced["exact"])
        return referenced["vgprs"]

    def test_a_function_returns_through_the_address_that_it_has_reloaded(self):
        self.assertEqual(self.vgprs_with(self.SAVE, "s_mov_b64 s[30:31], 0"), 6)

    def test_another_address_in_the_same_lanes_is_no_return(self):
        overwrite = self.SAVE.replace("s30", "s4").replace("s31", "s5")
        self.assertEqual(self.vgprs_with(self.SAVE, self.OTHER.format(4, 5), overwrite), 8)
        self.assertEqual(self.vgprs_with(self.OTHER.format(30, 31), self.SAVE), 8)


class UncalledFunctions(Case):
    def test_one_is_checked_in_a_source_and_in_its_object(self):
        for symbol in (".type f,@function", ".globl f"):
            path = self.write("k.s", beside_kernel(f"{symbol}\nf:\n{EARLY}\n{RETURN}"))
            for checked in (path, assemble(path, self.folder / "k.o", "gfx906")):
                result = run_json("check", checked)
                found = [(finding["kernel"], finding["rule"]) for finding in result["findings"]]
                self.assertEqual(found, [("f", "missing-wait")])
                self.assertEqual(
                    [result["summary"][key] for key in ("kernels", "functions")], [1, 1]
                )

    def test_a_fault_in_a_callee_is_reported_once(self):
        callee = f".type f,@function\nf:\n{EARLY}\n{RETURN}\n"
        caller = ".type g,@function\ng:\ns_call_b64 s[30:31], f\ns_endpgm"
        for body, owner in (("", "f"), ("s_call_b64 s[30:31], f", "k")):
            source = beside_kernel(callee + caller, body)
            finding = self.assert_fires("missing-wait", source, "--disable", "uninitialized-read")
            self.assertEqual(finding["kernel"], owner)

    def test_an_exported_table_is_skipped(self):
        result = run_json("check", "-", stdin=beside_kernel(".globl table\ntable: .long -1, -1"))
        self.assertEqual(result["findings"], [])
        self.assertIn("'table' is taken for data", result["skipped"][0]["reason"])


class CalleeSpills(Case):
    def setUp(self):
        super().setUp()
        source = self.write("k.cl", SPILLING)
        self.path = compile_opencl(source, self.folder / "k.s", "gfx906", "-O2", "-S")

    def test_they_are_those_that_the_compiler_marks(self):
        callee = self.path.read_text().split("hungry:")[1].split(".Lfunc_end")[0]
        marked = sum(int(size) // 4 for size in re.findall(r"(\d+)-byte Folded Spill", callee))
        (report,) = run_json("report", self.path)["kernels"]
        self.assertGreater(marked, 40)
        self.assertEqual((report["spills"]["vgprs"], report["callee_spills"]), (0, marked))
        self.assertEqual(run_json("report", self.path)["targets"][0]["with_spills"], 1)
        (finding,) = run_json("check", self.path, "--max-spills", "0")["findings"]
        self.assertIn(f"{marked} of them in the functions that it calls", finding["message"])
        self.assertEqual(run("check", self.path, "--max-spills", marked).returncode, 0)

    def test_a_report_that_lacks_them_shows_no_regression(self):
        saved = run_json("report", self.path)
        del saved["kernels"][0]["callee_spills"]
        compared = run_json("diff", self.write("old.json", json.dumps(saved)), self.path)
        self.assertEqual(compared["summary"]["same"], 1)
