"""Paths, exit codes, the form of the output, and input that is broken."""

import os
import random
import struct

from support import DATA, KERNELS, Case, assemble, compile_opencl, kernel, run, run_json

GOOD = kernel("gfx900", "v_mov_b32 v1, 0")
BAD = kernel("gfx900", "v_mov_b32 v9, 0")
WARNED = kernel("gfx900", "v_mov_b32 v3, 0", next_free_vgpr=2)


class Output(Case):
    def test_a_finding_looks_like_clangs(self):
        done = run("check", "bad.s", cwd=DATA / "cases/vgpr-tuple-tail")
        self.assertEqual(
            done.stdout,
            "bad.s:12:3: error: kernel 'copy16' references v8, but only v0-v7 are allocated"
            " [vgpr-overflow]\n"
            "   12 |   global_load_dwordx4 v[v_data:v_data+3], v[v_off], s[4:5]\n"
            "      |   ^\n"
            "bad.s:22:3: note: 8 VGPRs are declared here; the kernel needs 9\n"
            "   22 |   .amdhsa_next_free_vgpr 8\n"
            "bad.s:3:1: note: v_data is v5, so v8 is v_data+3\n"
            "    3 | .set v_data, 5\n"
            "1 error in 1 kernel (gfx906)\n",
        )

    def test_a_finding_in_a_binary_names_the_instruction(self):
        source = self.write("k.s", kernel("gfx900", "s_nop 0\nv_mov_b32 v9, 0", name="_Z4copyPf"))
        text = run("check", assemble(source, self.folder / "k.o", "gfx900")).stdout
        self.assertIn("k.o: +0x4: error: kernel 'copy(float*)'", text)
        self.assertIn("v_mov_b32_e32 v9, 0", text)

    def test_bytes_from_the_input_stay_text(self):
        source = self.write(
            "k.s", BAD.replace("v9, 0", "v9, 0 // @").encode().replace(b"@", b"\x1b[2J\xff")
        )
        self.assertIn("\\x1B[2J\ufffd", run("check", source).stdout)
        self.assertIn("\x1b[2J\ufffd", run_json("check", source)["findings"][0]["location"]["text"])

    def test_exit_codes(self):
        for source, flags, code in [
            (GOOD, [], 0),
            (BAD, [], 1),
            (BAD, ["--disable", "vgpr-overflow"], 0),
            (WARNED, [], 0),
            (WARNED, ["--werror"], 1),
            (GOOD, ["--disable", "typo"], 2),
            (GOOD, ["--device", "gfx9000"], 2),
            (GOOD, ["--kernel", "other"], 2),
            (GOOD, ["--no-such-flag"], 2),
            (GOOD + "nonsense", ["--disable", "assembler"], 2),
        ]:
            self.assertEqual(run("check", "-", *flags, stdin=source).returncode, code, flags)


class Paths(Case):
    def test_a_folder_gives_its_gpu_code_in_order_whatever_the_workers(self):
        names = [f"{folder}/{index:02}.s" for folder in "ab" for index in range(10)]
        for name in names:
            self.write(name, BAD)
        self.write("notes.md", BAD)
        self.write("host.s", "movq %rax, %rbx\n")
        (self.folder / "a/loop").symlink_to(self.folder)
        results = [run_json("check", ".", "-j", jobs, cwd=self.folder) for jobs in (1, 4)]
        self.assertEqual([item["location"]["file"] for item in results[0]["findings"]], names)
        self.assertEqual([item["file"] for item in results[0]["skipped"]], ["host.s"])
        self.assertEqual(results[0], results[1])

    def test_content_tells_the_kind(self):
        built = assemble(self.write("k.txt", BAD), self.folder / "object.s", "gfx900")
        self.assertEqual(run_json("check", built, self.folder / "k.txt")["summary"]["errors"], 2)

    def test_a_device_selects_among_binaries(self):
        built = assemble(self.write("k.s", GOOD), self.folder / "k.o", "gfx900")
        self.assertEqual(run("check", built, "-d", "vega10").returncode, 0)
        self.assert_refused(run("check", built, "-d", "gfx906"), "no code for gfx906", "gfx900")

    def test_code_object_versions(self):
        for version in (4, 5, 6):
            flags = ["-O2", "-c", f"-mcode-object-version={version}"]
            built = compile_opencl(KERNELS / "mixed.cl", self.folder / "k.o", "gfx942", *flags)
            self.assertEqual(run_json("check", built)["summary"]["kernels"], 11)
        # LLVM 22 writes neither v3 nor gfx940, which differ only in the ELF header.
        data = bytearray(built.read_bytes())
        data[8] = 1
        struct.pack_into("<I", data, 48, 0x140)
        report = run_json("report", self.write("old.o", bytes(data)))["kernels"][0]
        self.assertEqual(report["target"], "gfx940:sramecc-:xnack+")


class Broken(Case):
    def test_a_bad_file_is_named_with_its_cause_and_the_rest_are_checked(self):
        built = assemble(self.write("k.s", GOOD), self.folder / "k.o", "gfx900").read_bytes()
        for contents, cause in [
            (b"", "empty"),
            (b"Dear reader,\n", "no AMD GPU code"),
            (built[:200], "cut off"),
            (GOOD.encode("utf-16"), "UTF-16"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (GOOD + ".long (1 << 63) / -1\n", "overflows"),
            (GOOD + ".amdgpu_lds a, 4\n.amdgpu_lds a, 8\n", "redeclared"),
        ]:
            with self.subTest(cause):
                done = run("check", self.write("broken", contents), self.write("bad.s", BAD), "-j1")
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, f"broken: .*{cause}")
                self.assertIn("[vgpr-overflow]", done.stdout)
        self.assert_refused(run("check", self.folder / "absent.s"), "absent.s", "No such file")

    def test_a_job_that_never_ends_is_stopped(self):
        os.mkfifo(self.folder / "never.s")
        done = run("check", self.folder / "never.s", "--timeout", 1)
        self.assert_refused(done, "--timeout")

    def test_damage_to_an_object_never_kills_a_worker(self):
        built = compile_opencl(KERNELS / "mixed.cl", self.folder / "k.o", "gfx1100", "-O2", "-c")
        sound, dice = built.read_bytes(), random.Random(1)
        for index in range(300):
            data = bytearray(sound)
            for _ in range(12):
                data[dice.randrange(20, len(data))] = dice.choice([0, 255, dice.randrange(256)])
            self.write(f"damaged/{index}.o", bytes(data))
        result = run_json("check", self.folder / "damaged")
        self.assertGreater(len(result["failures"]), 10)
        self.assertEqual([item for item in result["failures"] if "worker" in item["reason"]], [])
