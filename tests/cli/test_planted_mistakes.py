"""Mistakes of the kinds that people make, planted one at a time in two of the samples."""

from support import ROOT, Case, run_json


def dropped(part):
    """Drops the one line that has this text."""
    return [(part, lambda line: "")]


def changed(part, old, new):
    return [(part, lambda line: line.replace(old, new))]


def preceded(part, new):
    return [(part, lambda line: f"{new}\n{line}")]


def resized(old, new):
    return changed(f"fixed_size {old}", old, new) + changed(f"fixed_size: {old}", old, new)


STREAM = {
    "no wait for the arguments": dropped("// the arguments"),
    "vmcnt one too high": changed("vmcnt(1)", "(1)", "(2)"),
    "the wrong counter for a load to LDS": changed("vmcnt(1)", "vmcnt(1)", "lgkmcnt(0)"),
    "the wait after the barrier": dropped("vmcnt(1)")
    + changed("older stage is full", "s_barrier", "s_barrier\ns_waitcnt vmcnt(1)"),
    "no barrier before the reads": dropped("older stage is full"),
    "no barrier before the refill": dropped("it may be filled again"),
    "a read in flight at the barrier": changed("// both words", "(0)", "(1)"),
    "no wait for the last fetch": dropped("// the last fetch"),
    "no wait for the sum": dropped("  // the sum"),
    "no barrier in the epilogue": dropped("all sums are there"),
    "no wait for the reversed sum": dropped("// the reversed sum"),
    "the stage is never switched": changed("s_xor_b32 s[s_stage]", "stage_bytes", "0"),
    "one address is not switched": dropped("v_xor_b32 v[v_right]"),
    "the stages start out of step": changed("s_mov_b32 s[s_stage]", ", 0", ", stage_bytes"),
    "all waves load to one place": changed("s_add_u32 m0", "s[s_wave]", "0"),
    "LDS for one stage": resized("2048", "1024"),
    "the neighbour does not wrap": dropped("v_and_b32 v[v_right]"),
    "the step's carry is dropped": [("s[s_in], s[s_pitch]", lambda line: line + "\n.if 0")]
    + preceded(".endm", ".endif"),
    "a plain add for the high word": changed("the group's columns", "s_addc", "s_add"),
    "the output's carry is dropped": dropped("s_addc_u32 s[s_out+1]"),
    "a shift between the halves": preceded("s_addc_u32 s[s_out+1]", "s_lshl_b32 s15, s2, 1"),
    "a signed add for the low word": changed("s_add_u32 s[s_out]", "_u32", "_i32"),
    "no format in the resource": changed("0x27000", "0x27000", "0"),
    "the resource's last word is never set": dropped("0x27000"),
    "the counter is not stepped": dropped("s_sub_u32 s[s_rows]"),
    "the loop tests VCC": changed("s_cbranch_scc1", "scc1", "vccnz"),
    "an addition after the compare": preceded("s_cbranch_scc1", "s_add_u32 s[s_tmp], s[s_tmp], 4"),
    "the sum is never cleared": dropped("v_mov_b32 v[v_sum]"),
    "the wave's base on the stage": changed(".set s_wave", "13", "12"),
    "too few VGPRs": changed(".set v_sum", "6", "8"),
}

REDUCE = {
    "no wait for the arguments": dropped("s_wait_kmcnt"),
    "the wrong counter for the load": changed("s_wait_loadcnt", "loadcnt", "dscnt"),
    "no wait before the signal": dropped("stores of the last step"),
    "the wait after the signal": dropped("stores of the last step")
    + preceded("s_barrier_wait", "s_wait_dscnt 0"),
    "no wait for the other half": dropped("// the other half"),
    "no signal": dropped("s_barrier_signal"),
    "no barrier wait": dropped("s_barrier_wait"),
    "no barrier at all": dropped("s_barrier_signal") + dropped("s_barrier_wait"),
    "the barrier wait in the branch": dropped("s_barrier_wait")
    + preceded("ds_load_b32", "s_barrier_wait -1"),
    "the signal before the loop": dropped("s_barrier_signal")
    + preceded(".Lnext_step:", "s_wait_dscnt 0\ns_barrier_signal -1"),
    "the read before the barrier wait": dropped("ds_load_b32")
    + preceded("s_barrier_wait", "ds_load_b32 v[v_x], v[v_other]"),
    "no restore after the lane loop": dropped("s_mov_b32 exec_lo, s[s_all]"),
    "the branch skips that restore": dropped(".Lsummed:")
    + preceded("each work-item's sum", ".Lsummed:"),
    "no restore after the else": dropped("s_or_b32 exec_lo, exec_lo, s[s_else]"),
    "no restore after a step": dropped("s_or_b32 exec_lo, exec_lo, s[s_saved]"),
    "the branch skips a step's restore": dropped(".Lstepped:")
    + preceded("s_lshr_b32 s[s_step]", ".Lstepped:"),
    "the two masks share a register": changed(".set s_else", "14", "13"),
    "the mask is never saved": dropped("s_mov_b32 s[s_all]"),
    "the mask is saved too late": dropped("s_mov_b32 s[s_all]")
    + preceded("s_cbranch_execz .Lsummed", "s_mov_b32 s[s_all], exec_lo"),
    "an address is set inside a branch": dropped("v_mov_b32 v[v_zero]")
    + preceded("v_fmac_f32", "v_mov_b32 v[v_zero], 0"),
    "the lane loop is not stepped": dropped("v_add_nc_u32 v[v_offset]"),
    "the step is not halved": dropped("s_lshr_b32 s[s_step]"),
    "the loop tests VCC": changed("s_cbranch_scc1", "scc1", "vccnz"),
    "the resource of CDNA": changed("0x31004000", "0x31004000", "0x20000"),
    "a plain add for the high word": changed("s_add_co_ci_u32 s[s_in+1]", "_ci", ""),
    "the output's carry is dropped": dropped("s_add_co_ci_u32 s[s_out+1]"),
    "the workgroup id from s2": changed("s_mul_i32", "ttmp9", "s2"),
    "LDS for 64 work-items": resized("512", "256"),
    "the old wait": changed("s_wait_loadcnt", "s_wait_loadcnt 0", "s_waitcnt vmcnt(0)"),
    "built for waves of 64": changed("wavefront_size32", " 1", " 0"),
}

# The address is used under another narrowing, which could have the same lanes.
MISSED = {"an address is set inside a branch"}


class PlantedMistakes(Case):
    def missed_in(self, sample, mistakes):
        original = (ROOT / "samples" / sample).read_text()
        self.assert_quiet(original)
        names = {}
        for number, (name, edits) in enumerate(mistakes.items()):
            lines = original.splitlines()
            for part, edit in edits:
                (index,) = [index for index, line in enumerate(lines) if part in line]
                self.assertNotEqual(edit(lines[index]), lines[index], name)
                lines[index] = edit(lines[index])
            names[str(self.write(f"{sample}/{number}.s", "\n".join(lines) + "\n"))] = name
        findings = run_json("check", self.folder / sample)["findings"]
        found = {(names[one["location"]["file"]], one["rule"]) for one in findings}
        # The masks of a wave of 32 do not assemble for a wave of 64.
        rejected = {name for name, rule in found if rule == "assembler"}
        self.assertLessEqual(rejected, {"built for waves of 64"})
        return mistakes.keys() - {name for name, _ in found}

    def test_the_default_rules_catch_most_mistakes(self):
        self.assertEqual((len(STREAM), len(REDUCE)), (30, 30))
        missed = self.missed_in("stream_cdna4.s", STREAM) | self.missed_in("reduce_rdna4.s", REDUCE)
        self.assertEqual(missed, MISSED)
        self.assertLessEqual(len(missed), 6)
