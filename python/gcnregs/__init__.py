"""Checks and measures the registers of AMD GPU kernels.

The functions `check`, `report`, `info` and `occupancy` each run the gcnregs command of the same
name, and return its JSON as dataclasses. If `check` or `report` gets a keyword that it does not
list, it passes the keyword on as a flag. For example, `max_spills=0` becomes `--max-spills=0`.
"""

import dataclasses
import functools
import json
import os
import shutil
import subprocess
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, Optional, TypeVar, Union

from .results import Device, Finding, Kernel, Occupancy, Report, Result

__all__ = [
    "Device", "Error", "Finding", "Kernel", "Occupancy", "Report", "Result",
    "check", "info", "occupancy", "program", "report",
]  # fmt: skip

AnyPath = Union[str, os.PathLike[str]]
Source = Union[AnyPath, bytes, bytearray, memoryview]
Option = Union[None, bool, int, AnyPath, Sequence[int], Sequence[str]]
_Parsed = TypeVar("_Parsed")


class Error(Exception):
    """A name or a flag is not valid, or some of the input could not be checked.

    `result` holds the results for the other inputs. It is None if the program gave no results.
    """

    def __init__(self, message: str, result: Optional[Result] = None) -> None:
        super().__init__(message)
        self.result = result


def check(
    source: Source,
    *,
    device: Union[None, str, Sequence[str]] = None,
    include_dirs: Union[AnyPath, Iterable[AnyPath]] = (),
    defines: Optional[Mapping[str, Union[int, str]]] = None,
    **options: Option,
) -> Result:
    """Returns the findings in a file, a folder, text or bytes.

    A string that contains a line break is taken for the text of a source. Any other string is taken
    for a path. Raises `Error` if some of the input could not be checked.
    """
    done = _read("check", source, include_dirs, defines, {"device": device, **options})
    result = _parse(Result, done)
    if done.returncode not in (0, 1):
        raise Error(_complaint(done), result)
    return result


def report(
    source: Source,
    *,
    device: Union[None, str, Sequence[str]] = None,
    include_dirs: Union[AnyPath, Iterable[AnyPath]] = (),
    defines: Optional[Mapping[str, Union[int, str]]] = None,
    **options: Option,
) -> Report:
    """Returns the figures of each kernel. The arguments are the same as those of `check`.

    Raises `Error` if some of the input could not be checked. A source that does not assemble also
    raises `Error`, because its kernels would be missing from the report.
    """
    done = _read("report", source, include_dirs, defines, {"device": device, **options})
    result = _parse(Report, done)
    if not result.ok:
        raise Error(_complaint(done), result)
    return result


def info(name: str, *, arch: bool = False) -> Device:
    """Returns the figures of a device, a product, a cloud instance or an architecture."""
    return _parse(Device, _run("info", _flags({"arch": arch}), name))


def occupancy(
    device: str,
    *,
    vgprs: Optional[int] = None,
    agprs: Optional[int] = None,
    sgprs: Optional[int] = None,
    lds: Optional[int] = None,
    workgroup_size: Union[None, int, Sequence[int]] = None,
    wave_size: Optional[int] = None,
    cu_mode: bool = False,
) -> Occupancy:
    """Returns the waves per SIMD that these resources allow, and what to give up for more."""
    flags = _flags({"vgprs": vgprs, "agprs": agprs, "sgprs": sgprs, "lds": lds})
    flags += _flags({"workgroup_size": workgroup_size, "wave_size": wave_size, "cu_mode": cu_mode})
    return _parse(Occupancy, _run("occupancy", flags, device))


@functools.cache
def program() -> str:
    """Returns the path of the gcnregs program.

    The program that was installed with this module is preferred. If there is none, the folders in
    PATH are searched.
    """
    home = Path(__file__).parents[1]
    # `pip install --target` moves the program into bin/, but the package's list of files still has
    # the place from before that move.
    places = [home / "bin/gcnregs"]
    for package in metadata.distributions(name="gcnregs", path=[str(home)]):
        places += [home / file for file in package.files or () if file.name == "gcnregs"]
    found = next((os.path.normpath(place) for place in places if place.is_file()), None)
    found = found or shutil.which("gcnregs")
    if found is None:
        raise Error("the program gcnregs is neither installed with this module nor on the path")
    return found


def _flags(options: Mapping[str, Option]) -> list[str]:
    flags = []
    for keyword, value in options.items():
        flag = "--" + keyword.replace("_", "-")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        elif isinstance(value, Sequence) and not isinstance(value, str):
            value = ",".join(map(str, value)) or None
        if value is True:
            flags.append(flag)
        elif value is not None and value is not False and value != "":
            # The "=" ties the value to its flag. As two words, `--fix 0` would be read as the flag
            # --fix and a path named "0".
            flags.append(f"{flag}={value}")
    return flags


def _read(
    command: str,
    source: Source,
    include_dirs: Union[AnyPath, Iterable[AnyPath]],
    defines: Optional[Mapping[str, Union[int, str]]],
    options: Mapping[str, Option],
) -> subprocess.CompletedProcess[bytes]:
    flags = _flags(options)
    for folder in [include_dirs] if isinstance(include_dirs, (str, os.PathLike)) else include_dirs:
        flags += ["-I", os.fspath(folder)]
    for symbol, value in (defines or {}).items():
        flags += ["-D", f"{symbol}={int(value) if isinstance(value, bool) else value}"]
    if isinstance(source, str) and "\n" in source:
        source = source.encode(errors="surrogateescape")
    if isinstance(source, (bytes, bytearray, memoryview)):
        return _run(command, flags, "-", bytes(source))
    path = os.fspath(source)
    return _run(command, flags, "./" + path if path.startswith("-") else path)


def _run(
    command: str, flags: list[str], subject: str, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    arguments = [program(), command, subject, "--format", "json", *flags]
    return subprocess.run(arguments, input=stdin, capture_output=True)


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    said = done.stderr.decode(errors="replace").strip()
    return said or f"gcnregs ended with status {done.returncode}, and gave no result"


def _parse(kind: type[_Parsed], done: subprocess.CompletedProcess[bytes]) -> _Parsed:
    try:
        document = json.loads(done.stdout)
    except ValueError:
        raise Error(_complaint(done)) from None
    hint: Any = kind
    parsed: _Parsed = _converter(hint)({**document, "ok": done.returncode == 0})
    return parsed


@functools.cache
def _converter(kind: Any) -> Callable[[Any], Any]:
    """Returns a function that converts parsed JSON to the type `kind`.

    The function ignores keys that `kind` has no field for, since a newer program may add keys.
    """
    if typing.get_origin(kind) is Union:
        present = _converter(typing.get_args(kind)[0])
        return lambda value: None if value is None else present(value)
    if typing.get_origin(kind) is list:
        item = _converter(typing.get_args(kind)[0])
        return lambda values: list(map(item, values))
    if dataclasses.is_dataclass(kind):
        fields = {name: _converter(hint) for name, hint in typing.get_type_hints(kind).items()}
        create: Any = kind
        return lambda keys: create(**{name: read(keys.get(name)) for name, read in fields.items()})
    return lambda value: value
