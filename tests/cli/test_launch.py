"""LDS and workgroup sizes that only the launch knows, in each command."""

import json

from rule_support import USES_LDS
from support import Case, kernel, run, run_json


class Launch(Case):
    def waves(self, *flags):
        kernels = run_json("report", ".", *flags, cwd=self.folder)["kernels"]
        return [item["occupancy"]["waves_per_simd"] for item in kernels]

    def test_all_commands_share_one_calculation(self):
        # 100 SGPRs take 112, and the trap handler 16 more, of 800.
        path = self.write("k.s", kernel("gfx900", "s_mov_b32 s93, 0", next_free_sgpr=94))
        self.assertEqual(run_json("occupancy", "gfx900", "--sgprs", 100)["waves_per_simd"], 6)
        self.assertEqual(self.waves(), [6])
        self.assertIn("6 waves per SIMD", run("annotate", path).stdout)
        self.assertEqual(run("check", path, "--min-occupancy", 6).returncode, 0)
        self.assertEqual(run("check", path, "--min-occupancy", 7).returncode, 1)

    def test_the_flags(self):
        # 64 KiB hold two workgroups of 32 KiB. One of 256 work-items is a wave on each SIMD.
        path = self.write("k.s", USES_LDS)
        self.assertEqual(self.waves("--lds", 32768), [2])
        self.assertEqual(self.waves("--lds", 32768, "--workgroup-size", "32,16"), [4])
        self.assertIn("2 waves per SIMD", run("annotate", path, "--lds", 32768).stdout)
        self.assert_fires("budget", USES_LDS, "--lds", 32768, "--min-occupancy", 3)
        self.assert_fires("launch-limit", USES_LDS, "--lds", 65537, says="at most 65536")
        self.assert_quiet(USES_LDS, "--lds", 65536)
        more = self.write("more.s", kernel("gfx900", "", group_segment_fixed_size=512))
        self.assertEqual(run("diff", path, more, "--lds", 16384).returncode, 1)
        self.assertEqual(run("diff", path, more, "--lds", 15872).returncode, 0)

    def test_the_config_has_a_launch_for_each_kernel(self):
        for name in "ab":
            self.write(f"{name}.s", kernel("gfx900", "", name=name))
        self.write(".gcnregs.yaml", "lds: 16384\nlaunches: [{kernel: ^b, lds: 65536}]\n")
        self.assertEqual(self.waves(), [4, 1])
        self.assertEqual(self.waves("--lds", 32768), [2, 2])

    def test_triton_gives_both(self):
        self.write("k.amdgcn", USES_LDS)
        launch = self.write("k.json", json.dumps(dict(name="k", num_warps=8, shared=32768)))
        self.assertEqual(self.waves(), [4])
        self.assertEqual(self.waves("--lds", 65536), [2])
        launch.write_text(json.dumps(dict(name="other", num_warps=8, shared=32768)))
        self.assertEqual(self.waves(), [10])
        for text in (launch.read_text(), "{", '{"shared": "many", "num_warps": 4}'):
            launch.write_text(text)
            self.assertIn("no launch is taken from", run("report", self.folder).stderr)
        launch.write_text('{"written": "by another program"}')
        self.assertEqual(run("report", self.folder).stderr, "")

    def test_lds_that_is_used_and_not_declared_makes_an_upper_bound(self):
        self.assertFalse(self.measure(USES_LDS)["occupancy"]["exact"])
        self.assertTrue(self.measure(USES_LDS, "--lds", 0)["occupancy"]["exact"])
        self.assertTrue(self.measure(kernel("gfx900", ""))["occupancy"]["exact"])
        self.assertRegex(run("report", "-", stdin=USES_LDS).stdout, r"<=10 (.*\n)+.*upper bound")
        self.assertIn("upper bound", run("annotate", "-", stdin=USES_LDS).stdout)

    def test_a_dynamic_stack_is_a_lower_bound(self):
        source = kernel("gfx900", "", uses_dynamic_stack=1, private_segment_fixed_size=16)
        self.assertIn(" 16+ ", run("report", "-", stdin=source).stdout)
        self.assert_fires("budget", source, "--max-scratch", 4096, says="dynamic stack")


class LaunchesThatFail(Case):
    def test_they_have_no_wave(self):
        source = kernel("gfx906", "v_mov_b32 v83, 0", next_free_vgpr=84)
        for flags, waves, limiter in (
            (["--lds", "65536"], 1, "lds"),
            (["--lds", "65537"], 0, "lds"),
            (["--workgroup-size", "768"], 3, "vgprs"),
            (["--workgroup-size", "769"], 0, "vgprs"),
            (["--workgroup-size", "64,32"], 0, "workgroup_size"),
        ):
            occupancy = self.measure(source, *flags)["occupancy"]
            self.assertEqual(
                (occupancy["waves_per_simd"], occupancy["limited_by"]), (waves, limiter)
            )

    def test_a_required_size_is_a_launch_and_a_maximum_is_not(self):
        most = {"max_flat_workgroup_size": 1024}
        for metadata, fails in (
            (most, False),
            ({**most, "reqd_workgroup_size": [1024, 1, 1]}, True),
        ):
            done = run("report", "-", stdin=kernel("gfx906", "", metadata, next_free_vgpr=84))
            self.assertEqual("no workgroup fits" in done.stdout, fails)

    def test_a_triton_file_for_another_kernel_shows_in_the_summary(self):
        self.write("k.json", '{"name": "other", "shared": 0, "num_warps": 4}')
        done = run("check", self.write("k.amdgcn", kernel("gfx906", "")))
        self.assertIn("it is for another kernel", done.stderr)
        self.assertIn("1 assumption", done.stdout)
