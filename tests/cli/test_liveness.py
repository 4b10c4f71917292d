"""Liveness on random programs, against a reference that walks every path."""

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
