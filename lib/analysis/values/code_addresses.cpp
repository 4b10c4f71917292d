// Finds what a function does with the PC, so that a rewrite can be shown to leave each computed
// address at the same instruction or data. The state is that of the analysis of values, which knows
// an address exactly while only constants are added to it. Where paths with different contents
// meet, that analysis forgets the register, so the state also lists the addresses that were lost
// there. An instruction that reads an address and does not give another one is a use.

#include "analysis/values/code_addresses.h"

#include "analysis/dataflow/register_use.h"
#include "analysis/values/value_domain.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using Addresses = std::set<std::int32_t>;

class AddressDomain {
public:
  struct State {
    Values values;
    /// The addresses that a register holds on only some of the paths, and that were therefore lost
    /// where the paths met. The key is the register's number.
    std::map<unsigned, Addresses> lost = {};
  };
  static constexpr Direction kDirection = Direction::Forward;

  AddressDomain(const Function& function, bool isCalled)
      : function(function), link(isCalled ? function.key.link : std::nullopt) {}

  bool join(State& state, const State& other) {
    bool hasChanged = false;
    auto lose = [&](unsigned slot, const Addresses& addresses) {
      for (const std::int32_t address : addresses)
        hasChanged |= state.lost[slot].insert(address).second;
    };
    for (unsigned slot = 0; slot < isa::kFirstVectorSlot; ++slot) {
      const std::array both{state.values.get(slot), other.values.get(slot)};
      if (!sets.join(both[0], both[1]).isCode())
        for (const Value value : both)
          lose(slot, addressesOf(value));
    }
    for (const auto& [slot, addresses] : other.lost)
      lose(slot, addresses);
    return exact.join(state.values, other.values) || hasChanged;
  }

  void enterBlock(State&, BlockId id) {
    block = id;
    uses[id].clear(); // A block's last visit is the one with its final state.
  }

  void transfer(State& state, const Instruction& instruction) {
    const Reads reads = readsOf(state, instruction);
    const Value loaded =
        instruction.opcode().isScalarLoad() ? addressOfLoad(state.values, instruction) : Value();
    exact.transfer(state.values, instruction);
    forEachSlot(instruction.writes(), [&](unsigned slot) { state.lost.erase(slot); });

    const std::optional<std::uint16_t> resultSlot = valueSlotOf(instruction.result());
    const Value result = resultSlot ? state.values.get(*resultSlot) : Value();
    const bool jumps = instruction.flow() == isa::Flow::IndirectJump ||
                       instruction.flow() == isa::Flow::IndirectCall;
    add(instruction, AddressUse::Kind::Escape, reads.lost);
    if (jumps)
      add(instruction, AddressUse::Kind::Jump, reads.known);
    else if (loaded.isCode())
      add(instruction, AddressUse::Kind::Load, addressesOf(loaded));
    else if (!result.isCode())
      add(instruction, AddressUse::Kind::Escape, withOffsetOf(instruction, reads.known));
    // A return address may safely be copied, saved in a VGPR lane or jumped to. Any other
    // instruction that reads it may compute another address from it, which is an escape.
    const bool keepsLink = jumps || instruction.operation() == isa::Operation::WriteLane ||
                           (link && result == Value::atEntry(*link));
    if (reads.link && !keepsLink)
      uses[block].push_back({&instruction, AddressUse::Kind::EscapeOfLink, {}});
  }

  void knownCall(State& state, const Instruction& call, const Function& callee) {
    const RegisterSet& inputs = callee.summarized<RegisterUse>().inputs;
    handOn(state, call, [&](unsigned slot) { return inputs.contains(slot); });
    ValueDomain::knownCall(state.values, call, callee);
  }
  void unknownCall(State& state, const Instruction& call) {
    handOn(state, call, [](unsigned) { return true; });
    ValueDomain::unknownCall(state.values, call);
  }
  static void unknownJump(State&) {}
  void returns(State& state) {
    if (link)
      handOn(state, function.lastOf(function.blocks[block]), [](unsigned) { return true; });
  }
  [[nodiscard]] bool crossEdge(const State& state, BlockId from, BlockId to) const {
    return exact.crossEdge(state.values, from, to);
  }

  std::map<BlockId, std::vector<AddressUse>> uses;

private:
  struct Reads {
    Addresses known;
    Addresses lost;
    bool link = false;
  };

  static void forEachSlot(Instruction::Operands operands, auto visit) {
    for (const isa::Operand operand : operands)
      for (unsigned index = 0; index < operand.registers.count; ++index)
        if (const std::optional<std::uint16_t> slot = valueSlotOf(operand.registers.at(index)))
          visit(*slot);
  }

  static Addresses withOffsetOf(const Instruction& instruction, const Addresses& bases) {
    Addresses addresses = bases;
    if (instruction.opcode().loads || instruction.opcode().stores)
      for (const std::int32_t base : bases)
        addresses.insert(static_cast<std::int32_t>(base + instruction.memoryOffset()));
    return addresses;
  }

  [[nodiscard]] Addresses addressesOf(Value value) const {
    if (!value.isCode())
      return {};
    const auto offsets = sets.offsetsOf(value);
    return {offsets.begin(), offsets.end()};
  }

  [[nodiscard]] Reads readsOf(const State& state, const Instruction& instruction) const {
    Reads reads;
    forEachSlot(instruction.reads(), [&](unsigned slot) {
      const Value value = state.values.get(slot);
      reads.known.merge(addressesOf(value));
      reads.link |= link && value == Value::atEntry(*link);
      if (const auto lost = state.lost.find(slot); lost != state.lost.end())
        reads.lost.insert(lost->second.begin(), lost->second.end());
    });
    return reads;
  }

  /// Records that the addresses in some registers escape to another function, at a call or a
  /// return. `mayRead` says for each slot whether the other function may read it.
  void handOn(const State& state, const Instruction& instruction, auto mayRead) {
    for (unsigned slot = 0; slot < isa::kFirstVectorSlot; ++slot) {
      if (!mayRead(slot))
        continue;
      add(instruction, AddressUse::Kind::Escape, addressesOf(state.values.get(slot)));
      if (const auto lost = state.lost.find(slot); lost != state.lost.end())
        add(instruction, AddressUse::Kind::Escape, lost->second);
    }
  }

  void add(const Instruction& instruction, AddressUse::Kind kind, Addresses addresses) {
    if (!addresses.empty())
      uses[block].push_back({&instruction, kind, std::move(addresses)});
  }

  const Function& function;
  const std::optional<std::uint16_t> link;
  TargetSets sets;
  ValueDomain exact{function, sets};
  BlockId block = 0;
};

} // namespace

std::vector<AddressUse> findAddressUses(const Function& function, bool isCalled) {
  if (!isCalled && std::ranges::count(function.instructions, isa::Operation::GetPc,
                                      &Instruction::operation) == 0)
    return {};
  AddressDomain domain(function, isCalled);
  Solver solver(function, domain);
  solver.start({Values::atEntry()}, {});
  solver.solve();
  std::vector<AddressUse> all;
  for (auto& [block, uses] : domain.uses)
    std::ranges::move(uses, std::back_inserter(all));
  return all;
}

} // namespace gcnregs::analysis
