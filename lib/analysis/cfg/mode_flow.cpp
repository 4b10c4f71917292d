// From gfx12 on, earlier instructions decide which VGPR an operand names, and which waits the
// hardware does by itself. A forward data-flow problem finds those modes at the start of each
// block. Each instruction then gets the variant of its form for its modes, so that later analyses
// need not know of modes. Each call is pointed at the variant of its callee for the modes at the
// call.

#include "analysis/cfg/mode_flow.h"

#include "isa/wave_modes.h"

namespace gcnregs::analysis {
namespace {

using isa::WaveModes;

FunctionKey keyUnder(const Function& callee, WaveModes modes) {
  FunctionKey key = callee.key;
  key.modes = modes;
  return key;
}

/// The variant of a callee for the modes at a call, or null if it has not been built yet.
const Function* variantOf(const Function& callee, WaveModes modes, const Program& program) {
  return callee.key.modes == modes ? &callee : program.find(keyUnder(callee, modes));
}

struct ModeDomain {
  using State = WaveModes;
  static constexpr Direction kDirection = Direction::Forward;

  /// Where paths with different settings meet, the higher bank counts, and a mode is on if it is on
  /// in either.
  static bool join(WaveModes& modes, WaveModes other) {
    WaveModes joined{0, modes.isExpert || other.isExpert,
                     modes.replaysGroups || other.replaysGroups};
    for (const unsigned slot : {0x03U, 0x0cU, 0x30U, 0xc0U})
      joined.banks |= std::max(modes.banks & slot, other.banks & slot);
    return std::exchange(modes, joined) != joined;
  }

  [[nodiscard]] isa::ModeChange after(WaveModes modes, const Instruction& instruction) const {
    return isa::mayChangeModes(instruction)
               ? modesAfter(instruction, program.code.bytes, modes, program.hardware)
               : isa::ModeChange{modes};
  }

  void transfer(WaveModes& modes, const Instruction& instruction) const {
    modes = after(modes, instruction).modes;
  }
  void knownCall(WaveModes& modes, const Instruction&, const Function& callee) const {
    const Function* variant = variantOf(callee, modes, program);
    modes = variant == nullptr ? WaveModes() : variant->modesAtReturn;
  }
  /// Bank 0 is assumed after code that cannot be seen, because it gives the lowest register counts.
  static void unknownCall(WaveModes& modes, const Instruction&) { modes.banks = 0; }
  static void unknownJump(WaveModes) {}
  void returns(WaveModes modes) { join(atReturn, modes); }

  const Program& program;
  WaveModes atReturn = {};
};

} // namespace

std::optional<FunctionKey> applyWaveModes(Program& program, Function& function,
                                          std::vector<Offset>& unknownBanks) {
  auto leavesModesOn = [](const Block& block) {
    return std::ranges::any_of(
        block.callees, [](const Function* callee) { return callee->modesAtReturn != WaveModes(); });
  };
  if (function.key.modes == WaveModes() &&
      std::ranges::none_of(function.instructions, isa::mayChangeModes) &&
      std::ranges::none_of(function.blocks, leavesModesOn))
    return std::nullopt;
  ModeDomain domain{program};
  Solver solver(function, domain);
  solver.start(function.key.modes, {});
  solver.solve();
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    if (function.blocks[id].callees.empty())
      continue;
    const WaveModes modes = solver.run(id);
    for (const Function* callee : function.blocks[id].callees)
      if (variantOf(*callee, modes, program) == nullptr)
        return keyUnder(*callee, modes);
  }

  function.modesAtReturn = domain.atReturn;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    Block& block = function.blocks[id];
    WaveModes modes = *solver.stateOf(id);
    for (Instruction& instruction :
         std::span(function.instructions).subspan(block.first, block.end - block.first)) {
      program.decoder.applyModes(instruction, modes);
      const isa::ModeChange change = domain.after(modes, instruction);
      if (change.hidesBanks)
        unknownBanks.push_back(instruction.offset);
      function.hidesTimingMode |= change.hidesTiming;
      modes = change.modes;
    }
    for (const Function*& callee : block.callees)
      callee = variantOf(*callee, modes, program);
  }
  std::ranges::sort(unknownBanks);
  return std::nullopt;
}

} // namespace gcnregs::analysis
