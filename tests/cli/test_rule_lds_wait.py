"""lds-wait: a read or a barrier while a write to LDS may be in flight."""

from rule_support import WaitCase


class LdsWait(WaitCase):
    def test_a_barrier_passes_a_write(self):
        lines = ["ds_write_b32 v0, v1", "ds_read_b32 v2, v0", "s_barrier"]
        self.assert_early("gfx906", lines, "s_waitcnt lgkmcnt(1)", "warning", "lds-wait")
        self.assert_sound("gfx906", *lines)

    def test_gfx1250_loads_to_lds_under_a_counter_of_its_own(self):
        lines = ["global_load_async_to_lds_b32 v1, v[2:3], off", "ds_load_b32 v2, v0"]
        self.assert_early("gfx1250", lines, "s_wait_asynccnt 0", "warning", "lds-wait")
