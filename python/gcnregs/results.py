"""Dataclasses for the JSON that the program writes.

Each field has the name of a key in the JSON. docs/formats.md explains the keys.
"""

from dataclasses import dataclass
from typing import Optional


@dataclass(frozen=True)
class Location:
    file: str
    member: Optional[str]
    line: Optional[int]
    column: Optional[int]
    symbol: Optional[str]
    offset: Optional[int]
    text: Optional[str]


@dataclass(frozen=True)
class SourceLine:
    file: str
    line: int


@dataclass(frozen=True)
class Note:
    message: str
    location: Location


@dataclass(frozen=True)
class Edit:
    location: Location
    length: int
    replacement: str


@dataclass(frozen=True)
class Fix:
    safe: bool
    edits: list[Edit]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    message: str
    kernel: Optional[str]
    target: Optional[str]
    targets: list[str]
    location: Location
    source: Optional[SourceLine]
    notes: list[Note]
    fix: Optional[Fix]
    cause: Optional[str]
    registers: Optional[str]
    figures: list[str]
    certain: bool
    places: int

    def __str__(self) -> str:
        line = f":{self.location.line}" if self.location.line else ""
        return f"{self.location.file}{line}: {self.severity}: {self.message} [{self.rule}]"


@dataclass(frozen=True)
class Unchecked:
    file: str
    member: Optional[str]
    reason: str


@dataclass(frozen=True)
class Verdict:
    file: str
    device: str
    status: str
    reason: Optional[str]


@dataclass(frozen=True)
class Summary:
    files: int
    code_objects: int
    kernels: int
    incomplete: int
    errors: int
    warnings: int
    failures: int
    skipped: int
    ignored: int
    rules: dict[str, int]
    functions: int
    exempted: dict[str, int]
    not_checked: list[str]
    lds_coverage: dict[str, int]


@dataclass(frozen=True)
class Result:
    """The result of `check`.

    `ok` is true if the program exited with 0. In a condition, the result counts as true if `ok` is.
    """

    ok: bool
    findings: list[Finding]
    failures: list[Unchecked]
    skipped: list[Unchecked]
    assumed: list[Unchecked]
    grid: list[Verdict]
    summary: Summary

    # Without this method, `assert gcnregs.check(...)` would pass whatever was found.
    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


@dataclass(frozen=True)
class Counts:
    vgprs: int
    sgprs: int


@dataclass(frozen=True)
class Declared(Counts):
    exact: bool


@dataclass(frozen=True)
class Live(Counts):
    agprs: int


@dataclass(frozen=True)
class Referenced(Counts):
    agprs: int
    vcc: bool
    exact: bool


@dataclass(frozen=True)
class Resources(Counts):
    workgroup_size: int
    workgroup_size_required: bool
    cu_mode: bool


@dataclass(frozen=True)
class LowerBound:
    reason: str
    message: str
    count: int
    location: Location


@dataclass(frozen=True)
class LaunchConfig:
    lds_bytes: Optional[int]
    workgroup_size: list[int]


@dataclass(frozen=True)
class KernelOccupancy:
    waves_per_simd: int
    limited_by: str
    exact: bool


@dataclass(frozen=True)
class NextWave:
    waves_per_simd: int
    shed_vgprs: int
    shed_sgprs: int
    shed_lds_bytes: int


@dataclass(frozen=True)
class Kernel:
    file: str
    member: Optional[str]
    name: str
    target: str
    wave_size: int
    instructions: int
    incomplete: bool
    referenced: Referenced
    lower_bounds: list[LowerBound]
    declared: Optional[Declared]
    allocated: Optional[Counts]
    accum_offset: Optional[int]
    live: Optional[Live]
    lds_bytes: Optional[int]
    needs_launch_lds: bool
    scratch_bytes: Optional[int]
    dynamic_stack: bool
    resources: Optional[Resources]
    launch_config: LaunchConfig
    occupancy: Optional[KernelOccupancy]
    next_wave: Optional[NextWave]
    spills: Optional[Counts]
    callee_spills: Optional[int]
    compiled: bool
    lds_coverage: Optional[dict[str, int]]


@dataclass(frozen=True)
class TargetSummary:
    target: str
    kernels: int
    most_vgprs: int
    most_sgprs: int
    fewest_waves: Optional[int]
    with_scratch: int
    with_spills: int


@dataclass(frozen=True)
class Report(Result):
    """The result of `report`, which adds the figures of each kernel and of each target."""

    kernels: list[Kernel]
    targets: list[TargetSummary]


@dataclass(frozen=True)
class Occupancy:
    """The result of `occupancy`.

    `next_waves_per_simd` is the next higher occupancy, and the `shed_*` fields say how much to give
    up to reach it. These five fields are None if using fewer resources would not help.
    """

    waves_per_simd: int
    limited_by: str
    max_waves_per_simd: int
    largest_workgroup: int
    next_waves_per_simd: Optional[int]
    shed_vgprs: Optional[int]
    shed_agprs: Optional[int]
    shed_sgprs: Optional[int]
    shed_lds_bytes: Optional[int]


@dataclass(frozen=True)
class Device:
    """The result of `info`, which describes a device or an architecture.

    A field is None if it does not apply. For an architecture, a field is also None if its value
    differs among the architecture's processors.
    """

    processor: Optional[str]
    device: Optional[str]
    architecture: Optional[str]
    target: Optional[str]
    product: Optional[str]
    gpu_model: Optional[str]
    gpu_count: Optional[float]
    members: Optional[list[str]]
    name: Optional[str]
    family: Optional[str]
    aliases: Optional[list[str]]
    other_names: Optional[list[str]]
    elf_mach: Optional[str]
    generic_target: Optional[str]
    wave_sizes: Optional[list[int]]
    default_wave_size: Optional[int]
    xnack: Optional[bool]
    sramecc: Optional[bool]
    addressable_sgprs: Optional[int]
    total_sgprs: Optional[int]
    sgpr_alloc_granule: Optional[int]
    max_user_sgprs: Optional[int]
    addressable_vgprs: Optional[int]
    agprs: Optional[int]
    unified_register_file: Optional[bool]
    total_vgprs_wave64: Optional[int]
    total_vgprs_wave32: Optional[int]
    vgpr_alloc_granule_wave64: Optional[int]
    vgpr_alloc_granule_wave32: Optional[int]
    vgpr_encoding_granule_wave64: Optional[int]
    vgpr_encoding_granule_wave32: Optional[int]
    max_waves_per_simd: Optional[int]
    max_workgroup_size: Optional[int]
    max_lds_per_workgroup: Optional[int]
    lds_pool_bytes: Optional[int]
    lds_encoding_granule: Optional[int]
    lds_alloc_granule: Optional[int]
    architected_flat_scratch: Optional[bool]
    packed_workitem_id: Optional[bool]
    kernarg_preload: Optional[bool]
    aligned_vgpr_tuples: Optional[bool]
    workgroup_id_in_ttmp: Optional[bool]
    sgpr_init_bug: Optional[bool]
    user_sgpr_init16_bug: Optional[bool]
    features: Optional[list[str]]
    quirks: Optional[list[str]]
    llvm_version: Optional[int]
