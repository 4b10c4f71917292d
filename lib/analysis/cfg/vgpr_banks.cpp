// On a processor with VGPR banks, the register that an operand names depends on a setting made by
// earlier instructions. A forward data-flow problem finds that setting at the start of each block.
// Its state is one byte, with a two-bit bank for each of four operand positions. The instructions
// are then renumbered, and each call is pointed at the variant of its callee for the banks at the
// call.

#include "analysis/cfg/vgpr_banks.h"

#include "isa/encoding.h"

namespace gcnregs::analysis {
namespace {

using isa::VgprBanks;

FunctionKey keyUnder(const Function& callee, VgprBanks banks) {
  FunctionKey key = callee.key;
  key.banks = banks;
  return key;
}

/// Follows the bank setting forward. Bank 0 is assumed after code that cannot be seen, because bank
/// 0 gives the lowest register counts.
struct BankDomain {
  using State = VgprBanks;
  static constexpr Direction kDirection = Direction::Forward;

  /// Where paths with different settings meet, the higher bank counts.
  static bool join(VgprBanks& banks, VgprBanks other) {
    unsigned joined = 0;
    for (const unsigned slot : {0x03U, 0x0cU, 0x30U, 0xc0U})
      joined |= std::max(banks & slot, other & slot);
    return std::exchange(banks, static_cast<VgprBanks>(joined)) != joined;
  }

  [[nodiscard]] std::optional<VgprBanks> after(VgprBanks banks,
                                               const Instruction& instruction) const {
    // The immediate's high byte only records the previous setting.
    if (instruction.operation() == isa::Operation::SetVgprBanks)
      return static_cast<VgprBanks>(instruction.source(0).constant);
    if (instruction.operation() != isa::Operation::SetHardwareRegister)
      return banks;
    return isa::banksAfterSetreg(
        program.hardware, program.code.bytes.subspan(instruction.offset, instruction.form->size),
        banks);
  }

  void transfer(VgprBanks& banks, const Instruction& instruction) const {
    banks = after(banks, instruction).value_or(0);
  }
  void knownCall(VgprBanks& banks, const Instruction&, const Function& callee) const {
    const Function* variant = program.find(keyUnder(callee, banks));
    banks = variant == nullptr ? 0 : variant->banksAtReturn;
  }
  static void unknownCall(VgprBanks& banks, const Instruction&) { banks = 0; }
  static void unknownJump(VgprBanks) {}
  void returns(VgprBanks banks) { join(atReturn, banks); }

  const Program& program;
  VgprBanks atReturn = 0;
};

} // namespace

std::optional<FunctionKey> applyVgprBanks(Program& program, Function& function,
                                          std::vector<Offset>& unknown) {
  BankDomain domain{program};
  Solver solver(function, domain);
  solver.start(function.key.banks, 0);
  solver.solve();
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    for (const Function* callee : function.blocks[id].callees)
      if (FunctionKey key = keyUnder(*callee, solver.run(id)); program.find(key) == nullptr)
        return key;

  function.banksAtReturn = domain.atReturn;
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    Block& block = function.blocks[id];
    VgprBanks banks = *solver.stateOf(id);
    for (Instruction& instruction :
         std::span(function.instructions).subspan(block.first, block.end - block.first)) {
      program.decoder.applyBanks(instruction, banks);
      const std::optional<VgprBanks> next = domain.after(banks, instruction);
      if (!next)
        unknown.push_back(instruction.offset);
      banks = next.value_or(0);
    }
    for (const Function*& callee : block.callees)
      callee = program.find(keyUnder(*callee, banks));
  }
  std::ranges::sort(unknown);
  return std::nullopt;
}

} // namespace gcnregs::analysis
