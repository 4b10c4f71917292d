"""Code that gcnregs cannot check has to show in the summary."""

from rule_support import Tree, lds_source
from support import Case, compile_opencl, kernel, run, run_json

GENERIC_POINTER = """
kernel __attribute__((reqd_work_group_size(128, 1, 1))) void k(global int* out, int isLocal) {
  local int shared[128];
  int id = __builtin_amdgcn_workitem_id_x();
  shared[id] = id;
  int* from = isLocal ? (int*)shared : (int*)out;
  out[id] = from[127 - id];
}
"""


class FlatAccesses(Case):
    LOAD = "flat_load_dword v3, v[4:5]\ns_waitcnt 0"

    def flat(self, source):
        return run_json("check", "-", stdin=source)["summary"]["lds_coverage"]["flat"]

    def test_a_generic_pointer_to_lds_is_not_checked(self):
        source = self.write("k.cl", GENERIC_POINTER)
        for processor in ("gfx803", "gfx906", "gfx942", "gfx1100", "gfx1250"):
            with self.subTest(processor):
                path = compile_opencl(source, self.folder / "k.s", processor, "-O3", "-S")
                done = run("check", "-v", path)
                self.assertIn("with a FLAT address that may lie in LDS", done.stderr)
                self.assertIn("for races, and --verbose says why", done.stdout + done.stderr)

    def test_a_hidden_argument_counts_only_if_it_is_loaded(self):
        text = GENERIC_POINTER.replace("(int*)shared", "(int*)out + shared[isLocal] + OFFSET")
        offset = "*(constant int*)__builtin_amdgcn_implicitarg_ptr()"
        source = self.write("k.cl", text.replace("OFFSET", offset))
        path = compile_opencl(source, self.folder / "k.s", "gfx803", "-O3", "-S")
        self.assertIn("hidden_shared_base", path.read_text())
        self.assertEqual(self.flat(path.read_text()), 0)

    def test_only_code_that_knows_the_aperture_can_reach_lds(self):
        for line, count in (
            ("s_mov_b64 s[4:5], src_shared_base", 1),
            ("s_lshr_b64 s[4:5], src_shared_base, 32", 1),
            ("v_mad_u64_u32 v[4:5], vcc, v0, 4, src_shared_base", 1),
            ("s_getreg_b32 s5, hwreg(HW_REG_SH_MEM_BASES, 16, 16)", 1),
            ("s_mov_b64 s[4:5], src_private_base", 0),
            ("s_getreg_b32 s5, hwreg(HW_REG_MODE)", 0),
            ("s_and_saveexec_b64 s[4:5], s[0:1]", 0),
        ):
            self.assertEqual(self.flat(lds_source("gfx906", line, self.LOAD)), count, line)

    def test_a_kernel_without_lds_has_none_to_reach(self):
        source = lds_source("gfx906", "s_mov_b64 s[4:5], src_shared_base", self.LOAD, lds=0)
        self.assertEqual(self.flat(source), 0)

    def test_before_gfx9_the_aperture_comes_from_the_queue(self):
        for queue in (0, 1):
            settings = dict(group_segment_fixed_size=64, user_sgpr_queue_ptr=queue)
            self.assertEqual(self.flat(kernel("gfx803", self.LOAD, **settings)), queue)


class IncludeFiles(Tree):
    def setUp(self):
        super().setUp()
        self.write("lib/body.inc", "v_mov_b32 v1, 0\n")
        self.write("lib/table.inc", "static const int table[] = {1, 2};\n")

    def skipped(self, *paths):
        result = run_json("check", *paths, cwd=self.folder)
        self.assertEqual(result["failures"], [])
        return [entry["file"] for entry in result["skipped"]]

    def test_assembly_that_nothing_includes_is_skipped(self):
        self.write("k.s", kernel("gfx906", '.if 0\n.include "lib/body.inc"\n.endif'))
        self.assertEqual(self.skipped("."), ["lib/body.inc"])

    def test_an_included_file_is_not(self):
        self.write("k.s", kernel("gfx906", '.include "lib/body.inc"'))
        self.assertEqual(self.skipped("."), [])
        self.assertEqual(self.skipped("k.s", "lib"), [])

    def test_nor_is_a_file_that_the_preprocessor_includes(self):
        self.write("k.S", kernel("gfx906", '#include "lib/body.inc"'))
        self.assertEqual(self.skipped("."), [])
