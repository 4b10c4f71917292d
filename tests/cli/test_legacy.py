"""gfx6 and gfx7, code object v2, Mesa, and the OpenCL binaries from before ROCm."""

import legacy_files
import oracle
from support import KERNELS, Case, assemble, compile_opencl, kernel, run, run_json

V2 = """.hsa_code_object_version 2, 1
.hsa_code_object_isa 8, 0, 3, "AMD", "AMDGPU"
.text
.amdgpu_hsa_kernel k
k:
  .amd_kernel_code_t
    granulated_workitem_vgpr_count = 1
    granulated_wavefront_sgpr_count = 1
    workitem_vgpr_count = {count}
  .end_amd_kernel_code_t
  v_mov_b32 v{last}, .option.machine_version_major
  s_endpgm
"""

V2_METADATA = """.amd_amdgpu_hsa_metadata
Version: [1, 0]
Kernels:
  - Name: k
    SymbolName: k@kd
    Attrs: {ReqdWorkGroupSize: [512, 1, 1]}
    CodeProps: {KernargSegmentSize: 0, GroupSegmentFixedSize: 0, PrivateSegmentFixedSize: 0,
                KernargSegmentAlign: 8, WavefrontSize: 64, MaxFlatWorkGroupSize: 256}
.end_amd_amdgpu_hsa_metadata
"""


class Gcn1(Case):
    def test_rules_and_special_registers(self):
        self.assert_fires("vgpr-overflow", kernel("gfx600", "v_add_f64 v[7:8], 1.0, 2.0"))
        body = "s_mov_b32 s14, 0\ns_mov_b64 flat_scratch, 0"
        options = dict(next_free_sgpr=12, reserve_flat_scratch=1)
        self.assert_fires("sgpr-overflow", kernel("gfx700", body, **options), says="FLAT_SCRATCH")
        self.assert_quiet(kernel("gfx700", "s_mov_b32 m0, ttmp11\ns_mov_b64 exec, -1"))

    def test_image_data_follows_the_mask(self):
        for text, vgprs in [
            ("image_load v[4:6], v0, s[0:7] dmask:0xd", 7),
            ("image_gather4 v[4:8], v0, s[0:7], s[8:11] dmask:1 tfe", 9),
        ]:
            self.assertEqual(self.measure(kernel("gfx600", text))["referenced"]["vgprs"], vgprs)

    def test_a_gfx7_instruction_is_not_understood_on_gfx6(self):
        flat_load = ".long 0xdc300000, 0x01000002"
        self.assert_fires("incomplete-analysis", kernel("gfx600", flat_load))
        self.assertFalse(self.measure(kernel("gfx700", flat_load))["incomplete"])


class OlderAbis(Case):
    def test_v2_source(self):
        self.assert_quiet(V2.format(last=7, count=8))
        self.assert_fires(
            "stale-count", V2.format(last=7, count=4), says="workitem_vgpr_count", line=9
        )
        finding = self.assert_fires(
            "vgpr-overflow", V2.format(last=8, count=9), says="2 in this field"
        )
        self.assertEqual(
            [finding["location"]["line"], finding["notes"][0]["location"]["line"]], [11, 7]
        )
        self.assert_fires("launch-limit", V2.format(last=7, count=8) + V2_METADATA)

    def test_a_source_may_say_version_3(self):
        self.assert_quiet(".amdhsa_code_object_version 3\n" + kernel("gfx900", ""))

    def test_mesa_output_gives_the_counts_of_the_same_code(self):
        for triple in ("amdgcn-mesa-mesa3d", "amdgcn--"):
            for target in ("gfx600", "gfx803", "gfx1030"):
                with self.subTest((triple, target)):
                    source = KERNELS / "mixed.cl"
                    flags = [target, "-O2", "-target", triple]
                    text = compile_opencl(source, self.folder / "k.s", *flags, "-S")
                    built = compile_opencl(source, self.folder / "k.o", *flags, "-c")
                    self.assertEqual(run_json("check", text, built)["findings"], [])
                    one, other = (run_json("report", path)["kernels"] for path in (text, built))
                    self.assertEqual(len(one), 10)
                    self.assertEqual(
                        [k["referenced"] for k in one], [k["referenced"] for k in other]
                    )

    def test_a_fault_in_mesas_registers(self):
        source = ".section .AMDGPU.config\n.long 0xb848, 1\n.long 0xb84c, 0x84\n"
        source += ".text\n.globl k\nk:\nv_mov_b32 v8, 0\ns_endpgm\n"
        finding = self.assert_fires("vgpr-overflow", source, "-d", "tahiti", line=7)
        self.assertEqual(finding["notes"][0]["location"]["line"], 2)

    def test_mesas_registers_state_no_wave_size(self):
        source = ".section .AMDGPU.config\n.long 0xb848, 1\n.long 0xb84c, 0x84\n"
        source += ".text\n.globl k\nk:\n{}\ns_endpgm\n"
        # The field counts blocks of 8 VGPRs for 32 lanes, and of 4 for 64 (AMDGPUUsage).
        for code, size, vgprs in (("b32 s4, exec_lo", 32, 16), ("b64 s[4:5], exec", 64, 8)):
            text = source.format(f"s_and_saveexec_{code}")
            self.assert_quiet(text, "-d", "gfx1030")
            report = self.measure(text, "-d", "gfx1030")
            self.assertEqual((report["wave_size"], report["declared"]["vgprs"]), (size, vgprs))

    def test_a_compare_as_older_compilers_encode_it(self):
        # v_cmpx_gt_i32_e64 s1, v9, with 0 in the unused field of the result.
        source = kernel("gfx1010", ".long 0xd4940000, 0x00021201")
        self.assert_fires("vgpr-overflow", source, "--disable", "uninitialized-read")


class OpenCl(Case):
    def code(self, target, text="v_mov_b32 v8, 0"):
        built = assemble(self.write("k.s", f"{text}\ns_endpgm"), self.folder / "k.o", target)
        return next(
            row.data for row in oracle.read_elf(built.read_bytes())[1] if row.name == ".text"
        )

    def check(self, contents, *flags):
        result = run_json("check", self.write("k.bin", contents), *flags)
        self.assertEqual(result["summary"]["kernels"], 1, result)
        return [(item["kernel"], item["rule"], item["target"]) for item in result["findings"]]

    def test_catalyst(self):
        code = self.code("gfx600")
        self.assertEqual(self.check(legacy_files.catalyst(0x3FD, code, 9, 4)), [])
        self.assertEqual(
            self.check(legacy_files.catalyst(0x3FD, code, 8, 4)), [("k", "vgpr-overflow", "gfx600")]
        )
        # The driver adds VCC to the count.
        code = self.code("gfx600", "s_mov_b64 vcc, 0\ns_mov_b32 s7, 0")
        self.assertEqual(self.check(legacy_files.catalyst(0x3FD, code, 1, 8)), [])

    def test_amdcl2(self):
        code = self.code("gfx803")
        for isa in (None, (8, 0, 3)):
            self.assertEqual(self.check(legacy_files.amdcl2(18, code, 2, isa)), [])
            self.assertEqual(
                self.check(legacy_files.amdcl2(18, code, 1, isa)),
                [("k", "vgpr-overflow", "gfx803")],
            )

    def test_intermediate_code_shows_that_a_compiler_wrote_an_amdcl2_program(self):
        code = self.code("gfx803")
        for isa in (None, (8, 0, 3)):
            for compiled in (False, True):
                path = self.write("k.bin", legacy_files.amdcl2(18, code, 2, isa, compiled))
                self.assertEqual(run_json("report", path)["kernels"][0]["compiled"], compiled)

    def test_a_device_code_with_several_meanings(self):
        code = self.code("gfx803")
        done = run("check", self.write("k.bin", legacy_files.amdcl2(16, code, 2)))
        self.assertEqual(done.returncode, 0)
        self.assertIn("analysed for GCN1.2", done.stderr)
        either = legacy_files.amdcl2(19, code, 1)
        self.assert_refused(
            run("check", self.write("k.bin", either)), "gfx803 or gfx900", "--device"
        )
        self.assertEqual(self.check(either, "-d", "vega10")[0][2], "gfx900:xnack-")
        self.assertEqual(
            self.check(legacy_files.amdcl2(19, code, 1, (9, 0, 0)))[0][2], "gfx900:xnack-"
        )

    def test_gallium(self):
        program = legacy_files.gallium(self.code("gfx700"), 1)
        self.assert_refused(run("check", self.write("k.bin", program)), "--device")
        self.assertEqual(self.check(program, "-d", "bonaire"), [("k", "vgpr-overflow", "gfx704")])
