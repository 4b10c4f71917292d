"""Assembly sources: targets, places in macros and includes, and symbols from flags."""

from support import Case, kernel, lines_of, run, run_json

OVERFLOW = "v_mov_b32 v9, 0"


def without_target(source):
    return "\n" + source.split("\n", 1)[1]


class Targets(Case):
    def test_the_flag_beats_the_file_which_beats_the_environment(self):
        def target(source, *flags):
            result = run_json("report", "-", *flags, stdin=source, env={"GCNREGS_DEVICE": "fiji"})
            return result["kernels"][0]["target"]

        source = kernel("gfx900", "")
        self.assertEqual(target(source, "--mcpu=gfx906:xnack-"), "gfx906:xnack-")
        self.assertEqual(target(source), "gfx900")
        self.assertEqual(target(without_target(source)), "gfx803")

    def test_no_target_shows_the_flag(self):
        self.assert_refused(run("check", "-", stdin="s_endpgm"), "--device")

    def test_a_bare_device_takes_xnack_from_the_descriptor(self):
        source = without_target(kernel("gfx906", "", reserve_xnack_mask=0))
        self.assertEqual(self.measure(source, "-d", "gfx906")["target"], "gfx906:xnack-")

    def test_dropped_processors_keep_their_version(self):
        body = "v_mov_b32 v[.amdgcn.gfx_generation_stepping], 0"
        report = self.measure(kernel("gfx941", body))
        self.assertEqual([report["target"], report["referenced"]["vgprs"]], ["gfx941", 2])

    def test_the_wave_size_is_the_one_that_the_code_fits(self):
        for mask, size in (("vcc_lo", 32), ("vcc", 64)):
            report = self.measure(kernel("gfx1030", f"v_cmp_eq_u32_e32 {mask}, 0, v0"))
            self.assertEqual(report["wave_size"], size)


class Places(Case):
    def test_nested_macros(self):
        body = ".macro inner r\n  v_mov_b32 v\\r, 0\n.endm\n"
        body += ".macro outer\ninner 1\ninner 9\n.endm\nouter"
        finding = self.assert_fires("vgpr-overflow", kernel("gfx900", body))
        self.assertEqual(lines_of(finding)[:3], [9, 5, 11])
        body = finding["notes"][0]["location"]
        self.assertEqual([body["column"], body["offset"], finding["location"]["offset"]], [3, 4, 4])

    def test_an_include_beside_the_source(self):
        self.write("a folder/body.inc", f"s_nop 0\n{OVERFLOW}\n")
        source = self.write("a folder/k.s", kernel("gfx900", '.include "body.inc"'))
        finding = run_json("check", source)["findings"][0]
        self.assertEqual(finding["location"]["file"], str(self.folder / "a folder/body.inc"))
        self.assertEqual(lines_of(finding)[:2], [2, 4])

    def test_kernels_in_sections_of_their_own(self):
        first = kernel("gfx900", "s_nop 0", name="a").replace(".text", '.section .text.a,"ax"')
        second = kernel("gfx900", OVERFLOW, name="b").replace(".text", '.section .text.b,"ax"')
        self.assert_fires("vgpr-overflow", first + second, line=first.count("\n") + 4)

    def test_files_as_people_save_them(self):
        source = kernel("gfx900", f"{OVERFLOW} // größer", {})
        for saved in (source.replace("\n", "\r\n"), "\ufeff" + source, source.rstrip()):
            self.assert_fires("vgpr-overflow", saved, line=4)


class Symbols(Case):
    def test_symbols_come_from_the_command_line(self):
        source = kernel("gfx900", "v_mov_b32 v[first + step], 0")
        used = self.measure(source, "-D", "first=0x4", "--defsym", "step")["referenced"]
        self.assertEqual(used["vgprs"], 6)
        self.assert_refused(run("check", "-", "-D", "first=four", stdin=source), "whole number")
