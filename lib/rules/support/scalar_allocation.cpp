// SGPRs against the allocation, which matters up to gfx9. VCC, XNACK_MASK and FLAT_SCRATCH are
// the top of that allocation, so a numbered SGPR that reaches them overwrites them.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

/// A kernel's SGPR allocation, and what has to fit into it.
struct Budget {
  const Descriptor& descriptor;
  unsigned allocated;
  ExtraRegisters extras;
  unsigned extraSgprs;

  [[nodiscard]] unsigned numbered() const { return allocated - extraSgprs; }
};

std::optional<Budget> budgetOf(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor || !kernel.processor().allocatesSgprs() || exceedsScalarLimit(subject))
    return std::nullopt;
  const ExtraRegisters extras = analysis::neededExtras(kernel, subject.analysis.used);
  return Budget{*kernel.descriptor, analysis::allocationOf(kernel, *kernel.descriptor).sgprs,
                extras, occupiedSgprs(kernel.processor(), extras)};
}

/// A special pair that the code uses although its source says that it does not.
struct Unreserved {
  std::string_view name;
  Offset firstUse;
  Remark advice;
};

std::vector<Unreserved> unreservedPairs(const Subject& subject) {
  std::vector<Unreserved> pairs;
  const std::optional<Declared>& declared = subject.kernel.declared;
  if (!declared)
    return pairs;
  auto check = [&](std::string_view name, bool isReserved, isa::Property use, Field field) {
    if (const isa::Instruction* first = subject.analysis.first(use);
        first != nullptr && !isReserved)
      pairs.push_back(
          {name, first->offset, {field, formatted("{} is not reserved; set this to 1", name)}});
  };
  check("FLAT_SCRATCH", declared->reserved.flatScratch, isa::Property::NamesFlatScratch,
        Field::ReserveFlatScratch);
  check("VCC", declared->reserved.vcc, isa::Property::NamesVcc, Field::ReserveVcc);
  return pairs;
}

Remark neededCount(const Subject& subject, const Budget& budget) {
  const unsigned extras = subject.kernel.declared ? 0 : budget.extraSgprs;
  const unsigned needed = writtenSgprs(subject, subject.analysis.used.sgprs);
  return {
      Field::Sgprs,
      formatted("{}; the kernel needs {}{}{}", statedSgprs(subject.kernel, budget.descriptor),
                needed, extras == 0 ? "" : " with " + namesOf(budget.extras),
                subject.kernel.declaresBlocks ? asFieldValue(needed, kSgprEncodingGranule) : "")};
}

Drafts beyond(const Subject& subject, const Budget& budget, unsigned count,
              std::string_view predicate) {
  return draftReferencesFrom(subject, RegisterFile::Sgpr, count, predicate,
                             [&] { return neededCount(subject, budget); });
}

Drafts undeclaredAtLaunch(const Kernel& kernel, const Budget& budget) {
  const unsigned written = analysis::launchRegisters(kernel, budget.descriptor).sgprs;
  const bool isDeclared = kernel.declared.has_value();
  const std::int64_t room = isDeclared ? kernel.declared->sgprs : budget.allocated;
  const LaunchInputs& inputs = budget.descriptor.inputs;
  if (written <= room || inputs.userSgprs > kernel.processor().maxUserSgprs)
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
                     onlyFirst(RegisterFile::Sgpr, room), isDeclared ? "declared" : "allocated",
                     written + (isDeclared ? kernel.declared->includedSgprs : 0)),
       .notes = {{inputs.preloadedKernargs != 0 ? Field::PreloadedKernargs : Field::UserSgprs,
                  formatted("the launch writes {}{} and {}", counted(inputs.userSgprs, "user SGPR"),
                            preloaded, counted(written - inputs.userSgprs, "system SGPR"))}},
       .isCompilerHabit = written <= budget.allocated}};
}

} // namespace

Drafts sgprOverflow(const Subject& subject) {
  const std::optional<Budget> budget = budgetOf(subject);
  if (!budget || subject.analysis.used.sgprs <= budget->numbered())
    return {};
  const std::optional<Declared>& declared = subject.kernel.declared;
  const std::vector<Unreserved> unreserved = unreservedPairs(subject);
  Drafts drafts;
  if (declared && subject.analysis.used.sgprs <= declared->sgprs && !unreserved.empty()) {
    drafts = {
        {unreserved.front().firstUse,
         {"no-room", unreserved.front().name, budget->allocated,
          formatted("s0-s{}", subject.analysis.used.sgprs - 1)},
         formatted("uses {}, but its {} allocated SGPRs leave no room for it above s0-s{}",
                   unreserved.front().name, budget->allocated, subject.analysis.used.sgprs - 1)}};
  } else {
    const std::string rest = budget->extraSgprs == 0
                                 ? "allocated"
                                 : formatted("free of the {} allocated, below {}",
                                             budget->allocated, namesOf(budget->extras));
    drafts = beyond(subject, *budget, budget->numbered(), rest);
  }
  const Metadata& metadata = subject.kernel.metadata;
  for (Draft& draft : drafts) {
    for (const Unreserved& pair : unreserved)
      draft.notes.push_back(pair.advice);
    noteStaleCount(draft, Field::MetadataSgprs, metadata.sgprsKey, metadata.sgprs,
                   subject.analysis.used.sgprs);
  }
  return drafts;
}

Drafts undeclaredScalarRegisters(const Subject& subject) {
  const std::optional<Budget> budget = budgetOf(subject);
  const unsigned referenced = subject.analysis.used.sgprs;
  if (!budget || referenced > budget->numbered())
    return {};
  Drafts drafts;
  const Kernel& kernel = subject.kernel;
  if (analysis::launchRegisters(kernel, budget->descriptor).sgprs > referenced)
    drafts = undeclaredAtLaunch(kernel, *budget);
  // A binary is not held to its encoded count: AMDGPUUsage has gfx9 round that field down.
  if (kernel.declared && (drafts.empty() || (kernel.byCompiler && drafts.front().isCompilerHabit)))
    std::ranges::move(beyond(subject, *budget, static_cast<unsigned>(kernel.declared->sgprs),
                             "declared; it fits only because more are allocated"),
                      std::back_inserter(drafts));
  for (const Unreserved& pair : unreservedPairs(subject))
    drafts.push_back({pair.firstUse,
                      {"unreserved", pair.name},
                      formatted("uses {}, which is not reserved; it fits only because the "
                                "allocation has room to spare",
                                pair.name),
                      {pair.advice}});
  return drafts;
}

} // namespace gcnregs::rules
