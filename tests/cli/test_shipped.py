"""What projects ship: AOTriton's images, SPIR-V, kpacks, and trees whose sources include others."""

import json
import lzma
import struct

from support import DATA, Case, assemble, kernel, link, run, run_json

TRIALS = DATA / "trials"


def aks2(images, left_out=0):
    """Takes (name, LDS bytes, work-items, code object). The layout follows aotriton's aks2.py."""
    directory = blobs = b""
    for name, lds, threads, image in images:
        directory += struct.pack("<5I", lds, threads, len(blobs), len(image), len(name) + 1)
        directory += name.encode() + b"\0"
        blobs += image
    header = struct.pack("<3I", len(directory + blobs), len(images) - left_out, len(directory))
    return b"AKS2" + header + lzma.compress(directory + blobs)


class Aotriton(Case):
    def image(self, body):
        source = self.write("k.s", kernel("gfx942", body).replace("k:", ".p2align 8\nk:"))
        return link(assemble(source, self.folder / "k.co", "gfx942")).read_bytes()

    def test_each_image_is_checked_with_its_launch(self):
        images = [("good", 32768, 256, self.image("")), ("failed", 0, 0, b"")]
        path = self.write("a.aks2", aks2(images + [("bad", 0, 0, self.image("v_mov_b32 v9, 0"))]))
        findings = run_json("check", path)["findings"]
        found = [(finding["rule"], finding["location"]["member"]) for finding in findings]
        self.assertEqual(found, [("vgpr-overflow", "bad")])
        good = run_json("report", path)["kernels"][0]
        self.assertEqual(good["launch_config"], {"lds_bytes": 32768, "workgroup_size": [256]})
        self.assertEqual(good["occupancy"]["waves_per_simd"], 2)  # Two groups fit in 64 KiB.

    def test_damage_is_a_failure(self):
        images = [(name, 0, 0, self.image("")) for name in "ab"]
        whole = aks2(images)
        for damaged in (aks2(images, left_out=1), whole[:-40], whole[:12], b"\0" * 99):
            self.write("lib/a.aks2", damaged)
            self.assert_refused(run("check", self.folder / "lib"), "a.aks2")

    def test_a_wheel_that_lacks_the_images_for_a_device_loads_in_part(self):
        answer = run_json("compat", TRIALS / "aotriton-images/pkg.whl", "gfx1030")
        self.assertEqual(answer["answer"], "in part")


class Spirv(Case):
    def test_it_serves_only_where_no_machine_code_loads(self):
        bundle = TRIALS / "spirv-fallback/k.hipfb"
        (native,) = run_json("compat", bundle)["targets"]
        for device, compiled in [(native["target"], 0), ("gfx1100", 1)]:
            answer = run_json("compat", bundle, device)
            self.assertEqual((answer["answer"], answer["parts_from_spirv"]), ("yes", compiled))


class Folders(Case):
    def test_a_source_that_no_check_includes_is_judged_alone(self):
        self.write("src/part.s", "v_mov_b32 v[last], 0\n")
        for condition, rules in [(1, ["vgpr-overflow"]), (0, ["assembler"])]:
            body = f'last = 9\n.if {condition}\n.include "part.s"\n.endif'
            self.write("src/k.s", kernel("gfx900", body))
            found = run_json("check", self.folder / "src", "-d", "gfx900")["findings"]
            self.assertEqual([finding["rule"] for finding in found], rules)

    def test_an_included_source_with_its_own_kernel_is_checked_alone_too(self):
        self.write("base.s", kernel("gfx900", ".ifndef FAST\nv_mov_b32 v9, 0\n.endif"))
        self.write("fast.s", 'FAST = 1\n.include "base.s"\n')
        for paths in (["."], ["--changed-files", "base.s"]):
            self.assertIn("vgpr-overflow", run("check", *paths, cwd=self.folder).stdout)

    def test_a_typo_in_a_preprocessed_source_does_not_fail_its_parts(self):
        self.write("part.s", "v_mov_b32 v0, 0\n")
        self.write("k.S", kernel("gfx900", '#include "part.s"\nv_mvo'))
        self.assertEqual(run_json("check", self.folder)["failures"], [])

    def test_sources_that_include_each_other_are_not_passed_over(self):
        for name, other in ("ab", "ba"):
            guarded = f'.ifndef {name}\n{name} = 1\n.include "{other}.s"\nv_mvo\n.endif\n'
            self.write(f"src/{name}.s", guarded)
        self.assertEqual(run("check", self.folder / "src", "-d", "gfx900").returncode, 1)

    def test_paths_for_github_count_from_the_root_of_the_repository(self):
        (self.folder / ".git").mkdir()
        (build := self.folder / "build").mkdir()
        self.write("src/k.s", kernel("gfx900", "v_mov_b32 v9, 0"))
        text = run("check", "../src/k.s", "--format", "github", cwd=build).stdout
        self.assertIn(",file=src/k.s,line=4", text)
        sarif = json.loads(run("check", "../src/k.s", "--format", "sarif", cwd=build).stdout)
        (place,) = sarif["runs"][0]["results"][0]["locations"]
        self.assertEqual(place["physicalLocation"]["artifactLocation"]["uri"], "src/k.s")


class Names(Case):
    def test_groups_and_bare_pci_ids(self):
        self.assertEqual(run("info", "744c", "--field", "processor").stdout, "gfx1100\n")
        self.assertEqual(run("info", "6800", "--field", "processor").stdout, "gfx1030\n")
        for group in ("gfx110X", "gfx110X-all"):
            grid = run_json("check", "-", "-d", group, stdin="v_mov_b32 v0, 0\ns_endpgm\n")["grid"]
            self.assertEqual([one["device"] for one in grid], [f"gfx110{n}" for n in range(4)])
