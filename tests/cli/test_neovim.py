"""Headless Neovim, set up with the lines that the manual gives."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import GCNREGS, ROOT, Case, kernel


@unittest.skipUnless(shutil.which("nvim"), "it needs Neovim")
class Neovim(Case):
    def test_the_features_in_an_unsaved_buffer_and_an_included_file(self):
        page = (ROOT / "docs/editors.md").read_text()
        newer, older = re.findall(r"```lua\n(.*?)```", page, re.DOTALL)
        setup = self.write("init.lua", f"if vim.lsp.config then\n{newer}else\n{older}end\n")
        saved = kernel("gfx900", "s_nop 0")
        source = self.write("k.s", saved)
        self.write("outer.s", kernel("gfx900", '.include "part.inc"'))
        self.write("part.inc", "s_nop 0\nv_mov_b32 v9, 0\n")
        env = {
            f"XDG_{kind}_HOME": str(self.folder) for kind in ("CONFIG", "DATA", "STATE", "CACHE")
        }
        env["PATH"] = f"{Path(GCNREGS).parent}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(
            ["nvim", "--headless", "-n", "-u", setup, source, "-c", "luafile neovim.lua"],
            cwd=Path(__file__).parent,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.assertTrue(done.stdout, done.stderr)
        self.assertEqual(
            json.loads(done.stdout),
            {
                "finding": ["vgpr-overflow", "v_add_u32 v9, v0, v0"],
                "hint": "live 1 v, 0 s, peak",
                "text": kernel("gfx900", "/* é😀 */ v_add_u32 v9, v0, v0", next_free_vgpr=10),
                "renamed": ["v_total = 1", "v_mov_b32 v[v_total], 0"],
                "completions": ["v_total"],
                "included": ["vgpr-overflow", 1],
            },
        )
        self.assertEqual(source.read_text(), saved)
