// Finds the mode in which a source assembles: its target, ABI, spelling of 16-bit operands and wave
// size. The first run uses a guess from the text. The source is then assembled again for as long as
// a run's directives or errors call for a different mode.

#include "input/assembly/mode.h"

#include "device/legacy.h"
#include "device/triple.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

Target parseTargetId(llvm::StringRef id) {
  const std::optional<TargetTriple> triple = parseTargetTriple(id);
  if (!triple || triple->targetId.empty())
    throw Error(formatted(R"(.amdgcn_target "{}" is malformed; write it as "{}")", id.str(),
                          "amdgcn-amd-amdhsa--PROCESSOR"));
  try {
    return resolveDevice(triple->targetId).target;
  } catch (const Error& error) {
    throw Error(formatted(R"({} in .amdgcn_target "{}")", error.what(), id.str()));
  }
}

/// Whether the text has an operand such as v1.h or v[i].l.
bool namesHalves(llvm::StringRef text) {
  for (size_t at = text.find('.', 1); at < text.size(); at = text.find('.', at + 1)) {
    const llvm::StringRef word = text.substr(at + 1).take_while(llvm::isAlnum);
    if ((word == "l" || word == "h") && (llvm::isDigit(text[at - 1]) || text[at - 1] == ']'))
      return true;
  }
  return false;
}

bool hasErrorIn(const Assembly& assembly, llvm::StringRef part) {
  return llvm::any_of(assembly.errors, [&](const AssemblerError& error) {
    return error.position && assembly.sources.lineAt(error.position).contains(part);
  });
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

Target chooseTarget(const TargetRequest& request, const Assembly& assembly) {
  const std::optional<Target> stated = statedTarget(assembly);
  std::optional<Target> target = request.combinedWith(stated);
  if (!target)
    throw Error("the source names no target: pass --device NAME (such as --device gfx942), set "
                "GCNREGS_DEVICE, "
                "list devices in .gcnregs.yaml, or add an .amdgcn_target directive");
  // If the source states a target without an XNACK setting, it means "any". Otherwise, a kernel
  // header or a descriptor that reserves no XNACK mask shows that XNACK is off.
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

Attempt assembleInRightMode(const Source& source, const TargetRequest& request) {
  auto attempt = [&](const AssemblerMode& mode) { return Attempt{mode, assemble(source, mode)}; };
  // If no target is known yet, any target will do for the first run, which finds the target that
  // the source names.
  const Target anyTarget{&processors().front()};
  AssemblerMode mode{request.combinedWith(guessTarget(source.text)).value_or(anyTarget)};
  mode.isTrue16 = mode.target.processor->generation >= 11 && namesHalves(source.text);
  mode.tracesInstructions = request.wantsAllLines; // Tracing now saves a second run later.
  Attempt best = attempt(mode);
  // The first round finds the processor. The second round applies what the kernel descriptors say
  // when they are assembled for that processor.
  for (int round = 0; round < 2; ++round) {
    mode.target = chooseTarget(request, best.assembly);
    mode.abi = best.assembly.abi;
    if (mode != best.mode)
      best = attempt(mode);
  }
  // Both spellings of 16-bit operands are in use, and an assembler takes only one.
  if (mode.target.processor->generation >= 11 && hasErrorIn(best.assembly, "16")) {
    mode.isTrue16 = !mode.isTrue16;
    if (Attempt other = attempt(mode); other.assembly.errors.size() < best.assembly.errors.size())
      best = std::move(other);
    mode = best.mode;
  }
  if (hasErrorIn(best.assembly, "[")) {
    mode.recordsRegisters = true;
    return attempt(mode);
  }
  if (!best.assembly.errors.empty() || !leavesWaveSizeOpen(best))
    return best;

  // The source leaves the wave size to the flags of the user's assembler. Unless the user named a
  // size, try 32 and then 64, since the code may assemble for only one of them.
  if (mode.waveSize = request.waveSize; mode.waveSize != 0)
    return attempt(mode);
  for (const unsigned waveSize : {32U, 64U}) {
    mode.waveSize = waveSize;
    mode.isWaveSizeGuessed = waveSize == 32;
    if (Attempt narrow = attempt(mode); narrow.assembly.errors.empty())
      return narrow;
  }
  return best;
}

} // namespace gcnregs::input
