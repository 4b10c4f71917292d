"""bank-conflict: lanes that LDS serves together need different words of one bank.

The cycles follow from the tables in lib/device/lds_banks.cpp and their sources: a phase takes as
many cycles as its busiest bank has different words.
"""

from rule_support import QUIET, lds_source
from support import ROOT, Case, run, run_json

ON = [*QUIET, "--enable", "bank-conflict"]


def rows(pitch, read="ds_read_b32 v3, v2", target="gfx942"):
    """Each lane reads the start of a row of its own."""
    size = 32 if len(target) == len("gfx1100") else 64
    return lds_source(target, f"v_mul_u32_u24 v2, {pitch}, v0", read, size=size, lds=32768)


class BankConflict(Case):
    def test_it_is_off_by_default(self):
        self.assert_quiet(rows(128), *QUIET)

    def test_a_column_lies_on_one_bank(self):
        says = "takes 64 cycles where 2 would do; with rows 132 bytes apart instead of 128"
        self.assert_fires("bank-conflict", rows(128), *ON, says=says)
        self.assert_quiet(rows(132), *ON)

    def test_lanes_that_read_one_word_share_it(self):
        self.assert_quiet(rows(0), *ON)

    def test_gfx950_has_64_banks(self):
        text = rows(128, target="gfx950")
        self.assert_fires("bank-conflict", text, *ON, says="32 cycles where 1 ")

    def test_padding_keeps_a_wide_read_aligned(self):
        read = "ds_read_b128 v[4:7], v2"
        self.assert_fires("bank-conflict", rows(128, read, "gfx1201"), *ON, says="rows 144 bytes")
        self.assert_quiet(rows(144, read, "gfx1201"), *ON)

    def test_a_device_whose_banks_have_no_source_is_not_judged(self):
        self.assert_quiet(rows(128, target="gfx900"), *ON)

    def test_the_gemm_sample_has_none(self):
        self.assertEqual(run_json("check", ROOT / "samples/gemm_cdna.s", *ON)["findings"], [])


class Annotations(Case):
    def test_a_row_shows_the_bytes_and_the_cycles(self):
        path = self.write("k.s", rows(128))
        self.assertIn("LDS: bytes 0-8067, 64 cycles, 2 without", run("annotate", path).stdout)
        (kernel,) = run_json("annotate", path)["kernels"]
        (use,) = [row["lds"] for row in kernel["rows"] if row.get("lds")]
        self.assertEqual((use["status"], use["first_byte"], use["last_byte"]), ("judged", 0, 8067))
        self.assertEqual(use["cycles"], {"taken": 64, "fewest": 2})

    def test_an_annotated_source_can_be_stripped(self):
        annotated = run("annotate", self.write("k.s", rows(128))).stdout
        self.assertEqual(run("annotate", "--strip", self.write("a.s", annotated)).stdout, rows(128))
