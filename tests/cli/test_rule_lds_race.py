"""lds-race: two waves touch one byte of LDS, and no barrier orders them."""

from rule_support import QUIET, PairCase, lds_source
from support import compile_opencl, lines_of, llvm, run, run_json, text_of

WRITE = "ds_write_b32 v1, v0"
WAIT = "s_waitcnt lgkmcnt(0)"
READ = "ds_read_b32 v3, v2"
READ_OWN = "ds_read_b32 v3, v1"


def source(*lines, **settings):
    return lds_source("gfx942", *lines, **settings)


class LdsRace(PairCase):
    def test_a_read_of_what_another_wave_writes(self):
        good = source(WRITE, WAIT, "s_barrier", READ), source(WRITE, WAIT, READ_OWN)
        one_wave = source(WRITE, WAIT, READ, size=64)
        finding = self.assert_pair("lds-race", source(WRITE, WAIT, READ), *good, one_wave)
        self.assertEqual((finding["severity"], lines_of(finding)), ("error", [8, 6]))
        # Work-item 0 reads the word of work-item 127.
        self.assertIn("bytes 508-511 in wave 0 while wave 1's ds_write_b32", finding["message"])
        self.assertIn("s_waitcnt lgkmcnt(0) and then s_barrier", finding["message"])

    def test_each_generation(self):
        for target in ("gfx900", "gfx908", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1250"):
            with self.subTest(target):
                is_split = target.startswith("gfx12")
                wait = "s_wait_dscnt 0" if is_split else WAIT
                barrier = "s_barrier_signal -1\ns_barrier_wait -1" if is_split else "s_barrier"
                good = lds_source(target, WRITE, wait, barrier, READ)
                bad = lds_source(target, WRITE, wait, READ)
                self.assert_pair("lds-race", bad, good, says=barrier.replace("\n", " and "))

    def test_a_loop_overwrites_what_its_last_trip_read(self):
        def loop(*end):
            body = ["s_load_dword s4, s[0:1], 0", WAIT, "1:", WRITE, WAIT, "s_barrier", READ, WAIT]
            body += ["global_store_dword v1, v3, s[0:1]", *end, "s_sub_u32 s4, s4, 1"]
            return source(*body, "s_cmp_lg_u32 s4, 0", "s_cbranch_scc1 1b")

        finding = self.assert_pair("lds-race", loop(), loop("s_barrier"), says="overwrites LDS")
        self.assertEqual((finding["severity"], lines_of(finding)), ("warning", [9, 12]))

    def test_a_race_after_many_barriers_in_one_block(self):
        start = ["s_barrier"] * 20
        good = source(*start, WRITE, WAIT, "s_barrier", READ)
        self.assert_pair("lds-race", source(*start, WRITE, WAIT, READ), good)

    def test_only_bytes_that_both_touch_count(self):
        def bytes_at(offset):
            return source("ds_write_b8 v1, v0", WAIT, f"ds_read_u8 v3, v2 offset:{offset}")

        self.assert_pair("lds-race", bytes_at(0), bytes_at(1), says="byte 508 ")

    def test_two_atomics_do_not_race(self):
        add = "ds_add_u32 v1, v0"
        self.assert_pair(
            "lds-race", source(add, "ds_write_b32 v2, v0"), source(add, "ds_max_u32 v2, v0")
        )

    def test_a_read_whose_result_is_dropped(self):
        dropped = source(WRITE, WAIT, READ, WAIT, "v_mov_b32 v3, 0")
        self.assert_pair("lds-race", source(WRITE, WAIT, READ, WAIT, "v_not_b32 v3, v3"), dropped)

    def test_lanes_that_are_off_touch_nothing(self):
        def below(limit):
            mask = [f"v_cmp_gt_u32 vcc, {limit}, v0", "s_and_saveexec_b64 s[4:5], vcc"]
            return source("v_mov_b32 v3, 0", *mask, WRITE, WAIT, READ, "s_mov_b64 exec, s[4:5]")

        self.assert_pair("lds-race", below(65), below(64))

    def test_fix_inserts_no_barrier(self):
        path = self.write("k.s", text := source(WRITE, WAIT, READ))
        self.assertEqual(run("check", path, "--fix", "--unsafe-fixes").returncode, 1)
        self.assertEqual(path.read_text(), text)


class WorkgroupSize(PairCase):
    def test_a_maximum_gives_a_warning_that_names_it(self):
        text = source(WRITE, WAIT, READ, max_flat_workgroup_size=128)
        finding = self.assert_pair("lds-race", text, says="128 work-items, the most")
        self.assertEqual(finding["severity"], "warning")
        self.assert_quiet(text, *QUIET, "--workgroup-size", "64")

    def test_a_barrier_implies_two_waves(self):
        self.assert_pair("lds-race", source("s_barrier", WRITE, WAIT, READ, size=None))

    def test_without_a_size_the_summary_asks_for_one(self):
        text = source(WRITE, WAIT, READ, size=None)
        done = run("check", "-", *QUIET, stdin=text)
        self.assertIn("--workgroup-size", done.stdout + done.stderr)
        self.assertEqual(done.returncode, 0)
        self.assert_fires("lds-race", text, *QUIET, "--workgroup-size", "128")


class Coverage(PairCase):
    def coverage(self, *lines):
        counts = run_json("check", "-", stdin=source(*lines))["summary"]["lds_coverage"]
        return {key: count for key, count in counts.items() if count}

    def test_an_address_from_memory_is_not_judged(self):
        lines = [WRITE, "global_load_dword v2, v1, s[0:1]", "s_waitcnt vmcnt(0)", READ]
        self.assert_quiet(source(*lines), *QUIET)
        self.assertEqual(self.coverage(*lines), {"judged": 1, "unknown_address": 1})
        done = run("check", "-", "-v", *QUIET, stdin=source(*lines))
        self.assertIn("1 of 2 LDS instructions (50%)", done.stdout + done.stderr)
        self.assertIn("1 at an unknown address", done.stdout + done.stderr)

    def test_a_mask_from_memory_is_not_judged_until_it_is_restored(self):
        lines = ["global_load_dword v3, v1, s[0:1]", "s_waitcnt vmcnt(0)"]
        lines += ["v_cmp_eq_u32 vcc, 0, v3", "s_and_saveexec_b64 s[4:5], vcc", WRITE]
        lines += ["s_or_b64 exec, exec, s[4:5]", READ]
        self.assert_quiet(source(*lines), *QUIET)
        self.assertEqual(self.coverage(*lines), {"judged": 1, "unsure_lanes": 1})

    def test_masks_from_data_never_add_up_to_a_sure_lane(self):
        lines = ["global_load_dword v3, v1, s[0:1]", "s_waitcnt vmcnt(0)"]
        lines += ["v_cmp_eq_u32 vcc, 0, v3", "v_cmp_eq_u32 s[6:7], 1, v3"]
        lines += ["s_orn2_b64 vcc, vcc, s[6:7]", "s_and_saveexec_b64 s[4:5], vcc", WRITE]
        lines += ["s_or_b64 exec, exec, s[4:5]", READ]
        self.assertEqual(self.coverage(*lines), {"judged": 1, "unsure_lanes": 1})

    def test_an_else_and_a_loop_on_data_end_their_doubt(self):
        start = ["global_load_dword v3, v1, s[0:1]", "s_waitcnt vmcnt(0)"]
        start += ["v_cmp_lt_u32 vcc, 0, v3"]
        own = "ds_write_b32 v1, v0 offset:512"
        both = ["s_and_saveexec_b64 s[4:5], vcc", "s_xor_b64 s[4:5], exec, s[4:5]", own]
        both += ["s_andn2_saveexec_b64 s[4:5], s[4:5]", own]
        loop = ["s_mov_b64 s[4:5], 0", "1: v_lshrrev_b32 v3, 1, v3", "v_cmp_eq_u32 vcc, 0, v3"]
        loop += ["s_or_b64 s[4:5], vcc, s[4:5]", "s_andn2_b64 exec, exec, s[4:5]", own]
        for middle in (both, [*loop, "s_cbranch_execnz 1b"]):
            text = source(*start, *middle, "s_or_b64 exec, exec, s[4:5]", WRITE, WAIT, READ)
            self.assert_pair("lds-race", text)

    def test_both_sides_of_a_branch_on_an_argument_are_judged(self):
        lines = ["s_load_dword s4, s[0:1], 0", WAIT, "s_cmp_eq_u32 s4, 7", "s_cbranch_scc1 1f"]
        lines += [WRITE, READ_OWN, READ_OWN, "s_branch 2f", "1:", WRITE, READ, "2:"]
        self.assert_pair("lds-race", source(*lines))
        self.assertEqual(self.coverage(*lines), {"judged": 5})

    def test_both_addresses_that_an_argument_selects_are_judged(self):
        def selecting(other):
            lines = ["s_load_dword s4, s[0:1], 0", WAIT, "s_cmp_eq_u32 s4, 3"]
            lines += ["s_cselect_b64 vcc, -1, 0", f"v_cndmask_b32 v2, v1, {other}, vcc"]
            return source(*lines, WRITE, READ)

        self.assert_pair("lds-race", selecting("v2"), selecting("v1"))

    def test_branches_on_one_argument_agree(self):
        def guarded(second):
            lines = ["s_load_dword s4, s[0:1], 0", WAIT, "s_cmp_gt_i32 s4, 7", "s_cbranch_scc0 1f"]
            lines += [WRITE, f"1: s_cmp_lt_i32 s4, {second}", "s_cbranch_scc0 2f", READ, "2:"]
            return source(*lines)

        self.assert_pair("lds-race", guarded(9), guarded(8))


class Compiled(PairCase):
    HIP = """#define __global__ __attribute__((global))
    #define __shared__ __attribute__((shared))
    __attribute__((device)) inline void __syncthreads() {
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
      __builtin_amdgcn_s_barrier();
      __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    }
    __global__ __attribute__((amdgpu_flat_work_group_size(1, 256))) void reverse(int* data) {
      __shared__ int tile[256];
      const unsigned id = __builtin_amdgcn_workitem_id_x();
      tile[id] = data[id];
      SYNC;
      data[id] = tile[255 - id];
    }"""

    def test_a_hip_kernel_without_syncthreads_is_reported_at_its_lines(self):
        def findings(processor, sync):
            path = self.write("k.hip", self.HIP.replace("SYNC", sync))
            flags = ["-nogpulib", "-nogpuinc", "--cuda-device-only", f"--offload-arch={processor}"]
            llvm("clang", "-x", "hip", *flags, "-O2", "-g", path, "-o", self.folder / "k.co")
            return run_json("check", self.folder / "k.co")["findings"]

        for processor in ("gfx906", "gfx942", "gfx1100", "gfx1201"):
            with self.subTest(processor):
                self.assertEqual(findings(processor, "__syncthreads()"), [])
                (finding,) = findings(processor, "")
                lines = [line for line in lines_of(finding) if line]
                self.assertEqual((finding["rule"], lines[:2]), ("lds-race", [13, 11]))

    def test_a_launch_bound_above_what_the_code_assumes(self):
        def checked(*flags):
            text = """__attribute__((amdgpu_flat_work_group_size(1, 256)))
            kernel void k(global int* p) {
              volatile local int tile[128];
              const int id = __builtin_amdgcn_workitem_id_x();
              tile[id] = p[id];
              tile[id + 64] = p[id + 64];
              p[id] = tile[id ^ 1];
            }"""
            built = compile_opencl(self.write("k.cl", text), self.folder / "k.co", "gfx906", "-O2")
            return run_json("check", built, *flags)

        self.assertEqual(checked()["findings"], [])
        self.assertEqual(checked()["summary"]["lds_coverage"]["unknown_size"], 3)
        self.assertEqual(checked("--workgroup-size", "128")["findings"][0]["rule"], "lds-race")

    def test_the_code_behind_a_test_of_a_long_quotient_is_reached(self):
        def rules(barrier):
            text = """__attribute__((reqd_work_group_size(256, 1, 1)))
            kernel void k(global int* p, long n, long d, long e) {
              volatile local int tile[256];
              const int id = __builtin_amdgcn_workitem_id_x();
              if ((n / d) % e != 0)
                return;
              tile[id] = p[id];
              BARRIER;
              p[id] = tile[255 - id];
            }""".replace("BARRIER", barrier)
            built = compile_opencl(self.write("k.cl", text), self.folder / "k.co", "gfx906", "-O2")
            result = run_json("check", built)
            self.assertEqual(result["summary"]["lds_coverage"]["judged"], 2)
            return [finding["rule"] for finding in result["findings"]]

        self.assertEqual(rules(""), ["lds-race"])
        fence = '__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup")'
        self.assertEqual(rules(f"{fence}; __builtin_amdgcn_s_barrier()"), [])

    def test_a_compilers_default_maximum_is_no_size(self):
        text = """__attribute__((amdgpu_flat_work_group_size(1, 1024)))
        kernel void k(global int* p) {
          local int tile[128];
          const int id = __builtin_amdgcn_workitem_id_x();
          tile[id] = p[id];
          p[id] = tile[127 - id];
        }"""
        built = compile_opencl(self.write("k.cl", text), self.folder / "k.co", "gfx803", "-O2")
        self.assertEqual(run_json("check", built)["findings"], [])
        (finding,) = run_json("check", built, "--workgroup-size", "128")["findings"]
        self.assertIn("reads LDS bytes", text_of(finding))
