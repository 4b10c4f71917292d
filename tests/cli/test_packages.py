"""Zip, tar and kpack files, and libraries whose code lies beside them."""

import gzip
import io
import random
import struct
import tarfile
import zipfile

from support import Case, assemble, kernel, llvm, run, run_json

FAULTY = kernel("gfx906", "v_mov_b32 v200, 0")


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tar_of(members, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def packed(value):
    """As MessagePack."""
    if isinstance(value, dict):
        return bytes([0x80 + len(value)]) + b"".join(
            packed(k) + packed(v) for k, v in value.items()
        )
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(packed, value))
    if isinstance(value, str):
        return bytes([0xD9, len(value)]) + value.encode()
    return b"\xcf" + struct.pack(">Q", value)


def kpack_of(code_object, compresses):
    """The layout is that of rocm_kpack's kpack.py. A zstd frame may hold a raw block (RFC 8878)."""
    table = {"toc": {"lib/libk.so#0": {"gfx906": {"type": "hsaco", "ordinal": 0}}}}
    if compresses:
        size = len(code_object)
        frame = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", size)
        frame += struct.pack("<I", size << 3 | 1)[:3] + code_object
        body = struct.pack("<II", 1, len(frame)) + frame
        table.update(compression_scheme="zstd-per-kernel", zstd_offset=64, zstd_size=len(body))
    else:
        body = code_object
        table.update(compression_scheme="none", blobs=[{"offset": 64, "size": len(body)}])
    return struct.pack("<4sIQ", b"KPAK", 1, 64 + len(body)).ljust(64, b"\0") + body + packed(table)


class Packages(Case):
    def setUp(self):
        super().setUp()
        self.good = assemble(self.write("k.s", FAULTY), self.folder / "k.co", "gfx906")
        self.code = self.good.read_bytes()

    def members_with_findings(self, path, *flags):
        result = run_json("check", path, *flags)
        self.assertEqual(result["failures"], [])
        return [finding["location"]["member"] for finding in result["findings"]]

    def test_each_kind_gives_the_counts_of_its_code_object(self):
        members = {"pkg/__init__.py": b"s_count = 1\n", "pkg/k.co": self.code}
        large = self.code + random.Random(1).randbytes(1 << 20)
        files = {
            "k.whl": (zip_of(members), "pkg/k.co"),
            "large.whl": (zip_of({**members, "pkg/k.co": large}), "pkg/k.co"),
            "stored.zip": (zip_of(members, zipfile.ZIP_STORED), "pkg/k.co"),
            "nested.zip": (zip_of({"a.tar.gz": tar_of(members, "gz")}), "a.tar.gz/pkg/k.co"),
            "k.co.gz": (gzip.compress(self.code), None),
            "plain.kpack": (kpack_of(self.code, False), "lib/libk.so#0/gfx906"),
            "zstd.kpack": (kpack_of(self.code, True), "lib/libk.so#0/gfx906"),
        }
        for compression in ("", "gz", "bz2", "xz"):
            files[f"k.tar.{compression}".rstrip(".")] = (tar_of(members, compression), "pkg/k.co")
        [expected] = run_json("report", self.good)["kernels"]
        for name, (data, member) in files.items():
            with self.subTest(name):
                path = self.write(f"all/{name}", data)
                same = {**expected, "file": str(path), "member": member}
                self.assertEqual(run_json("report", path)["kernels"], [same])
        self.write("all/model.pt", zip_of(members))
        self.assertEqual(len(self.members_with_findings(self.folder / "all")), len(files))

    def test_sources_in_an_archive(self):
        members = {"k.s": FAULTY, "notes.txt": FAULTY, "part.s": '.include "k.s"\n'}
        path = self.write("k.zip", zip_of(members))
        before = path.read_bytes()
        result = run_json("check", path, "--fix")
        [place] = [finding["location"] for finding in result["findings"]]
        self.assertEqual([place["file"], place["member"], place["line"]], [str(path), "k.s", 4])
        self.assertEqual([skipped["member"] for skipped in result["skipped"]], ["part.s"])
        self.assertEqual(path.read_bytes(), before)

    def test_damage_is_named_and_neighbours_are_checked(self):
        stored = zip_of({"a.co": self.code}, zipfile.ZIP_STORED)
        tar = tar_of({"a.co": self.code})
        zeros = {"zeros": bytes(3 << 20)}
        small = zip_of({f"{index}": bytes(1 << 19) for index in range(8)})
        deep = self.code
        for _ in range(6):
            deep = zip_of({"a.zip": deep})
        for name, data, cause in [
            ("cut.whl", stored[:-30], "cut off"),
            ("changed.whl", stored.replace(b"\x7fELF", b"\x7fELG"), "CRC"),
            ("wiped.whl", bytes(100), "damaged"),
            ("cut.tar", tar[:700], "cut off"),
            ("short.tar", tar[: 512 + -len(self.code) // 512 * -512], "end marker"),
            ("cut.tar.gz", gzip.compress(tar)[:-20], "cut off"),
            ("changed.tar.gz", gzip.compress(tar, 0).replace(b"\x7fELF", b"\x7fELG"), "checksum"),
            ("bomb.zip", zip_of(zeros), "--max-size"),
            ("bomb.tar.gz", tar_of(zeros, "gz"), "--max-size"),
            ("bomb.co.gz", gzip.compress(zeros["zeros"]), "--max-size"),
            ("nested.zip", zip_of({"a.zip": small}), "--max-size"),
            ("deep.zip", deep, "--max-nesting"),
            ("cut.kpack", kpack_of(self.code, True)[:-9], "cut off"),
            ("junk.kpack", kpack_of(b"junk", True), "no code object"),
        ]:
            with self.subTest(name):
                self.write(f"{name}.d/{name}", data)
                self.write(f"{name}.d/k.co", self.code)
                done = run("check", self.folder / f"{name}.d", "--max-size", 2, "--max-nesting", 4)
                self.assert_refused(done, name, cause)
                self.assertIn("k.co: +0x0", done.stdout)

    def test_the_rest_of_an_archive_is_read_after_a_bad_member(self):
        members = {"zeros": bytes(3 << 20), "cut.co": self.code[:200], "k.co": self.code}
        for name, data in [("k.zip", zip_of(members)), ("k.tgz", tar_of(members, "gz"))]:
            result = run_json("check", self.write(name, data), "--max-size", 2)
            self.assertEqual({fault["member"] for fault in result["failures"]}, {"zeros", "cut.co"})
            self.assertEqual(len(result["findings"]), 1)

    def host_library(self, name, source):
        path = self.write(name, "")
        llvm("llvm-mc", "-triple=x86_64-linux", "-filetype=obj", "-o", path, stdin=source)
        return path

    def test_a_library_says_where_its_code_lies(self):
        marker = packed({"kernel_name": "lib/libk.so", "kpack_search_paths": ["../.kpack/k.kpack"]})
        source = f'.section .rocm_kpack_ref,"a"\n.byte {",".join(map(str, marker))}\n'
        self.assert_refused(run("check", self.host_library("rocm/lib/libk.so", source)), "k.kpack")
        self.write("rocm/.kpack/k.kpack", kpack_of(self.code, True))
        self.assertEqual(self.members_with_findings(self.folder / "rocm"), ["lib/libk.so#0/gfx906"])

        library = self.host_library("usr/librocblas.so.4", "")
        self.assert_refused(run("check", library), "no AMD GPU code")
        self.write("usr/rocblas/4.0/library/TensileLibrary_gfx906.co", self.code)
        self.assert_refused(run("check", library), "usr/rocblas/4.0/library")


class NothingUnread(Case):
    def check(self, data, *flags, name="a.zip"):
        return run("check", self.write(name, data), *flags)

    def test_a_compressed_source_and_a_zip_after_a_script_are_read(self):
        inner = zip_of({"bad.s": FAULTY})
        for name, data in (
            ("bad.s.gz", gzip.compress(FAULTY.encode())),
            ("in.zip", b"#!/bin/sh\n" + inner),
            ("in.zip.gz", gzip.compress(inner)),
        ):
            self.assertIn("vgpr-overflow", self.check(zip_of({name: data})).stdout, name)
            self.assertIn("vgpr-overflow", self.check(data, name=name).stdout, name)

    def test_a_damaged_or_joined_zip_fails(self):
        inner, good = zip_of({"bad.s": FAULTY}), {"good.s": kernel("gfx906", "")}
        for member in (bytes(4) + inner[4:], bytes(4) + inner[4:-30]):
            self.assert_refused(self.check(zip_of({**good, "in.zip": member})), "in.zip", "damaged")
        self.assert_refused(self.check(inner + zip_of(good)), "several zip files were joined")
        stored = zip_of({"in.zip": zip_of(good), **good}, zipfile.ZIP_STORED)
        self.assertEqual(self.check(stored).returncode, 0)

    def test_an_archive_that_is_not_opened_counts_as_skipped(self):
        data = zip_of({"good.s": kernel("gfx906", ""), "more.bin": zip_of({"bad.s": FAULTY})})
        self.assertIn("1 skipped", self.check(data).stdout)

    def test_the_limit_of_size_holds_for_the_whole_container(self):
        for size in (400_000, 1_500_000):  # A large member of a zip file is a job of its own.
            members = {f"{n}.bin": bytes(size) for n in range(12)}
            members["k.s"] = kernel("gfx906", "").encode()
            for name, data in (("a.zip", zip_of(members)), ("a.tgz", tar_of(members, "gz"))):
                done = self.check(data, "--max-size", "2", name=name)
                self.assert_refused(done, "together expand to more than 2 MiB")
                self.assertEqual(done.stderr.count("error"), 1)
                self.assertEqual(self.check(data, "--max-size", "20", name=name).returncode, 0)

    def test_the_limit_of_time_holds_for_the_whole_container(self):
        slow = kernel("gfx906", ".rept 1000\n.rept 1000\n.rept 1000\ns_nop 0\n.endr\n.endr\n.endr")
        members = {f"{n}.s": slow + "\n" * (1 << 20) for n in range(30)}
        done = self.check(zip_of(members), "--timeout", "1", "--max-statements", "1000000000")
        self.assert_refused(done, "its members together were not done after 2 s")
        self.assertLess(done.stderr.count("error"), 10)
