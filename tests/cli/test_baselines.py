"""What a baseline hides and keeps, and what those of earlier releases go on hiding."""

import json
import shutil

from rule_support import OVERFLOW, Tree
from support import DATA, LLVM_VERSION, assemble, kernel, run, run_json


def early_use(register, wait=""):
    load = f"global_load_dword v{register}, v0, s[0:1]"
    return f"{load}\n{wait}\nds_write_b32 v0, v{register}\ns_waitcnt 0\n"


def source(*parts, **settings):
    return kernel("gfx900", "".join(parts), user_sgpr_kernarg_segment_ptr=1, **settings)


class Baselines(Tree):
    def test_only_new_findings_fail(self):
        self.write("src/k.s", kernel("gfx900", OVERFLOW))
        for flags in (["--write-baseline", "b.json"], ["--baseline", "b.json", "--write-baseline"]):
            self.assertEqual(run("check", *flags, "src", cwd=self.folder).returncode, 0)
        self.write("src/k.s", "\n\n" + kernel("gfx900", "s_nop 0\n" + OVERFLOW))
        moved = run("check", "k.s", "--baseline", "../b.json", cwd=self.folder / "src")
        self.assertEqual(moved.returncode, 0)
        for worse in ("v_mov_b32 v9, 0", OVERFLOW + "\nv_mov_b32 v100, 0"):
            self.write("src/k.s", kernel("gfx900", worse))
            self.assertEqual(self.rules("--baseline", "b.json"), ["vgpr-overflow"])

    def test_entries_go_only_if_all_input_was_checked(self):
        for body, entries in [(OVERFLOW, 1), ("v_nonsense", 1), ("", 0)]:
            self.write("k.s", kernel("gfx900", body))
            self.check("--write-baseline", "b.json")
            saved = json.loads((self.folder / "b.json").read_text())
            self.assertEqual(len(saved["baseline"]), entries)

    def test_the_first_format_opens(self):
        self.write("k.s", kernel("gfx900", OVERFLOW))
        entry = dict(file="k.s", kernel="k", target="gfx900", rule="vgpr-overflow", count=1)
        saved = {"schema": 1, "baseline": [{**entry, "figures": "v8 v0-v7"}]}
        self.write("b.json", json.dumps(saved))
        self.assertEqual(self.rules("--baseline", "b.json"), [])

    def test_it_overwrites_no_other_file_and_hides_no_assembler_error(self):
        source = self.write("k.s", kernel("gfx900", "v_nonsense"))
        self.assert_refused(run("check", "--write-baseline", source, source), "no baseline")
        saved = self.folder / "b.json"
        self.assertEqual(run("check", source, "--write-baseline", saved).returncode, 1)
        self.assertEqual(self.rules("--baseline", saved), ["assembler"])


class Places(Tree):
    def record(self, *arguments):
        done = run("check", "--baseline", "b.json", "--write-baseline", *arguments, cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads((self.folder / "b.json").read_text())["baseline"]

    def new(self, *flags):
        return self.check("--baseline", "b.json", *flags)["findings"]

    def test_a_second_place_is_new_in_a_source_and_in_a_binary(self):
        for is_binary in (False, True):

            def store(text):
                path = self.write("k.txt" if is_binary else "k.s", text)
                return assemble(path, self.folder / "k.co", "gfx900") if is_binary else path

            path = store(source(*map(early_use, (1, 2, 3)), early_use(4, "s_waitcnt 0")))
            self.assertEqual([entry["registers"] for entry in self.record(".")], ["v1", "v2", "v3"])
            self.assertEqual(self.new(), [])
            store(source(*map(early_use, (1, 2, 3, 4))))
            self.assertEqual([(f["registers"], f["places"]) for f in self.new()], [("v4", 1)])
            path.unlink()

    def test_one_more_equal_place_is_new(self):
        self.write("k.s", source(early_use(1) * 2))
        self.assertEqual([entry["count"] for entry in self.record(".")], [2])
        self.write("k.s", source(early_use(1) * 3))
        (finding,) = self.new()
        self.assertEqual(sum("an equal fault" in note["message"] for note in finding["notes"]), 2)

    def test_a_doubtful_fault_does_not_cover_a_certain_one(self):
        self.write("k.s", source(early_use(1, "s_barrier")))
        self.record(".")
        self.write("k.s", source(early_use(1)))
        self.assertEqual([finding["severity"] for finding in self.new()], ["error"])

    def test_a_binary_takes_no_entry_of_another_input(self):
        for folder, wait in (("a", ""), ("b", "s_waitcnt 0")):
            text = self.write(f"{folder}/k.txt", source(early_use(1, wait)))
            assemble(text, text.with_suffix(".co"), "gfx900")
        self.record(".")
        shutil.copy(self.folder / "a/k.co", self.folder / "b/k.co")
        self.assertEqual([f["location"]["file"] for f in self.new()], ["b/k.co"])
        self.assertEqual([entry["file"] for entry in self.record("b")], ["a/k.co", "b/k.co"])

    def test_writing_keeps_what_was_not_checked(self):
        self.write("a.s", source(early_use(1)))
        self.write("b.s", source(early_use(1), OVERFLOW))
        entries = self.record(".")
        self.assertEqual(len(entries), 3)
        self.assertEqual(self.record("a.s"), entries)
        self.assertEqual(self.record(".", "--disable", "missing-wait"), entries)
        self.assertEqual(self.record(".", "-d", "gfx906")[0], entries[0])

    def test_stale_entries_are_listed_and_taken_out(self):
        for name in ("fixed.s", "gone.s", "kept.s"):
            self.write(name, source(early_use(1)))
        self.record(".")
        self.write("fixed.s", source(early_use(1, "s_waitcnt 0")))
        (self.folder / "gone.s").unlink()
        self.assertEqual(self.new(), [])
        messages = [finding["message"] for finding in self.new("--enable", "unused-baseline")]
        self.assertEqual(len(messages), 2)
        self.assertRegex(" ".join(messages), "of fixed.s .* of gone.s ")
        self.assertEqual(len(self.record("kept.s")), 3)
        self.assertEqual([entry["file"] for entry in self.record(".")], ["kept.s"])

    def test_the_config_names_the_baseline(self):
        self.write("src/k.s", source(early_use(1)))
        self.write("src/.gcnregs.yaml", "baseline: known.json")
        self.assert_refused(run("check", self.folder), "known.json", "--write-baseline")
        self.assertEqual(run("check", self.folder, "--write-baseline").returncode, 0)
        self.assertTrue((self.folder / "src/known.json").exists())
        self.assertEqual(self.rules(), [])
        self.assertEqual(self.rules("--no-baseline"), ["missing-wait"])
        self.write("src/.gcnregs.yaml", "baseline: ../.profile")
        self.assert_refused(run("check", self.folder, "--write-baseline"), "ends in .json")

    def test_a_later_version_is_refused(self):
        path = self.write("b.json", '{"schema": 1, "version": 4, "baseline": []}')
        self.assert_refused(run("check", "-", "--baseline", path, stdin=source()), "version 4")


class EarlierReleases(Tree):
    RULES_OFF = "maybe-uninitialized,strict-hazard,dead-write,needless-wait"

    def test_each_entry_that_a_release_wrote_still_hides_its_finding(self):
        for name in ("b9e6741.json", "3a7de0e.json"):
            path = DATA / "baselines" / name
            entries = json.loads(path.read_text())["baseline"]
            if LLVM_VERSION >= 23:  # Its assembler refuses this source before any rule sees it.
                entries = [one for one in entries if "device-limit-user-sgprs" not in one["file"]]
            files = sorted({str(path.parent / entry["file"]) for entry in entries})
            flags = ["--baseline", path, "--enable", f"{self.RULES_OFF},unused-baseline"]
            result = run_json("check", *files, *flags)
            # The source of the entry for lds-wait has no race, so today it gets no finding.
            stale = [entry for entry in entries if entry["rule"] == "lds-wait"]
            unused = [f["message"] for f in result["findings"] if f["rule"] == "unused-baseline"]
            self.assertEqual(["lds-wait" in message for message in unused], [True] * len(stale))
            hidden = sum(entry["count"] for entry in entries if entry not in stale)
            self.assertEqual(result["summary"]["ignored"], hidden, name)

    def test_an_old_entry_for_lds_wait_hides_the_race_that_it_stood_for(self):
        self.write("k.s", (DATA / "cases/write-in-flight-at-barrier/bad.s").read_text())
        self.assertEqual(self.rules(), ["lds-wait"])
        entry = dict(file="k.s", kernel="stage", target="gfx90a", rule="lds-wait", count=1)
        saved = {"schema": 1, "version": 2, "baseline": [{**entry, "figures": "ds_write_b32 1"}]}
        self.write("b.json", json.dumps(saved))
        self.assertEqual(self.rules("--baseline", "b.json"), [])

    def old_baseline(self, file):
        entry = dict(file=file, kernel="k", target="gfx900", rule="missing-wait", count=1)
        saved = {"schema": 1, "version": 2, "baseline": [{**entry, "figures": "v1 0"}]}
        self.write("b.json", json.dumps(saved))

    def test_in_a_source_an_old_entry_hides_its_own_figures_and_line(self):
        self.old_baseline("k.s")
        self.write("k.s", source(".irp n, 1, 2\n", early_use("\\n"), ".endr\n", early_use(1)))
        self.assertEqual(self.rules("--baseline", "b.json"), [])
        self.write("k.s", source(early_use(1), early_use(2)))
        (finding,) = self.check("--baseline", "b.json")["findings"]
        self.assertEqual(finding["registers"], "v2")

    def test_in_a_binary_it_hides_all_places_and_says_so(self):
        self.old_baseline("k.co")
        text = self.write("k.txt", source(early_use(1), early_use(2)))
        assemble(text, self.folder / "k.co", "gfx900")
        result = self.check("--baseline", "b.json")
        self.assertEqual(result["findings"], [])
        self.assertIn("run --write-baseline", result["assumed"][0]["reason"])

    def test_an_old_entry_survives_a_write_for_another_file(self):
        self.old_baseline("k.s")
        self.write("k.s", source(early_use(1)))
        self.write("other.s", source(early_use(2)))
        for path, versions in (("other.s", [2, None]), (".", [None, None])):
            run("check", path, "--write-baseline", "b.json", cwd=self.folder)
            saved = json.loads((self.folder / "b.json").read_text())["baseline"]
            self.assertEqual([entry.get("version") for entry in saved], versions)
            self.assertEqual(self.rules("--baseline", "b.json"), [])
