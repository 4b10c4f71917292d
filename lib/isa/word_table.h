#pragma once

#include "isa/instruction.h"

#include <utility>
#include <vector>

namespace gcnregs::isa {

/// Instructions by their encoding. Looking one up is mostly a wait for memory, so unlike a general
/// map, this one can be told which keys will soon be asked for.
class WordTable {
public:
  [[nodiscard]] const Instruction* find(std::uint64_t key) const {
    return slots[indexOf(key)].instruction;
  }

  void add(std::uint64_t key, const Instruction& instruction) {
    if (2 * ++count > slots.size()) {
      --shift;
      for (const Slot& slot : std::exchange(slots, std::vector<Slot>(2 * slots.size())))
        if (slot.instruction != nullptr)
          slots[indexOf(slot.key)] = slot;
    }
    slots[indexOf(key)] = {key, &instruction};
  }

  // GCC drops a call whose only effect is a prefetch, unless it is inlined first.
  [[gnu::always_inline]] void prefetchSlot(std::uint64_t key) const {
    __builtin_prefetch(&slots[homeOf(key)]);
  }

  /// Of use once the slot has arrived. An instruction's operands lie right after it.
  [[gnu::always_inline]] void prefetchInstruction(std::uint64_t key) const {
    const auto address = reinterpret_cast<std::uintptr_t>(slots[homeOf(key)].instruction);
    for (const std::uintptr_t line : {address, address + sizeof(Instruction)})
      __builtin_prefetch(reinterpret_cast<const void*>(line)); // NOLINT(performance-no-int-to-ptr)
  }

private:
  struct Slot {
    std::uint64_t key = 0;
    const Instruction* instruction = nullptr;
  };

  [[nodiscard]] size_t homeOf(std::uint64_t key) const {
    return (key * 0x9e3779b97f4a7c15) >> shift;
  }

  [[nodiscard]] size_t indexOf(std::uint64_t key) const {
    size_t index = homeOf(key);
    while (slots[index].key != key && slots[index].instruction != nullptr)
      index = (index + 1) & (slots.size() - 1);
    return index;
  }

  unsigned shift = 64 - 8;
  std::vector<Slot> slots = std::vector<Slot>(256);
  size_t count = 0;
};

} // namespace gcnregs::isa
