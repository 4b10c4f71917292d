"""Each rule on counts fires on a fault, and keeps quiet on its near miss."""

from support import LLVM_VERSION, Case, kernel


class VectorRegisters(Case):
    def test_the_granule_decides_between_error_and_warning(self):
        # The allocation granules of tests/data/facts/processors.tsv.
        for target, wave32, granule in [
            ("gfx803", None, 4), ("gfx90a", None, 8), ("gfx1010", 1, 8), ("gfx1010", 0, 4),
            ("gfx1030", 1, 16), ("gfx1100", 1, 24), ("gfx1100", 0, 12), ("gfx1250", None, 16),
        ]:  # fmt: skip
            size = {} if wave32 is None else {"wavefront_size32": wave32}

            def writing(index):
                return kernel(target, f"v_mov_b32 v{index}, 0", next_free_vgpr=2, **size)

            with self.subTest(target=target, wave32=wave32):
                self.assert_quiet(writing(1))
                self.assert_fires("undeclared-register", writing(granule - 1), line=4)
                self.assert_fires("vgpr-overflow", writing(granule), says=f"needs {granule + 1}")

    def test_one_count_sizes_both_files_of_gfx908(self):
        self.assert_quiet(kernel("gfx908", "v_mov_b32 v7, 0\ns_nop 1\nv_accvgpr_write_b32 a7, v7"))
        source = kernel("gfx908", "v_accvgpr_write_b32 a8, 0")
        self.assert_fires("agpr-overflow", source, says="needs 9")

    def test_agprs_start_at_accum_offset(self):
        self.assert_quiet(kernel("gfx942", "v_accvgpr_write_b32 a3, 0"))
        source = kernel("gfx942", "v_accvgpr_write_b32 a4, 0")
        self.assert_fires("agpr-overflow", source, says="needs 9")

    def test_a_vgpr_above_accum_offset_matters_only_if_its_agpr_is_referenced(self):
        body = "v_mov_b32 v5, 0\nv_accvgpr_write_b32 a{}, 0"
        self.assert_quiet(kernel("gfx90a", body.format(0)))
        self.assert_fires("agpr-overlap", kernel("gfx90a", body.format(1)), says="v5 and a1")

    def test_work_item_ids_must_be_declared_unless_they_are_packed(self):
        ids = dict(system_vgpr_workitem_id=2, next_free_vgpr=1)
        self.assert_fires("undeclared-register", kernel("gfx900", "", **ids), says="declare 3")
        self.assert_quiet(kernel("gfx1100", "", **ids))


class ScalarRegisters(Case):
    BARE = dict(reserve_vcc=0, reserve_flat_scratch=0)

    def test_only_the_pairs_that_are_needed_count(self):
        self.assert_quiet(kernel("gfx803", "s_mov_b32 s15, 0", **self.BARE))
        for use in ("v_cmp_eq_u32 vcc, 0, v0", "s_mov_b64 flat_scratch, 0"):
            self.assert_fires(
                "sgpr-overflow", kernel("gfx803", f"s_mov_b32 s15, 0\n{use}", **self.BARE)
            )

    def test_the_xnack_mask_needs_room_unless_xnack_is_off(self):
        settings = dict(next_free_sgpr=8, **self.BARE)
        source = kernel("gfx900:xnack+", "s_mov_b32 s12, 0", **settings)
        self.assert_fires("sgpr-overflow", source, says="XNACK_MASK")
        source = kernel("gfx900:xnack-", "s_mov_b32 s12, 0", **settings)
        self.assert_fires("undeclared-register", source, says="needs 13")

    def test_an_unreserved_pair_that_fits_is_a_warning(self):
        source = kernel("gfx803", "v_cmp_eq_u32 vcc, 0, v0", next_free_sgpr=4, **self.BARE)
        self.assert_fires("undeclared-register", source, says="VCC is not reserved")

    def test_counts_do_not_matter_from_gfx10_on(self):
        self.assert_quiet(kernel("gfx1030", "s_mov_b32 s105, 0", next_free_sgpr=1))


class DeviceLimits(Case):
    def test_tonga_has_96_sgprs_with_its_extras(self):
        body = "s_mov_b32 s{}, 0\nv_cmp_eq_u32 vcc, 0, v0\ns_endpgm"
        self.assert_quiet(body.format(93), "-d", "tonga")
        self.assert_fires("device-limit", body.format(94), "-d", "tonga", says="s0-s93")

    def test_a_forward_reference_does_not_escape_the_range_check(self):
        source = kernel("gfx900", "", next_free_vgpr="late") + ".set late, {}\n"
        self.assert_quiet(source.format(4))
        self.assert_fires("device-limit", source.format(300), says="declares 300 VGPRs")

    def test_user_sgprs(self):
        self.assert_quiet(kernel("gfx1100", "", user_sgpr_count=16))
        # From LLVM 23 on, the assembler refuses it first.
        rule = "device-limit" if LLVM_VERSION < 23 else "assembler"
        self.assert_fires(rule, kernel("gfx1100", "", user_sgpr_count=17), says=" 16")

    def test_lds(self):
        self.assert_quiet(kernel("gfx950", "", group_segment_fixed_size=163840))
        self.assert_fires("device-limit", kernel("gfx950", "", group_segment_fixed_size=163841))


class Workgroups(Case):
    @staticmethod
    def using(vgprs, **metadata):
        return kernel("gfx906", f"v_mov_b32 v{vgprs - 1}, 0", metadata, next_free_vgpr=vgprs)

    def test_a_required_size_must_fit(self):
        size = dict(reqd_workgroup_size=[32, 32, 1], max_flat_workgroup_size=1024)
        self.assert_quiet(self.using(64, **size))
        self.assert_fires("launch-limit", self.using(65, **size), says="at most 64")

    def test_a_required_size_must_be_allowed(self):
        self.assert_quiet(self.using(4, reqd_workgroup_size=[256, 1, 1]))
        self.assert_fires("launch-limit", self.using(4, reqd_workgroup_size=[257, 1, 1]))

    def test_the_maximum_size_should_fit(self):
        self.assert_quiet(self.using(84, max_flat_workgroup_size=768))
        self.assert_fires("oversized-workgroup", self.using(84, max_flat_workgroup_size=769))

    def test_spare_registers_matter_only_if_they_cost_waves(self):
        self.assert_quiet(kernel("gfx942", "", next_free_vgpr=64))
        self.assert_fires("over-declared", kernel("gfx942", "", next_free_vgpr=65), says="8 to 7")
        self.assert_quiet(kernel("gfx942", "", next_free_vgpr=256, group_segment_fixed_size=32768))
        self.assert_quiet(kernel("gfx803", "v_movreld_b32 v1, 0", next_free_vgpr=256))
        self.assert_fires("over-declared", kernel("gfx900", "", next_free_sgpr=100), says="SGPRs")


class Metadata(Case):
    def test_sizes_must_agree(self):
        for key, directive in [
            ("group_segment_fixed_size", "group_segment_fixed_size"),
            ("private_segment_fixed_size", "private_segment_fixed_size"),
            ("kernarg_segment_size", "kernarg_size"),
        ]:
            self.assert_quiet(kernel("gfx900", "", {key: 16}, **{directive: 16}))
            self.assert_fires(
                "metadata-mismatch", kernel("gfx900", "", {key: 32}, **{directive: 16})
            )

    def test_an_argument_size_of_0_is_not_stated(self):
        self.assert_quiet(kernel("gfx900", "", {"kernarg_segment_size": 32}))

    def test_counts_must_cover_what_is_referenced(self):
        body = "v_mov_b32 v5, 0\ns_mov_b32 s9, 0\nv_accvgpr_write_b32 a2, 0"
        for key, need in [("vgpr_count", 6), ("sgpr_count", 10), ("agpr_count", 3)]:
            self.assert_quiet(kernel("gfx908", body, {key: need}))
            source = kernel("gfx908", body, {key: need - 1})
            self.assert_fires("stale-count", source, says=f"write {need}")


class Gaps(Case):
    def test_a_bad_word_matters_only_if_it_is_reached(self):
        self.assert_fires("incomplete-analysis", kernel("gfx900", ".long 0xffffffff"), line=4)
        self.assert_quiet(kernel("gfx900", "s_branch on\n.long 0xffffffff\non:"))

    def test_a_branch_out_of_the_code(self):
        self.assert_fires("incomplete-analysis", kernel("gfx900", "s_branch 1000"), says="outside")
