#include "rules/override.h"

#include "analysis/launch/allocation.h"
#include "rules/support/code_findings.h"
#include "support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

/// An analysis that is filled in by the first kernel to reach the function.
struct ForeignInstruction {
  explicit ForeignInstruction(const analysis::Function&) {}
  std::optional<const isa::Instruction*> first;
};

isa::Instruction decodedOn(const Subject& real, const isa::Instruction& instruction) {
  return real.analysis.decoder->decode(real.kernel.code->bytes, instruction.offset);
}

const isa::Instruction* firstForeignIn(const analysis::Function& function, const Subject& real) {
  llvm::DenseSet<const isa::Form*> seen;
  for (const isa::Instruction& instruction : function.instructions)
    if (seen.insert(instruction.form).second && instruction.isUnderstood() &&
        decodedOn(real, instruction).opcode().name != instruction.opcode().name)
      return &instruction;
  return nullptr;
}

Drafts missingInstruction(const Subject& subject) {
  const Subject& real = *subject.onRealDevice;
  for (const analysis::Function* function : subject.analysis.functions) {
    std::optional<const isa::Instruction*>& first = function->cached<ForeignInstruction>().first;
    if (!first)
      first = firstForeignIn(*function, real);
    if (const isa::Instruction* instruction = *first)
      return {{instruction->offset,
               {"opcode", mnemonicOf(subject, *instruction)},
               formatted("uses {}, which {} {}", mnemonicOf(subject, *instruction),
                         real.kernel.processor().name,
                         decodedOn(real, *instruction).isUnderstood()
                             ? "takes for " + mnemonicOf(real, *instruction)
                             : "lacks")}};
  }
  return {};
}

template <Drafts (*Check)(const Subject&)>
Drafts onlyOnRealDevice(const Subject& subject) {
  Drafts drafts = Check(*subject.onRealDevice);
  if (!drafts.empty())
    for (const Draft& shared : Check(subject))
      std::erase_if(drafts, [&](const Draft& draft) { return draft.anchor == shared.anchor; });
  return drafts;
}

Drafts hazardOfRealDevice(const Subject& subject) {
  return subject.kernel.processor().hazardFamily ==
                 subject.onRealDevice->kernel.processor().hazardFamily
             ? Drafts()
             : onlyOnRealDevice<hazard>(subject);
}

// LLVM pads the user SGPRs for such a processor (FeatureUserSGPRInit16Bug, in
// SITargetLowering::allocateSystemSGPRs).
Drafts unpaddedUserSgprs(const Subject& subject) {
  constexpr unsigned kFewest = 16;
  const Kernel& kernel = subject.kernel;
  const Processor& real = subject.onRealDevice->kernel.processor();
  if (!real.userSgprInit16Bug || kernel.processor().userSgprInit16Bug || kernel.waveSize != 32 ||
      !kernel.hasLaunchState())
    return {};
  const unsigned count = analysis::launchRegisters(kernel, *kernel.descriptor).sgprs;
  if (count >= kFewest)
    return {};
  return {{Field::UserSgprs,
           {"unpadded", count},
           formatted("has its launch set {} SGPRs, but {} has a bug with fewer than {}", count,
                     real.name, kFewest)}};
}

constexpr auto kOverrideRules = std::to_array<Rule>({
    {"missing-instruction", Severity::Error, missingInstruction},
    {"device-limit", Severity::Error, onlyOnRealDevice<deviceLimit>},
    {kLaunchLimitRule, Severity::Error, onlyOnRealDevice<launchLimit>},
    {"hazard", Severity::Error, hazardOfRealDevice},
    {"user-sgpr-bug", Severity::Warning, unpaddedUserSgprs},
    {"oversized-workgroup", Severity::Warning, onlyOnRealDevice<oversizedWorkgroup>},
});

} // namespace

std::span<const Rule> overrideRules() { return kOverrideRules; }

} // namespace gcnregs::rules
