// Finds what speaks against running a kernel on a device that it was not built for, as happens
// under HSA_OVERRIDE_GFX_VERSION. The code is decoded for both processors, to find instructions
// that the real device lacks. Some ordinary rules also run for both, and only the diagnostics that
// are peculiar to the real device are kept.

#include "rules/override.h"

#include "analysis/launch/allocation.h"
#include "rules/support/code_findings.h"
#include "support/format.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

isa::Instruction decodedOn(const Subject& real, const isa::Instruction& instruction) {
  return real.analysis.decoder->decode(real.kernel.code->bytes, instruction.offset);
}

/// The first instruction of a function that another device's decoder reads differently.
/// `Function::cached` computes it once per function and decoder.
struct ForeignInstruction {
  ForeignInstruction(const analysis::Function& function, isa::Decoder* decoder) {
    llvm::DenseSet<const isa::Form*> seen;
    const auto found =
        std::ranges::find_if(function.instructions, [&](const isa::Instruction& instruction) {
          return seen.insert(instruction.form).second && instruction.isUnderstood() &&
                 decoder->decode(function.code->bytes, instruction.offset).opcode().name !=
                     instruction.opcode().name;
        });
    first = found == function.instructions.end() ? nullptr : &*found;
  }

  const isa::Instruction* first = nullptr;
};

Diagnostics missingInstruction(const Subject& subject) {
  const Subject& real = *subject.onRealDevice;
  for (const analysis::Function* function : subject.analysis.functions) {
    if (const isa::Instruction* instruction =
            function->cached<ForeignInstruction>(real.analysis.decoder).first)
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

template <Diagnostics (*Check)(const Subject&)>
Diagnostics onlyOnRealDevice(const Subject& subject) {
  Diagnostics diagnostics = Check(*subject.onRealDevice);
  if (!diagnostics.empty())
    for (const Diagnostic& shared : Check(subject))
      std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
        return diagnostic.anchor == shared.anchor;
      });
  return diagnostics;
}

Diagnostics hazardOfRealDevice(const Subject& subject) {
  return subject.kernel.processor().hazardFamily ==
                 subject.onRealDevice->kernel.processor().hazardFamily
             ? Diagnostics()
             : onlyOnRealDevice<hazard>(subject);
}

// Reports a wave32 kernel whose launch sets fewer than 16 SGPRs, if only the real device has a bug
// with so few. When LLVM compiles for such a device, it pads the user SGPRs
// (FeatureUserSGPRInit16Bug, in SITargetLowering::allocateSystemSGPRs).
Diagnostics unpaddedUserSgprs(const Subject& subject) {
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
