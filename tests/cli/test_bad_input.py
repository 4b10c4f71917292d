"""Input that kills or stalls LLVM, files as people save them, and runs that are cut short."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

from support import GCNREGS, Case, kernel, run, run_json

DOUBLINGS = "".join(f"x{n} = x{n + 1} + x{n + 1}\n" for n in range(60))
GOOD = kernel("gfx900", "v_mov_b32 v8, 0")


def read_or_nothing(path):
    try:
        return path.read_text()
    except OSError:  # The process has ended.
        return ""


class Refused(Case):
    def test_each_gets_its_cause_and_the_next_file_is_checked(self):
        good = self.write("good.s", GOOD)
        metadata = ".amdgpu_metadata\n" + "- " * 200000 + "a\n.end_amdgpu_metadata"
        for body, cause in [
            (".amdhsa_code_object_version 7", "2 to 6"),
            (".amdgpu_lds a, 4\n.amdgpu_lds a, 8", "redeclared"),
            (".long alignto(4, 0)", "divides by zero"),
            (".long (1<<63)/-1", "overflows"),
            (".long " + "(" * 200000, "nested too deeply"),
            (".long " + "-" * 500000 + "1", "nested too deeply"),
            (metadata, "nested too deeply"),
            (".zero 1<<40", "--max-size"),
            (".zero N\nN = 1<<40", "--max-size"),
            (".fill 1<<40, 4, 1", "--max-size"),
            (".org 1<<40", "--max-size"),
            (".p2align 31", "--max-size"),
            (".p2alignl 31", "--max-size"),
            (".balignw 1<<31", "--max-size"),
            (".ds.d 1<<40", "--max-size"),
            (".dcb.l 1<<40, 0", "--max-size"),
            ('.incbin "/dev/zero"', "regular file"),
            (".rept 1<<40\ns_nop 0\n.endr", "--max-statements"),
            (".rept 99999\n.rept 99999\n.endr\n.endr", "--max-statements"),
            ('.include "bad.s"\n.include "bad.s"', "include itself"),
            (".macro m\nm\nm\n.endm\nm", "--max-nesting"),
            (DOUBLINGS + "x60 = 1\n.long x0", "terms"),
            (".long x0\n" + DOUBLINGS + "x60 = 1", "terms"),
            ("#define N 8\nv_mov_b32 v[N], 0", "C preprocessor"),
        ]:
            with self.subTest(body[:40]):
                head = '.amdgcn_target "amdgcn-amd-amdhsa--gfx900"\n'
                done = run("check", self.write("bad.s", head + body + "\n"), good)
                self.assertRegex(done.stdout + done.stderr, f"bad.s.*{cause}")
                self.assertIn("vgpr-overflow", done.stdout)

    def test_a_flag_raises_each_limit(self):
        nested = ".macro m n\n.if \\n\nm \\n-1\n.endif\n.endm\nm 30"
        for body, flag, low, high in [
            (".rept 100\ns_nop 0\n.endr", "--max-statements", 50, 200),
            (nested, "--max-nesting", 20, 40),
            (".pushsection .data\n.zero 2<<20\n.popsection", "--max-size", 1, 3),
        ]:
            self.assertNotEqual(
                run("check", "-", flag, low, stdin=kernel("gfx900", body)).returncode, 0
            )
            self.assert_quiet(kernel("gfx900", body), flag, high)

    def test_a_comment_is_not_taken_for_the_preprocessors(self):
        self.assert_quiet(kernel("gfx900", "# define the constants\n/*\n#define A\n*/"))


class Valid(Case):
    def test_what_crashes_llvms_decoder(self):
        for target, body in [("gfx803", "v_madak_f16"), ("gfx1030", "v_fmaak_f16")]:
            self.assert_fires("vgpr-overflow", kernel(target, f"{body} v40, v0, v0, 0xff"))
        for opcode in range(76, 90):
            word = 0xBE8000FF | opcode << 8
            for target in ("gfx1201", "gfx1250"):
                self.findings(kernel(target, f".long {word}, 0"))

    def test_a_reserved_selection_of_sdwa_is_no_instruction(self):
        def source(selections):  # v_add_f32_sdwa v40, v0, v0
            return kernel("gfx900", f".long 0x025000f9, {selections:#x}")

        self.assert_fires("vgpr-overflow", source(0x06060600))
        for selections in (0x06060700, 0x06070600, 0x07060600):
            self.assert_fires("incomplete-analysis", source(selections))
            self.assertIn(".long", run("annotate", "-", stdin=source(selections)).stdout)

    def test_an_included_file_may_have_a_byte_order_mark(self):
        self.write("ü b/n.inc", "\ufeffN = 8 ; é\r\n")
        path = self.write("ü b/k.s", kernel("gfx900", '.include "n.inc"\nv_mov_b32 v[N], 0'))
        self.assertEqual(run_json("check", path)["findings"][0]["rule"], "vgpr-overflow")

    def test_links_that_loop(self):
        self.write("k.s", GOOD)
        (self.folder / "self.s").symlink_to("self.s")
        (self.folder / "up").symlink_to(".")
        self.assertEqual(run_json("check", self.folder)["summary"]["kernels"], 1)
        for path in (self.folder / "self.s", self.folder):
            self.assert_refused(run("check", path), "self.s: cannot be read")


class CutShort(Case):
    def test_an_interrupt_leaves_no_worker(self):
        os.mkfifo(self.folder / "never.s")
        process = subprocess.Popen([GCNREGS, "check", self.folder / "never.s"])
        with open(self.folder / "never.s", "w"):  # It opens once the worker reads.
            workers = [
                path.parent
                for path in Path("/proc").glob("[0-9]*/status")
                if f"PPid:\t{process.pid}\n" in read_or_nothing(path)
            ]
            self.assertEqual(len(workers), 1)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
            for _ in range(500):
                if "State:\tS" not in read_or_nothing(workers[0] / "status"):
                    return
                time.sleep(0.01)
        self.fail("the worker still runs")

    def test_a_full_disk_leaves_the_source_whole(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

        path = self.write("k.s", GOOD)
        for command in (["check", "--fix"], ["annotate", "-i"]):
            done = subprocess.run(
                [GCNREGS, *command, path], capture_output=True, text=True, preexec_fn=limit_files
            )
            self.assertNotEqual(done.returncode, 0)
            self.assertEqual((path.read_text(), list(self.folder.iterdir())), (GOOD, [path]))
        with open("/dev/full", "w") as full:
            done = subprocess.run([GCNREGS, "check", path], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write the output", done.stderr)
