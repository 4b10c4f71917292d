// Infers the target and the wave size of a listing. The first instruction of each mnemonic is
// decoded for each candidate device, and the device with the fewest differing mnemonics wins. The
// wave size is inferred from how the instructions spell EXEC and VCC.

#include "input/listing/target.h"

#include "gcnregs/error.h"
#include "isa/llvm_target.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace gcnregs::input::listing {
namespace {

using llvm::StringRef;

/// The mnemonic, without the suffix for its encoding that only some tools print.
std::string mnemonicOf(StringRef text) {
  StringRef name = llvm::getToken(text).first;
  for (const StringRef suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
    name.consume_back(suffix);
  return name.lower();
}

/// How well one target's decoder agrees with a listing. Only the first instruction of each mnemonic
/// is compared.
struct Agreement {
  Target target;
  unsigned tried = 0;
  unsigned differing = 0;
  std::string example = {};

  /// Whether at most a quarter of the mnemonics differ. Tools and their versions name a few
  /// instructions differently, but a wrong target changes many names.
  [[nodiscard]] bool isClose() const { return 4 * differing <= tried; }
};

Agreement agreementOf(const Listing& listing, const Target& target, isa::DecoderPool& decoders) {
  Agreement agreement{target};
  llvm::StringSet<> seen;
  for (const ListedInstruction& listed : listing.instructions) {
    const std::string mnemonic = mnemonicOf(listed.text);
    if (!llvm::isAlpha(listed.text.front()) || !seen.insert(mnemonic).second)
      continue;
    const Processor& processor = *target.processor;
    const std::string decoded = mnemonicOf(
        decoders.get(processor, processor.defaultWaveSize())
            .print(Bytes(listing.sections[listed.section].bytes).subspan(listed.offset)));
    ++agreement.tried;
    if (decoded != mnemonic && agreement.differing++ == 0)
      agreement.example = formatted("line {} says {}, but on {} its encoding is {}", listed.line,
                                    mnemonic.substr(0, 60), processor.name,
                                    decoded == ".long" ? "no instruction" : decoded);
  }
  return agreement;
}

/// The processors of a driver's `asic(GFX10_3)` or `asic(VI)`. Those whose name has that minor
/// version come first, since some drivers give only the generation.
std::vector<Target> targetsOfAsic(StringRef asic) {
  const auto [major, minor] = asic.split('_');
  std::optional<unsigned> generation;
  if (unsigned number = 0; major.starts_with("GFX") && !major.substr(3).getAsInteger(10, number))
    generation = number;
  else if (const std::optional<Architecture> architecture = findArchitecture(major))
    generation = processorsOf(*architecture).front()->generation;
  std::vector<Target> targets;
  for (const Processor& processor : processors())
    if (processor.generation == generation && !processor.isGeneric() && !processor.sgprInitBug &&
        !isa::obstacleToDecoding(processor))
      targets.push_back({&processor});
  std::ranges::stable_partition(targets, [&](const Target& target) {
    return target.processor->name.starts_with(major.lower() + minor.str());
  });
  return targets;
}

} // namespace

TargetChoice chooseTarget(const Listing& listing, const Options& options,
                          isa::DecoderPool& decoders) {
  const std::vector<Target> stated = targetsOfAsic(listing.asic);
  std::vector<Target> candidates =
      options.devices.empty() ? options.fallbackDevices : options.devices;
  std::erase_if(candidates, [&](const Target& device) {
    return !stated.empty() && device.processor->generation != stated.front().processor->generation;
  });
  const bool isGuess = candidates.empty();
  if (isGuess && stated.empty())
    throw Error("a listing does not say which device it is for: pass --device NAME, set "
                "GCNREGS_DEVICE, or list devices in .gcnregs.yaml");
  if (isGuess && !options.devices.empty())
    return {stated.front(), false};

  std::optional<Agreement> best;
  for (const Target& target : isGuess ? stated : candidates) {
    if (best && best->differing == 0)
      break;
    if (Agreement next = agreementOf(listing, target, decoders);
        !best || next.differing < best->differing)
      best = std::move(next);
  }
  if (!best->isClose())
    throw Error(formatted("the listing is not for {}, or is damaged: {}; --device names the target",
                          best->target.processor->name, best->example));
  std::vector<std::string> doubts;
  if (isGuess)
    doubts.push_back(formatted("it is for {}, and is analysed as {}; --device names the processor",
                               listing.asic.str(), best->target.processor->name));
  if (best->differing != 0)
    doubts.push_back(best->example + "; the encodings are what is analysed");
  // Graphics drivers never turn XNACK on.
  if (!stated.empty() && best->target.processor->xnack == Support::Selectable &&
      best->target.processor->allocatesSgprs() && best->target.xnack == Setting::Any)
    best->target.xnack = Setting::Off;
  return {best->target, true, llvm::join(doubts, "; ")};
}

// `vcc_lo` is no evidence of wave32, because llvm-objdump prints VCC in that form whatever the
// code's wave size is. The width of an operation on EXEC is part of its opcode, and so is reliable.
unsigned waveSizeOf(std::span<const ListedInstruction> instructions) {
  bool namesLowHalf = false;
  for (const ListedInstruction& instruction : instructions) {
    const StringRef text = instruction.text;
    const StringRef mnemonic = llvm::getToken(text).first;
    if (mnemonic == "s_version" &&
        (text.contains_insensitive("w32") || text.contains_insensitive("w64")))
      return text.contains_insensitive("w32") ? 32 : 64;
    if (mnemonic.ends_with("exec_b64") ||
        (mnemonic.ends_with("_b64") && (text.contains(" exec") || text.contains(" vcc"))))
      return 64;
    namesLowHalf |= mnemonic.ends_with("exec_b32") || mnemonic.starts_with("v_dual_") ||
                    (mnemonic.starts_with("s_") && text.contains("exec_lo"));
  }
  return namesLowHalf ? 32 : 0;
}

} // namespace gcnregs::input::listing
