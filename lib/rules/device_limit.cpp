// What no descriptor can grant.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

std::optional<Draft> referenceBeyond(const Subject& subject, RegisterFile file, unsigned limit,
                                     std::string_view condition = "") {
  const std::vector<Reference> references = findReferencesFrom(subject, file, limit);
  if (references.empty())
    return std::nullopt;
  return Draft{references.front().offset, beyondLimit(subject, references.front(), limit),
               formatted("references {}, but {} available on {}{}", references.front().name,
                         onlyFirst(file, limit), subject.kernel.processor().name, condition)};
}

// The assembler skips its own range check when a count rests on a symbol defined later.
std::optional<Draft> declaredBeyond(const Kernel& kernel, Field field, std::int64_t count,
                                    unsigned limit) {
  if (count >= 0 && count <= limit)
    return std::nullopt;
  return Draft{field,
               {field == Field::Vgprs ? "declared-vgprs" : "declared-sgprs", count, limit},
               formatted("declares {} {}, but {} allows 0 to {}", count,
                         field == Field::Vgprs ? "VGPRs" : "SGPRs", kernel.processor().name,
                         limit)};
}

std::optional<Draft> vectorLimit(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (auto draft = referenceBeyond(subject, RegisterFile::Vgpr, processor.addressableVgprs))
    return draft;
  if (auto draft = referenceBeyond(subject, RegisterFile::Agpr, processor.agprs))
    return draft;
  if (!kernel.declared)
    return std::nullopt;
  return declaredBeyond(kernel, Field::Vgprs, kernel.declared->vgprs,
                        processor.maxVectorRegisters());
}

std::optional<Draft> scalarLimit(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (!processor.allocatesSgprs())
    return std::nullopt;
  // Where the count is fixed the extras come out of it. Elsewhere they lie above the last SGPR.
  const ExtraRegisters extras = processor.sgprInitBug
                                    ? analysis::neededExtras(kernel, subject.analysis.used)
                                    : ExtraRegisters();
  const unsigned taken = occupiedSgprs(processor, extras);
  if (auto draft = referenceBeyond(subject, RegisterFile::Sgpr, processor.addressableSgprs - taken,
                                   taken == 0 ? "" : " beside " + namesOf(extras)))
    return draft;
  if (!kernel.declared)
    return std::nullopt;
  return declaredBeyond(kernel, Field::Sgprs, kernel.declared->sgprs, processor.addressableSgprs);
}

} // namespace

bool exceedsVectorLimit(const Subject& subject) { return vectorLimit(subject).has_value(); }

bool exceedsScalarLimit(const Subject& subject) { return scalarLimit(subject).has_value(); }

Drafts deviceLimit(const Subject& subject) {
  Drafts drafts;
  for (const std::optional<Draft>& draft : {vectorLimit(subject), scalarLimit(subject)})
    if (draft)
      drafts.push_back(*draft);
  const std::optional<Descriptor>& descriptor = subject.kernel.descriptor;
  if (!descriptor)
    return drafts;

  const Processor& processor = subject.kernel.processor();
  if (const LaunchInputs& inputs = descriptor->inputs; inputs.userSgprs > processor.maxUserSgprs) {
    Draft& draft = drafts.emplace_back(
        Draft{Field::UserSgprs,
              {"user-sgprs", inputs.userSgprs, processor.maxUserSgprs},
              formatted("asks for {} user SGPRs, but {} sets up at most {}", inputs.userSgprs,
                        processor.name, processor.maxUserSgprs)});
    if (inputs.preloadedKernargs != 0)
      draft.notes.push_back(
          {Field::PreloadedKernargs,
           formatted("{} of them are preloaded arguments", inputs.preloadedKernargs)});
  }
  if (descriptor->ldsBytes > processor.maxLdsPerWorkgroup)
    drafts.push_back(
        {Field::LdsBytes,
         {"lds", descriptor->ldsBytes, processor.maxLdsPerWorkgroup},
         formatted("asks for {} bytes of LDS, but a workgroup on {} can have at "
                   "most {}",
                   descriptor->ldsBytes, processor.name, processor.maxLdsPerWorkgroup)});
  if (const unsigned most = processor.maxScratchPerWave / subject.kernel.waveSize;
      descriptor->scratchBytes > most)
    drafts.push_back(
        {Field::ScratchBytes,
         {"scratch", descriptor->scratchBytes, most},
         formatted("asks for {} bytes of scratch, but a work-item on {} can have at most {}",
                   descriptor->scratchBytes, processor.name, most)});
  return drafts;
}

} // namespace gcnregs::rules
