"""argument-layout: arguments that overlap, are misaligned, or are loaded by halves."""

from rule_support import ARGUMENTS, PairCase
from support import kernel


class ArgumentLayout(PairCase):
    def test_argument_layout(self):
        def taking(second, third, at=8):
            kinds = (0, 8, "global_buffer"), (second, 8, "global_buffer"), (third, 4, "by_value")
            entries = (
                "{{.offset: {}, .size: {}, .value_kind: {}}}".format(*kind) for kind in kinds
            )
            body = f"s_load_dwordx2 s[4:5], s[0:1], {at}\ns_waitcnt 0\n"
            body += "global_store_dword v0, v0, s[4:5]"
            metadata = {"args": f"[{', '.join(entries)}]", "kernarg_segment_size": 24}
            return kernel("gfx906", body, metadata, **ARGUMENTS)

        self.assert_pair("argument-layout", taking(8, 12), taking(8, 16), says="inside the one")
        self.assert_pair("argument-layout", taking(12, 8, 12), says="multiple of 8")
        as_value = taking(8, 16, 12).replace("v0, v0, s[4:5]", "v0, v0, s[0:1]")
        self.assert_pair("argument-layout", taking(8, 16, 12), as_value, says="half of a pointer")
