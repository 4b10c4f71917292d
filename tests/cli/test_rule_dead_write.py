"""dead-write: a write that nothing reads."""

from rule_support import QUIET, gfx906_source
from support import Case


class DeadWrite(Case):
    def test_it_is_off_and_minds_exec(self):
        flags = [*QUIET, "--enable", "dead-write"]
        first, rest = "v_mov_b32 v1, 0", ["v_not_b32 v1, v0", "ds_write_b32 v0, v1"]
        self.assert_fires("dead-write", gfx906_source(first, *rest), *flags, says="v1", line=4)
        self.assert_quiet(gfx906_source(first, *rest), *QUIET)
        self.assert_quiet(gfx906_source(first, "s_mov_b64 exec, 1", *rest), *flags)
