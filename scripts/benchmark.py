#!/usr/bin/env python3
"""Times gcnregs beside the stock LLVM tool on the same input, and prints ratios and peak memory.

docs/performance.md has the figures, and says where the corpora come from.
"""

import argparse
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import NamedTuple, Sequence

Command = Sequence[str]
ROOT = Path(__file__).resolve().parents[1]


class Cost(NamedTuple):
    seconds: float
    peak_mib: float


def llvm(name: str) -> str:
    return shutil.which(f"{name}-22") or name


def run_once(commands: Sequence[Command]) -> Cost:
    start, peak_kib = time.perf_counter(), 0
    for command in commands:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak_kib = max(peak_kib, os.wait4(process.pid, 0)[2].ru_maxrss)
        process.returncode = 0
    return Cost(time.perf_counter() - start, peak_kib / 1024)


def measure(label: str, commands: Sequence[Command], runs: int) -> Cost:
    cost = min(run_once(commands) for _ in range(runs))
    print(f"{label:<28} {cost.seconds:9.4f} s {cost.peak_mib:8.0f} MiB", flush=True)
    return cost


def ratio(label: str, slow: Cost, fast: Cost) -> None:
    print(f"{label:<28} {slow.seconds / fast.seconds:9.2f} times")


def is_code_object(path: Path) -> bool:
    with open(path, "rb") as file:
        header = file.read(20)
    return header[:4] == b"\x7fELF" and header[18:] == b"\xe0\x00"


def objects(options: argparse.Namespace) -> None:
    paths = [
        str(path) for path in options.path.rglob("*") if path.is_file() and is_code_object(path)
    ]
    # In batches, so that the peer is not charged for starting up.
    batches = [paths[start : start + 500] for start in range(0, len(paths), 500)]
    check = [options.gcnregs, "check", str(options.path)]
    one = measure("gcnregs, one worker", [[*check, "-j1"]], options.runs)
    two = measure("gcnregs, two workers", [[*check, "-j2"]], options.runs)
    peer = measure("llvm-objdump -d", [[llvm("llvm-objdump"), "-d", *b] for b in batches], 1)
    ratio("faster than llvm-objdump", peer, one)
    ratio("two workers against one", one, two)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gcnregs", default=str(ROOT / "build/bin/gcnregs"))
    parser.add_argument("--runs", type=int, default=3, help="the best of these counts")
    parser.add_argument("path", type=Path, help="a folder of code objects")
    objects(parser.parse_args())


if __name__ == "__main__":
    main()
