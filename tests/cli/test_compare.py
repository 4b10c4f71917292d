"""scripts/compare.py, with a second build stood in for by a wrapper that defines a symbol."""

import subprocess
import sys

from support import GCNREGS, ROOT, Case, kernel


class Compare(Case):
    def compare(self, old, new):
        programs = []
        for index, value in enumerate((old, new)):
            programs.append(
                self.write(f"{index}", f'#!/bin/sh\nexec "{GCNREGS}" "$@" -D N={value}')
            )
            programs[-1].chmod(0o755)
        source = self.write("k.s", kernel("gfx906", "v_mov_b32 v[N], 0"))
        command = [sys.executable, ROOT / "scripts/compare.py", *programs, source]
        return subprocess.run(command, capture_output=True, text=True)

    def test_it_lists_what_differs(self):
        done = self.compare(7, 8)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"1  error vgpr-overflow: new\n.*k.s:4: .*v8")
        self.assertRegex(done.stdout, r"1  referenced.vgprs: up\n +8 -> 9")
        self.assertEqual(self.compare(8, 8).returncode, 0)
