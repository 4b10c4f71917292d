"""What compilers write that are newer than the linked LLVM. tests/data/clang23 has the output."""

import re
import struct

from support import DATA, LLVM_VERSION, Case, assemble, kernel, link, run, run_json, text_of

SOURCES = {path.stem: path.read_text() for path in (DATA / "clang23").glob("*.s")}
NEED_LLVM_23 = ["gfx1170", "gfx1310"]
DECODED = [name for name in SOURCES if LLVM_VERSION >= 23 or name not in NEED_LLVM_23]


def compilers_figure(source, name):
    return int(re.search(rf"; Kernel info:.*?; {name}: (\d+)", source, re.S)[1])


def with_line(source, after, line):
    changed, count = re.subn(rf"(?m)^{after}.*\n", lambda found: found[0] + line + "\n", source, 1)
    assert count == 1
    return changed


def with_machine(code_object, machine):
    changed = bytearray(code_object)
    changed[48] = machine
    return bytes(changed)


def bundle_of(entries):
    start = 32 + sum(24 + len(name) for name in entries)
    header, body = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(entries)), b""
    for name, data in entries.items():
        header += struct.pack("<QQQ", start + len(body), len(data), len(name)) + name.encode()
        body += data
    return header + body


class Clang23(Case):
    def test_its_output_has_no_false_finding_and_has_the_compilers_counts(self):
        self.assertGreaterEqual(len(DECODED), 3)
        for name in DECODED:
            with self.subTest(name):
                result = run_json("check", "-", stdin=SOURCES[name])
                self.assertEqual(result["failures"] + result["assumed"], [])
                # The kernel's barrier has no fence, so clang need not wait for the write before it.
                between = re.search(r"ds_(write|store).*?s_barrier", SOURCES[name], re.DOTALL)[0]
                expected = [] if re.search("lgkmcnt|dscnt", between) else ["lds-wait"]
                self.assertEqual([found["rule"] for found in result["findings"]], expected)
                used = self.measure(SOURCES[name])["referenced"]
                self.assertTrue(used["exact"])
                self.assertEqual(used["vgprs"], compilers_figure(SOURCES[name], "NumVgprs"))

    def test_a_fault_in_its_output_is_found(self):
        for name in DECODED:
            source = with_line(SOURCES[name], "k:", "v_mov_b32 v200, 0")
            self.assertIn("vgpr-overflow", [found["rule"] for found in self.findings(source)])

    def test_each_spelling_of_the_triple(self):
        for triple, target in [
            ("amdgpu-amd-amdhsa-unknown-gfx1100", "gfx1100"),
            ("amdgpu11.00-amd-amdhsa-unknown-gfx1100", "gfx1100"),
            ("amdgpu11.00-amd-amdhsa", "gfx1100"),
            ("amdgpu10.3-amd-amdhsa-unknown-gfx10-3-generic", "gfx10-3-generic"),
            ("amdgcn-amd-amdhsa-unknown-gfx906:xnack-", "gfx906:xnack-"),
            ("amdgcn-amd-amdhsa--gfx1250:sramecc+:xnack-", "gfx1250:sramecc+:xnack-"),
            ("amdgcn-amd-amdhsa--gfx12-5-generic", "gfx12-5-generic"),
            ("amdgcn-amd-amdhsa--gfx1154", "gfx1154"),
        ]:
            with self.subTest(triple):
                source = kernel("gfx900", "").replace("amdgcn-amd-amdhsa--gfx900", triple)
                self.assertEqual(self.measure(source)["target"], target)
                self.assertEqual(run("compat", triple, target).returncode, 0)
                self.assertEqual(run("compat", triple, "gfx803").returncode, 1)

    def test_both_spellings_of_16_bit_operands(self):
        for target in ("gfx1100", "gfx1200", "gfx1250"):
            for operands in ("v5.h, v0.h, v0.l", "v5, v0, v0"):
                source = kernel(target, f"v_add_f16_e32 {operands}")
                self.assertEqual(self.measure(source)["referenced"]["vgprs"], 6, (target, operands))
            # v_add_f16_e32 v5.h, v0.h, v0.h, as clang 23 encodes it.
            self.assertEqual(
                self.measure(kernel(target, ".long 0x650b0180"))["referenced"]["vgprs"], 6
            )

    def test_the_prefetch_size_stands_for_no_other_value(self):
        self.assert_quiet(kernel("gfx1100", "", inst_pref_size="instprefsize(8)"))
        if LLVM_VERSION == 22:  # LLVM 23 works the function out by itself, wherever it stands.
            text = kernel("gfx1100", "", next_free_vgpr="instprefsize(8)")
            self.assert_fires("assembler", text)


class Later(Case):
    """Lines that no LLVM knows today stand for those of the next."""

    SOURCE = SOURCES["gfx1200"]
    HARMLESS = [
        (r"k:", "\t.cfi_llvm_later 1, 2", ".cfi_llvm_later"),
        (r"k:", "\t.amdgpu_later_hint 3", ".amdgpu_later_hint"),
        (r"\s*\.amdhsa_kernarg_size", "\t\t.amdhsa_later_policy f(1)", ".amdhsa_later_policy"),
        (r"\s*\.amdgcn_target", ".later_note\nkey: [a]\n.end_later_note", ".later_note"),
        (r"\s*\.amdgcn_target", ".set .Lk.later, later(1, 2)", ".set .Lk.later"),
    ]

    def test_what_bears_on_no_rule_is_passed_over_and_listed(self):
        expected = self.measure(self.SOURCE)
        changed = [(with_line(self.SOURCE, *place), name) for *place, name in self.HARMLESS]
        changed += [(self.SOURCE.replace("global_buffer", "later_kind"), ".args")]
        for source, name in changed:
            with self.subTest(name):
                result = run_json("report", "-", stdin=source)
                self.assertEqual(result["kernels"], [expected])
                self.assertIn(name, result["assumed"][0]["reason"])

    def test_what_could_change_a_count_is_not(self):
        for after, line in [
            (r"k:", ".inst 0x7e900280"),
            (r"k:", ".later v_mov_b32 v200, 0"),
            (r"k:", "v_later_b32 v200, 0"),
            (r"k:", ".later\nv_mov_b32 v2, v999\n.end_later"),
            (r"\s*\.amdhsa_kernarg_size", ".amdhsa_next_free_xgpr 8"),
            (r"\s*\.amdhsa_kernarg_size", ".amdhsa_user_sgpr_later_ptr 1"),
        ]:
            with self.subTest(line):
                done = run("check", "-", stdin=with_line(self.SOURCE, after, line))
                self.assertNotEqual(done.returncode, 0)
                self.assertNotIn("no findings", done.stdout)

    def test_a_line_of_a_newer_clang_is_not_called_an_error(self):
        source = with_line(self.SOURCE, "k:", "v_later_b32 v1, 0")
        newer = run("check", "-", stdin=source.replace("version 23", "version 99"))
        self.assert_refused(newer, "v_later_b32", "clang 99")
        self.assert_fires("assembler", source.replace("version 23", "version 21"))

    def test_a_typo_in_a_hand_written_source_stays_an_error(self):
        self.assert_fires("assembler", kernel("gfx1200", ".cfi_llvm_registr_pair 1"))
        self.assert_fires("assembler", kernel("gfx1200", ".p2algn 2"))
        self.assert_fires("assembler", kernel("gfx1200", "", fp16_overflw=1))


class OtherProcessors(Case):
    def code_object(self, target, body=""):
        source = self.write("k.s", kernel(target, body))
        return assemble(source, self.folder / "k.o", target).read_bytes()

    def test_code_that_llvm_cannot_decode_has_its_descriptor_reported(self):
        if LLVM_VERSION >= 23:
            self.skipTest("this LLVM decodes them all")
        for name in NEED_LLVM_23:
            source = SOURCES[name]
            result = run_json("report", "-", stdin=source)
            self.assertIn("LLVM 23", result["failures"][0]["reason"])
            [found] = result["kernels"]
            self.assertEqual(
                [found["declared"]["vgprs"], found["lds_bytes"], found["scratch_bytes"]],
                [
                    compilers_figure(source, key)
                    for key in ("NumVgprs", "LDSByteSize", "ScratchSize")
                ],
            )
            self.assertEqual(
                found["occupancy"]["waves_per_simd"], compilers_figure(source, "Occupancy")
            )
            self.assertTrue(found["incomplete"])
        # On gfx1153 these words overflow. On gfx1170 they need not mean the same.
        relabelled = with_machine(self.code_object("gfx1153", "v_mov_b32 v200, 0"), 0x5D)
        result = run_json("check", self.write("k.co", relabelled))
        self.assertEqual(result["findings"], [])
        self.assertIn("gfx1170 needs", result["failures"][0]["reason"])

    def test_an_unknown_member_does_not_stop_the_others(self):
        known = self.code_object("gfx906", "v_mov_b32 v200, 0")
        known = link(self.write("linked.co", known)).read_bytes()
        entries = {
            "hipv4-amdgpu99.00-amd-amdhsa-unknown-gfx9900": with_machine(known, 0xEE),
            "hipv4-amdgpu9.06-amd-amdhsa-unknown-gfx906": known,
        }
        path = self.write("fat.hipfb", bundle_of(entries))
        self.assertEqual(run("compat", path, "gfx906").returncode, 0)
        self.assertEqual(run("compat", path, "gfx1100").returncode, 1)
        self.assertEqual(run("check", path, "-d", "gfx906").returncode, 1)
        whole = run("check", path)
        self.assert_refused(whole, "unknown processor (0xee)")
        self.assertIn("vgpr-overflow", whole.stdout)
        damaged = bundle_of({name: b"junk" for name in entries})
        self.assert_refused(run("check", self.write("fat.hipfb", damaged)), "damaged")

    def test_an_offload_binary_of_version_2(self):
        # The layout is that of LLVM 23's OffloadBinary.h. The last entry holds only metadata.
        images = [self.code_object(name, "v_mov_b32 v200, 0") for name in ("gfx906", "gfx1100")]
        strings = b"triple\0amdgpu-amd-amdhsa\0arch\0gfx906\0gfx1100\0".ljust(48, b"\0")
        tables, texts = 32 + 3 * 40, 32 + 3 * 40 + 4 * 24
        entries, records, at = b"", b"", texts + len(strings)
        for index, (image, arch) in enumerate(zip(images, (30, 37))):
            entries += struct.pack("<HHIQQQQ", 1, 4, 0, tables + 48 * index, 2, at, len(image))
            records += struct.pack("<6Q", texts, texts + 7, 17, texts + 25, texts + arch, 6 + index)
            at += len(image)
        entries += struct.pack("<HHIQQQQ", 0, 4, 1, tables, 0, 0, 0)
        header = b"\x10\xff\x10\xad" + struct.pack("<IQQQ", 2, at, 32, 3)
        path = self.write("k.out", header + entries + records + strings + b"".join(images))
        result = run_json("check", path)
        self.assertEqual(result["failures"], [])
        self.assertEqual(
            [found["location"]["member"] for found in result["findings"]],
            ["amdgpu-amd-amdhsa--gfx906", "amdgpu-amd-amdhsa--gfx1100"],
        )
        self.assertIn("v200", text_of(result["findings"][0]))
