// undeclared-register: the code or the launch uses more registers than the kernel declares, and it
// works only because the hardware rounds the allocation up. Vector and scalar registers are judged
// apart. Each is left to the overflow rules if it does not even fit the allocation.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "rules/support/scalar_allocation.h"
#include "rules/support/vector_allocation.h"
#include "support/format.h"
#include "support/text.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

Diagnostics undeclaredVectorRegisters(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Descriptor* descriptor = fixedAllocation(subject);
  if (descriptor == nullptr || analysis::vectorSpan(*descriptor, subject.analysis.used) >
                                   analysis::allocationOf(kernel, *descriptor).vgprs)
    return {};
  const unsigned declared =
      (kernel.declared ? static_cast<unsigned>(kernel.declared->vgprs) : descriptor->vgprs) +
      descriptor->sharedVgprs;
  for (const RegisterFile file : {RegisterFile::Vgpr, RegisterFile::Agpr})
    if (Diagnostics diagnostics =
            reportVectorsBeyond(subject, *descriptor, file, declared,
                                "declared; it fits only because the allocation is rounded up");
        !diagnostics.empty())
      return diagnostics;

  const unsigned written = analysis::launchRegisters(kernel, *descriptor).vgprs;
  if (written <= std::max(declared, 1U))
    return {};
  return {
      {.anchor = Field::Vgprs,
       .cause = {"launch-vgprs", written},
       .message = formatted("gets work-item ids in v0-v{} at launch, but {} declared; declare {}",
                            written - 1, onlyFirst(RegisterFile::Vgpr, declared), written),
       .notes = {{Field::WorkitemIds, formatted("{} ids are asked for here", written)}},
       .isCompilerHabit = true}};
}

Diagnostics undeclaredAtLaunch(const Kernel& kernel, const SgprRoom& room) {
  const unsigned written = analysis::launchRegisters(kernel, room.descriptor).sgprs;
  const bool isDeclared = kernel.declared.has_value();
  const std::int64_t count = isDeclared ? kernel.declared->sgprs : room.allocated;
  const LaunchInputs& inputs = room.descriptor.inputs;
  if (written <= count || inputs.userSgprs > kernel.processor().maxUserSgprs)
    return {};
  const std::string preloaded =
      inputs.preloadedKernargs == 0
          ? ""
          : formatted(" ({} of them preloaded arguments)", inputs.preloadedKernargs);
  return {
      {.anchor = Field::Sgprs,
       .cause = {"launch-sgprs", written},
       .message =
           formatted("gets {} at launch, but {} {}; declare {}", counted(written, "SGPR"),
                     onlyFirst(RegisterFile::Sgpr, count), isDeclared ? "declared" : "allocated",
                     written + (isDeclared ? kernel.declared->includedSgprs : 0)),
       .notes = {{inputs.preloadedKernargs != 0 ? Field::PreloadedKernargs : Field::UserSgprs,
                  formatted("the launch writes {}{} and {}", counted(inputs.userSgprs, "user SGPR"),
                            preloaded, counted(written - inputs.userSgprs, "system SGPR"))}},
       .isCompilerHabit = true}};
}

Diagnostics undeclaredScalarRegisters(const Subject& subject) {
  const std::optional<SgprRoom> room = sgprRoomOf(subject);
  const unsigned referenced = subject.analysis.used.sgprs;
  if (!room || referenced > room->numbered())
    return {};
  Diagnostics diagnostics;
  const Kernel& kernel = subject.kernel;
  if (analysis::launchRegisters(kernel, room->descriptor).sgprs > referenced)
    diagnostics = undeclaredAtLaunch(kernel, *room);
  // Only a source's declared SGPR count is compared with the code. A binary's encoded count may be
  // lower than what the code uses, because AMDGPUUsage has gfx9 round that field down.
  if (kernel.declared &&
      (diagnostics.empty() || (kernel.byCompiler && diagnostics.front().isCompilerHabit)))
    std::ranges::move(reportSgprsBeyond(subject, *room,
                                        static_cast<unsigned>(kernel.declared->sgprs),
                                        "declared; it fits only because more are allocated"),
                      std::back_inserter(diagnostics));
  for (const Unreserved& pair : unreservedPairs(subject))
    diagnostics.push_back({pair.firstUse,
                           {"unreserved", pair.name},
                           formatted("uses {}, which is not reserved; it fits only because the "
                                     "allocation has room to spare",
                                     pair.name),
                           {pair.advice}});
  return diagnostics;
}

} // namespace

Diagnostics undeclaredRegister(const Subject& subject) {
  Diagnostics diagnostics =
      withCountFix<undeclaredVectorRegisters, CountFix::RaiseVectors>(subject);
  std::ranges::move(withCountFix<undeclaredScalarRegisters, CountFix::RaiseScalars>(subject),
                    std::back_inserter(diagnostics));
  return diagnostics;
}

} // namespace gcnregs::rules
