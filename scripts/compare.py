#!/usr/bin/env python3
"""Runs two builds of gcnregs over the same input, and shows how findings, figures and time differ.

Run it on real kernels for every change to a rule or an analysis, and read what it lists.
It exits with 1 if anything but the time differs.
"""

import argparse
import hashlib
import json
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Changes = dict[str, list[str]]  # The examples of each kind of change.


def run(command: list[str], cache: Path | None) -> Json:
    """The command's JSON, with the time it took under "seconds"."""
    stored = None
    if cache:
        key = hashlib.sha256(Path(command[0]).read_bytes() + repr(command[1:]).encode())
        stored = cache / f"{key.hexdigest()}.json"
    if stored and stored.exists():
        return dict(json.loads(stored.read_text()))
    start = time.perf_counter()
    done = subprocess.run([*command, "--format", "json"], capture_output=True, check=False)
    seconds = time.perf_counter() - start
    if not done.stdout:
        sys.exit(f"{command[0]} gave no result: {done.stderr.decode(errors='replace')}")
    result: Json = {**json.loads(done.stdout), "seconds": seconds}
    if stored:
        stored.parent.mkdir(parents=True, exist_ok=True)
        stored.write_text(json.dumps(result))
    return result


def path_of(item: Json) -> str:
    return f"{item['file']}({item['member']})" if item["member"] else str(item["file"])


def messages_of(result: Json) -> Counter[tuple[str, str]]:
    """Each finding, failure and assumption as its kind and a line of text."""
    messages: Counter[tuple[str, str]] = Counter()
    for finding in result["findings"]:
        place = finding["location"]
        where = place["line"] or f"+{place['offset'] or 0:#x}"
        notes = "".join(f"; {note['message']}" for note in finding["notes"])
        kind = f"{finding['severity']} {finding['rule']}"
        messages[kind, f"{path_of(place)}:{where}: {finding['message']}{notes}"] += 1
    for kind in ("failures", "skipped", "assumed"):
        messages.update((kind, f"{path_of(item)}: {item['reason']}") for item in result[kind])
    return messages


def figures_of(value: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from figures_of(part, f"{prefix}.{key}" if prefix else key)
    else:
        yield prefix, value


def compare_messages(old: Json, new: Json, changes: Changes) -> None:
    before, after = messages_of(old), messages_of(new)
    for trend, messages in (("gone", before - after), ("new", after - before)):
        for kind, text in messages.elements():
            changes[f"{kind}: {trend}"].append(text)


def compare_kernels(old: Json, new: Json, changes: Changes) -> None:
    """A key that only the new build writes is no change."""
    before, after = (
        {f"{path_of(k)}: {k['name']} ({k['target']})": k for k in result["kernels"]}
        for result in (old, new)
    )
    for name in sorted(before.keys() ^ after.keys()):
        changes["kernel: " + ("gone" if name in before else "new")].append(name)
    for name in sorted(before.keys() & after.keys()):
        figures = dict(figures_of(after[name]))
        for key, was in figures_of(before[name]):
            now = figures.get(key)
            if now != was:
                are_numbers = isinstance(was, int) and isinstance(now, int)
                trend = ("up" if now > was else "down") if are_numbers else "changed"
                changes[f"{key}: {trend}"].append(f"{was} -> {now} in {name}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=3, help="how many to show of each change")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the old build's results")
    parser.add_argument("old", help="the gcnregs program to compare with")
    parser.add_argument("new")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="paths and flags for both")
    options = parser.parse_args()

    changes: Changes = defaultdict(list)
    for command, compare in (("check", compare_messages), ("report", compare_kernels)):
        old = run([options.old, command, *options.arguments], options.cache)
        new = run([options.new, command, *options.arguments], None)
        compare(old, new, changes)
        print(
            f"{command}: {new['summary']['kernels']} kernels, "
            f"{old['seconds']:.2f} s -> {new['seconds']:.2f} s"
        )
    for kind, examples in sorted(changes.items()):
        print(f"{len(examples):7}  {kind}")
        for example in examples[: options.examples]:
            print(f"         {example}")
    if not changes:
        print("no finding or figure differs")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
