"""The installed package, in the builds of a user."""

import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from support import GCNREGS, ROOT, Case, assemble, kernel

SCRATCH = tempfile.TemporaryDirectory()
PREFIX = Path(SCRATCH.name)
ENVIRONMENT = {**os.environ, "PATH": f"{PREFIX}/bin{os.pathsep}{os.environ['PATH']}"}
PROJECT = "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES {})\n"


def shell(*command, cwd=None, fails=False):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=ENVIRONMENT, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    assert (done.returncode != 0) == fails, done.stdout[-3000:]
    return done.stdout


def setUpModule():
    shell("cmake", "--install", Path(GCNREGS).parents[1], "--prefix", PREFIX)


def tearDownModule():
    SCRATCH.cleanup()


class Builds(Case):
    def change(self, name, text):
        time.sleep(0.02)  # Longer than a tick of the file system's clock.
        self.write(name, text)

    def test_the_cmake_step_runs_only_after_a_change(self):
        self.write("k.s", kernel("gfx900", '.include "last.inc"\nv_mov_b32 v[LAST+EXTRA], 0'))
        assemble(self.write("o.s", kernel("gfx900", "")), self.folder / "k.o", "gfx900")
        self.write(
            "CMakeLists.txt",
            PROJECT.format("NONE") + "find_package(gcnregs REQUIRED)\n"
            "add_library(built STATIC IMPORTED)\n"
            "set_target_properties(built PROPERTIES IMPORTED_LOCATION ${CMAKE_SOURCE_DIR}/k.o)\n"
            "gcnregs_check(lint SOURCES k.s TARGETS built DEVICES vega10 gfx906\n"
            '              INCLUDE_DIRS "my inc" DEFINES EXTRA=1 WERROR)\n',
        )
        for generator in ("Ninja", "Unix Makefiles"):
            build = ("cmake", "--build", self.folder / generator[0])
            self.change("my inc/last.inc", "LAST = 6\n")
            shell("cmake", "-G", generator, "-S", self.folder, "-B", build[2])
            self.assertEqual(shell(*build).count("Checking the registers"), 2)
            self.assertNotIn("Checking the registers", shell(*build))
            self.change("my inc/last.inc", "LAST = 7\n")
            for _ in range(2):
                self.assertIn(f"{self.folder}/k.s:5:1: error:", shell(*build, fails=True))

    def test_a_depfile_holds_odd_names_and_replaces_no_source(self):
        text = kernel("gfx90a", "")
        source = self.write("gfx90a:xnack+ #$1.s", text)
        for _ in range(2):
            shell("gcnregs", "check", source.name, "--depfile", "deps", cwd=self.folder)
        self.write("Makefile", "include deps\ndeps: ; @echo '$^'\n")
        self.assertIn(source.name, shell("make", "-B", "deps", cwd=self.folder))
        self.assertIn(
            "no depfile", shell("gcnregs", "check", source, "--depfile", source, fails=True)
        )
        self.assertEqual(source.read_text(), text)

    def test_the_samples(self):
        samples = shutil.copytree(PREFIX / "share/doc/gcnregs/samples", self.folder / "samples")
        self.assertEqual(shell("make", cwd=samples).count("gcnregs check"), 3)
        self.assertNotIn("gcnregs check", shell("make", cwd=samples))
        shell("cmake", "-G", "Ninja", "-S", samples / "cmake", "-B", self.folder / "b")
        shell("cmake", "--build", self.folder / "b")
        self.assertEqual(shell(self.folder / "b/budget", "MI300X"), "128\n")
        self.assertEqual(shell(self.folder / "b/peaks", samples / "saxpy_gcn.s"), "saxpy 3\n")

    def test_fetch_content(self):
        self.write(
            "CMakeLists.txt",
            PROJECT.format("CXX") + "include(FetchContent)\n"
            f'FetchContent_Declare(gcnregs SOURCE_DIR "{ROOT}")\n'
            "FetchContent_MakeAvailable(gcnregs)\n"
            f'gcnregs_check(lint SOURCES "{ROOT}/samples/saxpy_gcn.s")\n'
            f'add_executable(budget "{ROOT}/samples/cmake/budget.cpp")\n'
            "target_link_libraries(budget PRIVATE gcnregs::device)\n",
        )
        shell("cmake", "-G", "Ninja", "-S", self.folder, "-B", self.folder / "b")
        shell("cmake", "--build", self.folder / "b", "--target", "budget")
        self.assertEqual(shell(self.folder / "b/budget", "gfx900"), "64\n")
        steps = shell("ninja", "-C", self.folder / "b", "-t", "commands", "lint")
        self.assertIn("/bin/gcnregs check", steps.splitlines()[-1])

    def test_the_program_needs_no_llvm(self):
        self.assertNotRegex(shell("ldd", PREFIX / "bin/gcnregs"), "LLVM|fmt")


class Shells(Case):
    def test_bash_completes_commands_flags_rules_and_devices(self):
        script = PREFIX / "share/bash-completion/completions/gcnregs"
        for words, expected in [
            ("ann", "annotate"),
            ("check --write-b", "--write-baseline"),
            ("check --disable agpr-overl", "agpr-overlap"),
            ("check -d mi32", "mi325x"),
            ("info rx-7900-g", "rx-7900-gre"),
        ]:
            set_up = f"COMP_WORDS=(gcnregs {words}) COMP_CWORD={len(words.split())}"
            found = shell("bash", "-c", f'. {script}; {set_up}; _gcnregs; echo "${{COMPREPLY[@]}}"')
            self.assertEqual(found.strip(), expected)

    @unittest.skipUnless(shutil.which("zsh"), "it needs zsh")
    def test_zsh_offers_devices(self):
        script = PREFIX / "share/zsh/vendor-completions/_gcnregs"
        set_up = 'compadd() { print -l -- "$@" }; words=(gcnregs check -d ""); CURRENT=4'
        self.assertIn("\nmi300x\n", shell("zsh", "-c", f"{set_up}; . {script}"))

    @unittest.skipUnless(shutil.which("groff"), "it needs groff")
    def test_the_man_page_renders_without_a_warning(self):
        page = PREFIX / "share/man/man1/gcnregs.1"
        self.assertEqual(shell("groff", "-man", "-ww", "-z", page), "")
        self.assertIn("--unsafe-fixes", shell("groff", "-man", "-Tascii", "-P-cbou", page))
