"""The hazards that need more than a pair of instructions, or another cure than wait states.

llc prints each piece of machine IR twice: as it is, and after the passes that cure hazards. The
first must get a finding of the row's name, and the second none.
"""

import re

from support import Case, in_parallel, kernel, llvm, run, run_json
from test_hazard_rows import E, ME, READ_V1, S03, SET_EXEC, SET_V1, V01, V23, mfma, regs

V45, S45 = regs("v", 4, 2), regs("s", 4, 2)
DOUBLE_MATRIX = mfma("F64_4X4X4F64", 0, 2, V23)
STORE_V1 = f"GLOBAL_STORE_DWORD {V45}, $vgpr1, 0, 0, {E}"
BRANCH = "S_CBRANCH_VCCZ %bb.1, implicit $vcc"
MODE = "implicit-def $mode, implicit $mode"
PARAMETER_LOAD = f"$vgpr1 = LDS_PARAM_LOAD 0, 0, {{}}, implicit $m0, {E}"
SAMPLE = f"{regs('v', 8, 4)} = IMAGE_SAMPLE_D_V4_V6_nsa_gfx10 " + "$vgpr0, $vgpr2, " * 3
SAMPLE += f"{regs('s', 8, 8)}, {S03}, 15, 1, 0, 0, 0, 0, 0, 0, 0, {E} :: (load (s128))"

ROWS = {
    "exec-then-value": ("gfx942", SET_EXEC, f"$vgpr2 = V_NOT_B32_e32 $exec_lo, {E}"),
    "sgpr-then-scalar-buffer-load": (
        "gfx600",
        "$sgpr0 = S_MOV_B32 0",
        f"$sgpr8 = S_BUFFER_LOAD_DWORD_IMM {S03}, 0, 0",
    ),
    "double-matrix-then-fma": (
        "gfx90a",
        DOUBLE_MATRIX,
        f"{V01} = V_FMA_F64_e64 0, {V45}, 0, {V45}, 0, {V45}, 0, 0, {ME}",
    ),
    "vgpr-across-double-matrix": ("gfx90a", SET_V1, DOUBLE_MATRIX, STORE_V1),
    "half-vcc-then-branch": ("gfx900", "$vcc_lo = S_MOV_B32 0", BRANCH),
    "scalar-load-then-vcc-branch": (
        "gfx700",
        f"$sgpr8 = S_LOAD_DWORD_IMM {S45}, 0, 0",
        "$vcc = S_MOV_B64 0",
        BRANCH,
    ),
    "float-atomic-then-denorm-mode": (
        "gfx1010",
        f"GLOBAL_ATOMIC_FMAX {V01}, $vgpr2, 0, 0, {E}",
        f"S_DENORM_MODE 0, {MODE}",
    ),
    "valu-then-parameter-load": ("gfx1100", READ_V1, PARAMETER_LOAD.format(15)),
    "memory-then-parameter-load": ("gfx1100", STORE_V1, PARAMETER_LOAD.format(0)),
    "scratch-base-forwarding": (
        "gfx1250",
        "$sgpr102 = S_MOV_B32 0",
        "$sgpr0 = S_MOV_B32 $src_flat_scratch_base_lo",
    ),
    "memory-then-atomic": (
        "gfx1250",
        f"S_SETREG_IMM32_B32 1, 1601, {MODE}",
        STORE_V1,
        f"GLOBAL_ATOMIC_ADD {V23}, $vgpr0, 0, 0, {E} :: (load store monotonic (s32), addrspace 1)",
    ),
    "clause-overwrites-source": (
        "gfx906:xnack+",
        f"$sgpr8 = S_LOAD_DWORD_IMM {S45}, 0, 0",
        f"$sgpr4 = S_LOAD_DWORD_IMM {regs('s', 0, 2)}, 0, 0",
    ),
    "shift-by-last-vgpr": ("gfx90a", f"{V01} = V_LSHRREV_B64_e64 $vgpr31, {V23}, {E}"),
    "trap-status-then-return": ("gfx900", f"S_SETREG_B32 $sgpr0, 3, {MODE}", f"S_RFE_B64 {S45}"),
    "address-list-then-buffer": (
        "gfx1010",
        SAMPLE,
        f"$vgpr1 = BUFFER_LOAD_DWORD_OFFSET {S03}, 0, 2, 0, 0, {E}",
    ),
    "export-priority": (
        "gfx1150",
        f"EXP 12, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15, {E}",
        READ_V1,
    ),
    "arrive-without-waits": (
        "gfx1250",
        "DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 $vgpr1, 0, 0, implicit-def $asynccnt, "
        f"implicit $asynccnt, {E}",
    ),
    "status-read-without-wait": ("gfx1250", "$sgpr0 = S_GETREG_B32 2, implicit $mode"),
    "mode-write-without-nops": ("gfx1250", SET_V1, f"S_SETREG_B32 $sgpr0, 1, {MODE}"),
}


def printed(row, start):
    """What llc prints for a row if it runs only the passes from `start` on."""
    target, *lines = ROWS[row]
    processor, *features = target.split(":")
    body = "".join(f"    {line}\n" for line in lines)
    text = "---\nname: k\nmachineFunctionInfo: {isEntryFunction: true}\n"
    text += f"body: |\n  bb.0:\n{body}  bb.1:\n    S_ENDPGM 0\n...\n"
    flags = ["-mtriple=amdgcn", f"-mcpu={processor}", f"-start-before={start}"]
    flags += [f"-mattr={feature[-1]}{feature[:-1]}" for feature in features]
    output = llvm("llc", "-x", "mir", *flags, stdin=text)
    code = re.search(r"^k:(.*?s_endpgm)", output, re.S | re.M)[1]
    return kernel(target, code, next_free_vgpr=32)


class Cures(Case):
    def causes(self, source):
        findings = self.findings(source, "--enable", "strict-hazard")
        self.assertNotIn("assembler", [finding["rule"] for finding in findings], findings)
        return [finding["cause"] for finding in findings if finding["rule"].endswith("hazard")]

    def test_llvm_cures_just_what_is_reported(self):
        def both(row):
            return printed(row, "branch-relaxation"), printed(row, "si-memory-legalizer")

        for row, (bare, cured) in zip(ROWS, in_parallel(both, ROWS)):
            with self.subTest(row):
                self.assertEqual(self.causes(bare), [row], bare)
                self.assertEqual(self.causes(cured), [], cured)

    def test_the_rows_that_llc_cannot_show(self):
        """tests/data/facts/hazard-ledger.tsv has their sources."""
        sample = "image_sample_d v[8:11], [v0, v2, v4, v6, v1, v3], s[8:15], s[0:3] dmask:15 dim:2D"
        set_mode = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 4, 2), 1"
        for row, target, before, cure, after in [
            (
                "interpolation-then-read-lane",
                "gfx600",
                "v_interp_mov_f32 v1, p0, attr0.x",
                "s_nop 0",
                "v_readfirstlane_b32 s0, v1",
            ),
            ("exec-then-address-list", "gfx1030", "s_mov_b32 exec_lo, -1", "s_nop 0", sample),
            ("branch-by-0x3f", "gfx1010", ".long 0xbf85003f", None, ".fill 64, 4, 0xbf800000"),
            ("instruction-prefetch", "gfx1010", "s_inst_prefetch 1", None, ""),
            ("banks-after-mode-write", "gfx1250", set_mode, "s_nop 0", "s_set_vgpr_msb 0"),
        ]:
            with self.subTest(row):
                self.assertEqual(self.causes(kernel(target, f"{before}\n{after}")), [row])
                near_miss = (
                    kernel(target, f"{before}\n{cure}\n{after}")
                    if cure
                    else kernel("gfx1030", f"{before}\n{after}")
                )
                self.assertEqual(self.causes(near_miss), [])


class NotChecked(Case):
    def test_the_summary_names_what_no_rule_covers(self):
        for target, line, subject in [
            ("gfx900", "s_setvskip s0, s1", "s_setvskip"),
            ("gfx1201", "s_setreg_b32 hwreg(26, 0, 2), s0", "mode that is set from an SGPR"),
        ]:
            flags = ["check", "-", "--disable", "uninitialized-read,over-declared"]
            source = kernel(target, line)
            done = run(*flags, stdin=source)
            self.assertRegex(done.stdout + done.stderr, f"no findings.*; not checked: .*{subject}")
            self.assertIn(subject, run_json(*flags, stdin=source)["summary"]["not_checked"][0])
        self.assertEqual(run_json(*flags, stdin=kernel(target, ""))["summary"]["not_checked"], [])
