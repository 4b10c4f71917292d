"""The rules on bounds and on layout."""

from support import KERNELS, Case, assemble, compile_opencl, kernel, lines_of, run_json

QUIET = ["--disable", "uninitialized-read", "--disable", "over-declared"]
ARGUMENTS = {"user_sgpr_kernarg_segment_ptr": 1, "kernarg_size": 24}


class Bounds(Case):
    def assert_pair(self, rule, bad, *good, says=""):
        for near_miss in good:
            self.assert_quiet(near_miss, *QUIET)
        return self.assert_fires(rule, bad, *QUIET, says=says)

    def test_lds_overrun(self):
        def access(line, size=4096, metadata=None):
            return kernel("gfx942", line, metadata, group_segment_fixed_size=size)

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

    def test_scratch_overrun(self):
        def flat(line, **more):
            return kernel(
                "gfx942", line, enable_private_segment=1, private_segment_fixed_size=16, **more
            )

        wide = "scratch_store_dwordx2 off, v[0:1], off offset:{}"
        good = flat(wide.format(8)), flat(wide.format(12), uses_dynamic_stack=1)
        self.assert_pair("scratch-overrun", flat(wide.format(12)), *good, says="size of 20")
        based = "s_mov_b32 s4, 32\nscratch_load_dword v1, off, s4 offset:{}"
        self.assert_pair("scratch-overrun", flat(based.format(0)), flat(based.format(-20)))
        old = kernel(
            "gfx803",
            "buffer_store_dword v0, off, s[0:3], 0 offset:@",
            user_sgpr_private_segment_buffer=1,
            system_sgpr_private_segment_wavefront_offset=1,
            private_segment_fixed_size=16,
        )
        self.assert_pair("scratch-overrun", old.replace("@", "16"), old.replace("@", "12"))

    def test_the_most_scratch_is_what_clang_allows(self):
        # clang says "stack frame size (N) exceeds limit (LIMIT)".
        for target, limit in {"gfx906": 131056, "gfx1100": 262136, "gfx1201": 2097144}.items():
            texts = [kernel(target, "", private_segment_fixed_size=limit + more) for more in (1, 0)]
            self.assert_pair("device-limit", *texts, says=f"at most {limit}")

    def test_the_tail_of_a_load_counts_if_it_is_used(self):
        load = "s_load_dwordx8 s[4:11], s[0:1], 0\ns_waitcnt 0\nv_mov_b32 v1, s{}"
        texts = [kernel("gfx942", load.format(number), **ARGUMENTS) for number in (10, 9)]
        self.assert_pair("kernarg-overrun", *texts, says="s10 from offset 24")

    def test_scale_offset(self):
        load = "s_mov_b32 s4, 3\ns_load_b64 s[6:7], s[0:1], s4 offset:0 {}"
        texts = [kernel("gfx1250", load.format(flag), **ARGUMENTS) for flag in ("scale_offset", "")]
        self.assert_pair("kernarg-overrun", *texts, says="offset 24")

    def test_the_wrong_base_comes_with_its_setting(self):
        load = "s_load_dword s8, s[0:1], 0"
        for setting, holds in {
            "dispatch_ptr": "dispatch",
            "private_segment_buffer": "scratch",
        }.items():
            settings = {f"user_sgpr_{setting}": 1, **ARGUMENTS}
            both = f"{load}\ns_load_dword s9, s[{'2:3' if holds == 'dispatch' else '4:5'}], 0"
            bad, good = (kernel("gfx906", body, **settings) for body in (load, both))
            finding = self.assert_pair("kernarg-overrun", bad, good, says=f"holds the {holds}")
            self.assertIn(setting, bad.splitlines()[lines_of(finding)[1] - 1])
        ids = kernel("gfx906", load, system_sgpr_workgroup_id_y=1)
        self.assert_pair("kernarg-overrun", ids, says="kernarg pointer is not enabled")

    def test_argument_layout(self):
        def taking(second, third, at=8):
            kinds = (0, 8, "global_buffer"), (second, 8, "global_buffer"), (third, 4, "by_value")
            entries = (
                "{{.offset: {}, .size: {}, .value_kind: {}}}".format(*kind) for kind in kinds
            )
            body = f"s_load_dwordx2 s[4:5], s[0:1], {at}\ns_waitcnt 0\n"
            body += "global_store_dword v0, v0, s[4:5]"
            metadata = {"args": f"[{', '.join(entries)}]", "kernarg_segment_size": 24}
            return kernel("gfx906", body, metadata, **ARGUMENTS)

        self.assert_pair("argument-layout", taking(8, 12), taking(8, 16), says="inside the one")
        self.assert_pair("argument-layout", taking(12, 8, 12), says="multiple of 8")
        as_value = taking(8, 16, 12).replace("v0, v0, s[4:5]", "v0, v0, s[0:1]")
        self.assert_pair("argument-layout", taking(8, 16, 12), as_value, says="half of a pointer")

    def test_an_encoded_tuple_is_held_to_its_alignment(self):
        store = ".long 0xdc748000, 0x00020{}05 // global_store_dwordx2 v5, v[N:N+1], s[2:3]"
        good = kernel("gfx90a", store.format(2)), kernel("gfx908", store.format(1))
        self.assert_pair("misaligned", kernel("gfx90a", store.format(1)), *good, says="v[1:2]")

    def test_an_entry_and_a_descriptor_are_held_to_theirs(self):
        text = kernel("gfx906", "")
        late = text.replace("k:", "s_endpgm\nk:")
        self.assert_pair("misaligned", late, late.replace("k:", ".p2align 8\nk:"), says="4 bytes")
        self.assert_pair("misaligned", text.replace(".p2align 6", ".long 0"), says=".p2align 6")
        built = assemble(self.write("k.s", late), self.folder / "k.o", "gfx906")
        self.assertEqual(
            [one["rule"] for one in run_json("check", built)["findings"]], ["misaligned"]
        )

    def test_a_wmma_for_the_other_wave(self):
        line = "v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]"
        texts = [kernel("gfx1100", line, next_free_vgpr=24, wavefront_size32=on) for on in (1, 0)]
        self.assert_pair("wave-size-mismatch", *texts, says="written for 64")
