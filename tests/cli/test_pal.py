"""PAL pipelines from llc, against llc's own figures."""

import re

from support import Case, llvm, run, run_json

SHADERS = """
define amdgpu_cs void @compute(ptr addrspace(1) inreg %out, i32 %id) {
  %place = getelementptr <8 x float>, ptr addrspace(1) %out, i32 %id
  %old = load volatile <8 x float>, ptr addrspace(1) %place
  %new = fmul <8 x float> %old, %old
  store <8 x float> %new, ptr addrspace(1) %place
  ret void
}
define amdgpu_ps float @pixel(float %a, float %b) {
  %sum = fadd float %a, %b
  ret float %sum
}
define amdgpu_gs void @geometry(ptr addrspace(1) inreg %out, i32 %id) {
  store i32 %id, ptr addrspace(1) %out
  ret void
}
"""
# Without metadata of the front end's, llc writes version 2, which has registers.
VERSION_3 = r"""
!amdgpu.pal.metadata.msgpack = !{!0}
!0 = !{!"\82\B0amdpal.pipelines\91\80\AEamdpal.version\92\03\00"}
"""
BUILDS = [
    ("gfx803", "", []),
    ("gfx900", "", []),
    ("gfx1030", "", []),
    ("gfx1030", "", ["-mattr=+wavefrontsize64"]),
    ("gfx1200", VERSION_3, []),
]


def llc(target, text, *flags):
    return llvm("llc", "-mtriple=amdgcn-amd-amdpal", f"-mcpu={target}", *flags, stdin=text)


class Pal(Case):
    def test_each_stage_has_llcs_counts(self):
        for target, version, flags in BUILDS:
            with self.subTest(target=target, flags=flags):
                source = llc(target, SHADERS + version, *flags)
                llc(target, SHADERS + version, *flags, "-filetype=obj", "-o", self.folder / "k.elf")
                for path in (self.write("k.s", source), self.folder / "k.elf"):
                    self.assertEqual(run("check", "--werror", path).returncode, 0)
                    stages = run_json("report", path)["kernels"]
                    self.assertEqual([s["name"] for s in stages], ["compute", "pixel", "geometry"])
                    self.assertEqual(
                        [stage["referenced"]["vgprs"] for stage in stages],
                        list(map(int, re.findall(r"; NumVgprs: (\d+)", source))),
                    )
                    self.assertEqual(
                        [stage["occupancy"]["waves_per_simd"] for stage in stages],
                        list(map(int, re.findall(r"; Occupancy: (\d+)", source))),
                    )
                    wave = 32 if target.startswith("gfx1") and not flags else 64
                    self.assertEqual({stage["wave_size"] for stage in stages}, {wave})
                    self.assertIn("//@live", run("annotate", path).stdout)

    def test_an_overflow_is_found_in_each_stage(self):
        for target, version, flags in BUILDS:
            source = llc(target, SHADERS + version, *flags)
            for name in ("compute", "pixel"):
                planted = re.sub(rf"(?m)^{name}:", f"{name}:\nv_mov_b32 v99, 0", source)
                finding = self.assert_fires("vgpr-overflow", planted, says=f"'{name}'")
                setting = finding["notes"][0]["location"]["text"]
                self.assertIn(".vgpr_count" if version else "RSRC1", setting)

    def test_register_pairs_of_the_oldest_metadata(self):
        source = "main:\n.type main,@function\nv_mov_b32 v{}, 0\ns_endpgm\n"
        source += ".amd_amdgpu_pal_metadata 0x2e12,1,0x2e13,0\n"
        self.assert_quiet(source.format(7), "-d", "gfx900")
        self.assert_fires("vgpr-overflow", source.format(8), "-d", "gfx900")

    def test_a_stage_without_its_code_is_a_failure(self):
        source = llc("gfx1030", SHADERS).replace("symbol: pixel", "symbol: absent")
        self.assert_refused(run("check", "-", stdin=source), "'absent'")


class WholeFile(Case):
    def test_each_pipeline_and_function_is_checked(self):
        early = "global_load_dword v1, v0, s[0:1]\nglobal_store_dword v0, v1, s[0:1]\ns_endpgm"
        text = "".join(f".type {name},@function\n{name}:\n{early}\n" for name in "abf")
        text += ".amdgpu_pal_metadata\n---\namdpal.pipelines:\n"
        for name in "ab":
            stage = f"{{.entry_point_symbol: {name}, .vgpr_count: 4, .sgpr_count: 8}}"
            text += f"  - .hardware_stages: {{.cs: {stage}}}\n"
        text += "...\n.end_amdgpu_pal_metadata\n"
        result = run_json("check", "-", "-d", "gfx906", stdin=text)
        self.assertEqual([finding["kernel"] for finding in result["findings"]], ["a", "b", "f"])
        self.assertEqual(result["summary"]["kernels"], 2)
