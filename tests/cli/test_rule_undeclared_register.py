"""undeclared-register: a register that fits only by rounding."""

from rule_support import ScalarCase
from support import kernel


class UndeclaredRegister(ScalarCase):
    def test_work_item_ids_must_be_declared_unless_they_are_packed(self):
        ids = dict(system_vgpr_workitem_id=2, next_free_vgpr=1)
        self.assert_fires("undeclared-register", kernel("gfx900", "", **ids), says="declare 3")
        self.assert_quiet(kernel("gfx1100", "", **ids))

    def test_an_unreserved_pair_that_fits_is_a_warning(self):
        source = kernel("gfx803", "v_cmp_eq_u32 vcc, 0, v0", next_free_sgpr=4, **self.BARE)
        self.assert_fires("undeclared-register", source, says="VCC is not reserved")
