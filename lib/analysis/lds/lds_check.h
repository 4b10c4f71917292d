#pragma once

// The entry point of the analysis of LDS: chooses the workgroup to run, and says how much of the
// kernel that run has judged.

#include "analysis/cfg/analysis.h"
#include "analysis/lds/workgroup_run.h"

namespace gcnregs::analysis {

/// Where the size of the workgroup that was run comes from.
enum class SizeSource : std::uint8_t {
  Given,    ///< The user has given it.
  Required, ///< The kernel runs with no other size.
  Maximum,  ///< It is the largest that the kernel allows.
  Barrier,  ///< The kernel states none. It has a barrier, so it has at least two waves.
  None,     ///< The kernel states none, so only one wave was run, or none.
};

/// Get the result with `ldsCheckOf`.
struct LdsCheck {
  LdsCheck(const Function& body, const Kernel* kernel);

  [[nodiscard]] bool isSizeCertain() const { return sizeSource <= SizeSource::Required; }

  LdsSlice* slice = nullptr;
  SizeSource sizeSource = SizeSource::None;
  std::optional<WorkgroupRun> run; ///< Empty if nothing could be judged.
  LdsStatus statusWithoutRun = LdsStatus::UnknownAddress;
};

/// False if a workgroup is one wave that has no copies between memory and LDS. Its accesses then
/// keep their order, and no run is needed to rule out races.
bool canRace(const Kernel& kernel, const Function& body);

/// Runs a workgroup of the kernel, once. The kernel has to have LDS instructions of its own.
const LdsCheck& ldsCheckOf(const Kernel& kernel, const Analysis& analysis);

/// The races of a kernel. The list is empty if the kernel does not use LDS.
std::span<const Race> racesOf(const Kernel& kernel, const Analysis& analysis);

/// What the run has seen of one of the kernel's own LDS instructions, with its cycles.
LdsUse ldsUseOf(const Kernel& kernel, const Analysis& analysis, const Instruction& instruction);

/// How many of the LDS instructions of a kernel and its callees were judged, and why others were
/// not.
LdsCoverage ldsCoverageOf(const Kernel& kernel, const Analysis& analysis);

} // namespace gcnregs::analysis
