"""lds-overrun: an access past the kernel's LDS, or past the bound in M0."""

from rule_support import PairCase, lds_source
from support import KERNELS, compile_opencl, kernel, lines_of, run_json


class LdsOverrun(PairCase):
    def test_lds_overrun(self):
        def access(line, size=4096, metadata=None):
            unknown = "global_load_dword v0, v0, s[0:1]\ns_waitcnt vmcnt(0)\n"
            return kernel("gfx942", unknown + line, metadata, group_segment_fixed_size=size)

        for line, last in {
            "ds_write_b32 v0, v0 offset:{}": 4092,
            "ds_read2_b64 v[0:3], v0 offset0:1 offset1:{}": 255,
            "ds_write2st64_b32 v0, v0, v0 offset1:{}": 15,
            "v_mov_b32 v1, {}\nds_read_b32 v2, v1 offset:96": 3996,
        }.items():
            bad = access(line.format(last), 2040) if last == 255 else access(line.format(last + 4))
            self.assert_pair("lds-overrun", bad, access(line.format(last)))
        wide = "ds_write_b64 v0, v[0:1] offset:{}"
        below = "v_add_u32 v0, -256, v0\n" + wide.format(4096)
        self.assert_pair("lds-overrun", *map(access, [wide.format(4092), wide.format(4088), below]))
        far = "ds_write_b32 v0, v0 offset:8192"
        argument = "[{.offset: 0, .size: 4, .value_kind: dynamic_shared_pointer}]"
        dynamic = access(far, metadata={"args": argument, "group_segment_fixed_size": 4096})
        swizzle = access("ds_swizzle_b32 v1, v0 offset:0x8000")
        self.assert_pair("lds-overrun", access(far), access(far, 0), dynamic, swizzle, says="8192")

    def test_a_write_at_a_computed_address(self):
        def with_size(lds):
            return lds_source("gfx942", "ds_write_b32 v1, v0", lds=lds)

        bad, good = with_size(508), with_size(512)
        finding = self.assert_pair("lds-overrun", bad, good, says="512 or more")
        self.assertEqual(finding["severity"], "error")

    def test_the_addresses_of_lanes_that_are_off_do_not_count(self):
        def with_size(lds):
            # Odd lanes write at 0, and even lanes at four times their number. The last is lane 30.
            lines = ["v_and_b32 v3, 1, v0", "v_cmp_eq_u32 vcc, 0, v3"]
            lines += ["v_cndmask_b32 v1, 0, v1, vcc", "s_mov_b32 exec_hi, 0", "ds_write_b32 v1, v0"]
            return lds_source("gfx906", *lines, size=64, lds=lds)

        self.assert_pair("lds-overrun", with_size(120), with_size(124), says="up to byte 123")

    def test_a_second_stage_that_the_size_forgot(self):
        def with_size(lds):
            lines = ["s_load_dword s4, s[0:1], 0", "s_waitcnt lgkmcnt(0)", "1: ds_write_b32 v1, v0"]
            lines += ["v_xor_b32 v1, 512, v1", "s_sub_u32 s4, s4, 1", "s_cbranch_scc0 1b"]
            return lds_source("gfx942", *lines, lds=lds)

        self.assert_pair("lds-overrun", with_size(512), with_size(1024), says="up to byte 1023")

    def test_a_lane_is_switched_off_by_an_address_past_all_lds(self):
        def others_at(address):
            lines = ["v_cmp_gt_u32 vcc, 8, v0", f"v_mov_b32 v2, {address}"]
            lines += ["v_cndmask_b32 v2, v2, v1, vcc", "ds_write_b32 v2, v0"]
            return lds_source("gfx906", *lines, lds=32)

        self.assert_pair("lds-overrun", others_at(32), others_at(0x80000000))

    def test_lds_that_a_launch_adds_to_compiled_code(self):
        text = (KERNELS / "timing.cl").read_text().split("kernel void")[0]
        text += """kernel void k(global int* out) {
          volatile local int fixed[64];
          fixed[ID] = 1;
          out[ID] = ((volatile local int*)8192)[ID];
        }"""
        built = compile_opencl(self.write("k.cl", text), self.folder / "k.s", "gfx942", "-O2", "-S")
        self.assertIn("offset:8192", built.read_text())
        self.assertEqual(run_json("check", built)["findings"], [])

    def test_m0_bounds_lds_before_gfx9(self):
        def calling(target, after=""):
            lines = ["s_mov_b32 m0, -1", "s_getpc_b64 s[6:7]", "1: s_add_u32 s6, s6, f-1b"]
            lines += [
                "s_addc_u32 s7, s7, 0",
                "s_swappc_b64 s[4:5], s[6:7]",
                after,
                "ds_write_b32 v0, v0",
            ]
            lines += ["s_endpgm", "f: s_mov_b32 m0, 0", "s_setpc_b64 s[4:5]"]
            return kernel(target, "\n".join(lines))

        good = calling("gfx803", "s_mov_b32 m0, 256"), calling("gfx900")
        self.assertEqual(
            lines_of(self.assert_pair("lds-overrun", calling("gfx803"), *good)), [10, 12]
        )

    def test_a_constant_address_from_far_away(self):
        def access(address, instruction="ds_write_b32 v1, v0"):
            lines = [f"s_mov_b32 s4, {address}", "v_mov_b32 v1, s4", "s_cbranch_scc1 1f", "s_nop 0"]
            body = "\n".join([*lines, "1: " + instruction])
            return kernel("gfx942", body, group_segment_fixed_size=4096)

        read = "ds_read_b32 v2, v1"
        self.assert_pair("lds-overrun", access(4096), access(4092))
        # Only a read has a use for an address past all LDS, since it then gives 0.
        self.assert_pair("lds-overrun", access(0xF00000), access(0xF00000, read))
        self.assert_pair("lds-overrun", access(8192, read))
