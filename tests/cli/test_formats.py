"""SARIF, GitHub's annotations and depfiles."""

import json
import os
import subprocess
import unittest

from support import DATA, Case, assemble, kernel, run

SCHEMA = os.environ.get("GCNREGS_SARIF_SCHEMA")


class Formats(Case):
    @unittest.skipUnless(SCHEMA, "GCNREGS_SARIF_SCHEMA names no file")
    def test_sarif_is_valid(self):
        source = self.write("a b%é.s", kernel("gfx900", "v_mov_b32 v8, 0"))
        built = assemble(source, self.folder / "k.o", "gfx900")
        sarif = run("check", DATA / "cases", source, built, "absent", "--format", "sarif").stdout
        self.assertIn("a%20b%25%C3%A9.s", sarif)
        for text, is_valid in ((sarif, True), (sarif.replace('"error"', '"fatal"'), False)):
            command = ["/usr/bin/jsonschema", "-i", self.write("out.sarif", text), SCHEMA]
            done = subprocess.run(command, capture_output=True, text=True)
            self.assertEqual(done.returncode == 0, is_valid, done.stderr[:2000])

    def test_a_fix_in_sarif_counts_characters(self):
        source = kernel("gfx900", "v_mov_b32 v8, 0").replace("  .amdhsa_next", "/*é*/.amdhsa_next")
        sarif = json.loads(run("check", "-", "--format", "sarif", stdin=source).stdout)["runs"][0]
        (result,) = sarif["results"]
        self.assertIn(
            "Fix: ", sarif["tool"]["driver"]["rules"][result["ruleIndex"]]["help"]["text"]
        )
        (edit,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
        region = edit["deletedRegion"]
        line = source.splitlines()[region["startLine"] - 1]
        self.assertEqual(line[region["startColumn"] - 1 : region["endColumn"] - 1], "8")
        self.assertEqual(edit["insertedContent"]["text"], "9")

    def test_a_name_cannot_end_a_github_annotation(self):
        self.write("a,b::c%\n::error::x.s", kernel("gfx900", "v_mov_b32 v8, 0"))
        (line,) = run("check", ".", "--format", "github", cwd=self.folder).stdout.splitlines()
        self.assertRegex(line, r"^::error title=[^:]*,file=a%2Cb%3A%3Ac%25[^:,]*,line=4,col=1::")

    def test_the_depfile_has_all_that_was_read(self):
        self.write("inc dir/n$.inc", "s_nop 0\n")
        self.write(".gcnregs.yaml", "include-dirs: inc dir")
        self.write("k.s", kernel("gfx900", '.include "n$.inc"'))
        run("check", "k.s", "--depfile", "k.ok.d", cwd=self.folder)
        rule = (self.folder / "k.ok.d").read_text().replace(" \\\n ", "").splitlines()[0]
        self.assertEqual(rule, r"k.ok: .gcnregs.yaml inc\ dir/n$$.inc k.s")
