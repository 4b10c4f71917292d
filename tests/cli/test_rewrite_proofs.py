"""Fixes and advice on generated sources, judged by running LLVM's disassembly of both versions.

The sources have macros, branches whose distances are labels, numbers, symbols or macro arguments,
and data that is addressed from the PC. The interpreter here shares no code with gcnregs.
"""

import itertools
import random
import re
import struct

from support import Case, assemble, in_parallel, kernel, llvm, run, run_json

MACROS = """
.macro skip_if distance
  s_cbranch_scc1 \\distance
.endm
.macro mix to, from
  .irp round, 1, 2
    v_xor_b32 v[\\to], v[\\from], v[\\to]
    v_add_u32 v[\\to], \\round, v[\\to]
  .endr
.endm
"""
CONDITIONS = 3  # A branch tests one of s2 to s4.


class Generator:
    """Each piece is its text and its size in bytes, which numeric distances are made from."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.labels = itertools.count()
        self.definitions = []
        self.registers = ["1", "2"]
        for name, place in zip("abc", self.chance.sample(range(40, 48), 3)):
            value, operand = self.chance.choice(
                [(place, name)] * 4
                + [(place // 2, f"2*{name}+{place % 2}"), (50 - place, f"50-{name}")]
            )
            self.definitions.append(f".set {name}, {value}")
            self.registers.append(operand)

    def simple(self):
        one, other = self.chance.sample(self.registers, 2)
        offset = self.chance.choice([4, 8, 12, 16, 20, 24, "a"])
        return self.chance.choice(
            [
                (f"global_load_dword v[{one}], v0, s[0:1] offset:{offset}", 8),
                (f"global_load_dword v[{one}], v0, s[0:1]\nmix {other}, {one}", 24),
                (f"mix {one}, {other}", 16),
                (f"global_store_dword v0, v[{one}], s[0:1]", 8),
                ("s_waitcnt vmcnt(1)", 4),
            ]
        )

    def pieces(self, count, kinds):
        made = [self.chance.choice(kinds)() for _ in range(count)]
        return "\n".join(text for text, _ in made), sum(size for _, size in made)

    def branch(self):
        text, size = self.pieces(self.chance.randint(1, 2), [self.simple])
        name = f"L{next(self.labels)}"
        self.definitions.append(f".set {name}_words, {size // 4}")
        jump = self.chance.choice(
            [f"s_cbranch_scc1 {to}" for to in (name, name, size // 4, f"{name}_words")]
            + [f"skip_if {to}" for to in (name, size // 4)]
        )
        test = f"s_cmp_eq_u32 s{2 + self.chance.randrange(CONDITIONS)}, 0"
        return f"{test}\n{jump}\n{text}\n{name}:", size + 8

    def constant(self):
        """A word in the middle of the code, which is jumped over and read through the PC."""
        text, size = self.pieces(self.chance.randint(1, 2), [self.simple])
        name = f"D{next(self.labels)}"
        distance = self.chance.choice([f"{name}-{name}_pc", size + 20])
        lines = ["s_getpc_b64 s[6:7]", f"{name}_pc: s_load_dword s8, s[6:7], {distance}"]
        if not isinstance(distance, int):
            lines[1] = f"{name}_pc: s_add_u32 s6, s6, {distance}\ns_addc_u32 s7, s7, 0"
            lines.append("s_load_dword s8, s[6:7], 0")
        lines += ["s_waitcnt lgkmcnt(0)", "v_add_u32 v3, s8, v3", text, f"s_branch {name}_end"]
        lines += [f"{name}: .long {self.chance.randrange(1 << 16)}", f"{name}_end:"]
        return "\n".join(lines), 0  # No numeric distance spans it.

    def source(self):
        start = "\n".join(
            f"v_mov_b32 v[{name}], {n}" for n, name in enumerate(self.registers + ["3"])
        )
        body, _ = self.pieces(6, [self.simple, self.simple, self.branch, self.constant])
        end = "\n".join(
            f"global_store_dword v0, v[{name}], s[0:1]" for name in self.registers + ["3"]
        )
        code = kernel("gfx906", f"{start}\n{body}\n{end}", next_free_vgpr=48)
        return "\n".join(self.definitions) + MACROS + code


def stores_of(code, words, conditions):
    """Runs the code as if each load landed at once. A vector value is a hash of its making."""
    held = {"v0": "id", **{f"s{2 + n}": value for n, value in enumerate(conditions)}}
    stores, pc, scc = [], 0, False
    for _ in range(1000):
        name, operands, size = code[pc]
        values = [held.get(operand, operand) for operand in operands]
        pc += size
        if name == "s_endpgm":
            return stores
        if name == "s_branch" or (name == "s_cbranch_scc1" and scc):
            pc += 4 * struct.unpack_from("<h", words, pc - 4)[0]
        elif name == "s_cmp_eq_u32":
            scc = values[0] == int(operands[1])
        elif name == "s_getpc_b64":
            held["s6"] = pc
        elif name == "s_add_u32":
            held["s6"] += int(operands[2].strip("lit()"), 0)
        elif name == "s_load_dword":
            held["s8"] = struct.unpack_from("<I", words, held["s6"] + int(operands[2], 0))[0]
        elif name == "global_store_dword":
            stores.append(values)
        elif name.startswith(("v_", "global_load")):
            held[operands[0]] = hash((name, *values[1:]))
    raise AssertionError("the code does not end")


class Rewrites(Case):
    def meaning_of(self, path):
        binary = assemble(path, path.with_suffix(".o"), "gfx906")
        llvm("llvm-objcopy", "-O", "binary", "-j", ".text", binary, path.with_suffix(".bin"))
        words = path.with_suffix(".bin").read_bytes()
        code = {}
        for name, text, place, encoding in re.findall(
            r"(?m)^\t(\S+) ?(.*?) *// (\w+):((?: [0-9A-F]{8})+)", llvm("llvm-objdump", "-d", binary)
        ):
            code[int(place, 16)] = (name, text.split(", "), 4 * len(encoding.split()))
        ways = itertools.product((0, 1), repeat=CONDITIONS)
        return [stores_of(code, words, conditions) for conditions in ways]

    def changed_by(self, rewrite):
        """Rewrites each source, and returns how many have changed. All keep their meaning."""

        def attempt(seed):
            source = Generator(seed).source()
            path = self.write(f"{seed}.s", source)
            before = self.meaning_of(path)
            rewrite(path)
            self.assertEqual(self.meaning_of(path), before, f"{source}\n{path.read_text()}")
            return path.read_text() != source

        return sum(in_parallel(attempt, range(40)))

    def test_fixes_keep_the_meaning(self):
        outputs = []

        def fix(path):
            flags = ["--disable", "uninitialized-read,over-declared,clobbered-name"]
            outputs.append(run("check", path, "--fix", "--unsafe-fixes", *flags).stdout)

        self.assertGreater(self.changed_by(fix), 30)
        for refusal in ("this branch would then lead", "this address from the PC"):
            self.assertGreater(sum(refusal in output for output in outputs), 3)
        self.assertGreater(sum("no findings" in output for output in outputs), 5)

    def test_advice_keeps_the_meaning(self):
        obstacles = []

        def follow(path):
            advice = run_json("annotate", path)["kernels"][0]["advice"]
            obstacles.extend(advice["obstacles"])
            text = path.read_text()
            for move in advice["moves"]:
                text = re.sub(
                    rf"\.set {move['name']}, .*", f".set {move['name']}, {move['to']}", text
                )
            path.write_text(text)

        self.assertGreater(self.changed_by(follow), 30)
        self.assertGreater(len(obstacles), 20)
