"""The order in which findings are listed."""

from rule_support import LOAD, QUIET, READ, STORE, WRITE
from support import Case, assemble, kernel, run_json


class Order(Case):
    # The rules run in the opposite order.
    BODY = "\n".join([WRITE, READ, LOAD.format(1), STORE.format(1), "v_mov_b32 v8, 0"])
    RULES = ["hazard", "missing-wait", "vgpr-overflow"]

    def rules(self, path):
        return [finding["rule"] for finding in run_json("check", path, *QUIET)["findings"]]

    def test_a_source_goes_by_line_and_a_binary_by_address(self):
        source = self.write("k.s", kernel("gfx906", self.BODY))
        self.assertEqual(self.rules(source), self.RULES)
        self.assertEqual(self.rules(assemble(source, self.folder / "k.o", "gfx906")), self.RULES)

    def test_the_findings_of_a_kernel_stay_together(self):
        text = kernel("gfx906", self.BODY, name="b") + kernel("gfx906", self.BODY, name="a")
        source = self.write("k.s", text.replace(".text", ".text\n.p2align 8"))
        binary = assemble(source, self.folder / "k.o", "gfx906")
        self.assertEqual(self.rules(binary), self.RULES * 2)
