"""The commands that the manual shows give the output that it shows."""

import os
import re
import subprocess
from pathlib import Path

from support import GCNREGS, ROOT, Case

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Docs(Case):
    def test_each_console_block_is_true(self):
        for name in ("docs", "samples", "tests"):
            (self.folder / name).symlink_to(ROOT / name)
        path = f"{Path(GCNREGS).parent}{os.pathsep}{os.environ['PATH']}"
        commands = 0
        for page in PAGES:
            for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL):
                for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                    command, _, expected = step.partition("\n")
                    done = subprocess.run(
                        ["bash", "-c", f"exec 2>&1; {command}"],
                        cwd=self.folder,
                        env={**os.environ, "PATH": path},
                        stdout=subprocess.PIPE,
                        text=True,
                    )
                    # A line of three dots stands for any lines.
                    pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", expected)))
                    with self.subTest(f"{page.name}: {command}"):
                        self.assertTrue(re.fullmatch(pattern, done.stdout, re.DOTALL), done.stdout)
                    commands += 1
        self.assertGreater(commands, 3)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), (page.name, target))
