"""incomplete-analysis: reachable code that cannot be decoded or followed."""

from rule_support import ValueCase, value_source
from support import Case, kernel


class Code(Case):
    def test_a_bad_word_matters_only_if_it_is_reached(self):
        self.assert_fires("incomplete-analysis", kernel("gfx900", ".long 0xffffffff"), line=4)
        self.assert_quiet(kernel("gfx900", "s_branch on\n.long 0xffffffff\non:"))

    def test_a_branch_out_of_the_code(self):
        self.assert_fires("incomplete-analysis", kernel("gfx900", "s_branch 1000"), says="outside")

    def test_a_search_that_gives_up_says_so(self):
        def nested(depth):
            lines = ["s_call_b64 s[30:31], f1", "s_endpgm"]
            for level in range(1, depth):
                lines += [f"f{level}: s_call_b64 s[30:31], f{level + 1}", "s_endpgm"]
            lines.append(f"f{depth}: ds_write_b32 v0, v7")
            return kernel("gfx900", "\n".join(lines), next_free_sgpr=40)

        self.assert_fires("uninitialized-read", nested(60), says="v7")
        self.assert_fires("incomplete-analysis", nested(70), says="undefined values")


class Operands(ValueCase):
    def test_a_mistyped_name_is_no_operand(self):
        body = "offset = 3; v_add_u32 v1, {}, v0"
        self.assert_fires(
            "incomplete-analysis", value_source("gfx900", body.format("ofset")), line=5
        )
        for operand in ("offset", "table@abs32@lo"):
            self.assert_quiet(value_source("gfx900", body.format(operand)))
