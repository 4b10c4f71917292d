"""Disassemblies, against the code objects that they were made from."""

from support import KERNELS, Case, compile_opencl, in_parallel, llvm, run, run_json

SHADER = """\
; -------- Disassembly --------------------
shader main
  asic(GFX10_3)
  type(CS)
  sgpr_count(8)
  vgpr_count(16)
  wave_size(32)

  s_version     UC_VERSION_GFX10 | UC_VERSION_W32_BIT   // 000000000000: B0804004
  v_cmp_gt_u32  vcc_lo, 40, v0                          // 000000000004: 7D8800A8
  s_and_saveexec_b32  s5, vcc_lo                        // 000000000008: BE853C6A
  s_cbranch_execz  label_001C                           // 00000000000C: BF880003
  v_mov_b32     v1, 0                                   // 000000000010: 7E020280
  buffer_store_dword  v1, v0, s[0:3], 0 idxen           // 000000000014: E0702000 80000100
label_001C:
  s_endpgm                                              // 00000000001C: BF810000
end
"""
OVERFLOWING = SHADER.replace("v1, 0  ", "v16, 0 ").replace("7E020280", "7E200280")


class Objdump(Case):
    def build(self, target, *flags):
        stem = self.folder / "-".join([target, *flags])
        flags += ("-O2", "-c", "-fvisibility=protected")
        built = compile_opencl(KERNELS / "mixed.cl", f"{stem}.o", target, *flags)
        llvm("ld.lld", "-shared", built, "-o", f"{stem}.hsaco")
        return built, f"{stem}.hsaco"

    def counts(self, path, *flags):
        result = run_json("report", path, *flags)
        self.assertEqual(result["failures"], [])
        return {k["name"]: (k["instructions"], k["referenced"]) for k in result["kernels"]}

    def test_counts_are_those_of_the_code_object(self):
        builds = [("gfx803",), ("gfx90a",), ("gfx1030", "-mwavefrontsize64"), ("gfx1250",)]
        for (target, *_), (unlinked, linked) in zip(
            builds, in_parallel(lambda build: self.build(*build), builds)
        ):
            expected = self.counts(linked)
            for path, flags in [
                (linked, ["-d"]),
                (linked, ["-d", "--symbolize-operands"]),
                (linked, ["-D"]),
                (unlinked, ["-dr"]),
            ]:
                with self.subTest(target=target, flags=flags):
                    listing = self.write("k.txt", llvm("llvm-objdump", *flags, path))
                    found = self.counts(listing, "-d", target)
                    self.assertEqual({name: found.get(name) for name in expected}, expected)

    def test_a_call_that_is_not_linked_gives_a_lower_bound(self):
        listing = self.write("k.s", llvm("llvm-objdump", "-d", self.build("gfx906")[0]))
        found = self.counts(listing, "-d", "gfx906")
        self.assertFalse(found["calls_nested"][1]["exact"])
        self.assertTrue(found["saxpy"][1]["exact"])

    def test_the_device_must_be_given_and_fit(self):
        text = llvm("llvm-objdump", "-d", self.build("gfx1100")[1])
        listing = self.write("k.s", text)
        self.assert_refused(run("check", listing), "--device")
        for wrong in ("gfx906", "gfx1030"):
            self.assert_refused(run("check", listing, "-d", wrong), f"not for {wrong}")
        result = run_json("report", listing, "-d", "gfx906,gfx1100")
        self.assertEqual({found["target"] for found in result["kernels"]}, {"gfx1100"})


class Driver(Case):
    def test_the_header_gives_the_device_and_the_allocation(self):
        found = self.measure(SHADER)
        self.assertEqual(
            [
                found["target"],
                found["wave_size"],
                found["instructions"],
                found["allocated"]["vgprs"],
            ],
            ["gfx1030", 32, 7, 16],
        )
        self.assert_quiet(SHADER)

    def test_a_finding_stands_at_the_listings_lines(self):
        for text in (OVERFLOWING, "\ufeff" + OVERFLOWING.replace("\n", "\r\n")):
            finding = self.assert_fires("vgpr-overflow", text, line=13)
            self.assertEqual(finding["notes"][0]["location"]["line"], 6)

    def test_annotating_twice_changes_nothing(self):
        once = run("annotate", "-", stdin=SHADER).stdout
        self.assertIn("7E020280  //@live", once)
        self.assertEqual(run("annotate", "-", stdin=once).stdout, once)
        self.assertEqual(run("annotate", "--strip", "-", stdin=once).stdout, SHADER)

    def test_a_piece_without_headings(self):
        piece = SHADER[SHADER.index("  s_version") : SHADER.index("end\n")]
        self.assertEqual(self.measure(piece, "-d", "gfx1030")["instructions"], 7)

    def test_a_source_that_kept_stale_encodings_is_read_as_a_source(self):
        edited = (
            "k:\nv_mov_b32 v9, 0 // 000000000000: 7E020280\ns_endpgm // 000000000004: BF810000\n"
        )
        self.assertEqual(self.measure(edited, "-d", "gfx906")["referenced"]["vgprs"], 10)

    def test_damage_is_named_and_neighbours_are_checked(self):
        good = self.write("good.isa", OVERFLOWING)
        lines = SHADER.splitlines(keepends=True)
        for text, cause in [
            ("".join(lines[:12]), "cut off"),
            ("".join(lines[:12] + lines[13:]), "line 13: the address should be 0x10"),
            (SHADER.replace("// 000000000010: 7E020280", ""), "line 13: this instruction has no"),
            (SHADER.replace("E0702000 80000100", "E0702000"), "line 14: the encoding is cut off"),
            (SHADER.replace("00000000001C:", "7FFF0000001C:"), "--max-size"),
            (SHADER.replace("  vgpr_count", "\u00a0 vgpr_count"), "line 6: it has a no-break"),
            (SHADER.replace("vgpr_count(16)", "vgpr_count(x)"), "line 6"),
        ]:
            with self.subTest(cause):
                done = run("check", self.write("bad.isa", text), good)
                self.assert_refused(done, cause)
                self.assertIn("vgpr-overflow", done.stdout)
