"""needless-wait: a wait that is stricter than any register needs."""

from rule_support import LOAD, QUIET, STORE, wait_source
from support import Case


class NeedlessWait(Case):
    FLAGS = [*QUIET, "--enable", "needless-wait"]

    def two_loads(self, *lines):
        return wait_source("gfx1030", LOAD.format(1), LOAD.format(2), *lines)

    def test_it_gives_the_count_that_is_enough(self):
        rest = [STORE.format(1), "s_waitcnt vmcnt(0)", STORE.format(2)]
        text = self.two_loads("s_waitcnt vmcnt(0)", *rest)
        self.assert_fires("needless-wait", text, *self.FLAGS, says="only vmcnt(1)", line=6)
        self.assert_quiet(text, *QUIET)
        self.assert_quiet(self.two_loads("s_waitcnt vmcnt(1)", *rest), *self.FLAGS)

    def test_a_wait_that_may_order_memory_is_left_alone(self):
        self.assert_fires("needless-wait", self.two_loads("s_waitcnt vmcnt(0)"), *self.FLAGS)
        for after in ("s_barrier", "buffer_gl0_inv", "global_atomic_add v0, v3, s[0:1]"):
            self.assert_quiet(self.two_loads("s_waitcnt vmcnt(0)", after), *self.FLAGS)
        text = wait_source("gfx906", STORE.format(1), "s_waitcnt vmcnt(0)")
        self.assert_quiet(text, *self.FLAGS)
