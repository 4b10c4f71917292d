"""Each kind of container, built by clang and its tools, with a fault planted inside."""

import csv
import io
import os
import pty
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

from support import GCNREGS, KERNELS, LLVM_VERSION, Case, kernel, llvm, llvm_path, run, run_json

SOURCE = KERNELS / "planted.hip"
TARGETS = ["gfx906", "gfx1100"]
SCRATCH = tempfile.TemporaryDirectory()
BUILT = Path(SCRATCH.name)


def hip(output, *flags, targets=TARGETS):
    arches = [f"--offload-arch={target}" for target in targets]
    language = ["-x", "hip", "-nogpuinc", "-nogpulib", "-O2", "-w"]
    llvm("clang", *language, *arches, *flags, SOURCE, "-o", BUILT / output)
    return BUILT / output


def bundle(output, inputs, *flags, version=3):
    """`inputs` are files by the ids of their entries."""
    entries = {"host-x86_64-unknown-linux-gnu-": os.devnull, **inputs}
    subprocess.run(
        [llvm_path("clang-offload-bundler"), "--type=bc", f"--targets={','.join(entries)}", *flags]
        + [f"--input={path}" for path in entries.values()]
        + [f"--output={BUILT / output}"],
        env={**os.environ, "COMPRESSED_BUNDLE_FORMAT_VERSION": str(version)},
        check=True,
    )
    return (BUILT / output).read_bytes()


def objects():
    return {f"hipv4-amdgcn-amd-amdhsa--{target}": BUILT / f"{target}.co" for target in TARGETS}


def compressed(plain, version, method):
    """The bundler writes neither version 1 nor, when it has zstd, zlib."""
    data = zlib.compress(plain) if method == 0 else bundle("z", objects(), "--compress")[32:]
    total = len(data) + {1: 20, 2: 24, 3: 32}[version]
    sizes = {1: ("<I", len(plain)), 2: ("<II", total, len(plain)), 3: ("<QQ", total, len(plain))}
    return (
        b"CCOB"
        + struct.pack("<HH", version, method)
        + struct.pack(*sizes[version])
        + bytes(8)
        + data
    )


def setUpModule():
    for target in TARGETS:
        hip(f"{target}.co", "--cuda-device-only", "--no-gpu-bundle-output", "-c", targets=[target])
    hip("host.o", "-c", "-fPIC", "--no-offload-new-driver")


def tearDownModule():
    SCRATCH.cleanup()


class Containers(Case):
    def assert_planted(self, path, copies=1, member=""):
        result = run_json("check", path)
        self.assertEqual(result["failures"], [])
        self.assertEqual(
            sorted((item["kernel"], item["rule"], item["target"]) for item in result["findings"]),
            sorted([("faulty", "vgpr-overflow", target) for target in TARGETS] * copies),
        )
        self.assertEqual(result["summary"]["kernels"], 4 * copies)
        members = [item["location"]["member"] for item in result["findings"]]
        self.assertEqual(len(set(members)), len(members))
        self.assertIn(member, members[-1])

    def test_bundles_plain_and_compressed(self):
        plain = bundle("plain", objects())
        forms = [plain] + [bundle("z", objects(), "--compress", version=v) for v in (2, 3)]
        forms += [compressed(plain, version, method) for version in (1, 2, 3) for method in (0, 1)]
        for index, form in enumerate(forms):
            with self.subTest(index):
                self.assert_planted(self.write("one", form), member="amdhsa--gfx")
                self.assert_planted(self.write("three", form + bytes(77) + form + form), 3, "#3/")

    def test_host_objects_libraries_and_archives(self):
        self.assert_planted(BUILT / "host.o", member=".hip_fatbin/hip")
        other = hip(
            "other.o", "-c", "-fPIC", "--no-offload-new-driver", "--offload-compress", "-cuid=2"
        )
        library = self.folder / "lib.so"
        llvm("ld.lld", "-shared", "-z", "muldefs", BUILT / "host.o", other, "-o", library)
        self.assert_planted(library, 2, ".hip_fatbin#2/")
        notes = self.write("notes.txt", "odd")
        llvm("llvm-ar", "rc", self.folder / "inner.a", notes, other)
        llvm("llvm-ar", "rc", self.folder / "outer.a", BUILT / "host.o", self.folder / "inner.a")
        self.assert_planted(self.folder / "outer.a", 2, "inner.a/other.o/.hip_fatbin/")
        llvm("llvm-ar", "rcT", self.folder / "thin.a", other)
        self.assert_planted(self.folder / "thin.a")

    def test_windows(self):
        built = hip("win.obj", "-c", "--no-offload-new-driver", "--target=x86_64-pc-windows-msvc")
        self.assert_planted(built, member=".hip_fatbin")
        library = self.folder / "k.dll"
        llvm("lld-link", "-dll", "-noentry", "-force", "-opt:noref", built, f"-out:{library}")
        self.assert_planted(library, member=".hip_fat")

    def test_offload_binaries(self):
        packed = self.folder / "packed"
        images = [f"--image=file={BUILT}/{t}.co,triple=amdgcn-amd-amdhsa,arch={t}" for t in TARGETS]
        llvm("clang-offload-packager", *images, "-o", packed)
        # Version 1 takes a binary for each image, and version 2 has one for all.
        second = "#2/" if LLVM_VERSION < 23 else ""
        self.assert_planted(packed, member=f"{second}amdgcn-amd-amdhsa--gfx1100")
        host = self.folder / "host.o"
        embed = ["-Xclang", f"-fembed-offload-object={packed}"]
        llvm("clang", "-c", "-x", "c", os.devnull, *embed, "-o", host)
        self.assert_planted(host, member=f".llvm.offloading{second or '/'}")

    def test_bitcode_and_spirv_are_skipped_with_the_reason(self):
        for driver in ("--offload-new-driver", "--no-offload-new-driver"):
            done = run("check", hip("rdc.o", "-c", "-fgpu-rdc", driver))
            self.assert_refused(done, "LLVM bitcode", "no AMD GPU machine code")
        spirv = self.write("k.spv", b"\x03\x02\x23\x07" + bytes(16))
        bundle("mixed", {**objects(), "hip-spirv64-amd-amdhsa--amdgcnspirv": spirv})
        result = run_json("check", BUILT / "mixed")
        self.assertEqual(result["summary"]["kernels"], 4)
        self.assertIn("SPIR-V", result["skipped"][0]["reason"])

    def test_selection(self):
        result = run_json("report", BUILT / "host.o", "-d", "gfx1100", "--kernel", "^so")
        self.assertEqual(
            [(k["name"], k["target"]) for k in result["kernels"]], [("sound", "gfx1100")]
        )
        self.assert_refused(run("check", BUILT / "host.o", "-d", "gfx942"), "gfx1100, gfx906")

    def test_damage_is_named_and_the_rest_is_checked(self):
        plain = bundle("plain", objects())
        packed = bundle("z", objects(), "--compress")
        llvm("llvm-ar", "rc", self.folder / "lib.a", *objects().values())
        second = plain.rindex(b"\x7fELF")
        host = (BUILT / "host.o").read_bytes()
        for contents, member, kernels in [
            (plain[:-100], "--gfx1100", 2),
            (plain[:second] + b"junk" + plain[second + 4 :], "--gfx1100", 2),
            (packed[:60] + bytes(40) + packed[100:] + plain, "#1", 4),
            (packed[:24] + b"bad hash" + packed[32:] + plain, "#1", 4),
            (plain + bytes(8) + b"junk" + plain, "#2", 8),
            ((self.folder / "lib.a").read_bytes()[:-100], "gfx1100.co", 2),
            (host[:-300], "", 4),
        ]:
            with self.subTest(member):
                result = run_json("check", self.write("broken", contents))
                self.assertIn(member, " ".join(item["member"] or "" for item in result["failures"]))
                self.assertTrue(result["failures"])
                self.assertEqual(result["summary"]["kernels"], kernels)

    def test_the_expanded_size_is_limited(self):
        huge = b"CCOB" + struct.pack("<HHQQ8x", 3, 1, 40, 1 << 40) + bytes(8)
        self.assert_refused(run("check", self.write("huge", huge)), "--max-size")

    def test_dwarf_gives_the_source_line(self):
        lines = SOURCE.read_text().splitlines()
        expected = [
            1 + ["// The " + mark in line for line in lines].index(True)
            for mark in ("fault", "call")
        ]
        for finding in run_json("check", hip("debug.o", "-c", "-g"))["findings"]:
            notes = [note["location"] for note in finding["notes"] if note["location"]["line"]]
            self.assertEqual([note["line"] for note in notes], expected)
            self.assertEqual(notes[0]["file"], str(SOURCE))
        self.assertIn("planted.hip:", run("check", BUILT / "debug.o").stdout)


class Report(Case):
    def setUp(self):
        super().setUp()
        for name, count, spills in [("small", 8, 0), ("large", 66, 3), ("middle", 30, 0)]:
            body = f"v_mov_b32 v{count - 1}, 0"
            metadata = {"vgpr_spill_count": spills}
            self.write(f"={name}|.s", kernel("gfx906", body, metadata, name, next_free_vgpr=count))

    def test_sorting_and_the_summary(self):
        result = run_json("report", self.folder, "--sort", "waves", "--top", 2)
        self.assertEqual([item["name"] for item in result["kernels"]], ["large", "middle"])
        self.assertEqual(
            [(row["kernels"], row["with_spills"]) for row in result["targets"]], [(3, 1)]
        )
        # 256 VGPRs make 4 waves of 64.
        self.assertEqual(list(result["kernels"][0]["next_wave"].values()), [4, 2, 0, 0, True])

    def test_names_stay_text_in_csv_and_markdown(self):
        text = run("report", ".", "--format", "csv", "--top", 1, cwd=self.folder).stdout
        (row,) = csv.DictReader(io.StringIO(text))
        self.assertEqual(
            [row[key] for key in ("file", "vgprs", "spills")], ["'=large|.s", "66", "3"]
        )
        text = run("report", ".", "--format", "markdown", cwd=self.folder).stdout
        self.assertIn("| 2 VGPRs | =large\\|.s | large |", text)

    def test_a_terminal_sees_progress(self):
        os.mkfifo(self.folder / "slow")
        ours, theirs = pty.openpty()
        command = [GCNREGS, "check", self.folder / "slow", "--timeout", "2"]
        subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm"})
        self.assertIn(b"0 of 1 files", os.read(ours, 4096))
        os.close(ours)
        os.close(theirs)
