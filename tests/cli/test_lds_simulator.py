"""Compares lds-race and lds-wait with a simulator, on small random programs of several waves.

The simulator shares no idea with the tool. It tries every order in which the waves can issue their
instructions and their accesses can finish. Two accesses race if both are in flight at once.
"""

import random
from collections import namedtuple

from support import Case, kernel, lines_of, run_json

# `address` gives the first byte of a work-item, or None if its lane is off.
Access = namedtuple("Access", "line queue writes width address")
Wait = namedtuple("Wait", "queue count")
SIGNAL, BARRIER_WAIT = "signal", "wait"
FIRST_LINE = 4


class Program:
    """A source, and for each wave the operations that it runs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.target = self.random.choice(["gfx950", "gfx950", "gfx1201"])
        self.is_split = self.target == "gfx1201"
        self.wave_size = 32 if self.is_split else 64
        self.waves = self.random.choice([2, 2, 3])
        self.lines = ["v_readfirstlane_b32 s4, v0", "v_lshlrev_b32 v2, 2, v0"]
        self.lines += [f"s_mov_b64 s[{first}:{first + 1}], s[0:1]" for first in (8, 10)]
        self.results = []
        self.has_loop = False
        self.runs = [[] for _ in range(self.waves)]
        for _ in range(self.random.randint(2, 4)):
            self.add_phase()
        self.lines.append("s_wait_dscnt 0" if self.is_split else "s_waitcnt vmcnt(0) lgkmcnt(0)")
        store = "global_store_b32" if self.is_split else "global_store_dword"
        self.lines += [f"{store} v2, v{result}, s[0:1]" for result in self.results]

    def source(self):
        size = self.waves * self.wave_size
        metadata = {"reqd_workgroup_size": [size, 1, 1], "wavefront_size": self.wave_size}
        settings = {"next_free_vgpr": 64, "user_sgpr_kernarg_segment_ptr": 1}
        settings.update({"wavefront_size32": 1} if self.is_split else {"accum_offset": 64})
        return kernel(self.target, "\n".join(self.lines), metadata, **settings)

    def emit(self, text, operation=None):
        self.lines.append(text)
        if isinstance(operation, Access):
            operation = operation._replace(line=FIRST_LINE + len(self.lines) - 1)
        return [operation] if operation else []

    def add_phase(self):
        """A few operations, which may be a loop's body or the work of only one wave."""
        kind = self.random.choice(["plain"] * 4 + ["loop", "one wave"])
        label = f".L{len(self.lines)}"
        chosen = self.random.randrange(self.waves)
        if kind == "loop":
            self.has_loop = True
            self.lines += ["s_mov_b32 s5, 2", f"{label}:"]
        elif kind == "one wave":
            self.lines += [f"s_cmp_lg_u32 s4, {chosen * self.wave_size}", f"s_cbranch_scc1 {label}"]
        body = [one for _ in range(self.random.randint(1, 2)) for one in self.access()]
        if kind == "one wave":
            self.lines.append(f"{label}:")
        ending = self.ending()
        if kind == "loop":
            self.lines += ["s_sub_u32 s5, s5, 1", "s_cmp_lg_u32 s5, 0", f"s_cbranch_scc1 {label}"]
        for wave, run in enumerate(self.runs):
            own = body if kind != "one wave" or wave == chosen else []
            run += (own + ending) * (2 if kind == "loop" else 1)

    def ending(self):
        operations = []
        for queue in ["ds"] if self.is_split else ["ds", "copy"]:
            if self.random.random() < 0.9:
                count = self.random.choice([0, 0, 0, 0, 1])
                field = "lgkmcnt" if queue == "ds" else "vmcnt"
                text = f"s_wait_dscnt {count}" if self.is_split else f"s_waitcnt {field}({count})"
                operations += self.emit(text, Wait(queue, count))
        if self.random.random() < 0.15:
            return operations
        if not self.is_split:
            return operations + self.emit("s_barrier", SIGNAL) + [BARRIER_WAIT]
        operations += self.emit("s_barrier_signal -1", SIGNAL)
        if self.random.random() < 0.2:
            operations += self.access()
        return operations + self.emit("s_barrier_wait -1", BARRIER_WAIT)

    def access(self):
        base = self.random.choice([0, 0, 0, 4, 256, 1024])
        if not self.is_split and self.random.random() < 0.25:
            self.lines += ["s_lshl_b32 s6, s4, 2", f"s_add_u32 m0, s6, {base}", "s_nop 0"]
            copy = Access(0, "copy", True, 4, lambda item: base + 4 * item)
            return self.emit("buffer_load_dword v2, s[8:11], 0 offen lds", copy)
        width, name = self.random.choice([(1, "8"), (4, "32"), (4, "32"), (8, "64")])
        flip = self.random.choice([0, 0, 0, 1, self.wave_size])
        shift = max(width.bit_length() - 1, 2)
        self.lines += [f"v_xor_b32 v1, {flip}, v0", f"v_lshlrev_b32 v1, {shift}, v1"]
        limit = self.random.choice([1024, 1024, 1024, 5, self.wave_size + 3])
        bits, vcc, mask = (32, "vcc_lo", "exec_lo") if self.is_split else (64, "vcc", "exec")
        self.lines += [f"v_cmp_gt_u32 {vcc}, {limit}, v0", f"s_and_b{bits} {mask}, {mask}, {vcc}"]
        writes = self.random.random() < 0.5
        first = 4 if writes else 6 + 2 * len(self.results)
        data = f"v[{first}:{first + 1}]" if width == 8 else f"v{first}"
        if writes:
            self.lines.append(f"v_xor_b32 v4, {len(self.lines)}, v0")
            text = f"ds_write_b{name} v1, {data} offset:{base}"
        else:
            self.results.append(first)
            text = f"ds_read_{'u' if width == 1 else 'b'}{name} {data}, v1 offset:{base}"

        def address(item):
            return base + ((item ^ flip) << shift) if item < limit else None

        operations = self.emit(text, Access(0, "ds", writes, width, address))
        self.lines.append(f"s_mov_b{bits} {mask}, -1")
        return operations


class Simulator:
    """A wave's state is the index of its next operation, and its accesses that are in flight."""

    def __init__(self, program):
        self.runs = program.runs
        self.bytes = {}
        for wave, run in enumerate(self.runs):
            items = range(wave * program.wave_size, (wave + 1) * program.wave_size)
            for one in (one for one in run if isinstance(one, Access)):
                starts = [start for start in map(one.address, items) if start is not None]
                self.bytes[wave, one] = {at + byte for at in starts for byte in range(one.width)}

    def races(self):
        """The pairs of lines that race."""
        start = tuple((0, ()) for _ in self.runs)
        seen, pending, together = {start}, [start], set()
        while pending:
            state = pending.pop()
            flying = [(wave, one) for wave, (_, own) in enumerate(state) for one in own]
            together.update((a, b) for a in flying for b in flying if a < b)
            for wave in range(len(state)):
                for moved in self.moves(state, wave):
                    if (after := (*state[:wave], moved, *state[wave + 1 :])) not in seen:
                        seen.add(after)
                        pending.append(after)
        pairs = [[(wave, self.runs[wave][index]) for wave, index in pair] for pair in together]
        return {frozenset((a[1].line, b[1].line)) for a, b in pairs if self.conflict(a, b)}

    def conflict(self, a, b):
        is_ordered = a[0] == b[0] and a[1].queue == b[1].queue
        return not is_ordered and (a[1].writes or b[1].writes) and self.bytes[a] & self.bytes[b]

    def moves(self, state, wave):
        run, (index, flying) = self.runs[wave], state[wave]
        names = ("ds", "copy")
        queues = {name: [one for one in flying if run[one].queue == name] for name in names}
        for queue in filter(None, queues.values()):
            yield index, tuple(one for one in flying if one != queue[0])
        operation = run[index] if index < len(run) else None
        if isinstance(operation, Access):
            yield index + 1, (*flying, index)
        elif isinstance(operation, Wait):
            if len(queues[operation.queue]) <= operation.count:
                yield index + 1, flying
        elif operation == SIGNAL:
            yield index + 1, flying
        elif operation == BARRIER_WAIT:
            signals = [other[:at].count(SIGNAL) for other, (at, _) in zip(self.runs, state)]
            if min(signals) > run[:index].count(BARRIER_WAIT):
                yield index + 1, flying


class AgainstSimulator(Case):
    def test_the_verdicts_agree(self):
        programs = {
            str(self.write(f"{seed}.s", program.source())): program
            for seed, program in enumerate(map(Program, range(150)))
        }
        result = run_json("check", self.folder)
        self.assertEqual(result["failures"], [])
        reported = {path: set() for path in programs}
        for finding in result["findings"]:
            self.assertNotEqual(finding["rule"], "assembler", finding)
            if finding["rule"] in ("lds-race", "lds-wait"):
                reported[finding["location"]["file"]].add(frozenset(lines_of(finding)[:2]))
        racy = 0
        for path, program in programs.items():
            # Waves that meet in one write instruction are taken to mean it.
            races = {pair for pair in Simulator(program).races() if len(pair) == 2}
            racy += bool(races)
            with self.subTest(program.source()):
                self.assertLessEqual(reported[path], races)
                # In a loop, the next trip overwrites what a read gave, so it may have no effect.
                # Loads to LDS by two waves may bring the same data.
                lines = enumerate(program.lines, FIRST_LINE)
                loads = {line for line, text in lines if "lds" in text}
                if not program.has_loop and not any(pair <= loads for pair in races):
                    self.assertEqual(bool(reported[path]), bool(races), races)
        self.assertTrue(30 < racy < 120, racy)
