"""What annotate says of hand-written kernels: their names, and moves that win a wave."""

import random
import re

from support import Case, assemble, kernel, llvm, run, run_json


def source_of(names, body, target="gfx906", **directives):
    sets = "".join(f".set {name}, {value}\n" for name, value in names.items())
    return sets + kernel(target, body, **{"next_free_vgpr": 48, **directives})


def filler(last):
    """These keep v0 to `last` busy from the first line to the second."""
    numbers = range(1, last + 1)
    return (
        "\n".join(f"v_mov_b32 v{n}, {n}" for n in numbers),
        "\n".join(f"ds_write_b32 v0, v{n}" for n in numbers),
    )


def advice_for(source):
    return run_json("annotate", "-", stdin=source)["kernels"][0]["advice"]


def applied(source, advice):
    for move in advice["moves"]:
        source = re.sub(rf"\.set {move['name']}, .*", f".set {move['name']}, {move['to']}", source)
    return re.sub(r"next_free_vgpr \d+", f"next_free_vgpr {advice['max_vector_registers']}", source)


class PeakList(Case):
    def test_a_name_is_one_line(self):
        body = [f"v_mov_b32 v[acc+{n}], 0" for n in range(32)]
        body += [f"ds_write_b32 v0, v[acc+{n}]" for n in range(32)]
        text = run("annotate", "-", stdin=source_of({"acc": 8}, "\n".join(body))).stdout
        self.assertIn("v[8:39]    acc, written from line 5 to line 36, next read at line 37", text)

    def test_line_numbers_are_those_of_the_file_on_disk(self):
        path = self.write("k.s", kernel("gfx906", "s_nop 0\nv_mov_b32 v1, 1\nds_write_b32 v0, v1"))
        for flags in ([], ["-i"], [], ["-i", "--map"]):
            shown = run("annotate", path, *flags).stdout or path.read_text()
            number = int(re.search(r"peak +line (\d+)", shown)[1])
            self.assertIn("v_mov_b32 v1", path.read_text().splitlines()[number - 1])


class Moves(Case):
    def stores_of(self, source):
        """What the LDS writes of straight code store, as expressions, by LLVM's disassembly."""
        binary = assemble(self.write("k.s", source), self.folder / "k.o", "gfx906")
        held, stores = {"v0": "id"}, []
        for name, text in re.findall(r"(?m)^\t(\w+) (.*?) *//", llvm("llvm-objdump", "-d", binary)):
            operands = text.split(", ")
            values = [held.get(operand, operand) for operand in operands]
            if name == "ds_write_b32":
                stores.append(values)
            elif name.startswith("v_"):
                held[operands[0]] = hash((name, *values[1:]))
        return stores

    def assert_wins(self, source):
        advice = advice_for(source)
        self.assertEqual(advice["obstacles"], [])
        after = applied(source, advice)
        waves = [self.measure(text)["occupancy"]["waves_per_simd"] for text in (source, after)]
        self.assertLess(waves[0], advice["waves_per_simd"])
        self.assertEqual(waves[1], advice["waves_per_simd"])
        self.assert_quiet(after, "--disable", "over-declared")
        return advice, after

    def test_applied_to_random_kernels_they_win_a_wave_and_keep_each_value(self):
        chance, moved = random.Random(16), 0
        for _ in range(12):
            places = chance.sample(range(1, 40), 36) + chance.sample(range(40, 48), 3)
            names = {f"n{index}": place for index, place in enumerate(places)}
            steps = [name for name in names for _ in range(3)]
            chance.shuffle(steps)
            forms = [
                "v_mov_b32 v[{0}], {1}",
                "v_add_u32 v[{0}], v0, v[{0}]",
                "ds_write_b32 v0, v[{0}]",
            ]
            body = [
                forms[steps[:index].count(name)].format(name, index)
                for index, name in enumerate(steps)
            ]
            source = source_of(names, "\n".join(body))
            advice, after = self.assert_wins(source)
            self.assertEqual(self.stores_of(after), self.stores_of(source))
            moved += len(advice["moves"])
        self.assertEqual(moved, 12 * 3)

    def test_a_register_with_a_load_in_flight_is_not_free(self):
        start, end = filler(38)
        uses = "v_mov_b32 v[late], 1\nds_write_b32 v0, v[late]"
        load, wait = "ds_read_b32 v39, v0", "s_waitcnt lgkmcnt(0)"
        free = source_of({"late": 47}, "\n".join([start, load, wait, uses, end]))
        self.assertEqual(self.assert_wins(free)[0]["moves"][0]["to"], 39)
        busy = advice_for(source_of({"late": 47}, "\n".join([start, load, uses, wait, end])))
        self.assertEqual((busy["moves"], busy["obstacles"]), ([], ["late"]))

    def test_one_move_wins_all_the_waves_that_it_can(self):
        source = source_of({"late": 47}, "v_mov_b32 v[late], 1\nds_write_b32 v0, v[late]")
        self.assertEqual(self.assert_wins(source)[0]["waves_per_simd"], 10)

    def test_a_pair_stays_even_where_it_has_to(self):
        uses = "v_mov_b32 v[pair], 1\nv_mov_b32 v[pair+1], 1\nds_write_b64 v0, v[pair:pair+1]"
        body = f"v_mov_b32 v63, 0\n{uses}\nds_write_b32 v0, v63"
        for target, place in (("gfx906", 61), ("gfx90a", 60)):
            source = source_of({"pair": 70}, body, target, next_free_vgpr=72)
            self.assertEqual(self.assert_wins(source)[0]["moves"][0]["to"], place)

    def test_a_name_that_is_more_than_a_registers_number_stays(self):
        store = "v_mov_b32 v[late], 1\nds_write_b32 v0, v[late]"
        for value, body in (
            (23, store.replace("late", "2*late")),
            (3, store.replace("late", "50-late")),
            (47, store + " offset:late"),
            (47, store + "\n.if late > 40\ns_nop 1\n.else\ns_nop 2\n.endif"),
            (47, store + "\n.pushsection .rodata\n.long late\n.popsection"),
        ):
            advice = advice_for(source_of({"late": value}, body))
            self.assertEqual((advice["moves"], advice["obstacles"]), ([], ["late"]), body)
        sized = source_of({"late": 47}, store, group_segment_fixed_size="4*late")
        self.assertEqual(advice_for(sized)["moves"], [])

    def test_both_ends_of_a_range_move(self):
        body = "ds_read_b64 v[lo:hi], v0\ns_waitcnt 0\nds_write_b64 v0, v[lo:hi]"
        advice, _ = self.assert_wins(source_of({"lo": 46, "hi": 47}, body))
        self.assertEqual([move["name"] for move in advice["moves"]], ["lo", "hi"])

    def test_a_name_in_an_included_file_is_moved_too(self):
        self.write("names.inc", "late = 47 // The last one.\n")
        body = '.include "names.inc"\nv_mov_b32 v[late], 1\nds_write_b32 v0, v[late]'
        (annotated,) = run_json("annotate", self.write("k.s", source_of({}, body)))["kernels"]
        self.assertEqual([move["name"] for move in annotated["advice"]["moves"]], ["late"])

    def test_a_number_is_never_moved_and_a_full_kernel_gets_no_advice(self):
        advice = advice_for(source_of({}, "v_mov_b32 v47, 1\nds_write_b32 v0, v47"))
        self.assertEqual((advice["moves"], advice["obstacles"]), ([], ["v47"]))
        self.assertIsNone(advice_for(source_of({}, "\n".join(filler(47)))))
