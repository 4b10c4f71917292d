"""invalid-ignore: a gcnregs-ignore comment that names no known rule."""

from support import Case, kernel


class InvalidIgnore(Case):
    def test_a_comment_must_name_a_known_rule(self):
        source = kernel("gfx900", "s_nop 0 // gcnregs-ignore: {}")
        self.assert_fires("invalid-ignore", source.format("hazzard"), says="'hazard'", line=4)
        self.assert_quiet(source.format("hazard"))
