"""uninitialized-read: a value that nothing set, on any path."""

from rule_support import ValueCase, value_source

STORE = "ds_write_b32 v0, {}"


class UninitializedRead(ValueCase):
    def test_each_instruction_family_reads_what_the_manuals_say(self):
        # The code, with {} for a register, then one that is unset and one that is set or unread.
        for target, body, unset, harmless in [
            ("gfx700", "s_mov_b32 {}, -1; ds_write_b32 v0, v0", "s9", "m0"),
            ("gfx803", "s_mov_b32 {}, -1; ds_write_b32 v0, v0", "s9", "m0"),
            ("gfx803", "v_mov_b32 v1, 0; flat_load_dword v4, v[{}]", "1:2", "0:1"),
            ("gfx900", "ds_write_b32 v0, {}", "v3", "v0"),
            ("gfx900", "ds_write_b32 v0, v0 {}", "gds", ""),
            ("gfx900", "v_mac_f32 {0}, v0, v0; ds_write_b32 v0, {0}", "v3", "v0"),
            ("gfx900", "v_xor_b32 v4, v3, {}; ds_write_b32 v0, v4", "v0", "v3"),
            ("gfx900", "v_and_b32 v4, {}, v3; ds_write_b32 v0, v4", "1", "0"),
            ("gfx900", "v_writelane_b32 v4, s0, 1; ds_write_b32 v0, {}", "v5", "v4"),
            ("gfx900", "ds_read_u16_d16_hi v4, v0; s_waitcnt 0; ds_write_b32 v0, {}", "v5", "v4"),
            ("gfx900", "v_mov_b32_dpp v4, {} row_shr:1; ds_write_b32 v0, v4", "v5", "v0"),
            ("gfx900", "v_cmp_eq_u32 vcc, 0, v0; v_cndmask_b32 v4, {}, v6, vcc;"
                       "ds_write_b32 v0, v4", "v5", "v0"),
            ("gfx900", "v_mov_b32 v4, 0; v_mad_u64_u32 v[6:7], vcc, v0, v0, v[4:5];"
                       "ds_write_b32 v0, {}", "v7", "v6"),
            ("gfx900", "{}; s_cbranch_scc1 0", "s_cmp_eq_u32 s9, 0", "s_cmp_eq_u32 s0, 0"),
            ("gfx900", "{}; s_cbranch_vccz 0", "s_nop 0", "v_cmp_eq_u32 vcc, 0, v0"),
            ("gfx900", "s_or_b64 s[8:9], s[8:9], {}; s_mov_b64 exec, s[8:9]", "1", "exec"),
            ("gfx900", "v_or_b32 v4, {}, v3; ds_write_b32 v0, v4", "1", "-1"),
            ("gfx900", "v_cvt_pk_u8_f32 v4, v0, {}, v4; ds_write_b32 v0, v4", "v5", "0"),
            ("gfx900", "v_cmp_eq_u32 vcc, 0, v0; v_subb_co_u32 v4, vcc, v4, v4, {};"
                       "ds_write_b32 v0, v4", "s[8:9]", "vcc"),
            ("gfx900", "{}; s_subb_u32 m0, s8, s8; s_nop 0; ds_write_b32 v0, v0 gds",
                       "s_nop 0", "s_cmp_eq_u32 s0, 0"),
            ("gfx1030", "s_subvector_loop_{} s8, 0", "end", "begin"),
            ("gfx90a", "v_mov_b32 v4, 0; v_pk_mul_f32 v[6:7], v[4:5], v[4:5] {};"
                       "ds_write_b32 v0, v7", "", "op_sel_hi:[0,0]"),
            ("gfx942", "v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v0, {}; s_nop 7; ds_write_b32 v0, a3",
                       "a[4:7]", "0"),
            ("gfx1030", "v_cmpx_eq_u32 0, {}", "v3", "v0"),
            ("gfx1100", "v_dual_mov_b32 v4, v0 :: v_dual_mov_b32 v5, v3; ds_store_b32 v0, {}",
                        "v5", "v4"),
            ("gfx1201", "v_mov_b32 v4, {}; ds_store_b32 v0, v4", "s0", "ttmp9"),
        ]:  # fmt: skip
            with self.subTest(target=target, body=body):
                self.assert_fires("uninitialized-read", value_source(target, body.format(unset)))
                self.assert_quiet(value_source(target, body.format(harmless)))

    def test_a_short_image_resource_is_four_sgprs(self):
        body = "s_mov_b64 s[8:9], 0; s_mov_b64 s[10:11], 0; image_load v4, v0, s[8:15] dmask:1 "
        dimension = "dim:SQ_RSRC_IMG_1D "
        for target in ("gfx700", "gfx803", "gfx1030", "gfx1100", "gfx1201"):
            with self.subTest(target):
                load = body + dimension * (len(target) > 6)
                self.assert_fires("uninitialized-read", value_source(target, load), says="s[12:15]")
                self.assert_quiet(value_source(target, load + "r128", next_free_sgpr=12))

    def test_flat_scratch_is_for_the_code_to_set(self):
        asked = dict(system_sgpr_private_segment_wavefront_offset=1, user_sgpr_flat_scratch_init=1,
                     private_segment_fixed_size=4)  # fmt: skip
        store = "s_mov_b32 s8, 0; scratch_store_dword off, v0, s8"
        for target, set_up in [
            ("gfx900", "s_add_u32 flat_scratch_lo, s0, s3; s_addc_u32 flat_scratch_hi, s1, 0;"),
            ("gfx1030", "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0;"),
        ]:
            self.assert_fires(
                "uninitialized-read", value_source(target, store, **asked), says="FLAT_SC"
            )
            self.assert_quiet(value_source(target, set_up + store, **asked))

    def test_a_value_that_has_no_effect_is_no_finding(self):
        self.assert_quiet(value_source("gfx900", "v_add_u32 v4, v5, v6"))

    def test_a_loops_own_update_does_not_hide_it(self):
        body = "top: v_max_f32 v4, v0, v4; s_sub_u32 s0, s0, 1; s_cbranch_scc0 top;"
        self.assert_fires(
            "uninitialized-read", value_source("gfx900", body + STORE.format("v4")), line=4
        )

    def test_the_launch_setting_is_named(self):
        pointer = dict(user_sgpr_kernarg_segment_ptr=1)
        body = "v_mov_b32 v1, s3;" + STORE.format("v1")
        says = "s3 would hold the workgroup id Y, which is not enabled"
        self.assert_fires("uninitialized-read", value_source("gfx900", body, **pointer), says=says)
        self.assert_quiet(value_source("gfx900", body, system_sgpr_workgroup_id_y=1, **pointer))
        says = "gfx1201 delivers the workgroup id X in ttmp9"
        text = value_source("gfx1201", body.replace("s3", "s2"), **pointer)
        self.assert_fires("uninitialized-read", text, says=says)
        text = value_source("gfx942", STORE.format("v1"), system_vgpr_workitem_id=1)
        self.assert_fires("uninitialized-read", text, says="bits 10 to 19 of v0")

    def test_preloaded_arguments_are_set(self):
        preload = dict(user_sgpr_kernarg_segment_ptr=1, user_sgpr_kernarg_preload_length=2)
        body = "s_nop 0; .p2align 8; v_mov_b32 v1, s{};" + STORE.format("v1")
        self.assert_quiet(value_source("gfx942", body.format(4), **preload))
        self.assert_fires("uninitialized-read", value_source("gfx942", body.format(5), **preload))

    def test_preloading_skips_the_first_256_bytes(self):
        preload = dict(user_sgpr_kernarg_segment_ptr=1, user_sgpr_kernarg_preload_length=2)
        late = value_source(
            "gfx942", "v_mov_b32 v1, 0; .p2align 8;" + STORE.format("v1"), **preload
        )
        self.assert_fires("uninitialized-read", late, says="first 256 bytes")
        self.assert_fires(
            "missing-endpgm", value_source("gfx942", "", **preload), says="256 bytes in"
        )

    def test_values_go_into_and_out_of_a_known_callee(self):
        call = "s_call_b64 s[30:31], f; {}; s_endpgm; f: {}; s_setpc_b64 s[30:31]"
        for after, inside in [
            ("s_nop 0", STORE),
            (STORE.format("v4"), "v_mov_b32 v4, {}"),
            (STORE, "v_mov_b32 v4, 0"),
        ]:
            with self.subTest(inside):
                body = call.format(after, inside)
                self.assert_fires(
                    "uninitialized-read", value_source("gfx900", body.format("v5")), says="v5"
                )
                self.assert_quiet(value_source("gfx900", body.format("v0")))
        self.assert_quiet(
            value_source("gfx900", call.format(STORE.format("v5"), "v_mov_b32 v5, 0"))
        )

    def test_an_unknown_jump_leaves_the_known_paths_checked(self):
        body = f"s_cmp_eq_u32 s0, 0; s_cbranch_scc1 on; s_setpc_b64 s[0:1]; on: {STORE}"
        enabled = dict(user_sgpr_kernarg_segment_ptr=1)
        self.assert_fires(
            "uninitialized-read", value_source("gfx900", body.format("v5"), **enabled)
        )
        self.assert_quiet(value_source("gfx900", body.format("v0"), **enabled))
        comes_back = body.replace("s_setpc", "v_mov_b32 v5, 0; s_setpc")
        self.assert_quiet(value_source("gfx900", comes_back.format("v5"), **enabled))

    def test_values_go_through_constant_lanes(self):
        body = "v_writelane_b32 v3, s0, 1; v_writelane_b32 v3, s9, 2; v_readlane_b32 s4, v3, {};"
        body += "s_cmp_eq_u32 s4, 0; s_cbranch_scc1 0"
        self.assert_fires("uninitialized-read", value_source("gfx900", body.format(2)), says="s9")
        self.assert_quiet(value_source("gfx900", body.format(1)))

    def test_a_packed_work_item_id_must_be_enabled(self):
        body = "v_bfe_u32 v1, v0, {}, 10; ds_write_b32 v1, v1"
        self.assert_fires(
            "uninitialized-read", value_source("gfx942", body.format(10)), says="set this to 1"
        )
        self.assert_quiet(value_source("gfx942", body.format(10), system_vgpr_workitem_id=1))
        self.assert_quiet(value_source("gfx942", body.format(0)))

    def test_only_a_store_through_the_scratch_resource_is_a_spill(self):
        body = (
            "s_load_dwordx4 s[8:11], s[4:5], 0; s_waitcnt 0; buffer_store_dword v5, off, s[{}], 0"
        )
        scratch = dict(user_sgpr_private_segment_buffer=1, user_sgpr_kernarg_segment_ptr=1)
        scratch.update(
            private_segment_fixed_size=16, system_sgpr_private_segment_wavefront_offset=1
        )
        self.assert_fires(
            "uninitialized-read", value_source("gfx900", body.format("8:11"), **scratch)
        )
        self.assert_quiet(value_source("gfx900", body.format("0:3"), **scratch))

    def test_bits_and_lanes_that_no_result_sees_are_no_finding(self):
        arms = (
            "v_mov_b32 v3, 0; v_cmp_eq_u32 vcc, 0, v0; s_and_saveexec_b64 s[4:5], vcc;"
            "v_mov_b32 v3, v9; {}; ds_write_b32 v0, v3"
        )
        use = "; v_mov_b32 v4, s7; ds_write_b32 v0, v4"
        for target, body, unset, harmless in [
            ("gfx900", arms, "s_nop 0", "s_xor_b64 exec, exec, s[4:5]"),
            ("gfx900", "s_mov_b32 s4, 0; s_and_b64 s[6:7], s[4:5], {}" + use, "-1", "15"),
            ("gfx900", "s_lshl_b32 s6, s9, 16; s_and_b32 s7, s6, {}" + use, "0x10000", "0xffff"),
            ("gfx900", "v_sub_{} v4, v3, v3; ds_write_b32 v0, v4", "f32", "u32"),
            ("gfx950", "v_bitop3_b32 v4, v9, v0, v0 bitop3:{}; ds_write_b32 v0, v4",
             "0x80", "0x88"),
            ("gfx1030", "s_mov_b32 vcc_{}, 0; v_mov_b32 v4, vccz; ds_write_b32 v0, v4", "hi", "lo"),
            ("gfx1201", "s_mov_b32 m0, {}; v_mov_b32 v1, 0;"
                        "global_store_block v[0:1], v[0:31], off", "7", "3"),
        ]:  # fmt: skip
            settings = dict(accum_offset=24) if target == "gfx950" else {}
            if target == "gfx1030":
                settings = dict(wavefront_size32=1)
            with self.subTest(body):
                self.assert_fires(
                    "uninitialized-read", value_source(target, body.format(unset), **settings)
                )
                self.assert_quiet(value_source(target, body.format(harmless), **settings))

    def test_gfx12_always_sets_the_workgroup_id_x(self):
        body = "v_mov_b32 v4, {}; ds_store_b32 v0, v4"
        self.assert_quiet(
            value_source("gfx1201", body.format("ttmp9"), system_sgpr_workgroup_id_x=0)
        )
        self.assert_quiet(
            value_source("gfx1201", body.format("ttmp7"), system_sgpr_workgroup_id_z=1)
        )
        self.assert_fires("uninitialized-read", value_source("gfx1201", body.format("ttmp7")))

    def test_a_branch_that_steers_only_unused_results(self):
        remap = "s_cmp_ge_u32 s2, 8; s_cbranch_scc1 1f; s_lshr_b32 s2, s2, 1; 1:"
        use = "v_mov_b32 v1, s2; ds_write_b32 v1, v0"
        self.assert_quiet(value_source("gfx1201", f"{remap} s_mov_b32 s2, ttmp9; {use}"))
        source = value_source("gfx1201", f"{remap} {use}")
        self.assert_fires("uninitialized-read", source, says="the value reaches an address")
        source = value_source("gfx1201", remap.replace("s_lshr_b32 s2, s2, 1", "s_endpgm"))
        self.assert_fires("uninitialized-read", source, says="the value reaches a branch")

    def test_the_scratch_offset_on_the_private_path_of_a_generic_pointer(self):
        def source(branch):
            body = "s_mov_b64 s[6:7], src_private_base;"
            body += "s_add_u32 s8, s0, s5; s_addc_u32 s9, s1, 0;"
            body += f"s_cmp_eq_u32 s4, s7; {branch};"
            body += "s_mov_b32 s9, s1; s_mov_b64 s[10:11], s[2:3];"
            body += "buffer_store_dword v0, off, s[8:11], 0; 1:"
            return value_source("gfx900", body, user_sgpr_private_segment_buffer=1)

        branch = "s_cbranch_scc0 1f"
        self.assert_fires("uninitialized-read", source(branch), "--written-by", "hand", says="s5")
        self.assert_quiet(source(branch), "--written-by", "compiler")
        self.assert_fires("uninitialized-read", source("s_nop 0"), "--written-by", "compiler")
        store = "global_store_dword v0, v0, s[8:9]"
        other = source(branch).replace("buffer_store_dword v0, off, s[8:11], 0", store)
        self.assert_fires("uninitialized-read", other, "--written-by", "compiler", says="s5")
