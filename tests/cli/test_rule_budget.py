"""budget: limits from flags and from the config."""

from rule_support import USES_LDS, Tree
from support import kernel, run_json


class Budget(Tree):
    def test_a_flag_turns_the_rule_on(self):
        self.write("k.s", kernel("gfx900", ""))
        self.write(".gcnregs.yaml", "rules: {budget: off}")
        self.assertEqual(self.rules("--max-vgprs", 1), ["budget"])
        self.assertEqual(self.rules("--max-vgprs", 1, "--disable", "budget"), [])

    def test_code_with_no_descriptor_is_held_to_what_it_references(self):
        bare = ("v_mov_b32 v64, 0\ns_endpgm", "-d", "gfx900")
        self.assert_quiet(*bare, "--min-occupancy", 3, "--workgroup-size", 768)
        self.assert_fires("budget", *bare, "--min-occupancy", 4)
        self.assert_fires("launch-limit", *bare, "--workgroup-size", 1024)

    def test_a_generation_is_all_of_its_processors(self):
        for target in ("gfx90a", "gfx1030", "gfx1151"):
            self.write(f"{target}.s", kernel(target, ""))
        self.write(".gcnregs.yaml", "budgets: [{target: [gfx10, gfx11], max-vgprs: 4}]")
        self.assertEqual([f["target"] for f in self.check()["findings"]], ["gfx1030", "gfx1151"])

    def test_each_limit_is_kept_to_the_unit(self):
        sizes = dict(group_segment_fixed_size=64, private_segment_fixed_size=32)
        metadata = dict(vgpr_spill_count=2, sgpr_spill_count=1, **sizes)
        source = kernel("gfx900", "v_mov_b32 v63, 0", metadata, next_free_vgpr=64, **sizes)
        for flag, limit in [
            ("vgprs", 64),
            ("sgprs", 16),
            ("lds", 64),
            ("scratch", 32),
            ("spills", 3),
        ]:
            self.assert_quiet(source, f"--max-{flag}", limit)
            self.assert_fires("budget", source, f"--max-{flag}", limit - 1, says=f" {limit} ")
        self.assert_quiet(source, "--min-occupancy", 4)
        self.assert_fires("budget", source, "--min-occupancy", 5, says="allows 48 VGPRs")

    def test_a_budget_holds_for_its_kernels_and_targets(self):
        self.write("a.s", kernel("gfx900", "", name="gemm"))
        self.write("b.s", kernel("gfx906", "", name="gemm"))
        self.write("c.s", kernel("gfx900", "", name="copy"))
        self.write(
            ".gcnregs.yaml",
            "budgets:\n- {kernel: ^gem, target: vega10, max-vgprs: 4}\n- {kernel: x, max-lds: 0}",
        )
        found = [(f["rule"], f["location"]["file"]) for f in self.check()["findings"]]
        self.assertEqual(found, [("budget", "a.s"), ("unused-budget", ".gcnregs.yaml")])
        self.assertEqual(self.rules("--max-vgprs", 8), ["unused-budget"])

    def test_a_budget_says_if_it_rests_on_an_upper_bound(self):
        for flags, notes in (
            (["--min-occupancy", 4], 1),
            (["--max-lds", 8, "--lds", 0], 0),
            ([], 0),
        ):
            self.assertEqual(len(run_json("check", "-", *flags, stdin=USES_LDS)["assumed"]), notes)
