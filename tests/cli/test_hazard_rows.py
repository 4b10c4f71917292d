"""Each row of the hazard table against what LLVM's own pass inserts into the pair."""

import re

from support import LLVM_VERSION, Case, in_parallel, llvm, run_json

GCN = "600 701 803 906 908 90a 942 950".split()
CDNA = GCN[-4:]
RDNA = "1010 1030 1100 1151 1201 1250".split()
E = "implicit $exec"
ME = f"implicit $mode, {E}"


def regs(file, first, count):
    return "$" + "_".join(f"{file}gpr{number}" for number in range(first, first + count))


def mfma(opcode, result, count, factor="$vgpr1", added=None):
    added = regs("a", result if added is None else added, count)
    sources = f"{factor}, {factor}, {added}, 0, 0, 0, {ME}"
    return f"{regs('a', result, count)} = V_MFMA_{opcode}_e64 {sources}"


S03, V01, V23 = regs("s", 0, 4), regs("v", 0, 2), regs("v", 2, 2)
SET_S4 = f"$sgpr4 = V_READFIRSTLANE_B32 $vgpr1, {E}"
SET_V1 = f"$vgpr1 = V_MOV_B32_e32 0, {E}"
SET_VCC = f"V_CMP_EQ_U32_e32 $vgpr0, $vgpr1, implicit-def $vcc, {E}"
SET_EXEC = f"V_CMPX_EQ_U32_e32 $vgpr0, $vgpr1, implicit-def $vcc, implicit-def $exec, {E}"
SET_EXEC32 = f"V_CMPX_EQ_U32_nosdst_e32 $vgpr0, $vgpr1, implicit-def $exec, {E}"
SET_M0 = "$m0 = S_MOV_B32 0"
READ_V1 = f"$vgpr2 = V_NOT_B32_e32 $vgpr1, {E}"
RCP = f"$vgpr1 = V_RCP_F32_e32 $vgpr0, {ME}"
LOAD = f"$vgpr2 = BUFFER_LOAD_DWORD_OFFSET {S03}, $sgpr4, 0, 0, 0, {E}"
STORE = f"BUFFER_STORE_DWORDX4_OFFSET {regs('v', 0, 4)}, {S03}, {{}}, 0, 0, 0, {E}"
DPP = f"$vgpr2 = V_MOV_B32_dpp $vgpr2, $vgpr1, 273, 15, 15, 0, {E}"
READ_LANE = "$sgpr5 = V_READLANE_B32 $vgpr1, $sgpr4"
DOT = f"$vgpr1 = V_DOT4_I32_I8 8, $vgpr0, 8, $vgpr0, 8, $vgpr1, 0, 0, 0, {E}"
READ_A0 = f"$vgpr3 = V_ACCVGPR_READ_B32_e64 $agpr0, {E}"
WRITE_A0 = f"$agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr1, {E}"
LOAD_A0 = f"$agpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, {E}"
STORE_A0 = f"GLOBAL_STORE_DWORD {V01}, $agpr0, 0, 0, {E}"
WMMA = "early-clobber {} = V_WMMA_F32_16X16X16_F16_threeaddr_w32 8, {}, "
WMMA += f"8, {regs('v', 8, 8)}, 8, 0, 0, 0, {E}"
SHAPES = [("F32_4X4X4F16", 4, V23), ("F32_16X16X16F16", 4, V23), ("F32_32X32X8F16", 16, V23)]
SHAPES += [("F32_4X4X1F32", 4, "$vgpr1"), ("F32_32X32X2F32", 16, "$vgpr1")]
DOUBLES = [("F64_4X4X4F64", 2, V23), ("F64_16X16X4F64", 8, V23)]

PAIRS = {
    "sgpr, vmem": (GCN, SET_S4, LOAD),
    "sgpr, smem": (GCN, SET_S4, f"$sgpr8 = S_LOAD_DWORD_IMM {regs('s', 4, 2)}, 0, 0"),
    "sgpr, lane select": (GCN, SET_S4, READ_LANE),
    "sgpr, value": (GCN, SET_S4, f"$vgpr2 = V_NOT_B32_e32 $sgpr4, {E}"),
    "vcc, mask": (GCN, SET_VCC, f"$vgpr2 = V_CNDMASK_B32_e32 0, $vgpr1, implicit $vcc, {E}"),
    "vcc, division": (
        GCN,
        SET_VCC,
        f"$vgpr2 = V_DIV_FMAS_F32_e64 0, $vgpr1, 0, $vgpr1, 0, $vgpr1, 0, 0, implicit $vcc, {ME}",
    ),
    "vcc, vccz": (GCN, SET_VCC, f"$vgpr2 = V_NOT_B32_e32 $src_vccz, {E}"),
    "exec, dpp": (GCN[2:], SET_EXEC, DPP),
    "exec, vmem": (GCN, SET_EXEC, LOAD),
    "exec, lane": (GCN, SET_EXEC, READ_LANE),
    "vgpr, dpp": (GCN[2:], SET_V1, DPP),
    "vgpr, old result of dpp": (GCN[2:], READ_V1, DPP),
    "vgpr, lane": (GCN, SET_V1, READ_LANE),
    "vgpr, swap": (
        ["950"],
        SET_V1,
        f"$vgpr0, $vgpr1 = V_PERMLANE16_SWAP_B32_e32 $vgpr0, $vgpr1, {E}",
    ),
    "wide store": (GCN[1:], STORE.format(0), SET_V1),
    "wide store with offset": (GCN[1:], STORE.format("$sgpr4"), SET_V1),
    "m0, message": (GCN, SET_M0, f"S_SENDMSG 1, {E}, implicit $m0"),
    "m0, index": (GCN, SET_M0, "$sgpr0 = S_MOVRELS_B32 $sgpr1, implicit $m0"),
    "m0, load to lds": (
        GCN,
        SET_M0,
        f"BUFFER_LOAD_DWORD_LDS_OFFSET {S03}, 0, 0, 0, 0, {E}, implicit $m0",
    ),
    "setreg, getreg": (
        GCN,
        "S_SETREG_B32 $sgpr0, 1, implicit-def $mode, implicit $mode",
        "$sgpr1 = S_GETREG_B32 1, implicit $mode",
    ),
    "transcendental": (GCN + RDNA, RCP, READ_V1),
    "dst_sel": (GCN[2:], f"$vgpr1 = V_MOV_B32_sdwa 0, $vgpr0, 0, 5, 0, 6, {E}", READ_V1),
    "dot": (GCN[3:], DOT, READ_V1),
    "dot, dot": (GCN[3:], DOT, DOT),
    "dot, matrix": (CDNA, DOT, mfma("F32_4X4X1F32", 0, 4)),
    "vgpr, matrix": (CDNA, SET_V1, mfma("F32_4X4X1F32", 0, 4)),
    "exec, matrix": (CDNA, SET_EXEC, mfma("F32_4X4X1F32", 0, 4)),
    "vgpr, agpr write": (CDNA, SET_V1, WRITE_A0),
    "agpr write, sum": (CDNA, WRITE_A0, mfma("F32_4X4X1F32", 0, 4)),
    "agpr write, read": (CDNA, WRITE_A0, READ_A0),
    "agpr read, memory": (CDNA, READ_A0, f"GLOBAL_STORE_DWORD {V01}, $vgpr3, 0, 0, {E}"),
    "other passes": (CDNA, mfma("F32_16X16X16F16", 0, 4, V23), mfma("F32_4X4X4F16", 0, 4, V23)),
    "vmem, scalar write": (RDNA[:4], LOAD, "$sgpr4 = S_MOV_B32 0"),
    "smem, valu write": (RDNA, f"$sgpr8 = S_LOAD_DWORD_IMM {regs('s', 4, 2)}, 0, 0", SET_S4),
    "exec read, write": (RDNA, "$sgpr0 = S_MOV_B32 $exec_lo", SET_EXEC32),
    "compare, permute": (
        RDNA[:5],
        SET_EXEC32,
        f"$vgpr2 = V_PERMLANE16_B32_e64 0, $vgpr1, 0, $sgpr0, 0, $sgpr1, $vgpr2, 0, {E}",
    ),
    "wmma": (
        RDNA[2:4],
        WMMA.format(regs("v", 16, 8), regs("v", 0, 8)),
        WMMA.format(regs("v", 24, 8), regs("v", 16, 8)),
    ),
}
for shape, size, factor in SHAPES + DOUBLES:
    targets = CDNA[1:] if (shape, size, factor) in DOUBLES else CDNA
    first = mfma(shape, 0, size, factor)
    apart = mfma(shape, 32, size, factor, added=0)
    own_factor = regs("a", 0, 2 if factor == V23 else 1)
    PAIRS[f"{shape}, same sum"] = (targets, first, first)
    PAIRS[f"{shape}, factor"] = (targets, first, mfma(shape, 32, size, own_factor))
    PAIRS[f"{shape}, read"] = (targets, first, READ_A0)
    PAIRS[f"{shape}, write"] = (targets, first, WRITE_A0)
    PAIRS[f"{shape}, write of the sum"] = (targets, apart, WRITE_A0)
    PAIRS[f"{shape}, store"] = (CDNA[1:], first, STORE_A0)
    PAIRS[f"{shape}, load"] = (CDNA[1:], first, LOAD_A0)
    for other, other_size, other_factor in (SHAPES[0], SHAPES[3], DOUBLES[1]):
        second = mfma(other, 32, other_size, other_factor, added=0 if size != other_size else 2)
        both = CDNA[1:] if "F64" in other else targets
        PAIRS[f"{shape}, overlap with {other}"] = (both, first, second)
    if size > 2:
        PAIRS[f"{shape}, overlap"] = (targets, first, mfma(shape, 32, size, factor, added=2))

# What gcnregs needs where LLVM 22 pads otherwise, and why.
DISAGREEMENTS = {
    # The manuals have this row, and LLVM has none.
    **{("vcc, vccz", target): 5 for target in GCN},
    # The manuals make no exception for a matrix instruction.
    **{("dot, matrix", target): 3 for target in CDNA[1:]},
    # Later releases pad these: llvm-project's pull requests 197267 and 218363.
    ("wide store with offset", "942"): 1,
    ("wide store with offset", "950"): 1,
    ("other passes", "942"): 5,
    ("other passes", "950"): 6,
}


def padded(target):
    """For each pair of a processor, its two instructions with what LLVM puts between them."""
    names = [name for name, (targets, *_) in PAIRS.items() if target in targets]
    text = "".join(
        f"---\nname: pair{number}\nbody: |\n  bb.0:\n"
        f"    {PAIRS[name][1]}\n    {PAIRS[name][2]}\n...\n"
        for number, name in enumerate(names)
    )
    flags = ["-mtriple=amdgcn", f"-mcpu=gfx{target}", "-start-before=post-RA-hazard-rec"]
    output = llvm("llc", "-x", "mir", *flags, "-amdgpu-enable-delay-alu=0", stdin=text)
    bodies = re.findall(r"^pair\d+:(.*?)^\.Lfunc_end", output, re.S | re.M)
    assert len(bodies) == len(names)
    return {
        (name, target): re.findall(r"^\t([a-z]+_(?!setreg_imm)[^;\n]*)", body, re.M)
        for name, body in zip(names, bodies)
    }


def distance_of(padding):
    return sum(int(line.split()[1]) + 1 if line.startswith("s_nop") else 1 for line in padding)


# LLVM visits each block of this once, and so measures the longer path. llama.cpp has such code.
DIAMOND = f"""---
name: diamond
body: |
  bb.0:
    successors: %bb.1, %bb.2
    {mfma("F32_16X16X16F16", 0, 4, V23)}
    S_CBRANCH_VCCNZ %bb.2, implicit $vcc
    S_BRANCH %bb.1
  bb.1:
    successors: %bb.3
    S_NOP 6
    S_BRANCH %bb.3
  bb.2:
    successors: %bb.3
  bb.3:
    {READ_A0}
    S_ENDPGM 0
...
"""


class Rows(Case):
    def test_llvm_22_pads_too_little_where_paths_join(self):
        if LLVM_VERSION != 22:
            self.skipTest("this is a fault of LLVM 22")
        flags = ["-mtriple=amdgcn", "-mcpu=gfx90a", "-start-before=post-RA-hazard-rec"]
        output = llvm("llc", "-x", "mir", *flags, stdin=DIAMOND)
        code = re.search(r"^diamond:.*?s_endpgm", output, re.S | re.M)[0]
        self.assertNotIn("s_nop 7", code)
        (finding,) = self.findings(code, "--device", "gfx90a")
        self.assertEqual((finding["rule"], finding["severity"]), ("hazard", "warning"))
        self.assertIn("needs 11 wait states", finding["message"])

    def check(self, pairs):
        """By pair, the wait states that gcnregs misses. A cure of RDNA's counts as one."""
        paths = {}
        for number, ((name, target), lines) in enumerate(pairs.items()):
            text = f'.amdgcn_target "amdgcn-amd-amdhsa--gfx{target}"\n' + "\n".join(lines)
            paths[str(self.write(f"{number}.s", text + "\ns_endpgm\n"))] = name, target
        result = run_json("check", self.folder, "--enable", "strict-hazard")
        self.assertEqual(result["failures"], [])
        missing = dict.fromkeys(pairs, 0)
        for finding in result["findings"]:
            self.assertNotEqual(finding["rule"], "assembler", finding)
            if finding["rule"].endswith("hazard"):
                states = re.search(r"needs (\d+) wait state", finding["message"])
                key = paths[finding["location"]["file"]]
                missing[key] = max(missing[key], int(states[1]) if states else 1)
        return missing

    def test_distances_are_llvms(self):
        if LLVM_VERSION != 22:
            self.skipTest("the disagreements are those with LLVM 22")
        pairs = {
            key: lines for part in in_parallel(padded, GCN + RDNA) for key, lines in part.items()
        }
        expected = {key: distance_of(lines[1:-1]) for key, lines in pairs.items()}
        self.assertGreater(sum(map(bool, expected.values())), 200)
        for key, distance in DISAGREEMENTS.items():
            self.assertNotEqual(expected[key], distance, key)
        bare = self.check({key: [lines[0], lines[-1]] for key, lines in pairs.items()})
        expected.update(DISAGREEMENTS)
        self.assertEqual(
            {key: (ours, expected[key]) for key, ours in bare.items() if ours != expected[key]}, {}
        )
        self.assertEqual(
            {key for key, missing in self.check(pairs).items() if missing}, DISAGREEMENTS.keys()
        )
