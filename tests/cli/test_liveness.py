"""Liveness on random programs, against a reference that walks every path."""

import itertools
import random

from support import Case, run_json

REGISTERS = [f"{file}{index}" for file in "vs" for index in range(6)]


def random_instruction(rng, length):
    """Its text, what it reads, what it writes, and where it may branch to."""
    v, w, x = (f"v{rng.randrange(6)}" for _ in range(3))
    s, t = (f"s{rng.randrange(6)}" for _ in range(2))
    pair, target = rng.randrange(5), rng.randrange(length + 1)
    return rng.choice([
        (f"v_add_f32 {v}, {s}, {w}", {s, w}, {v}, None),
        (f"v_mac_f32 {v}, {w}, {x}", {v, w, x}, {v}, None),
        (f"v_mov_b32 {v}, 1", set(), {v}, None),
        (f"s_not_b32 {s}, {t}", {t}, {s}, None),
        (f"v_readfirstlane_b32 {s}, {v}", {v}, {s}, None),
        (f"ds_read_b64 v[{pair}:{pair + 1}], {v}", {v}, {f"v{pair}", f"v{pair + 1}"}, None),
        (f"ds_write_b32 {v}, {w}", {v, w}, set(), None),
        (f"s_cbranch_scc1 L{target}", set(), set(), target),
        (f"s_branch L{target}", set(), set(), target),
    ])  # fmt: skip


def successors(program, at):
    text, _, _, target = program[at]
    onward = [] if text.startswith(("s_branch", "s_endpgm")) else [at + 1]
    return onward + ([] if target is None else [target])


def is_read_on_a_path(program, register, at, path=()):
    _, reads, writes, _ = program[at]
    if register in reads or register in writes or at in path:
        return register in reads
    return any(
        is_read_on_a_path(program, register, n, (*path, at)) for n in successors(program, at)
    )


def expected_counts(program, at):
    before = {r for r in REGISTERS if is_read_on_a_path(program, r, at)}
    after = program[at][2] | {
        r for r in REGISTERS for n in successors(program, at) if is_read_on_a_path(program, r, n)
    }
    return [max(sum(r[0] == file for r in live) for live in (before, after)) for file in "vs"]


class Liveness(Case):
    def test_random_programs(self):
        rng = random.Random(4)
        programs, lines, origins = [], [], {}
        for number in range(400):
            length = rng.randrange(3, 22)
            program = [random_instruction(rng, length) for _ in range(length)]
            programs.append(program + [("s_endpgm", set(), set(), None)])
            lines += [f".globl k{number}", f"k{number}:"]
            for at, (text, *_) in enumerate(programs[-1]):
                lines.append(f"L{at}: {text}".replace("L", f".L{number}_"))
                origins[len(lines)] = (programs[-1], at)

        kernels = run_json("annotate", "-", "-d", "gfx900", stdin="\n".join(lines))["kernels"]
        rows = [row for kernel in kernels for row in kernel["rows"]]
        self.assertEqual(len(kernels), len(programs))
        self.assertGreater(len(rows), 2000)
        for row in rows:
            program, at = origins[row["line"]]
            counts = [row["live"]["vgprs"], row["live"]["sgprs"]]
            self.assertEqual(counts, expected_counts(program, at), (program, at))


def random_statements(rng, depth, callees):
    """Structured code, as a compiler writes it. Each statement is a kind and two parts."""
    statements = []
    for _ in range(rng.randrange(1, 5)):
        kind = rng.choice(["write", "write", "merge", "read", "read", "if", "call"])
        if kind == "if" and depth < 3:
            arms = [random_statements(rng, depth + 1, callees) for _ in range(2)]
            statements.append((kind, arms[0], rng.choice([arms[1], []])))
        elif kind == "call" and callees:
            statements.append((kind, rng.choice(callees), None))
        elif kind not in ("if", "call"):
            statements.append((kind, rng.randrange(1, 6), rng.randrange(1, 6)))
    return statements


class Wave:
    """Writes structured code, and runs it on the eight lanes that three conditions tell apart."""

    def __init__(self):
        self.lines = []

    def emit(self, text, reads=(), writes=()):
        """Gives a step: its line, and the lanes of registers that it reads and writes."""
        self.lines.append(text)
        return len(self.lines), set(reads), set(writes)

    def lay_out(self, statements, depth, lanes, functions):
        steps = []
        for kind, first, second in statements:
            if kind == "if":
                mask, taken = f"s[{8 + 2 * depth}:{9 + 2 * depth}]", {
                    n for n in lanes if n >> depth & 1
                }
                steps += [self.emit(f"s_and_saveexec_b64 {mask}, s[0:1]")]
                steps += self.lay_out(first, depth + 1, taken, functions)
                if second:
                    steps += [self.emit(f"s_xor_b64 exec, exec, {mask}")]
                    steps += self.lay_out(second, depth + 1, lanes - taken, functions)
                steps += [self.emit(f"s_or_b64 exec, exec, {mask}")]
            elif kind == "call":
                steps += [self.emit(f"s_call_b64 s[30:31], {first}")]
                for line, reads, writes in functions[first]:
                    steps += [
                        (
                            line,
                            *(
                                {cell for cell in cells if cell[1] in lanes}
                                for cells in (reads, writes)
                            ),
                        )
                    ]
            else:
                text, read, written = {
                    "write": (f"v_mov_b32 v{first}, v{second}", [second], [first]),
                    "merge": (f"v_writelane_b32 v{first}, 0, 63", [], []),
                    "read": (f"ds_write_b32 v{first}, v{second}", [first, second], []),
                }[kind]
                steps += [self.emit(text, *(itertools.product(r, lanes) for r in (read, written)))]
        return steps


class Lanes(Case):
    def test_what_any_lane_will_read_is_live(self):
        rng, wave, runs, lanes = random.Random(5), Wave(), {}, set(range(8))
        for number in range(300):
            callee = f".Lf{number}"
            wave.emit(f".globl k{number}")
            wave.emit(f"k{number}: s_branch .Lk{number}")
            wave.emit(f"{callee}:")
            functions = {callee: wave.lay_out(random_statements(rng, 3, []), 3, lanes, {})}
            wave.emit("s_setpc_b64 s[30:31]")
            wave.emit(f".Lk{number}:")
            cells = [itertools.product([register], lanes) for register in range(6)]
            steps = [wave.emit(f"v_mov_b32 v{n}, 0", (), cells[n]) for n in range(1, 6)]
            runs[f"k{number}"] = steps + wave.lay_out(
                random_statements(rng, 0, [callee]), 0, lanes, functions
            )
            wave.emit("s_endpgm")

        exact = total = 0
        for kernel in run_json("annotate", "-", "-d", "gfx900", stdin="\n".join(wave.lines))[
            "kernels"
        ]:
            needed, expected = set(), {}
            for line, reads, writes in reversed(runs[kernel["name"]]):
                after = {register for register, _ in needed | writes}
                needed = (needed - writes) | reads
                counts = len(after), len({register for register, _ in needed})
                expected[line] = max(expected.get(line, 0), *counts)
            for row in kernel["rows"]:
                if row["line"] in expected:
                    self.assertGreaterEqual(row["live"]["vgprs"], expected[row["line"]], row)
                    exact += row["live"]["vgprs"] == expected[row["line"]]
                    total += 1
        # The analysis does not know that the two arms of a branch cover all lanes between them.
        self.assertGreater(total, 2000)
        self.assertGreater(exact, 0.8 * total)
