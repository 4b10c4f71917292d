"""The config, levels and suppressions."""

from rule_support import OVERFLOW, Tree
from support import kernel, run, run_json

UNTARGETED = kernel("gfx900", '.include "n.inc"\nv_mov_b32 v[N+M], 0').split("\n", 1)[1]


class Config(Tree):
    def test_overrides_nearer_configs_and_flags_win_in_turn(self):
        self.write(
            ".gcnregs.yaml",
            "devices: gfx900\ninclude-dirs: [inc]\ndefines: {M: 1}\nexclude: [old/, '*_gen.s']\n"
            "overrides:\n- paths: ['**/navi/*.s']\n  devices: [RX 5700, gfx1030]\n",
        )
        self.write("sub/.gcnregs.yaml", "devices: fiji\ninclude-dirs: ../inc\ndefines: [M=2]\n")
        self.write("inc/n.inc", "N = 2\n")
        for name in ("a.s", "navi/b.s", "sub/c.s", "old/d.s", "x/e_gen.s"):
            self.write(name, UNTARGETED)
        self.write("stated.s", kernel("gfx906", "v_mov_b32 v0, 0"))

        def read(*flags):
            kernels = run_json("report", ".", *flags, cwd=self.folder)["kernels"]
            return [(k["file"], k["target"], k["referenced"]["vgprs"]) for k in kernels]

        self.assertEqual(
            read(),
            [("a.s", "gfx900", 4), ("navi/b.s", "gfx1010", 4), ("navi/b.s", "gfx1030", 4),
             ("stated.s", "gfx906", 1), ("sub/c.s", "gfx803", 5)],
        )  # fmt: skip
        self.assertEqual(read("-d", "gfx908", "-D", "M=4")[0], ("a.s", "gfx908", 7))
        self.assertEqual(read("--config", ".gcnregs.yaml")[-1], ("sub/c.s", "gfx900", 4))
        self.assert_refused(run("check", "a.s", "--isolated", cwd=self.folder), "names no target")
        self.write("old/d.s", "v_nonsense")
        self.assertEqual(run("check", "old/d.s", cwd=self.folder).returncode, 1)
        self.assertEqual(run("check", "old/d.s", "--force-exclude", cwd=self.folder).returncode, 0)

    def test_levels(self):
        self.write("k.s", kernel("gfx900", OVERFLOW))
        self.write(".gcnregs.yaml", "rules: {vgpr-overflow: warning}")
        self.assertEqual(self.check()["summary"]["warnings"], 1)
        self.write(".gcnregs.yaml", "rules:\n  vgpr-overflow: off\n")
        self.assertEqual(self.rules(), [])
        self.assertEqual(self.rules("--enable", "vgpr-overflow"), ["vgpr-overflow"])

    def test_a_mistake_gets_its_line(self):
        self.write("k.s", kernel("gfx900", ""))
        for text, *phrases in [
            ("\ndevises: gfx900", ":2:1:", "'devices'"),
            ("rules:\n  vgpr-overflw: off", ":2:3:", "'vgpr-overflow'"),
            ("rules:\n  budget: loud", ":2:3:", "warning or error"),
            ("overrides:\n- paths: a\n  devices: [gfx9000]", ":3:13:", "'gfx900'"),
            ("overrides:\n- devices: fiji", "needs 'paths'"),
            ("budgets:\n- max-vgpr: 1", ":2:3:", "'max-vgprs'"),
            ("budgets:\n- max-vgprs: -1", "out of range"),
            ("devices: a\ndevices: b", ":2:1:", "twice"),
            ("exclude: [*.s]", "quotes"),
            ("devices: [gfx900", "malformed"),
            ("[" * 100000, "deeply"),
            ("devices: fiji".encode("utf-16"), "UTF-16"),
        ]:
            with self.subTest(text[:40]):
                self.write(".gcnregs.yaml", text)
                self.assert_refused(run("check", ".", cwd=self.folder), ".gcnregs.yaml", *phrases)

    def test_one_that_would_be_missed_is_refused(self):
        self.write("k.s", kernel("gfx900", ""))
        self.write(".gcnregs.yml", "devices: fiji")
        self.assert_refused(run("check", self.folder), "rename it to .gcnregs.yaml")
        (self.folder / ".gcnregs.yaml").symlink_to("gone")
        self.assert_refused(run("check", self.folder), ".gcnregs.yaml")

    def test_a_launch_has_a_shape(self):
        self.write("k.s", kernel("gfx900", "", {"reqd_workgroup_size": [16, 4, 1]}))
        for size, rules in [(64, []), ([16, 4], []), ("16,4,1", []), ([4, 16], ["launch-limit"])]:
            self.write(".gcnregs.yaml", f"workgroup-size: {size}")
            self.assertEqual(self.rules(), rules)


class Suppressions(Tree):
    def test_a_comment_covers_a_line_a_kernel_or_a_file(self):
        second = kernel("gfx900", OVERFLOW, name="other").split("\n", 1)[1]
        second = second.replace("other:", ".p2align 8\nother:")
        ignore = "gcnregs-ignore: budget, vgpr-overflow because of a test"
        for source, left in [
            (kernel("gfx900", f"{OVERFLOW} // {ignore}"), ["other"]),
            (kernel("gfx900", f"; {ignore}\n\n{OVERFLOW}"), ["other"]),
            (kernel("gfx900", f"s_nop 0 // {ignore}\n{OVERFLOW}"), ["k", "other"]),
            (kernel("gfx900", f"{OVERFLOW} // gcnregs-ignore: budget"), ["k", "other"]),
            (kernel("gfx900", OVERFLOW).replace("k:", f"k: /* {ignore} */"), ["other"]),
            (kernel("gfx900", f"{OVERFLOW}\n// gcnregs-ignore-kernel: vgpr-overflow"), ["other"]),
            (kernel("gfx900", f".macro m\n{OVERFLOW}\n.endm\nm // {ignore}"), ["other"]),
            (kernel("gfx900", f'.ident "// {ignore}"; x\n{OVERFLOW}'), ["k", "other"]),
            (f"// {ignore}\n" + kernel("gfx900", OVERFLOW), []),
            (kernel("gfx900", f"{OVERFLOW}\n// gcnregs-ignore-file: vgpr-overflow"), []),
        ]:
            with self.subTest(source):
                self.assertEqual([f["kernel"] for f in self.findings(source + second)], left)

    def test_a_comment_hides_no_other_line(self):
        uses_a0 = "v_accvgpr_write_b32 a0, 0\ns_endpgm"
        for rule, target, first, second, settings in [
            ("vgpr-overflow", "gfx900", OVERFLOW, "v_mov_b32 v100, 0", {}),
            ("sgpr-overflow", "gfx900", "s_mov_b32 s40, 0", "s_mov_b32 s41, 0", {}),
            (
                "undeclared-register",
                "gfx900",
                "v_mov_b32 v6, 0",
                "v_mov_b32 v7, 0",
                {"next_free_vgpr": 6},
            ),
            ("agpr-overlap", "gfx90a", "v_mov_b32 v4, 0", "v_mov_b32 v4, 1", {"end": uses_a0}),
        ]:
            comment = f" // gcnregs-ignore: {rule}"
            flags = ("--enable", "unused-ignore")
            source = kernel(target, f"{first}{comment}\n{second}\n{second}", **settings)
            self.assert_fires(rule, source, *flags, line=5)
            source = kernel(target, f"{first}\n{second}{comment}", **settings)
            self.assert_fires(rule, source, *flags, line=4)
            self.assert_quiet(kernel(target, f"{first}{comment}\n{second}{comment}", **settings))

    def test_a_wrong_or_unused_one_is_reported(self):
        source = kernel("gfx900", "s_nop 0 // gcnregs-ignore: vgpr-overflow")
        self.assert_quiet(source)
        self.assert_fires("unused-ignore", source, "--enable", "unused-ignore", line=4)
        self.assert_fires("invalid-ignore", source.replace("flow", "flw"), says="'vgpr-overflow'")

    def test_the_config_ignores_by_kernel(self):
        self.write("a.s", kernel("gfx900", OVERFLOW, name="old"))
        self.write("b.s", kernel("gfx900", OVERFLOW, name="new"))
        self.write(".gcnregs.yaml", "ignore: [{kernel: ^old$, rules: [vgpr-overflow]}]")
        result = self.check()
        self.assertEqual([finding["kernel"] for finding in result["findings"]], ["new"])
        self.assertEqual(result["summary"]["ignored"], 1)


class Levels(Tree):
    DOUBTFUL = kernel("gfx900", "v_mov_b32 v1, 0\nv_mov_b32 v2, v1 row_shr:1\nds_write_b32 v0, v2")

    def test_a_level_in_the_config_holds_for_each_finding(self):
        self.write("k.s", self.DOUBTFUL)
        for config, severity in (("", "warning"), ("rules: {hazard: error}", "error")):
            self.write(".gcnregs.yaml", config)
            (finding,) = self.check()["findings"]
            self.assertEqual((finding["severity"], finding["certain"]), (severity, False))

    def test_werror_holds_for_the_files_of_its_config(self):
        self.write("vendor/k.s", self.DOUBTFUL)
        self.write("own/k.s", kernel("gfx900", ""))
        self.write(".gcnregs.yaml", "werror: true\noverrides: {paths: vendor, werror: false}")
        self.assertEqual(run("check", self.folder).returncode, 0)
        self.assertEqual(run("check", self.folder, "--werror").returncode, 1)
        self.write("own/k.s", self.DOUBTFUL)
        self.assertEqual(run("check", self.folder).returncode, 1)


class CompiledCode(Tree):
    IDENT = '.ident "clang version 22"\n'
    ACCESS = "ds_write_b32 v0, v0 offset:8192"

    def source(self, body):
        return self.IDENT + kernel("gfx900", body, group_segment_fixed_size=4096)

    def test_an_exemption_is_counted_shown_and_overridden(self):
        self.write("k.s", self.source(self.ACCESS))
        self.assertEqual(self.check()["summary"]["exempted"], {"lds-overrun": 1})
        done = run("check", self.folder, "-v")
        self.assertIn("1 exempt in compiled code", done.stdout)
        self.assertIn("left out 1 lds-overrun finding in compiled code, since HIP", done.stderr)
        self.assertEqual(self.rules("--written-by", "hand"), ["lds-overrun"])
        self.write(".gcnregs.yaml", "written-by: hand")
        self.assertEqual(self.rules(), ["lds-overrun"])
        self.assertEqual(self.rules("--written-by", "auto"), [])

    def test_inline_assembly_is_written_by_hand(self):
        inline = f";;#ASMSTART\n{self.ACCESS}\n;;#ASMEND"
        self.assert_fires("lds-overrun", self.source(inline))
        self.assert_quiet(self.source(f";;#ASMSTART\ns_nop 0\n;;#ASMEND\n{self.ACCESS}"))

    def test_lds_is_checked_once_the_launch_is_known(self):
        self.assert_fires("lds-overrun", self.source(self.ACCESS), "--lds", "0")
