"""Whether code loads on a device: target ids, bundles, whole packages and overrides."""

import zipfile

from support import Case, assemble, kernel, link, llvm, run, run_json


class Targets(Case):
    def test_it_says_why_not(self):
        for code, device, exit_code, says in [
            ("gfx90a", "MI250", 0, "yes: "),
            ("amdgcn-amd-amdhsa--gfx90a:xnack+", "MI250", 0, "yes, if XNACK is on"),
            ("gfx90a:xnack+", "MI250:xnack-", 1, "needs XNACK on"),
            ("gfx906:sramecc-", "gfx906:sramecc+", 1, "needs SRAM ECC off"),
            ("gfx1100", "gfx1101", 1, "no other processor"),
            ("gfx9-generic", "gfx942", 1, "gfx9-4-generic does"),
        ]:
            done = run("compat", code, device)
            self.assertEqual(done.returncode, exit_code)
            self.assertIn(says, done.stdout)

    def test_a_fat_binary(self):
        names = ["gfx11-generic", "gfx1100"]
        parts = [assemble(self.write("k.s", kernel(n, "")), self.folder / n, n) for n in names]
        parts = list(map(link, parts))
        targets = ",".join(f"hipv4-amdgcn-amd-amdhsa--{name}" for name in names)
        fat = self.folder / "fat"
        inputs = [f"--input={part}" for part in parts]
        llvm(
            "clang-offload-bundler", "--type=bc", f"--targets={targets}", *inputs, f"--output={fat}"
        )
        for device, chosen in (("gfx1100", "gfx1100"), ("gfx1102", "gfx11-generic")):
            self.assertTrue(run_json("compat", fat, device)["chosen"]["member"].endswith(chosen))
        self.assertRegex(run("compat", fat, "MI300X").stdout, "^no.*\n.*: gfx1100, gfx11-generic\n")
        reasons = run("compat", fat, "MI300X", "-v").stdout
        self.assertRegex(reasons, "^no.*\n  gfx1100: .*\n  gfx11-gen")
        unversioned = bytearray(parts[0].read_bytes())
        unversioned[51] = 0  # The top byte of e_flags.
        self.assertIn(
            "version 0", run("compat", self.write("v0.o", bytes(unversioned)), "navi31").stdout
        )

    def test_code_object_v2_for_gfx906_needs_sram_ecc_off(self):
        # AMDGPUUsage, "AMDGPU Code Object V2 Supported Processors and Fixed Target Feature
        # Settings".
        note = b"\4\0\0\0\x1b\0\0\0\3\0\0\0AMD\0\4\0\7\0\x09\0\0\0\0\0\0\0\6\0\0\0AMD\0AMDGPU\0\0"
        text = f'.section .note,"a",@note\n.byte {str(list(note))[1:-1]}\n.text\ns_endpgm\n'
        path = self.write("k.s", text)
        data = bytearray(link(assemble(path, self.folder / "k.o", "gfx906")).read_bytes())
        data[8], data[48:52] = 0, bytes(4)  # The ABI version and the flags of v2.
        path = self.write("v2.co", bytes(data))
        self.assertEqual(run("compat", path, "gfx906:sramecc-").returncode, 0)
        self.assertIn("needs SRAM ECC off", run("compat", path, "gfx906:sramecc+").stdout)


class Packages(Case):
    def code(self, path, target, name="k", body="", **settings):
        source = self.write("source.txt", kernel(target, body, name=name, **settings))
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        return link(assemble(source, self.folder / path, target))

    def bundle(self, name, targets):
        ids = ",".join(f"hipv4-amdgcn-amd-amdhsa--{target}" for target in targets)
        inputs = [f"--input={self.code(target + '.o', target, name)}" for target in targets]
        output = self.folder / f"{name}.bundle"
        llvm(
            "clang-offload-bundler", "--type=bc", f"--targets={ids}", *inputs, f"--output={output}"
        )
        return output

    def library(self):
        """Three bundles, of which one has code for gfx1201."""
        text = '.section .hip_fatbin,"a"\n'
        for name, more in (("add", ["gfx1201"]), ("mul", []), ("sub", [])):
            text += f'.p2align 12\n.incbin "{self.bundle(name, ["gfx1100", *more])}"\n'
        path = self.folder / "libk.so"
        llvm("llvm-mc", "-triple=x86_64-linux", "-filetype=obj", "-o", path, stdin=text)
        return path

    def test_a_library_may_load_in_part(self):
        library = self.library()
        with zipfile.ZipFile(self.folder / "k.whl", "w") as wheel:
            wheel.write(library, "k/libk.so")
        self.write("site/k/libk.so", library.read_bytes())
        for path in (library, self.folder / "k.whl", self.folder / "site"):
            done = run("compat", path, "gfx1201")
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stdout, r"^in part(.*\n)+ +mul\n.*\n +sub\n$")
            self.assertEqual(run("compat", path, "RX 7900 XTX").returncode, 0)
        answers = run_json("compat", library, "gfx1100", "gfx1201,MI300X")["devices"]
        self.assertEqual([answer["answer"] for answer in answers], ["yes", "in part", "no"])
        self.assertEqual([item["name"] for item in answers[1]["missing_kernels"]], ["mul", "sub"])

    def test_without_a_device_it_lists_the_targets(self):
        self.assertRegex(
            run("compat", self.library()).stdout, r"gfx1100 +3 +3 +3 of 3\ngfx1201 +1 +1 +1 of 3"
        )

    def test_a_path_wins_over_a_name(self):
        self.code("gfx900", "gfx1100")
        self.assertEqual(run("compat", "gfx900", "gfx1100", cwd=self.folder).returncode, 0)
        self.assertEqual(run("compat", "gfx900", "gfx1100").returncode, 1)

    def test_each_device_has_its_own_files_in_a_tensile_folder(self):
        self.code("library/TensileLibrary_HH_gfx90a.co", "gfx90a", "half")
        self.code("library/TensileLibrary_DD_gfx90a.co", "gfx90a", "double")
        self.code("library/TensileLibrary_HH_gfx1100.co", "gfx1100", "half_wmma")
        for device, code in (("gfx90a", 0), ("gfx1100", 0), ("gfx1030", 1)):
            self.assertEqual(run("compat", self.folder / "library", device).returncode, code)

    def test_tensile_may_have_a_folder_for_each_device(self):
        self.code("library/gfx90a/TensileLibrary_DD_gfx90a.co", "gfx90a", "double")
        self.code("library/gfx1100/TensileLibrary_HH_gfx1100.co", "gfx1100", "half")
        self.assertEqual(run("compat", self.folder / "library", "gfx1100").returncode, 0)

    def test_other_files_that_are_named_for_a_device_may_lack_a_kernel(self):
        for index, layout in enumerate(["{0}/{1}.co", "{0}_{1}.co", "k_{1}_{0}.co"]):
            for target, name in (("gfx942", "add"), ("gfx942", "mul"), ("gfx1100", "add")):
                self.code(f"{index}/{layout.format(target, name)}", target, name)
            answers = run_json("compat", self.folder / str(index), "gfx942", "gfx1100")["devices"]
            missing = [[item["name"] for item in answer["missing_kernels"]] for answer in answers]
            self.assertEqual(missing, [[], ["mul"]], layout)

    def test_a_kernel_is_not_missing_if_another_loose_file_has_it(self):
        for folder, target in (("a", "gfx942"), ("b", "gfx1100")):
            self.write(f"cache/{folder}/add.hsaco", self.bundle("add", [target]).read_bytes())
        self.assertEqual(run("compat", self.folder / "cache", "gfx1100").returncode, 0)

    def test_an_unlinked_object_loads_nowhere_unless_it_is_named_as_a_linkers_input(self):
        source = self.write("k.s", kernel("gfx942", ""))
        for name, code, says in (("k.hsaco", 1, "no: it has not been linked"), ("k.o", 0, "yes")):
            done = run("compat", assemble(source, self.folder / name, "gfx942"), "gfx942")
            self.assertEqual((done.returncode, done.stdout[: len(says)]), (code, says))

    def test_an_executable_with_no_segment_loads_nowhere(self):
        data = bytearray(self.code("k.hsaco", "gfx942").read_bytes())
        data[16], data[32:40], data[54:58] = 2, bytes(8), bytes(4)  # ET_EXEC, with no segment.
        done = run("compat", self.write("bad.hsaco", bytes(data)), "gfx942")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "^no: it has no loadable segment")

    def test_a_damaged_part_gives_no_answer(self):
        self.code("p/a.co", "gfx1100")
        self.write("p/b.co", self.code("b.o", "gfx1100").read_bytes()[:100])
        done = run("compat", self.folder / "p", "gfx1100")
        self.assert_refused(done, "b.co")
        self.assertEqual(done.stdout, "")

    def against(self, built_for, device, body="", **settings):
        answer = run_json("compat", self.code("k.co", built_for, "k", body, **settings), device)
        (override,) = answer["overrides"]
        self.assertEqual((answer["answer"], override["kernels_examined"]), ("no", 1))
        return [finding["rule"] for finding in override["findings"]]

    def test_what_speaks_against_an_override(self):
        dot = "v_dot2_f32_f16 v0, v1, v2, v3"
        self.assertEqual(self.against("gfx1012", "gfx1010", dot), ["missing-instruction"])
        self.assertEqual(self.against("gfx1012", "gfx1011", dot), [])
        # gfx1100 has 1,536 VGPRs for waves of 32, and gfx1103 has 1,024.
        large = dict(next_free_vgpr=192, wavefront_size32=1)
        metadata = dict(reqd_workgroup_size=[1024, 1, 1], max_flat_workgroup_size=1024)
        self.assertEqual(
            self.against("gfx1100", "gfx1103", metadata=metadata, **large), ["launch-limit"]
        )
        self.assertEqual(self.against("gfx1100", "gfx1101", metadata=metadata, **large), [])
        # RDNA3 does not wait for a transcendental result, and RDNA3.5 does.
        early = "v_exp_f32 v1, v0\nv_add_f32 v2, v1, v1"
        self.assertEqual(self.against("gfx1150", "gfx1103", early), ["hazard"])
        self.assertEqual(self.against("gfx1100", "gfx1103", early), [])

    def test_an_override_is_never_called_safe_nor_offered_across_instruction_sets(self):
        path = self.code("k.co", "gfx1030")
        text = run("compat", path, "gfx1031").stdout
        self.assertRegex(text, r"HSA_OVERRIDE_GFX_VERSION=10.3.0 .*\n.*none was run")
        for device in ("gfx1010", "gfx1100", "gfx906"):
            self.assertNotIn("OVERRIDE", run("compat", path, device).stdout)
        for code, device in (("gfx90a", "gfx908"), ("gfx942", "gfx950"), ("gfx906", "gfx90a")):
            self.assertNotIn("OVERRIDE", run("compat", code, device).stdout)

    def test_native_honours_the_override(self):
        self.write(
            "class/kfd/kfd/topology/nodes/1/properties",
            "simd_count 24\ngfx_target_version 110003\n",
        )
        for value, code in (("", 1), ("11.0.0", 0), ("11.0.2", 1)):
            env = {"GCNREGS_SYSFS": str(self.folder), "HSA_OVERRIDE_GFX_VERSION": value}
            self.assertEqual(run("compat", "gfx1100", "native", env=env).returncode, code)
