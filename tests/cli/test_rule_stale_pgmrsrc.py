"""stale-pgmrsrc: bits of a CLRX kernel's .pgmrsrc1 that change its allocation."""

from rule_support import program
from support import Case


class StalePgmrsrc(Case):
    def test_stale_bits_of_pgmrsrc1(self):
        body = "v_mov_b32 v35, 0"
        self.assert_quiet(program(body, ".vgprsnum 36; .pgmrsrc1 0xac0008"))
        stale = program(body, ".vgprsnum 36; .pgmrsrc1 0xac0007")
        self.assert_fires("stale-pgmrsrc", stale, says="64 VGPRs rather than 36")
