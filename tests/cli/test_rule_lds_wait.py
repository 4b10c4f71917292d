"""lds-wait: an access to LDS is still in flight when another needs its bytes."""

from rule_support import QUIET, PairCase, lds_source
from support import lines_of, run

WRITE = "ds_write_b32 v1, v0"
READ = "ds_read_b32 v3, v2"
READ_OWN = "ds_read_b32 v3, v1"


def copy_to(offset):
    """Each wave loads its own words, from `offset` on."""
    lines = ["v_readfirstlane_b32 s4, v1", f"s_add_u32 m0, s4, {offset}", "s_nop 0"]
    return "\n".join([*lines, "global_load_lds_dword v1, s[0:1]"])


class LdsWait(PairCase):
    def test_a_write_is_in_flight_at_the_barrier(self):
        def waiting(count):
            writes = [WRITE, WRITE + " offset:512"]
            return lds_source("gfx942", *writes, f"s_waitcnt lgkmcnt({count})", "s_barrier", READ)

        finding = self.assert_pair(
            "lds-wait", waiting(2), waiting(1), says="needs s_waitcnt lgkmcnt(1) before the barrier"
        )
        self.assertEqual((finding["severity"], lines_of(finding)), ("warning", [10, 6, 8]))

    def test_a_write_that_only_its_own_wave_reads_may_pass_a_barrier(self):
        bad, good = (lds_source("gfx906", WRITE, "s_barrier", read) for read in (READ, READ_OWN))
        self.assert_pair("lds-wait", bad, good, says="still in flight at this barrier")

    def test_a_wait_after_the_barrier_is_too_late(self):
        lines = [WRITE, "s_barrier", "s_waitcnt lgkmcnt(0)", READ]
        self.assert_pair("lds-wait", lds_source("gfx906", *lines))

    def test_a_split_barrier_needs_the_wait_before_its_signal(self):
        wait, signal, end = "s_wait_dscnt 0", "s_barrier_signal -1", "s_barrier_wait -1"
        bad = lds_source("gfx1201", WRITE, signal, wait, end, READ)
        good = lds_source("gfx1201", WRITE, wait, signal, WRITE + " offset:512", end, READ)
        self.assert_pair("lds-wait", bad, good, says="s_wait_dscnt 0")

    def test_double_buffering(self):
        def reading(offset, size):
            lines = [copy_to(0), copy_to(512), "s_waitcnt vmcnt(1)", f"{READ_OWN} offset:{offset}"]
            return lds_source("gfx950", *lines, size=size)

        for size in (128, None):  # A wave can race with its own load at any size.
            self.assert_pair(
                "lds-wait", reading(512, size), reading(0, size), says="s_waitcnt vmcnt(0) first"
            )

    def test_gfx1250_loads_to_lds_under_a_counter_of_its_own(self):
        def waiting(wait):
            load = "global_load_async_to_lds_b32 v1, v1, s[0:1]"
            return lds_source("gfx1250", load, wait, READ_OWN)

        bad, good = waiting("s_wait_loadcnt 0"), waiting("s_wait_asynccnt 0")
        self.assert_pair("lds-wait", bad, good, says="s_wait_asynccnt 0")

    def test_a_tensor_load_at_an_unknown_address_needs_some_wait(self):
        def waiting(wait):
            lines = ["s_load_b128 s[8:11], s[0:1], 0", "s_load_b256 s[12:19], s[0:1], 16"]
            lines += ["s_wait_kmcnt 0", "tensor_load_to_lds s[8:11], s[12:19]", wait, READ_OWN]
            return lds_source("gfx1250", *lines)

        bad, good = waiting("s_wait_asynccnt 0"), waiting("s_wait_tensorcnt 0")
        self.assert_pair("lds-wait", bad, good, says="s_wait_tensorcnt 0")

    def test_fix_tightens_the_wait_or_adds_one(self):
        def waiting(*wait):
            return lds_source("gfx942", WRITE, WRITE + " offset:512", *wait, "s_barrier", READ)

        for bad, flags in ((waiting("s_waitcnt lgkmcnt(2)"), []), (waiting(), ["--unsafe-fixes"])):
            path = self.write("k.s", bad)
            self.assertEqual(run("check", path, "--fix", "--werror", *flags, *QUIET).returncode, 0)
            self.assertEqual(path.read_text(), waiting("s_waitcnt lgkmcnt(1)"))
