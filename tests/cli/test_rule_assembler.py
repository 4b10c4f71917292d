"""assembler: the notes that say why a line does not assemble."""

from support import Case, kernel, run_json, text_of


class Causes(Case):
    def test_a_misaligned_name_is_one_error(self):
        body = ".set tile, 3\n" + "".join(
            f"ds_read_b64 v[tile+{n}:tile+{n + 1}], v0\n" for n in (0, 2, 4)
        )
        finding = self.assert_fires("assembler", kernel("gfx942", body), line=5)
        self.assertRegex(text_of(finding), r"v\[3:4\].*even register.*2 more errors")
        self.assert_quiet(kernel("gfx906", body, next_free_vgpr=9))

    def test_scalar_tuples_and_numbers_out_of_range(self):
        body = "base = 6\ns_load_dwordx4 s[base:base+3], s[0:1], 0"
        self.assert_fires("assembler", kernel("gfx906", body), says="s[6:9], which is not aligned")
        body = "last = 255\nv_mov_b32 v[last+1], 0"
        self.assert_fires("assembler", kernel("gfx906", body), says="v[last+1] comes to v256")

    def test_the_old_address_of_global_instructions(self):
        for line, advice in [
            ("global_store_dword v[1:2], v0, s[2:3]", "write v1;"),
            ("global_load_dwordx2 v[4:5], v[2:3], s[2:3] offset:4", "write v2;"),
            ("at = 2\nglobal_atomic_add v0, v[at:at+1], v1, s[2:3] glc", "write v[at];"),
        ]:
            self.assert_fires("assembler", kernel("gfx906", line), says=advice)
        wrong_data = kernel("gfx906", "global_store_dword v1, v[2:3], s[2:3]")
        self.assertNotIn("old", text_of(self.assert_fires("assembler", wrong_data)))

    def test_a_bad_user_sgpr_count_is_shown_at_its_directive(self):
        inputs = dict(user_sgpr_kernarg_segment_ptr=1, user_sgpr_private_segment_buffer=1)
        for count, advice in [(2, "write 6"), (40, "gfx906 has 16")]:
            source = kernel("gfx906", "", user_sgpr_count=count, **inputs)
            finding = self.assert_fires("assembler", source, says=advice)
            self.assertIn(".amdhsa_user_sgpr_count", finding["location"]["text"])

    def test_words_of_prose_are_no_symbols(self):
        for line in ("Copyright the authors", "This kernel, for one, copies", "uint32_t count = n"):
            for finding in self.findings(kernel("gfx906", line)):
                self.assertNotIn("-D", text_of(finding))
        self.assert_fires("assembler", kernel("gfx906", "v_mov_b32 v[count], 0"), says="-D count=")

    def test_characters_that_do_not_show(self):
        for line, cause in [
            ("\u00a0 v_mov_b32 v1, 0\n\u00a0 v_mov_b32 v2, 0".encode(), "no-break space"),
            ("\ufeffv_mov_b32 v1, 0".encode(), "byte order mark"),
            ("gr\u00f6\u00dfe = 4".encode("latin-1"), "Latin-1"),
            ("v_add_f32 v1, \u22121.0, v0".encode(), "U+2212"),
            (b"\x1b[32mv_mov_b32\x1b[0m v1, 0", "colour codes"),
        ]:
            path = self.write("k.s", kernel("gfx906", "@").encode().replace(b"@", line))
            [finding] = run_json("check", path)["findings"]
            self.assertIn(cause, text_of(finding))
        comment = kernel("gfx906", "s_nop 0 ; gr\u00f6\u00dfe").encode("latin-1")
        self.assertEqual(run_json("check", self.write("k.s", comment))["findings"], [])


class Hints(Case):
    def test_each_known_cause_gets_its_hint(self):
        for source, hint in [
            (kernel("gfx900", ".if TILE\n.endif"), "-D TILE=VALUE"),
            (kernel("gfx900", "v_mov_b32 v[first], 0"), "-D first=VALUE"),
            (kernel("gfx900", '.ifndef N\n.error "no"\n.endif'), "-D N=VALUE"),
            (kernel("gfx900", "", next_free_vgpr="count"), "-D count=VALUE"),
            (kernel("gfx900", '.include "absent.inc"'), "-I DIR"),
            (kernel("gfx900", "s_mov_b32 s102, 0"), "s0-s101"),
            (kernel("gfx900", "v_mov_b32 v256, 0"), "v0-v255"),
            (kernel("gfx803", "v_fmac_f32 v0, v0, v0"), "--device"),
            (kernel("gfx900", "", reserve_xnack_mask=0), "gfx900:xnack-"),
            (kernel("gfx900", "", next_free_vgpr=257), "at most 256"),
            (kernel("gfx900", "", next_free_sgpr=103), "at most 102"),
            (kernel("gfx942", "", accum_offset=12), "must be the larger"),
            (kernel("gfx942", "").replace(".amdhsa_accum_offset 4", ""), "add .amdhsa_accum"),
            (kernel("gfx900", "", user_sgpr_count=40), "16 user SGPRs"),
            (
                kernel("gfx900", "", {}).replace(".sgpr_count", ".sgprs"),
                "lacks the key .sgpr_count",
            ),
        ]:
            with self.subTest(hint):
                finding = self.findings(source)[0]
                self.assertEqual(finding["rule"], "assembler")
                self.assertIn(hint, text_of(finding))

    def test_an_error_is_not_echoed(self):
        self.assert_fires("assembler", kernel("gfx900", "", reserve_xnack_mask=0))
