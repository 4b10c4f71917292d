"""The server's features on names, macros and instructions, and on included files."""

from editor import Served, covered, edited, position
from support import PROCESSORS, ROOT, kernel

DEFS = ".set v_sum, 1\n.macro clear r, v_sum=0\n  v_mov_b32 \\r, \\v_sum\n.endm\n"
BODY = """\
.set v_alias, 1
.set v_other, 2
clear v[v_sum] // v_sum
again: v_add_u32 v[v_other], v[v_alias], v0
v_add_u32 v1, v[v_sum], v[v_other]
s_cbranch_execz again"""
SOURCE = '.include "defs.inc"\n' + kernel("gfx906", BODY, {})
LOADS = """\
v_a = 4
v_mov_b32 v2, 0
v_mov_b32 v3, 0
global_load_dword v[v_a], v[2:3], off
global_load_dword v5, v[2:3], off offset:4
s_waitcnt vmcnt(1)
v_readfirstlane_b32 s4, v[v_a]
s_nop 3"""


class Symbols(Served):
    def setUp(self):
        super().setUp()
        self.defs = self.write("defs.inc", DEFS)
        self.type(SOURCE)

    def at(self, method, marked, **params):
        place = position(self.editor.texts[self.path], marked)
        return self.editor.about(self.path, method, position=place, **params)

    def rename(self, marked, name):
        """The new text of each file by its name, or the reason for a refusal."""
        place = position(self.editor.texts[self.path], marked)
        document = {"uri": self.path.as_uri()}
        request = self.editor.request(
            "textDocument/rename", textDocument=document, position=place, newName=name
        )
        self.editor.send(request)
        reply = self.editor.reply_to(request)
        if "error" in reply:
            return reply["error"]["message"]
        files = [self.folder / uri.split("/")[-1] for uri in reply["result"]["changes"]]
        return {
            path.name: edited(self.editor.texts.get(path) or path.read_text(), edits)
            for path, edits in zip(files, reply["result"]["changes"].values())
        }

    def offered(self, line):
        self.type(SOURCE.replace("again: v", line.replace("|", "") + "\nagain: v"))
        return {item["label"] for item in self.at("completion", line + "\nagain")}

    def test_references_leave_out_comments_and_parameters(self):
        uses = [("k.s", 7, "v_sum"), ("k.s", 9, "v_sum")]
        for declares, wanted in [(True, [("defs.inc", 1, "v_sum")] + uses), (False, uses)]:
            context = {"includeDeclaration": declares}
            found = self.at("references", "clear v[v_|sum]", context=context)
            self.assertEqual([self.text_at(one) for one in found], wanted)

    def test_highlight_shows_the_other_names_of_a_register(self):
        def shown(marked):
            found = self.at("documentHighlight", marked)
            return {(covered(SOURCE, one["range"]), one["kind"]) for one in found}

        self.assertEqual(shown("clear v[v_|sum]"), {("v_sum", 2), ("v_alias", 1), ("v1", 1)})
        self.assertEqual(shown(".set v_|other"), {("v_other", 2), ("v_other", 3)})
        self.assertEqual(shown("u32 v|1,"), {("v1", 2), ("v_sum", 1), ("v_alias", 1)})

    def test_rename_reaches_every_source_of_an_include(self):
        other = '.include "defs.inc"\n' + kernel("gfx906", "clear v[v_sum]")
        self.write("other.s", other)
        self.write("apart.s", kernel("gfx906", "v_sum = 3"))
        self.write("k.s", SOURCE)
        self.assertEqual(
            self.rename("clear v[v_|sum]", "v_total"),
            {
                "defs.inc": DEFS.replace(".set v_sum", ".set v_total"),
                "k.s": SOURCE.replace("[v_sum]", "[v_total]"),
                "other.s": other.replace("v_sum", "v_total"),
            },
        )
        self.assertEqual(set(self.rename("cl|ear v", "zero")), {"defs.inc", "k.s", "other.s"})
        renamed = SOURCE.replace("again", "top")
        self.assertEqual(self.rename("execz ag|ain", "top"), {"k.s": renamed})

    def test_a_kernel_is_renamed_in_its_descriptor_and_its_metadata(self):
        wanted = '.include "defs.inc"\n' + kernel("gfx906", BODY, {}, name="sum")
        self.assertEqual(self.rename("\n|k:", "sum"), {"k.s": wanted})

    def test_a_rename_that_would_change_the_code_is_refused(self):
        self.assertIn("already used, at k.s:6", self.rename("v[v_|alias]", "v_other"))
        self.assertIn("cannot be the name", self.rename("v[v_|alias]", "v7"))
        self.assertIn("only a name", self.rename("v_add|_u32", "x"))
        pasting = ".irp n, alias\nv_mov_b32 v[v_\\n], 0\n.endr\n"
        self.type(SOURCE.replace("again: v", f"{pasting}again: v"))
        self.assertIn("paste", self.rename("v[v_|alias]", "v_second"))

    def test_a_rename_is_tried_on_every_source_that_it_touches(self):
        pasted = ".irp n, sum\n.ifdef v_\\n\ns_nop 0\n.endif\n.endr"
        self.write("other.s", '.include "defs.inc"\n' + kernel("gfx906", pasted))
        self.assertIn("other code", self.rename("clear v[v_|sum]", "v_total"))

    def test_a_rename_reaches_a_file_that_a_condition_leaves_out(self):
        self.write("big.inc", "v_mov_b32 v[v_alias], 0\n")
        conditional = '.ifdef BIG\n.include "big.inc"\n.endif\n'
        self.type(self.write("k.s", SOURCE + conditional).read_text())
        self.assertEqual(self.rename("v[v_|alias]", "v_b")["big.inc"], "v_mov_b32 v[v_b], 0\n")

    def test_modifiers_and_keyword_arguments_keep_their_names(self):
        body = "offset = 4\nr = 1\nds_read_b32 v[r:r], v0 offset:offset\nclear r=v1"
        text = self.editor.texts[self.type('.include "defs.inc"\n' + kernel("gfx906", body))]
        renamed = text.replace("offset =", "at =").replace(":offset", ":at")
        self.assertEqual(self.rename("off|set =", "at"), {"k.s": renamed})
        renamed = text.replace("r = 1", "q = 1").replace("r:r", "q:q")
        self.assertEqual(self.rename("|r = 1", "q"), {"k.s": renamed})

    def test_document_symbols(self):
        symbols = self.editor.about(self.path, "documentSymbol")
        self.assertEqual([one["name"] for one in symbols], ["k", "v_alias", "v_other", "again"])

    def test_completion(self):
        self.assertEqual(self.offered("v_mov_b32 v[v_|"), {"v_sum", "v_alias", "v_other"})
        self.assertEqual(self.offered("  cle|"), {"clear"})
        self.assertEqual(self.offered("s_branch ag|"), {"again"})
        self.assertEqual(self.offered("s_nop 0 // v_|"), set())
        self.assertEqual(self.offered("/*\nv_|"), set())
        self.assertEqual(self.offered("x: s_waitc|"), {"s_waitcnt"})
        fields = self.offered(".amdhsa_|")
        self.assertIn(".amdhsa_next_free_vgpr", fields)
        self.assertEqual(fields & {".amdhsa_accum_offset", ".amdhsa_wavefront_size32"}, set())

    def test_completion_has_the_mnemonics_of_the_target(self):
        # The instructions and directives are from the ISA manuals and from AMDGPUUsage.
        for target, has, lacks in [
            ("gfx600", "v_mac_f32", "flat_load_dword"),
            ("gfx942", "v_mfma_f32_32x32x8_f16", "v_wmma_f32_16x16x16_f16"),
            ("gfx942", ".amdhsa_accum_offset", ".amdhsa_user_sgpr_flat_scratch_init"),
            ("gfx1201", "s_wait_loadcnt", "s_waitcnt_vscnt"),
            ("gfx1250", "tensor_load_to_lds", "image_sample"),
        ]:
            self.assertIn(target, PROCESSORS)
            self.type(kernel(target, " "))
            words = {item["label"] for item in self.at("completion", "k:\n |")}
            self.assertEqual(words & {has, lacks}, {has}, target)

    def test_hover_on_a_macro(self):
        self.assertEqual(
            self.editor.hover(self.path, "cl|ear v"),
            ["macro clear, defined at defs.inc:2", "parameters: r, v_sum=0"],
        )

    def test_hover_on_instructions_survives_a_typo(self):
        for ending in ("", "\nv_mvo_b32 v0, v[absent]"):
            self.type(kernel("gfx906", LOADS + ending))
            self.assertEqual(
                self.editor.hover(self.path, "global_|load_dword v[v_a]")[:4],
                [
                    "global_load_dword v4, v[2:3], off",
                    "writes v4 (v_a)",
                    "reads v[2:3]",
                    "counted by vmcnt",
                ],
            )
            self.assertEqual(
                self.editor.hover(self.path, "s_wait|cnt")[1:],
                [
                    "retires v4 (v_a), from line 7: global_load_dword v[v_a], v[2:3], off",
                    "leaves in flight v5, from line 8: global_load_dword v5, v[2:3], off offset:4",
                ],
            )
            # The Vega manual asks for 5 wait states before vector memory reads the SGPR.
            self.assertRegex(
                "\n".join(self.editor.hover(self.path, "v_read|first")), "5 wait states: .*s4"
            )
            self.assertIn("gives 4 wait states", self.editor.hover(self.path, "s_|nop"))
            self.assertEqual(self.editor.hover(self.path, "s4, v[v_|a]")[:2], ["v_a is 4", "v4"])

    def test_hover_on_an_instruction_of_clrx(self):
        self.type((ROOT / "samples/scale_clrx.s").read_text())
        self.assertIn("writes v1", self.editor.hover(self.path, "v_mul_|f32"))


class IncludedFile(Served):
    PART = (
        "global_load_dword v1, v[2:3], off\ns_waitcnt vmcnt(1)\n"
        "global_store_dword v[2:3], v1, off\n"
    )

    def setUp(self):
        super().setUp()
        self.write(".gcnregs.yaml", "")
        body = 'v_mov_b32 v2, 0\nv_mov_b32 v3, 0\n.include "inc/a.inc"'
        self.write("k.s", kernel("gfx906", body))
        self.part = self.write("inc/a.inc", self.PART)

    def test_it_gets_findings_hints_and_fixes_through_a_source_on_disk(self):
        diagnostic = self.only_diagnostic(self.type(self.PART, "inc/a.inc"))
        self.assertEqual(diagnostic["code"], "missing-wait")
        self.assertEqual(diagnostic["range"]["start"]["line"], 2)
        self.assertEqual(self.editor.hints(self.part)["s_waitcnt vmcnt(1)"], "live 3 v, 0 s")
        self.assertEqual(self.editor.lenses(self.part), [])
        actions = self.editor.actions(self.part, diagnostic)
        fixed = actions["Fix missing-wait: write s_waitcnt vmcnt(0) (unsafe)"]
        self.assertEqual(fixed, self.PART.replace("(1)", "(0)"))
        self.assertEqual(self.codes(fixed, "inc/a.inc"), [])

    def test_each_source_on_disk_counts_and_none_lowers_a_count(self):
        tail = ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 200\n.amdhsa_next_free_sgpr 8\n"
        tail += ".end_amdhsa_kernel\n"
        for name, last in [("a", 200), ("b", 1)]:
            start = kernel("gfx906", f"v_mov_b32 v{last}, 0").split(".amdhsa_kernel")[0]
            self.write(f"{name}.s", start + '.include "tail.inc"\n')
        path = self.write("tail.inc", tail)
        (diagnostic,) = [one for one in self.editor.diagnostics(self.type(tail, "tail.inc"))
                         if one["code"] == "over-declared"]  # fmt: skip
        self.assertNotIn("Fix", str(list(self.editor.actions(path, diagnostic))))

    def test_it_says_so_if_its_source_cannot_be_checked(self):
        self.write("k.s", self.path.read_text() + "v_mvo\n")
        diagnostic = self.only_diagnostic(self.type(self.PART, "inc/a.inc"))
        self.assertEqual(diagnostic["code"], "not-checked")
        self.assertIn("k.s includes this file", diagnostic["message"])
