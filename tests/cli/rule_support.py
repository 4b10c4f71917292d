"""Sources, flags and assertions that the tests of several rules share."""

from support import Case, kernel, run_json

QUIET = ["--disable", "uninitialized-read", "--disable", "over-declared"]
ARGUMENTS = {"user_sgpr_kernarg_segment_ptr": 1, "kernarg_size": 24}
OVERFLOW = "v_mov_b32 v8, 0"
STRICT = [*QUIET, "--enable", "strict-hazard"]
WRITE = "v_readfirstlane_b32 s4, v0"
READ = "buffer_store_dword v0, off, s[0:3], s4"
USES_LDS = kernel("gfx900", "s_mov_b32 m0, -1\nds_write_b32 v0, v0")
LOAD = "global_load_dword v{}, v0, s[0:1]"
STORE = "global_store_dword v0, v{}, s[0:1]"


def program(body, config=".sgprsnum 32; .vgprsnum 8", top=".amdcl2; .gpu fiji"):
    """A source whose body starts at line 4."""
    start = "k: .skip 256" if ".rocm" in top else "k:" if ".gallium" in top else ""
    return f"{top}\n.kernel k; .config; .dims x; {config}\n.text; {start}\n{body}\ns_endpgm\n"


def hazard_source(target, *lines, **settings):
    extra = {"accum_offset": 64} if target in ("gfx90a", "gfx942") else {}
    return kernel(target, "\n".join(lines), next_free_vgpr=64, **extra, **settings)


def gfx906_source(*lines):
    return kernel("gfx906", "\n".join(lines), next_free_vgpr=16, next_free_sgpr=40)


def named_source(*lines):
    pointer = {"user_sgpr_kernarg_segment_ptr": 1}
    return kernel("gfx906", "\n".join(lines), next_free_vgpr=32, next_free_sgpr=32, **pointer)


def value_source(target, body, **directives):
    settings = dict(next_free_vgpr=32, next_free_sgpr=32)
    if target in ("gfx90a", "gfx942"):
        settings["accum_offset"] = 24
    return kernel(target, body.replace(";", "\n"), **{**settings, **directives})


def wait_source(target, *lines):
    pointer = {"user_sgpr_kernarg_segment_ptr": 1}
    return kernel(target, "\n".join(lines), next_free_vgpr=32, next_free_sgpr=40, **pointer)


def lds_source(target, *lines, size=128, lds=4096, **metadata):
    """A kernel in which v1 is 4 x the work-item's id, and v2 is the same for the work-item at the
    other end of the workgroup. The lines start at line 6, and what they leave in v3 is stored."""
    is_gfx12 = target.startswith("gfx12")
    is_wave32 = len(target) == len("gfx1030")
    start = ["v_lshlrev_b32 v1, 2, v0", f"v_xor_b32 v2, {4 * ((size or 128) - 1)}, v1"]
    end = ["s_wait_dscnt 0" if is_gfx12 else "s_waitcnt lgkmcnt(0)"]
    end += ["global_store_dword v1, v3, s[0:1]"]
    settings = dict(user_sgpr_kernarg_segment_ptr=1, group_segment_fixed_size=lds)
    if is_wave32 and target != "gfx1250":
        settings["wavefront_size32"] = 1
    keys = dict(group_segment_fixed_size=lds, wavefront_size=32 if is_wave32 else 64)
    if size and "max_flat_workgroup_size" not in metadata:
        keys["reqd_workgroup_size"] = [size, 1, 1]
    body = "\n".join([*start, *lines, *end])
    stated = {**keys, **metadata} if size else None
    return kernel(target, body, stated, next_free_sgpr=32, **settings)


class Tree(Case):
    def check(self, *flags):
        return run_json("check", ".", *flags, cwd=self.folder)

    def rules(self, *flags):
        return [finding["rule"] for finding in self.check(*flags)["findings"]]


class ScalarCase(Case):
    BARE = dict(reserve_vcc=0, reserve_flat_scratch=0)


class WorkgroupCase(Case):
    @staticmethod
    def using(vgprs, **metadata):
        return kernel("gfx906", f"v_mov_b32 v{vgprs - 1}, 0", metadata, next_free_vgpr=vgprs)


class PairCase(Case):
    def assert_pair(self, rule, bad, *good, says=""):
        for near_miss in good:
            self.assert_quiet(near_miss, *QUIET)
        return self.assert_fires(rule, bad, *QUIET, says=says)


class ValueCase(Case):
    def findings(self, text, *flags):
        return super().findings(text, "--disable", "over-declared", *flags)


class WaitCase(Case):
    def assert_early(self, target, lines, needs, severity="error", rule="missing-wait"):
        """The last line comes too early, and no longer does with the wait that is asked for."""
        flags = [*QUIET, "--enable", rule]
        finding = self.assert_fires(
            rule,
            wait_source(target, *lines),
            *flags,
            says=f"needs {needs} first",
            line=3 + len(lines),
        )
        self.assertEqual(finding["severity"], severity)
        self.assert_quiet(
            wait_source(target, *lines[:-1], *needs.split(" and "), lines[-1]), *flags
        )
        return finding

    def assert_sound(self, target, *lines):
        self.assert_quiet(wait_source(target, *lines), *QUIET)


class HazardCase(Case):
    def level(self, target, *lines, **settings):
        findings = self.findings(hazard_source(target, *lines, **settings), *STRICT)
        self.assertLessEqual(len(findings), 1, findings)
        if not findings:
            return None
        return {"hazard": findings[0]["severity"], "strict-hazard": "strict"}[findings[0]["rule"]]
