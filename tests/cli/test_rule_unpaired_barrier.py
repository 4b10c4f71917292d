"""unpaired-barrier: the signals and waits of a split barrier do not take turns."""

from rule_support import PairCase, wait_source
from support import lines_of

SIGNAL = "s_barrier_signal -1"
WAIT = "s_barrier_wait -1"


def source(*lines, target="gfx1201"):
    return wait_source(target, *lines)


class UnpairedBarrier(PairCase):
    def found(self, *lines):
        finding = self.assert_pair("unpaired-barrier", source(*lines), source(SIGNAL, WAIT))
        return finding["cause"], finding["severity"], lines_of(finding)

    def test_each_kind(self):
        self.assertEqual(self.found(WAIT), ("stray-wait", "error", [4]))
        self.assertEqual(self.found(SIGNAL, SIGNAL, WAIT), ("second-signal", "error", [5, 4]))
        self.assertEqual(self.found(SIGNAL), ("no-wait", "warning", [4, 5]))

    def test_a_fault_on_one_path_is_a_warning(self):
        skipped = self.found("s_cbranch_execz 1f", SIGNAL, "1:", WAIT)
        self.assertEqual(skipped, ("stray-wait", "warning", [7]))

    def test_a_loop_may_signal_for_its_next_trip(self):
        def loop(signal):
            step = "s_sub_co_u32 s4, s4, 1", "s_cbranch_scc0 1b"
            return source(SIGNAL, "1:", WAIT, signal, *step, WAIT)

        self.assert_pair("unpaired-barrier", loop(f"{SIGNAL}\n{SIGNAL}"), loop(SIGNAL))

    def test_not_every_wave_signals_the_clusters_barrier(self):
        bad, good = (source(f"s_barrier_wait {id}", target="gfx1250") for id in (-1, -3))
        self.assert_pair("unpaired-barrier", bad, good)

    def test_a_callee_may_hold_the_other_half(self):
        def calling(body):
            callee = "f:", body, "s_setpc_b64 s[30:31]"
            return source("s_call_b64 s[30:31], f", WAIT, "s_endpgm", *callee)

        self.assert_pair("unpaired-barrier", calling("s_nop 0"), calling(SIGNAL))
