// device-limit: the kernel needs more than the device has, so no setting of the descriptor could
// make it run. The rule compares the registers that are referenced or declared, the user SGPRs, the
// LDS and the scratch with the limits of the processor.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

std::optional<Diagnostic> referenceBeyond(const Subject& subject, RegisterFile file, unsigned limit,
                                          std::string_view condition = "") {
  const std::vector<Reference> references = findReferencesFrom(subject, file, limit);
  if (references.empty())
    return std::nullopt;
  return Diagnostic{references.front().offset, beyondLimit(subject, references.front(), limit),
                    formatted("references {}, but {} available on {}{}", references.front().name,
                              onlyFirst(file, limit), subject.kernel.processor().name, condition)};
}

// Reports a declared register count that is negative or above `limit`. Such a count can get past
// the assembler, which skips its own range check when a count rests on a symbol defined later.
std::optional<Diagnostic> declaredBeyond(const Kernel& kernel, Field field, std::int64_t count,
                                         unsigned limit) {
  if (count >= 0 && count <= limit)
    return std::nullopt;
  return Diagnostic{field,
                    {field == Field::Vgprs ? "declared-vgprs" : "declared-sgprs", count, limit},
                    formatted("declares {} {}, but {} allows 0 to {}", count,
                              field == Field::Vgprs ? "VGPRs" : "SGPRs", kernel.processor().name,
                              limit)};
}

std::optional<Diagnostic> vectorLimit(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (auto diagnostic = referenceBeyond(subject, RegisterFile::Vgpr, processor.addressableVgprs))
    return diagnostic;
  if (auto diagnostic = referenceBeyond(subject, RegisterFile::Agpr, processor.agprs))
    return diagnostic;
  if (!kernel.declared)
    return std::nullopt;
  return declaredBeyond(kernel, Field::Vgprs, kernel.declared->vgprs,
                        processor.maxVectorRegisters());
}

std::optional<Diagnostic> scalarLimit(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Processor& processor = kernel.processor();
  if (!processor.allocatesSgprs())
    return std::nullopt;
  // A processor with the SGPR init bug has a fixed SGPR count, and the extra registers such as VCC
  // come out of that count. On other processors they lie above the last addressable SGPR.
  const ExtraRegisters extras = processor.sgprInitBug
                                    ? analysis::neededExtras(kernel, subject.analysis.used)
                                    : ExtraRegisters();
  const unsigned taken = occupiedSgprs(processor, extras);
  if (auto diagnostic =
          referenceBeyond(subject, RegisterFile::Sgpr, processor.addressableSgprs - taken,
                          taken == 0 ? "" : " beside " + namesOf(extras)))
    return diagnostic;
  if (!kernel.declared)
    return std::nullopt;
  return declaredBeyond(kernel, Field::Sgprs, kernel.declared->sgprs, processor.addressableSgprs);
}

} // namespace

bool exceedsVectorLimit(const Subject& subject) { return vectorLimit(subject).has_value(); }

bool exceedsScalarLimit(const Subject& subject) { return scalarLimit(subject).has_value(); }

Diagnostics deviceLimit(const Subject& subject) {
  Diagnostics diagnostics;
  for (const std::optional<Diagnostic>& diagnostic : {vectorLimit(subject), scalarLimit(subject)})
    if (diagnostic)
      diagnostics.push_back(*diagnostic);
  const std::optional<Descriptor>& descriptor = subject.kernel.descriptor;
  if (!descriptor)
    return diagnostics;

  const Processor& processor = subject.kernel.processor();
  if (const LaunchInputs& inputs = descriptor->inputs; inputs.userSgprs > processor.maxUserSgprs) {
    Diagnostic& diagnostic = diagnostics.emplace_back(
        Diagnostic{Field::UserSgprs,
                   {"user-sgprs", inputs.userSgprs, processor.maxUserSgprs},
                   formatted("asks for {} user SGPRs, but {} sets up at most {}", inputs.userSgprs,
                             processor.name, processor.maxUserSgprs)});
    if (inputs.preloadedKernargs != 0)
      diagnostic.notes.push_back(
          {Field::PreloadedKernargs,
           formatted("{} of them are preloaded arguments", inputs.preloadedKernargs)});
  }
  if (descriptor->ldsBytes > processor.maxLdsPerWorkgroup)
    diagnostics.push_back(
        {Field::LdsBytes,
         {"lds", descriptor->ldsBytes, processor.maxLdsPerWorkgroup},
         formatted("asks for {} bytes of LDS, but a workgroup on {} can have at "
                   "most {}",
                   descriptor->ldsBytes, processor.name, processor.maxLdsPerWorkgroup)});
  if (const unsigned most = processor.maxScratchPerWave / subject.kernel.waveSize;
      descriptor->scratchBytes > most)
    diagnostics.push_back(
        {Field::ScratchBytes,
         {"scratch", descriptor->scratchBytes, most},
         formatted("asks for {} bytes of scratch, but a work-item on {} can have at most {}",
                   descriptor->scratchBytes, processor.name, most)});
  return diagnostics;
}

} // namespace gcnregs::rules
