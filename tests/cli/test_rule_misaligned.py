"""misaligned: tuples, entries and descriptors that break their alignment."""

from rule_support import PairCase
from support import assemble, kernel, run_json


class Misaligned(PairCase):
    def test_an_encoded_tuple_is_held_to_its_alignment(self):
        store = ".long 0xdc748000, 0x00020{}05 // global_store_dwordx2 v5, v[N:N+1], s[2:3]"
        good = kernel("gfx90a", store.format(2)), kernel("gfx908", store.format(1))
        self.assert_pair("misaligned", kernel("gfx90a", store.format(1)), *good, says="v[1:2]")

    def test_an_entry_and_a_descriptor_are_held_to_theirs(self):
        text = kernel("gfx906", "")
        late = text.replace("k:", "s_endpgm\nk:")
        self.assert_pair("misaligned", late, late.replace("k:", ".p2align 8\nk:"), says="4 bytes")
        self.assert_pair("misaligned", text.replace(".p2align 6", ".long 0"), says=".p2align 6")
        built = assemble(self.write("k.s", late), self.folder / "k.o", "gfx906")
        self.assertEqual(
            [one["rule"] for one in run_json("check", built)["findings"]], ["misaligned"]
        )
