"""A shipped library, against its compiler's metadata. GCNREGS_ROCRAND names librocrand.so."""

import os
import struct
import unittest
from pathlib import Path

import oracle
from support import Case, run_json

LIBRARY = os.environ.get("GCNREGS_ROCRAND")


def compiler_counts(library):
    """.vgpr_count by the id of the bundle's entry, and the kernel."""
    start, counts = library.index(b"__CLANG_OFFLOAD_BUNDLE__"), {}
    at = start + 32
    for _ in range(struct.unpack_from("<Q", library, start + 24)[0]):
        offset, size, length = struct.unpack_from("<QQQ", library, at)
        entry, at = library[at + 24 : at + 24 + length].decode(), at + 24 + length
        if size:
            sections = oracle.read_elf(library[start + offset : start + offset + size])[1]
            for values in oracle.read_metadata(sections).values():
                counts[entry, values[".name"]] = values[".vgpr_count"]
    return counts


@unittest.skipUnless(LIBRARY, "GCNREGS_ROCRAND is not set")
class RocRand(Case):
    def test_nothing_is_wrong_or_unread(self):
        result = run_json("check", LIBRARY, "--disable", "over-declared")
        self.assertEqual(result["findings"] + result["failures"], [])
        self.assertEqual(result["summary"]["code_objects"], 7)

    def test_vgpr_totals_are_the_compilers(self):
        totals = {}
        for kernel in run_json("report", LIBRARY)["kernels"]:
            vgprs, agprs = kernel["referenced"]["vgprs"], kernel["referenced"]["agprs"]
            shared = agprs and kernel["accum_offset"]
            key = kernel["member"].split("/")[-1], kernel["name"]
            totals[key] = kernel["accum_offset"] + agprs if shared else max(vgprs, agprs)
        self.assertGreater(len(totals), 100)
        self.assertEqual(totals, compiler_counts(Path(LIBRARY).read_bytes()))
