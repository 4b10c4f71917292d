"""legacy-wait: code for gfx12 uses `s_waitcnt`, which there waits for everything."""

from rule_support import QUIET, wait_source
from support import Case


class LegacyWait(Case):
    def test_a_count_that_gfx12_ignores(self):
        for target in ("gfx1200", "gfx1201"):
            source = wait_source(target, "ds_store_b32 v0, v0", "s_waitcnt lgkmcnt(0)")
            self.assert_fires("legacy-wait", source, *QUIET, says="s_wait_dscnt", line=5)

    def test_near_misses(self):
        for target, wait in [
            ("gfx1201", "s_wait_dscnt 0"),
            ("gfx1201", "s_waitcnt 0"),
            ("gfx1100", "s_waitcnt lgkmcnt(0)"),
        ]:
            self.assert_quiet(wait_source(target, "ds_store_b32 v0, v0", wait), *QUIET)

    def test_the_wait_still_retires_every_load(self):
        load, store = "global_load_b32 v1, v0, s[0:1]", "global_store_b32 v0, v1, s[0:1]"
        source = wait_source("gfx1201", load, "s_waitcnt lgkmcnt(0)", store)
        self.assert_fires("legacy-wait", source, *QUIET)
