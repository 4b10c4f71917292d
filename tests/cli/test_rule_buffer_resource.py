"""buffer-resource: the last word of a resource is a constant that is invalid on this generation.

The values are from the sections "Buffer Resource" of AMD's ISA manuals.
"""

from rule_support import QUIET, PairCase, wait_source
from support import lines_of

STORE = "buffer_store_dword v0, off, s[4:7], 0"


def source(target, word, *between, mode="offen", store="buffer_store_dword"):
    wait = "s_wait_kmcnt 0" if target.startswith("gfx12") else "s_waitcnt lgkmcnt(0)"
    offset = "null" if target.startswith("gfx12") else "0"
    lines = ["s_load_dwordx4 s[4:7], s[0:1], 0", wait, f"s_mov_b32 s7, {word}", *between]
    return wait_source(target, *lines, f"{store} v0, v0, s[4:7], {offset} {mode}")


class BufferResource(PairCase):
    def test_each_generations_faults(self):
        for target, good, bad, cause, severity in [
            ("gfx803", 0x27000, 0, "format", "error"),
            ("gfx942", 0x20000, 0x31004000, "format", "error"),
            ("gfx906", 0x27000, 0x80027000, "type", "error"),
            ("gfx1030", 0x31014000, 0x30014000, "level", "warning"),
            ("gfx1030", 0x31014000, 0x31000000, "format", "error"),
            ("gfx1100", 0x31004000, 0x20000, "bounds-mode", "warning"),
            ("gfx1201", 0x30020000, 0x27000, "bounds-mode", "warning"),
        ]:
            with self.subTest(target, bad=bad):
                one = self.assert_pair("buffer-resource", source(target, bad), source(target, good))
                self.assertEqual((one["cause"], one["severity"]), (cause, severity))
                self.assertEqual(lines_of(one), [6, 7])

    def test_what_excuses_a_format_of_0(self):
        for text in (
            source("gfx906", 0x800000),  # The field extends the stride.
            source("gfx906", 0, store="tbuffer_store_format_x"),
            source("gfx906", 0, "s_mov_b32 s6, 0"),
            source("gfx906", 0, "s_or_b32 s7, s7, 0x27000"),
            source("gfx906", 0, "s_cbranch_scc0 1f", "s_mov_b32 s7, 0x27000", "1:"),
            source("gfx906", 0, STORE, "s_cselect_b32 s7, 0x27000, 0"),
            source("gfx1250", 0),
        ):
            self.assert_quiet(text, *QUIET)

    def test_records_are_checked_against_their_stride(self):
        self.assert_quiet(source("gfx1100", 0x20000, mode="idxen"), *QUIET)
        self.assert_quiet(source("gfx1100", 0x20000, "s_or_b32 s5, s5, 0x100000"), *QUIET)
