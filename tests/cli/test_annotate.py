"""annotate, on sources and binaries."""

import re
import subprocess

from support import GCNREGS, KERNELS, ROOT, Case, assemble, compile_opencl, kernel, run, run_json

SAMPLES = {"saxpy_gcn.s": "gfx906", "matrix_cdna.s": "gfx942", "copy_broken.s": "gfx906"}
MACROS = """\
.macro sum to
  v_mov_b32 v2, 2
  v_mov_b32 v3, 3
  v_add_u32 \\to, v2, v3
.endm
  sum v1 ; a comment
.rept 2
  v_add_u32 v1, v1, v0 /* another */
.endr
  ds_write_b32 v0, v1"""


def annotate(data, *flags):
    done = subprocess.run([GCNREGS, "annotate", "-", *flags], input=data, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Sources(Case):
    def test_it_changes_no_byte_of_code_and_can_be_undone(self):
        texts = [((ROOT / "samples" / name).read_bytes(), cpu) for name, cpu in SAMPLES.items()]
        texts.append((kernel("gfx900", MACROS).encode(), "gfx900"))
        for text, processor in texts:
            objects = [
                assemble(self.write("k.s", data), self.folder / "k.o", processor).read_bytes()
                for data in (text, annotate(text, "--map"))
            ]
            self.assertEqual(*objects)
            for saved in (
                text,
                b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
                text.rstrip(),
                text.replace(b"\n", b" \t \n", 20),
                text.replace(b"s_endpgm", b"s_endpgm // caf\xe9 //@live on"),
            ):
                once = annotate(saved)
                self.assertIn(b"peak", once)
                self.assertEqual(annotate(once), once)
                self.assertEqual(annotate(annotate(saved, "--map")), once)
                self.assertEqual(annotate(once, "--strip"), saved)

    def test_a_macro_call_shows_the_peak_inside_it(self):
        lines = annotate(kernel("gfx900", MACROS).encode()).decode().splitlines()
        marked = {line.split()[0]: line for line in lines if "//@live" in line}
        self.assertEqual(list(marked), ["sum", "v_add_u32", "ds_write_b32", "s_endpgm"])
        self.assertRegex(marked["sum"], r"v  3  s  0 peak$")
        self.assertRegex(marked["v_add_u32"], r"v  2  s  0$")
        number = kernel("gfx900", MACROS).splitlines().index("  sum v1 ; a comment") + 1
        self.assertIn(f"//@regs   peak        line {number}", lines)
        self.assertIn(f"v0         as at launch, next read at line {number + 2}", "".join(lines))
        self.assertIn("//@regs   never named v[4:7], s[0:27]", lines)

    def test_the_map_has_a_column_for_each_register(self):
        body = "v_mov_b32 v1, 0\ns_nop 0\nv_add_u32 v1, v1, v0\nds_write_b32 v1, v1"
        text = annotate(kernel("gfx900", body).encode(), "--map").decode()
        self.assertEqual(re.findall(r"@live.*\|(..)\|", text), [":^", "::", "vx", " v", "  "])

    def test_in_place_keeps_the_mode_and_the_link(self):
        path = self.write("k.s", kernel("gfx900", MACROS))
        path.chmod(0o640)
        link = self.folder / "link.s"
        link.symlink_to(path)
        self.assertEqual(run("annotate", "-i", link).stdout, "")
        self.assertIn("//@live", path.read_text())
        self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(self.folder.iterdir()), [path, link])

    def test_no_rewrite_changes_the_code(self):
        vararg = ".macro pick op:vararg\n.ifc \\op,add\nv_add_f32 v0, v0, v0\n.else\n"
        vararg += "v_mul_f32 v0, v0, v0\n.endif\n.endm\npick add"
        string = '.pushsection .rodata\n.ascii "one\n//@regs two\nthree"\n.popsection\ns_nop 0'
        for body in (vararg, string):
            path = self.write("k.s", kernel("gfx900", body))
            before = assemble(path, self.folder / "k.o", "gfx900").read_bytes()
            for flags in (["-i"], ["-i", "--map"], ["-i", "--strip"]):
                self.assertEqual(run("annotate", path, *flags).returncode, 0)
                self.assertEqual("//@live" in path.read_text(), "--strip" not in flags)
                self.assertEqual(assemble(path, self.folder / "k.o", "gfx900").read_bytes(), before)
            self.assertEqual(path.read_text(), kernel("gfx900", body))

    def test_a_source_that_does_not_assemble_is_left_alone(self):
        path = self.write("k.s", kernel("gfx900", "v_nonsense"))
        self.assertEqual(run("annotate", "-i", path).returncode, 1)
        self.assertEqual(path.read_text(), kernel("gfx900", "v_nonsense"))


class Binaries(Case):
    def test_the_disassembly_has_the_lines_of_dwarf(self):
        path = compile_opencl(
            KERNELS / "mixed.cl", self.folder / "k.o", "gfx942", "-g", "-O2", "-c"
        )
        text = run("annotate", path, "--kernel", "^saxpy$").stdout
        self.assertRegex(text, r"mixed.cl:14 .*\n(.*\n)*.*global_store_dword .*//@live v +\d")
        self.assert_refused(run("annotate", "-i", path), "binary")
        listed = run_json("annotate", path, "--kernel", "^saxpy$")["kernels"][0]
        self.assertEqual(len(listed["rows"]), text.count("//@live"))


class WaitsForStores(Case):
    TEXT = kernel("gfx906", "ds_write_b32 v0, v0\ns_waitcnt lgkmcnt(0)")

    def test_nothing_suggests_that_the_wait_is_useless(self):
        self.assertNotIn("retires", run("annotate", "-", stdin=self.TEXT).stdout)

    def test_the_comment_of_an_earlier_release_is_stripped(self):
        comment = "  //@live v  0  s  0       retires no load, in flight: v2"
        old = self.TEXT.replace("lgkmcnt(0)", "lgkmcnt(0)" + comment)
        self.assertEqual(run("annotate", "-", "--strip", stdin=old).stdout, self.TEXT)
