"""Sources named *.S, through the system's C preprocessor."""

import os
import signal
import subprocess
import time
from pathlib import Path

from support import GCNREGS, Case, kernel, lines_of, llvm_path, run, run_json

HEADER = "// Registers.\n#define DATA v[BASE + 1]\n.macro clear\n  v_mov_b32 v9, 0\n.endm\n"
BODY = '#include "regs.h"\n#ifdef WIDE\n  clear\n#else\n\tv_mov_b32   DATA, 0\n#endif'


class Preprocessor(Case):
    def setUp(self):
        super().setUp()
        self.write("inc/regs.h", HEADER)
        self.source = self.write("k.S", kernel("gfx906", BODY))

    def check(self, *flags):
        return run_json("check", "k.S", "-I", "inc", *flags, cwd=self.folder)

    def test_findings_name_the_original_files_and_lines(self):
        for program in ([], ["--cpp", llvm_path("clang")]):
            self.assertEqual(self.check("-D", "BASE=6", *program)["findings"], [])
            [finding] = self.check("-D", "BASE=7", *program)["findings"]
            place = finding["location"]
            self.assertEqual([place["file"], place["column"]], ["k.S", 2])
            self.assertEqual(place["text"], "\tv_mov_b32   DATA, 0")
            self.assertEqual(lines_of(finding), [8, 14])
            [finding] = self.check("-D", "WIDE", *program)["findings"]
            self.assertEqual(finding["location"]["file"], "inc/regs.h")
            self.assertEqual(lines_of(finding), [4, 6, 14])

    def test_a_definition_may_be_text_and_no_shell_sees_it(self):
        self.assertEqual(
            len(self.check("-D", "BASE=(3+4)", "-D", "X=$(touch made)")["findings"]), 1
        )
        self.assertFalse((self.folder / "made").exists())
        self.assert_refused(
            run("check", "-", "-D", "X=y", stdin=kernel("gfx906", "")), "whole number"
        )

    def test_the_targets_macros_are_defined(self):
        self.write("k.S", kernel("gfx906", "#if __gfx906__ && __AMDGCN__\nv_mov_b32 v9, 0\n#endif"))
        self.assertEqual(len(self.check()["findings"]), 1)
        self.assertEqual(self.check("-d", "gfx900")["findings"], [])

    def test_the_depfile_lists_the_headers(self):
        self.check("-D", "BASE=1", "--depfile", "k.d")
        words = (self.folder / "k.d").read_text().replace("\\\n", " ").split("\n")[0].split()
        self.assertEqual(sorted(words[1:]), ["inc/regs.h", "k.S"])

    def test_fixes_comments_and_annotations_go_by_the_original(self):
        before = self.source.read_text()
        annotated = run("annotate", "k.S", "-I", "inc", "-D", "BASE=1", cwd=self.folder).stdout
        self.assertRegex(annotated, r"DATA, 0 +//@live")
        self.source.write_text(
            before.replace("DATA, 0", "DATA, 0 // gcnregs-ignore: vgpr-overflow")
        )
        self.assertEqual(self.check("-D", "BASE=7")["summary"]["ignored"], 1)
        self.source.write_text(before)
        self.assertEqual(self.check("-D", "BASE=7", "--fix")["findings"], [])
        self.assertEqual(self.source.read_text(), before.replace("free_vgpr 8", "free_vgpr 9"))

    def test_a_setting_that_a_macro_writes_is_not_fixed(self):
        text = kernel("gfx906", "#define COUNT(n) .amdhsa_next_free_vgpr n\nv_mov_b32 v9, 0")
        self.source.write_text(text.replace(".amdhsa_next_free_vgpr 8", "COUNT(8)"))
        self.assertIsNone(self.check()["findings"][0]["fix"])

    def test_in_a_folder_all_code_may_come_from_a_header(self):
        self.write("src/body.h", kernel("gfx906", "v_mov_b32 v9, 0"))
        self.write("src/gpu.S", '#include "body.h"\n')
        self.write("src/cpu.S", '#include "absent.h"\nmovl %eax, %ebx\n')
        result = run_json("check", "src", cwd=self.folder)
        self.assertEqual([lines_of(finding)[:2] for finding in result["findings"]], [[4, 1]])
        self.assertEqual([len(result["failures"]), len(result["skipped"])], [0, 1])

    def test_what_goes_wrong_is_said(self):
        self.assert_refused(run("check", self.source), "preprocessor", "regs.h")
        self.assert_refused(run("check", self.source, env={"PATH": "/absent"}), "no program 'cc'")
        self.assert_refused(run("check", self.source, "--cpp", "absent-cc"), "'absent-cc'")
        doublings = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
        bomb = self.write("bomb.S", kernel("gfx906", doublings + "A40"))
        self.assert_refused(run("check", bomb, "--max-size", 1), "--max-size")
        plain = self.write("plain.S", kernel("gfx906", ""))
        self.assertEqual(run("check", plain, env={"PATH": "/absent"}).returncode, 0)

    def test_a_config_cannot_name_a_program(self):
        self.write(".gcnregs.yaml", "cpp: ./evil\n")
        self.assert_refused(run("check", self.source), "cpp")


def descendants_of(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [one for child in map(int, children) for one in (child, *descendants_of(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


class Containment(Case):
    def test_a_folder_chooses_no_option(self):
        source, options = "#define A 1\n" + kernel("gfx906", ""), "x -MD ../marker\n"
        for case, name, files, code in [
            ("define", "k.S", {".gcnregs.yaml": 'defines: {"@resp": 1}', "resp=1": options}, 2),
            ("include", "k.S", {".gcnregs.yaml": 'include-dirs: "@resp"', "resp": options}, 0),
            ("empty", "k.S", {".gcnregs.yaml": 'include-dirs: ["", "-"]'}, 0),
            ("name", "@k.S", {"k.S": options}, 0),
        ]:
            for file, text in {**files, name: source}.items():
                self.write(f"{case}/{file}", text)
            for program in ([], ["--cpp", llvm_path("clang")]):
                done = run("check", name, *program, cwd=self.folder / case)
                self.assertEqual(done.returncode, code, done.stderr)
                self.assertFalse((self.folder / "marker").exists(), case)

    def test_the_preprocessor_ends_with_its_job_and_with_the_tool(self):
        os.mkfifo(self.folder / "never.h")
        path = self.write("k.S", kernel("gfx906", '#include "never.h"'))
        for timeout, is_killed in (("3", False), ("60", True)):
            command = [GCNREGS, "check", "--timeout", timeout, path]
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as tool:
                # These are the worker, the leader of the process group, and the compiler.
                self.assertTrue(wait_until(lambda: len(descendants_of(tool.pid)) >= 3))
                time.sleep(0.3)  # GCC's driver has yet to start cc1.
                started = descendants_of(tool.pid)
                if is_killed:
                    tool.kill()
            wait_until(lambda: not any(map(is_running, started)))
            left = list(filter(is_running, started))
            for pid in left:
                os.kill(pid, signal.SIGKILL)
            self.assertEqual(left, [])
