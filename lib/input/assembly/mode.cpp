#include "input/assembly/mode.h"

#include "device/legacy.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

/// "amdgcn-amd-amdhsa--gfx90a:xnack-", or as code object v3 wrote it, "...--gfx906+xnack".
Target parseTargetId(llvm::StringRef id) {
  llvm::SmallVector<llvm::StringRef, 5> parts;
  id.split(parts, '-', 4);
  if (parts.size() < 5 || parts[0] != "amdgcn")
    throw Error(formatted(R"(.amdgcn_target "{}" is malformed; write it as "{}")", id.str(),
                          "amdgcn-amd-amdhsa--PROCESSOR"));
  if (parts[2] == "amdpal")
    throw Error("PAL graphics pipelines are not supported");
  std::string name = parts[4].str();
  if (!parts[4].contains(':') && parts[4].contains('+'))
    name = formatted("{}{}{}", parts[4].split('+').first.str(),
                     parts[4].contains("+sram") ? ":sramecc+" : "",
                     parts[4].contains("+xnack") ? ":xnack+" : "");
  try {
    return resolveDevice(name).target;
  } catch (const Error& error) {
    throw Error(formatted(R"({} in .amdgcn_target "{}")", error.what(), id.str()));
  }
}

/// What the source seems to say, before conditions, includes and comments have had their say.
std::optional<Target> guessTarget(llvm::StringRef text) {
  const llvm::StringRef stated =
      text.contains(".amdgcn_target") ? ".amdgcn_target" : ".amd_amdgpu_isa";
  const llvm::StringRef line = text.split(stated).second.split('\n').first;
  try {
    return line.empty() ? std::nullopt
                        : std::optional(parseTargetId(line.split('"').second.split('"').first));
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Target> statedTarget(const Assembly& assembly) {
  if (assembly.targetId)
    return parseTargetId(*assembly.targetId);
  if (!assembly.isaVersion)
    return std::nullopt;
  const auto [major, minor, stepping] = *assembly.isaVersion;
  if (std::optional<Target> target = targetOfIsaVersion(major, minor, stepping))
    return target;
  throw Error(formatted("Unknown GPU device type in .hsa_code_object_isa {}, {}, {}", major, minor,
                        stepping));
}

Target chooseTarget(const Aim& aim, const Assembly& assembly) {
  const std::optional<Target> stated = statedTarget(assembly);
  std::optional<Target> target = aim.combinedWith(stated);
  if (!target)
    throw Error("the source names no target: pass --device NAME (such as --device gfx942), set "
                "GCNREGS_DEVICE, "
                "list devices in .gcnregs.yaml, or add an .amdgcn_target directive");
  // A stated target that is silent on XNACK means "any". Else the descriptor may tell.
  const bool isSettled = stated && stated->processor->xnack == Support::Selectable;
  if (!isSettled && target->xnack == Setting::Any &&
      target->processor->xnack == Support::Selectable &&
      llvm::any_of(assembly.kernels, [](const KernelBlock& block) {
        return block.isHeader || block.valueOf(Field::ReserveXnackMask) == 0;
      }))
    target->xnack = Setting::Off;
  return *target;
}

bool leavesWaveSizeOpen(const Attempt& attempt) {
  const Processor& processor = *attempt.mode.target.processor;
  const std::vector<KernelBlock>& kernels = attempt.assembly.kernels;
  return processor.supportsWaveSize(32) && processor.supportsWaveSize(64) &&
         (kernels.empty() || llvm::any_of(kernels, [](const KernelBlock& block) {
            return !block.directives.contains(Field::WaveSize);
          }));
}

} // namespace

Attempt assembleInRightMode(const Source& source, const Aim& aim) {
  auto attempt = [&](const AssemblerMode& mode) { return Attempt{mode, assemble(source, mode)}; };
  const Target anyTarget{&processors().back()};
  Attempt best = attempt({aim.combinedWith(guessTarget(source.text)).value_or(anyTarget)});
  // One round finds the processor, and the next what the descriptors say under it.
  for (int round = 0; round < 2; ++round)
    if (const AssemblerMode mode{chooseTarget(aim, best.assembly), 0,
                                 best.assembly.hasLegacyDirective};
        mode != best.mode)
      best = attempt(mode);
  if (!best.assembly.errors.empty() || !leavesWaveSizeOpen(best))
    return best;

  // The size is then up to the flags of the user's assembler. Only one may fit the code.
  if (aim.waveSize != 0)
    return attempt({best.mode.target, aim.waveSize, best.mode.isLegacy});
  for (const unsigned waveSize : {32U, 64U})
    if (Attempt narrow = attempt({best.mode.target, waveSize, best.mode.isLegacy});
        narrow.assembly.errors.empty())
      return narrow;
  return best;
}

} // namespace gcnregs::input
