"""narrow-index: an index from memory goes through a 24-bit multiply into a 32-bit offset."""

from rule_support import QUIET, wait_source
from support import Case, lines_of

ON = [*QUIET, "--enable", "narrow-index"]


def source(load="global_load_dword", product="v_mul_u32_u24 v2, s8, v1"):
    lines = [f"{load} v1, v0, s[4:5]", "s_waitcnt vmcnt(0)", product, "v_add_u32 v2, v2, v0"]
    return wait_source("gfx906", *lines, "global_store_dword v2, v0, s[6:7]")


class NarrowIndex(Case):
    def test_it_is_off_by_default(self):
        self.assert_quiet(source(), *QUIET)
        self.assertEqual(lines_of(self.assert_fires("narrow-index", source(), *ON)), [6, 4, 8])

    def test_other_products_are_not_judged(self):
        self.assert_quiet(source(load="global_load_ushort"), *ON)
        for product in ("v_mul_u32_u24 v2, 64, v1", "v_mul_u32_u24 v2, s8, v0"):
            self.assert_quiet(source(product=product), *ON)
