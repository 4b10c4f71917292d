"""Names and patterns that the parent process handles, outside the limits of a worker."""

import os
import pty
import subprocess

from support import GCNREGS, Case, kernel, run


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    subprocess.run([GCNREGS, *map(str, arguments)], stdout=theirs, stderr=theirs)
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return shown.decode()


def doubling(times):
    """Each parameter is a template that takes the one before it twice."""
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    return "_Z1f1aIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in digits[:times])


class Names(Case):
    def shown(self, name):
        source = kernel("gfx900", "v_mov_b32 v9, 0", name=name)
        self.assertEqual(run("check", "-", stdin=source).returncode, 1)
        # A finding shortens the name, and the heading of a listing does not.
        return run("annotate", "-", stdin=source).stdout.split("@regs ")[1].split(" (gfx900")[0]

    def test_an_ordinary_name_is_demangled(self):
        self.assertEqual(self.shown(doubling(1)), "f(a<int, int>, a<a<int, int>, a<int, int>>)")
        self.assertEqual(self.shown("_Z1f" + "P" * 16000 + "i"), "f(int" + "*" * 16000 + ")")

    def test_one_that_would_take_too_much_stays_mangled(self):
        for name in (doubling(36), "_Z1f" + "P" * 200000 + "i"):
            self.assertEqual(self.shown(name), name)
            done = run("report", "-", stdin=kernel("gfx900", "", name=name))
            self.assertEqual(done.returncode, 0)


class Patterns(Case):
    def test_one_that_would_take_too_long_is_refused(self):
        path = self.write("k.s", kernel("gfx900", ""))
        for pattern in [
            "(((a{255}){255}){255}){255}",
            "((a{1,255}[)]){255,}b){9}",
            "(" * 50000 + "a" + ")" * 50000 + "b",
            r"(.*)*(.*)*\1\2x",
        ]:
            self.assert_refused(run("check", path, "--kernel", pattern), "would take too long")
            self.assert_refused(run("list", pattern), "would take too long")
        self.write(".gcnregs.yaml", "budgets: [{kernel: '((a{255}){255}){255}', max-vgprs: 1}]")
        self.assert_refused(run("check", path), "would take too long")

    def test_long_and_counted_ones_work(self):
        path = self.write("k.s", kernel("gfx900", "", name="k1212"))
        names = "|".join(f"kernel{n}" for n in range(3000))
        for pattern in ["^k([0-9]{1,8}_?){1,20}$", names + "|k1", r"(12)\1", "[{(k]{1,255}"]:
            self.assertEqual(run("check", path, "--kernel", pattern).returncode, 0, pattern[:40])


class Terminal(Case):
    def test_characters_that_reorder_text_are_spelled_out(self):
        marks = "\u061c\u200f\u202e\u2066"
        source = kernel("gfx900", f"v_mov_b32 v9, 0 // é{marks}", next_free_vgpr=f"8 // é{marks}")
        path = self.write(f"é{marks}.s", source)
        for command in (["check"], ["check", "--diff"], ["report", "--format", "csv"]):
            shown = on_a_terminal(*command, path)
            self.assertIn(r"é\u061C\u200F\u202E\u2066", shown)
            self.assertFalse(set(marks) & set(shown), command)
        self.assertIn(f"10 // é{marks}", run("check", "--diff", path).stdout)
