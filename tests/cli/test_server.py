"""`gcnregs server`, spoken to over its pipes."""

import os
import time
from pathlib import Path

from editor import Served, covered, position
from support import ROOT, kernel, run_json

GOOD = kernel("gfx900", "v_mov_b32 v1, 0\nv_add_u32 v2, v1, v0\nv_add_u32 v3, v2, v1")
BAD = kernel("gfx900", "  v_mov_b32 v9, 0 // One too far.")
NO_TARGET = BAD.replace(".amdgcn_target", "//")
CLRX = (ROOT / "samples/scale_clrx.s").read_text()
LOAD = "s_load_dwordx2 s[4:5], s[0:1], 0"
STORE = "global_store_dword v[0:1], v0, off"
# Each symbol doubles the time that LLVM takes to evaluate the last. The default limits refuse it.
HANG = GOOD + "".join(f"a{n + 1} = a{n} + a{n}\n" for n in range(27))
HANG += ".rept 100000\n.long a27\n.endr\na0 = 1\n"
NO_LIMIT = ["--max-statements", 1 << 30]
RAISE = "Fix vgpr-overflow: write .amdhsa_next_free_vgpr 10"
CONTENT_MODIFIED, CANCELLED = -32801, -32800


def with_arguments(body):
    return kernel("gfx900", body, user_sgpr_kernarg_segment_ptr=1, kernarg_size=8)


class Diagnostics(Served):
    def test_a_finding_comes_and_goes_with_the_unsaved_text(self):
        self.write("k.s", GOOD)
        diagnostic = self.only_diagnostic(self.type(BAD))
        (finding,) = self.findings(BAD)
        self.assertEqual(covered(BAD, diagnostic["range"]), "v_mov_b32 v9, 0")
        self.assertEqual(
            [diagnostic[key] for key in ("code", "severity", "source", "message")],
            ["vgpr-overflow", 1, "gcnregs", finding["message"]],
        )
        self.assertEqual(self.notes_of(diagnostic), [("k.s", 9, ".amdhsa_next_free_vgpr 8")])
        self.assertEqual(self.codes(GOOD), [])
        self.assertEqual(self.editor.published[-1]["version"], 2)

    def test_closing_clears_them(self):
        self.assertEqual(self.codes(BAD), ["vgpr-overflow"])
        self.editor.close(self.path)
        self.assertEqual(self.editor.codes(self.path), [])

    def test_they_are_those_of_check(self):
        sources = sorted((ROOT / "tests/data/cases").glob("*/*.s"))
        findings = run_json("check", *sources)["findings"]
        self.assertGreater(len(findings), 20)
        for path in sources:
            self.editor.type(path, path.read_text())
            self.assertCountEqual(
                [
                    (one["code"], one["range"]["start"]["line"] + 1)
                    for one in self.editor.diagnostics(path)
                    if one["code"] != "assumed"
                ],
                [
                    (one["rule"], one["location"]["line"])
                    for one in findings
                    if one["location"]["file"] == str(path)
                ],
            )
            self.editor.close(path)

    def test_a_macro_leads_to_its_call(self):
        text = ".macro clear r\nv_mov_b32 \\r, 0\n.endm\n" + kernel("gfx900", "clear v9")
        diagnostic = self.only_diagnostic(self.type(text))
        self.assertEqual(covered(text, diagnostic["range"]), "clear v9")
        self.assertIn(("k.s", 2, "v_mov_b32 \\r, 0"), self.notes_of(diagnostic))

    def test_an_unsaved_include_in_both_syntaxes(self):
        clrx = CLRX.replace("v_mul_f32 v1, factor, v1", '.include "body.inc"')
        for source in (kernel("gfx900", '.include "body.inc"'), clrx):
            with self.subTest(source[:10]):
                self.write("body.inc", "v_mov_b32 v1, 0\n")
                self.assertEqual(self.codes(source), [])
                body = self.type("\nv_mov_b32 v9, 0\n", "body.inc")
                self.assertEqual(self.only_diagnostic(body)["range"]["start"]["line"], 1)
                outer = self.only_diagnostic(self.path)
                self.assertEqual(covered(source, outer["range"]), '.include "body.inc"')
                self.assertEqual(self.notes_of(outer)[0], ("body.inc", 2, "v_mov_b32 v9, 0"))
                self.editor.close(body)
                self.assertEqual(self.editor.codes(self.path), [])

    def test_an_unsaved_file_that_is_included_twice(self):
        twice = 'r = 1\n.include "body.inc"\nr = 9\n.include "body.inc"'
        self.type("v_mov_b32 v[r], 0\n", "body.inc")
        diagnostic = self.only_diagnostic(self.type(kernel("gfx900", twice)))
        self.assertEqual(diagnostic["code"], "vgpr-overflow")
        self.assertEqual(diagnostic["range"]["start"]["line"], 6)
        diagnostic = self.only_diagnostic(self.type(kernel("gfx900", '.include "k.s"')))
        self.assertIn("include itself", diagnostic["message"])

    def test_an_error_at_the_end_of_a_line_covers_the_line(self):
        text = kernel("gfx900", "  .long 1 +")
        span = self.editor.diagnostics(self.type(text))[0]["range"]
        self.assertEqual(covered(text, span), ".long 1 +")

    def test_an_include_that_was_never_saved(self):
        self.assertEqual(self.codes(kernel("gfx900", '.include "new.inc"')), ["assembler"])
        self.assertEqual(self.codes("v_mov_b32 v1,\n", "new.inc"), ["assembler"])
        self.assertEqual(self.codes("v_mov_b32 v1, 0\n", "new.inc"), [])
        self.assertEqual(self.editor.codes(self.path), [])

    def test_an_included_source_is_not_judged_on_its_own(self):
        self.assertEqual(self.codes("v_mov_b32 v[last], 0\n", "part.s"), ["not-checked"])
        self.type(kernel("gfx900", 'last = 9\n.include "part.s"'))
        self.assertEqual(self.editor.codes(self.path), ["vgpr-overflow"])
        self.assertEqual(self.editor.codes(self.folder / "part.s"), ["vgpr-overflow"])
        self.editor.close(self.path)
        self.assertEqual(self.editor.codes(self.folder / "part.s"), ["not-checked"])

    def test_files_without_kernels_are_left_alone(self):
        self.write(".gcnregs.yaml", "devices: gfx900")
        for name, text in [
            ("cpu.s", "main: movl $1, %eax\nret\n"),
            ("cpu.S", "#include <absent.h>\nret\n"),
            ("macros.s", ".macro clear r\nv_mov_b32 \\r, 0\n.endm\n"),
            ("part.inc", "v_mov_b32 v[last], 0\n"),
            ("empty.s", ""),
        ]:
            self.assertEqual(self.codes(text, name), [], name)

    def test_the_preprocessor_sees_the_unsaved_source_and_saved_headers(self):
        header = self.write("last.h", "#define LAST v9\n")
        text = '#include "last.h"\n' + kernel("gfx900", "v_mov_b32 LAST, 0")
        path = self.type(text, "k.S")
        self.assertEqual(covered(text, self.only_diagnostic(path)["range"]), "v_mov_b32 LAST, 0")
        self.write("last.h", "#define LAST v1\n")
        self.editor.notify("textDocument/didSave", textDocument={"uri": header.as_uri()})
        self.assertEqual(self.editor.codes(path), [])

    def test_a_config_on_disk_and_in_a_buffer(self):
        self.write(".gcnregs.yaml", "devices: [gfx900, gfx906]")
        self.assertIn("(on gfx900, gfx906)", self.only_diagnostic(self.type(NO_TARGET))["message"])
        self.assertEqual(
            [title[:6] for _, title in self.editor.lenses(self.path)], ["gfx900", "gfx906"]
        )
        for config, codes in [
            ("devices: gfx900\nrules: {vgpr-overflow: off}", []),
            ("devcies: gfx900", ["not-checked"]),
            ("devices: gfx900\nexclude: k.s", []),
            ("devices: gfx900\nbudgets: [{kernel: other, max-vgprs: 1}]", ["vgpr-overflow"]),
        ]:
            self.type(config, ".gcnregs.yaml")
            self.assertEqual(self.editor.codes(self.path), codes, config)

    def test_flags(self):
        editor = self.start("--stdio", "--device", "gfx906", "-D", "last=9")
        editor.type(self.path, NO_TARGET.replace("v9", "v[last]"))
        self.assertEqual(editor.codes(self.path), ["vgpr-overflow"])

    def test_a_watched_file_refreshes_the_hints(self):
        features = {"didChangeWatchedFiles": {"dynamicRegistration": True}}
        features["inlayHint"] = {"refreshSupport": True}
        editor = self.start(capabilities={"workspace": features})
        self.assertEqual(editor.codes(editor.type(self.path, NO_TARGET)), ["not-checked"])
        self.assertEqual([one["method"] for one in editor.asked], ["client/registerCapability"])
        config = self.write(".gcnregs.yaml", "devices: gfx900")
        editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": config.as_uri()}])
        self.assertEqual(editor.codes(self.path), ["vgpr-overflow"])
        self.assertIn("rocmasm", str(editor.asked[0]["params"]))
        (refresh,) = editor.asked[1:]
        self.assertEqual(refresh["method"], "workspace/inlayHint/refresh")
        self.assertNotIn("params", refresh)  # JSON-RPC allows no null there.

    def test_text_and_paths_that_are_not_ascii(self):
        wide = "/* é€😀 */ "
        text = BAD.replace("  v_mov", wide + "v_mov").replace("  .amdhsa", wide + ".amdhsa")
        path = self.type(text.replace("too far", "😀"), "größe 1%/k.s")
        text = self.editor.texts[path]
        diagnostic = self.only_diagnostic(path)
        self.assertEqual(diagnostic["range"]["start"], {"line": 3, "character": 11})
        self.assertEqual(covered(text, diagnostic["range"]), "v_mov_b32 v9, 0")
        self.assertEqual(self.notes_of(diagnostic), [("k.s", 9, ".amdhsa_next_free_vgpr 8")])
        hover = self.editor.about(path, "hover", position=position(text, "b32 |v9"))
        self.assertEqual(covered(text, hover["range"]), "v9")
        hints = self.editor.about(path, "inlayHint", range=self.editor.whole)
        self.assertEqual(hints[0]["position"], position(text, "One 😀.|"))
        fixed = self.editor.actions(path, diagnostic)[RAISE]
        self.assertEqual(fixed, text.replace("vgpr 8", "vgpr 10"))

    def test_bytes_that_are_not_utf8(self):
        self.editor.send(self.editor.change(self.path, BAD + "// é\n"), encoding="latin-1")
        self.assertEqual(self.editor.codes(self.path), ["vgpr-overflow"])


class Hints(Served):
    def test_live_registers(self):
        hints = {
            "v_mov_b32 v1, 0": "live 2 v, 0 s, peak",
            "v_add_u32 v2, v1, v0": "live 2 v, 0 s",
            "v_add_u32 v3, v2, v1": "live 2 v, 0 s",
            "s_endpgm": "live 0 v, 0 s",
        }
        self.assertEqual(self.editor.hints(self.type(GOOD)), hints)
        self.assertEqual(list(self.editor.hints(self.path, 4, 5)), ["v_add_u32 v2, v1, v0"])

    def test_a_macro_call_has_the_most_of_its_instructions(self):
        macros = ".macro inner\nv_mov_b32 v1, 0\nv_add_u32 v2, v1, v0\n.endm\n"
        macros += ".macro outer\ninner\ns_nop 0\n.endm\n"
        self.type(macros + kernel("gfx900", "outer\n.rept 2\ns_nop 1\n.endr"))
        self.assertEqual(
            self.editor.hints(self.path),
            {
                "outer": "live 2 v, 0 s, peak",
                "s_nop 1": "live 0 v, 0 s",
                "s_endpgm": "live 0 v, 0 s",
            },
        )

    def test_a_lens_gives_the_move_that_wins_a_wave(self):
        body = "far = 65\nv_mov_b32 v[far], 0\nv_add_u32 v0, v[far], v0"
        ((_, title),) = self.editor.lenses(self.type(kernel("gfx900", body, next_free_vgpr=66)))
        self.assertRegex(title, "set far to [0-9]+, not 65.*declare 24 VGPRs for 10 waves")

    def test_a_lens_has_counts_waves_and_the_next_step(self):
        self.type(kernel("gfx900", "v_mov_b32 v65, 0", next_free_vgpr=66))
        ((line, title),) = self.editor.lenses(self.path)
        self.assertEqual(line, "k:")
        self.assertIn("gfx900: 66 VGPRs (1 live), 0 SGPRs (0 live); 3 waves per SIMD", title)
        self.assertIn("shed 2 VGPRs for 4", title)
        self.assertEqual(self.editor.lenses(self.type(CLRX))[0][0], ".kernel scale")

    def test_half_typed_text_keeps_them_on_their_lines(self):
        hints, lenses = self.editor.hints(self.type(GOOD)), self.editor.lenses(self.path)
        self.assertEqual((len(hints), len(lenses)), (4, 1))
        text = GOOD
        for old, new in [("k:", "v_mo\nk:"), ("s_endpgm", "v_add_u32 v1,\n\ns_endpgm")]:
            text = text.replace(old, new)
            self.assertEqual(set(self.codes(text)), {"assembler"})
            self.assertEqual(self.editor.hints(self.path), hints)
            self.assertEqual(self.editor.lenses(self.path), lenses)

    def test_they_go_with_the_kernel(self):
        self.assertTrue(self.editor.hints(self.type(GOOD)))
        self.type("".join(f"// {line}\n" for line in GOOD.splitlines()))
        self.assertEqual((self.editor.hints(self.path), self.editor.lenses(self.path)), ({}, []))


class Navigation(Served):
    def definition(self, marked, path=None):
        path = path or self.path
        place = position(self.editor.texts[path], marked)
        location = self.editor.about(path, "definition", position=place)
        return location and self.text_at(location)

    def test_hover_on_a_name_and_on_a_register(self):
        body = f"base = 4\n{LOAD}\nv_mov_b32 v1, s[base+1]\ns_waitcnt lgkmcnt(0)\nv_mov_b32 v0, s5"
        self.type(with_arguments(body))
        written = f"written at line 5: {LOAD}"
        self.assertEqual(
            self.editor.hover(self.path, "s[ba|se+1]"),
            ["base is 4", "s5", written, "next read at line 8: v_mov_b32 v0, s5"]
            + [f"a load into it is in flight, from line 5: {LOAD}"],
        )
        self.assertEqual(
            self.editor.hover(self.path, "v0, s|5"),
            ["s5", written, "not read again", "no earlier load into it is in flight"],
        )
        self.assertEqual(self.editor.hover(self.path, "s[4:|5]")[:2], ["s[4:5]", "written here"])
        self.assertEqual(self.editor.hover(self.path, "|s[0:1]")[1], "not written since the launch")

    def test_hover_tells_operands_and_statements_apart(self):
        self.type(kernel("gfx900", "a = 1\nab = 0\nv_add3_u32 v[ab], v[a], v[a+1], v[a+2]"))
        for marked, register in [("v[|a],", "v1"), ("v[|a+1]", "v2"), ("v[|a+2]", "v3")]:
            self.assertEqual(self.editor.hover(self.path, marked)[1], register)
        self.type(CLRX)
        self.assertIn("launch", self.editor.hover(self.path, "group_id, |v0;")[1])
        self.assertIn("written at line 33", self.editor.hover(self.path, "v0, 2, |v0")[1])

    def test_hover_on_halves_and_masks(self):
        body = "v_cmp_eq_u32 vcc_lo, 0, v0\nv_mov_b16 v1.h, v0.l\nv_cndmask_b32 v2, 0, v1, vcc_lo"
        self.type(kernel("gfx1200", body, wavefront_size32=1))
        self.assertEqual(self.editor.hover(self.path, "v|1.h")[0], "v1")
        self.assertIn("written at line 4", self.editor.hover(self.path, "v1, vcc|_lo")[1])

    def test_hover_in_an_included_macro(self):
        macros = self.type(".macro copy\nv_mov_b32 v2, v1\n.endm\n", "macros.inc")
        self.type('.include "macros.inc"\n' + kernel("gfx900", "v_mov_b32 v1, 0\ncopy"))
        self.assertEqual(
            self.editor.hover(macros, "v2, |v1")[1], "written at k.s:5: v_mov_b32 v1, 0"
        )

    def test_a_name_that_is_set_again(self):
        self.type(kernel("gfx900", ".set r, 1\nv_mov_b32 v[r], 0\n.set r, 2\nv_mov_b32 v[r], 1"))
        self.assertEqual(self.definition("v[|r], 0"), ("k.s", 4, "r"))
        self.assertEqual(self.definition("v[|r], 1"), ("k.s", 6, "r"))
        self.assertEqual(self.editor.hover(self.path, ".set |r, 2"), ["r is 2"])

    def test_definitions(self):
        self.write("defs.inc", ".set v_sum, 1\n.macro clear2\n.endm\n.macro clear r\n.endm\n")
        body = "clear v[v_sum]\n.Lagain:\nv_mov_b32 v[v_sum], 0\n1: s_cbranch_execz .Lagain\n"
        body += "s_cbranch_execz 1b\ns_cbranch_execnz 1f\n1:"
        text = '.include "defs.inc"\n' + kernel("gfx900", body)
        for ending in ("", "v_half_typed"):
            self.type(text + ending)
            self.assertEqual(self.definition("b32 v[v_|sum]"), ("defs.inc", 1, "v_sum"))
            self.assertEqual(self.definition("cl|ear v"), ("defs.inc", 4, "clear"))
            self.assertEqual(self.definition("execz .Lag|ain"), ("k.s", 6, ".Lagain"))
            self.assertEqual(self.definition("1|b"), ("k.s", 8, "1"))
            self.assertEqual(self.definition("1|f"), ("k.s", 11, "1"))
            self.assertIsNone(self.definition("v_mov|_b32"))

    def test_definitions_for_clrx_and_the_preprocessor(self):
        self.type(CLRX)
        self.assertEqual(self.definition("v1, fac|tor"), ("k.s", 10, "factor"))
        self.assertEqual(self.definition("ad|d64 address"), ("k.s", 13, "add64"))
        self.write("last.h", "\n#define LAST v1\n")
        path = self.type('#include "last.h"\n' + kernel("gfx900", "v_mov_b32 LAST, 0"), "k.S")
        self.assertEqual(self.definition("LA|ST", path), ("last.h", 2, "LAST"))


class Actions(Served):
    def actions(self, text):
        return self.editor.actions(self.path, self.only_diagnostic(self.type(text)))

    def test_each_clears_its_finding(self):
        early = f"{LOAD}\nv_mov_b32 v0, s4\nv_mov_b32 v1, 0\n{STORE}"
        stale = kernel("gfx900", "v_mov_b32 v1, 0", dict(vgpr_count=1))
        raised = "write .amdhsa_next_free_vgpr 10"
        clrx = CLRX.replace("s_endpgm", "v_mov_b32 v9, 0\ns_endpgm")
        for rule, remark, text in [
            ("vgpr-overflow", raised, BAD),
            ("vgpr-overflow", raised, BAD.replace("\n", "\r\n")),
            ("vgpr-overflow", "write .vgprsnum 10", clrx),
            ("missing-wait", "insert s_waitcnt lgkmcnt(0) (unsafe)", with_arguments(early)),
            ("stale-count", "write .vgpr_count: 2", stale),
        ]:
            actions = self.actions(text)
            self.assertEqual(
                list(actions),
                [f"Fix {rule}: {remark}", f"Ignore {rule} here", f"Ignore {rule} in this kernel"],
            )
            for title, result in actions.items():
                with self.subTest(title):
                    self.assertEqual(self.codes(result), [])
                    self.assertEqual(result.count("\r"), result.count("\n") if "\r" in text else 0)

    def test_a_fault_with_several_places(self):
        actions = self.actions(kernel("gfx900", "v_mov_b32 v9, 0\nv_mov_b32 v9, 1"))
        self.assertEqual(self.codes(actions["Ignore vgpr-overflow here"]), ["vgpr-overflow"])
        self.assertEqual(self.codes(actions["Ignore vgpr-overflow in this kernel"]), [])

    def test_ignoring_in_an_included_file(self):
        body = self.type("s_nop 0\nv_mov_b32 v9, 0\n", "body.inc")
        self.type(kernel("gfx900", '.include "body.inc"'))
        actions = self.editor.actions(body, self.only_diagnostic(body))
        self.assertEqual(
            list(actions), ["Ignore vgpr-overflow here", "Ignore vgpr-overflow in this file"]
        )
        for result in actions.values():
            self.assertEqual(self.codes(result, "body.inc") + self.editor.codes(self.path), [])

    def test_no_fix_that_would_move_a_branch(self):
        start = f".macro skip n\ns_cbranch_execz \\n\n.endm\n{LOAD}\n"
        rest = f"\nv_mov_b32 v0, s4\nv_mov_b32 v1, 0\n{STORE}\n.Lend:"
        fix = "Fix missing-wait: insert s_waitcnt lgkmcnt(0) (unsafe)"
        self.assertIn(fix, self.actions(with_arguments(start + "skip .Lend" + rest)))
        self.assertNotIn(fix, self.actions(with_arguments(start + "skip 4" + rest)))

    def test_none_for_other_lines_or_for_text_that_does_not_assemble(self):
        first = {"line": 0, "character": 0}
        span = {"start": first, "end": first}
        self.assertEqual(self.editor.about(self.type(BAD), "codeAction", range=span), [])
        self.assertEqual(self.actions(GOOD + "v_mo\n"), {})


class Protocol(Served):
    def lens_request(self, path):
        return self.editor.request("textDocument/codeLens", textDocument={"uri": path.as_uri()})

    def error_of(self, request):
        return self.editor.reply_to(request)["error"]["code"]

    def test_a_crash_or_a_hang_costs_one_diagnostic(self):
        self.editor = self.start("--timeout", 2, *NO_LIMIT)
        for text, cause in [(GOOD + ".long (1 << 63) / -1\n", "overflows"), (HANG, "--timeout")]:
            hints = self.editor.hints(self.type(GOOD))
            diagnostic = self.only_diagnostic(self.type(text))
            self.assertEqual(diagnostic["code"], "not-checked")
            self.assertIn(cause, diagnostic["message"])
            self.assertEqual(self.editor.hints(self.path), hints)
            self.assertEqual(self.codes(BAD), ["vgpr-overflow"])

    def test_a_hang_gives_way_to_other_documents_to_an_edit_and_to_the_exit(self):
        self.editor = self.start("--timeout", 10000, *NO_LIMIT)
        other = self.type(BAD, "other.s")

        def ticks():
            stats = ((one / "stat").read_text() for one in self.processes()[1:])
            return sum(int(stat.split(")")[-1].split()[11]) for stat in stats)

        def hang():
            """Returns when a worker is at it, since an earlier message forestalls the check."""
            self.assertEqual(self.editor.codes(other), ["vgpr-overflow"])
            idle = ticks()
            self.type(HANG)
            while ticks() < idle + 2:
                time.sleep(0.01)

        hang()
        self.assertEqual(self.codes(BAD + "\n", "other.s"), ["vgpr-overflow"])
        self.assertEqual(self.codes(BAD), ["vgpr-overflow"])
        hang()
        self.assertEqual(self.codes(BAD), ["vgpr-overflow"])
        hang()
        self.editor.send(waiting := self.lens_request(self.path))
        self.assertIsNone(self.editor.ask("shutdown"))
        self.assertEqual(self.error_of(waiting), CANCELLED)
        self.editor.notify("exit")
        self.assertEqual(self.editor.process.wait(), 0)

    def test_a_source_that_has_failed_holds_up_no_file_that_it_does_not_include(self):
        self.editor = self.start("--timeout", 10000, *NO_LIMIT)
        self.assertEqual(self.codes(GOOD + ".long (1 << 63) / -1\n"), ["not-checked"])
        self.type(HANG)
        self.assertEqual(self.codes("main: ret\n", "cpu.s"), [])

    def test_stale_requests_and_texts_are_dropped(self):
        stale, cancelled, fresh = (self.lens_request(self.path) for _ in range(3))
        cancel = {"method": "$/cancelRequest", "params": {"id": cancelled["id"]}}
        bad, good = self.editor.change(self.path, BAD), self.editor.change(self.path, GOOD)
        self.editor.send(bad, stale, good, cancelled, fresh, cancel)
        self.assertEqual(self.error_of(stale), CONTENT_MODIFIED)
        self.assertEqual(self.error_of(cancelled), CANCELLED)
        self.assertIn("4 VGPRs", self.editor.reply_to(fresh)["result"][0]["command"]["title"])
        self.assertEqual([one["version"] for one in self.editor.published], [2])

    def test_malformed_messages(self):
        for body, code in [(b"{", -32700), (b"[1]", -32600), (b"{}", -32600)]:
            self.editor.send(body)
            self.assertEqual(self.error_of({"id": None}), code)
        for method, params, code in [
            ("absent", {}, -32601),
            ("textDocument/hover", {"position": 1}, -32602),
            ("textDocument/codeLens", {"textDocument": {"uri": "untitled:1"}}, -32602),
        ]:
            self.editor.send(request := self.editor.request(method, **params))
            self.assertEqual(self.error_of(request), code)
        self.editor.send({"id": 99, "result": None}, {"method": "textDocument/didOpen"})
        self.assertEqual(self.codes(BAD), ["vgpr-overflow"])
        self.assertIsNone(self.editor.about(self.folder / "closed.s", "codeLens"))
        for line, character in [(-1, 0), (0, -1), (10**6, 0), (3, 10**6)]:
            for method in ("hover", "definition"):
                place = {"line": line, "character": character}
                self.assertIsNone(self.editor.about(self.path, method, position=place))

    def test_deeply_nested_json_is_refused(self):
        self.editor.send(b"[" * 200_000 + b"]" * 200_000)
        self.assertEqual(self.error_of({"id": None}), -32700)
        self.assertEqual(self.codes(BAD), ["vgpr-overflow"])

    def test_a_request_before_initialize_is_refused(self):
        self.editor = self.start(initializes=False)
        self.editor.send(request := self.lens_request(self.path))
        self.assertEqual(self.error_of(request), -32002)

    def test_edits_with_a_range_and_lines_that_end_in_a_bare_cr(self):
        self.type(GOOD.replace("k:\n", "k: /* 😀 */\r"))
        for (line, start, end), text in [((3, 11, 12), "9"), ((2, 11, 99), "\r")]:
            span = dict(start=dict(line=line, character=start), end=dict(line=line, character=end))
            document = {"uri": self.path.as_uri(), "version": 2}
            changes = [{"range": span, "text": text}]
            self.editor.notify(
                "textDocument/didChange", textDocument=document, contentChanges=changes
            )
        found = {one["code"]: one["range"]["start"] for one in self.editor.diagnostics(self.path)}
        self.assertEqual(found["vgpr-overflow"], {"line": 4, "character": 0})

    def test_a_deleted_working_folder_does_no_harm(self):
        (gone := self.folder / "gone").mkdir()
        self.editor = self.start(cwd=gone)
        gone.rmdir()
        skipped = ".if 0\n// gcnregs-ignore: hazard\n.endif\n"
        self.assertEqual(self.codes(BAD + skipped)[0], "vgpr-overflow")

    def test_nothing_is_served_after_a_shutdown(self):
        self.assertIsNone(self.editor.ask("shutdown"))
        self.editor.send(request := self.lens_request(self.path))
        self.assertEqual(self.error_of(request), -32600)

    def test_an_editor_that_vanishes_leaves_no_process(self):
        self.assertEqual(self.codes(GOOD), [])
        workers = self.processes()[1:]
        self.assertTrue(workers)
        self.editor.process.stdin.close()
        self.assertEqual(self.editor.process.wait(), 1)
        self.assertEqual([one for one in workers if one.exists()], [])

    def processes(self):
        """The folders in /proc of the server and its workers."""
        own = self.editor.process.pid
        workers = Path(f"/proc/{own}/task/{own}/children").read_text().split()
        return [Path(f"/proc/{one}") for one in [own, *workers]]

    def test_memory_stays_flat(self):
        # A sanitizer holds on to freed memory unless it is told not to.
        options = os.environ.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=0"
        self.editor = self.start(env={**os.environ, "ASAN_OPTIONS": options})
        padding = "//" + "x" * 100_000 + "\n"

        def resident_after(edits):
            for edit in range(edits):
                self.type(BAD.replace(", 0", f", {edit}") + padding)
                self.assertEqual(self.editor.hover(self.path, "|v9")[0], "v9")
            pages = (int((one / "statm").read_text().split()[1]) for one in self.processes())
            return sum(pages) * os.sysconf("SC_PAGESIZE")

        # Keeping one copy of each text would take twice as much.
        before = resident_after(40)
        self.assertLess(resident_after(100) - before, 50 * len(padding))
