#pragma once

// Sets of registers, as one bit for each slot (see `slotOf`). Every analysis uses these, so that
// their results can be combined word by word. `Slots` adds the one case in which two names mean one
// register: from gfx90a on, the AGPRs are a part of the VGPR file.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <span>

namespace gcnregs::isa {

using Word = std::uint64_t;

/// A set of registers, with one bit for each slot, which is the number that `slotOf` gives a
/// register. `Words` is an array or a span that stores the bits. A member that takes a range of
/// slots accepts at most 64 of them. Two sets of different lengths are combined as far as the
/// shorter one goes.
template <typename Words>
struct SlotSet {
  Words words = {};

  /// A word whose lowest `count` bits are set. `count` is from 1 to 64.
  static constexpr Word ones(unsigned count) { return ~Word{0} >> (64 - count); }

  /// Bit N of the result says whether the slot `first` + N is in the set.
  [[nodiscard, gnu::always_inline]] Word within(unsigned first, unsigned count) const {
    assert(count != 0 && first + count <= 64 * words.size());
    const unsigned shift = first % 64;
    Word bits = words[first / 64] >> shift;
    if (shift + count > 64)
      bits |= words[(first / 64) + 1] << (64 - shift);
    return bits & ones(count);
  }

  [[nodiscard, gnu::always_inline]] bool contains(unsigned slot) const {
    return (words[slot / 64] >> (slot % 64) & 1) != 0;
  }
  [[nodiscard, gnu::always_inline]] bool overlaps(Registers registers) const {
    return registers.count != 0 && within(slotOf(registers), registers.count) != 0;
  }
  [[nodiscard]] bool empty() const {
    Word any = 0;
    for (const Word word : words)
      any |= word;
    return any == 0;
  }

  /// Puts `count` slots from `first` on into the set, or takes them out.
  [[gnu::always_inline]] void assign(unsigned first, unsigned count, bool value) {
    assert(count != 0 && first + count <= 64 * words.size());
    auto change = [&](Word& word, Word mask) { word = value ? word | mask : word & ~mask; };
    const unsigned shift = first % 64;
    change(words[first / 64], ones(count) << shift);
    if (shift + count > 64)
      change(words[(first / 64) + 1], ones(count) >> (64 - shift));
  }
  [[gnu::always_inline]] void insert(Registers registers) {
    assign(slotOf(registers), registers.count, true);
  }
  [[gnu::always_inline]] void erase(Registers registers) {
    assign(slotOf(registers), registers.count, false);
  }

  /// How many of the slots from `first` up to `end` are in the set. Both are multiples of 64, and
  /// may lie past the end of the set.
  [[nodiscard]] unsigned count(unsigned first, unsigned end) const {
    unsigned total = 0;
    for (size_t index = first / 64; index < std::min<size_t>(end / 64, words.size()); ++index)
      total += words[index] == 0 ? 0 : std::popcount(words[index]);
    return total;
  }

  /// Calls `visit` with each slot of the set, from the lowest up.
  template <typename Visit>
  void forEach(Visit visit) const {
    for (unsigned index = 0; index < words.size(); ++index)
      for (Word rest = words[index]; rest != 0; rest &= rest - 1)
        visit((64 * index) + std::countr_zero(rest));
  }

  [[nodiscard]] bool intersects(const auto& other) const {
    Word common = 0;
    for (size_t index = 0; index < std::min(words.size(), other.words.size()); ++index)
      common |= words[index] & other.words[index];
    return common != 0;
  }

  // The next three return whether the set has changed.
  bool unite(const auto& other) {
    return combine(other, [](Word own, Word its) { return own | its; });
  }
  bool intersect(const auto& other) {
    return combine(other, [](Word own, Word its) { return own & its; });
  }
  bool subtract(const auto& other) {
    return combine(other, [](Word own, Word its) { return own & ~its; });
  }

  auto operator<=>(const SlotSet&) const = default;

private:
  bool combine(const auto& other, auto operation) {
    Word changes = 0;
    for (size_t index = 0; index < std::min(words.size(), other.words.size()); ++index) {
      const Word combined = operation(words[index], other.words[index]);
      changes |= combined ^ words[index];
      words[index] = combined;
    }
    return changes != 0;
  }
};

/// A set of any registers. It has one spare word, so that `namesAnyOf` needs no test for the end.
using RegisterSet = SlotSet<std::array<Word, (kSlotCount / 64) + 1>>;
/// Like `RegisterSet`, for code that names no AGPR and no VGPR above 255. It is quicker to copy.
using NarrowSet = SlotSet<std::array<Word, (kFirstAgprSlot / 64) + 1>>;
/// A set that can hold only scalar registers, and is quicker to copy.
using ScalarSet = SlotSet<std::array<Word, kFirstVectorSlot / 64>>;
/// A set whose words are stored elsewhere.
using RegisterSpan = SlotSet<std::span<Word>>;

inline RegisterSet allRegisters() {
  RegisterSet all;
  std::ranges::fill(std::span(all.words).first(kSlotCount / 64), ~Word{0});
  return all;
}

constexpr ScalarSet kAllScalars{{~Word{0}, ~Word{0}, ~Word{0}}};

/// A bit for each register of the set in the operand that a probe of the instruction stands for.
[[gnu::always_inline]] inline Word overlapOf(const Instruction& instruction,
                                             const Form::Probe& probe, const auto& set) {
  const unsigned slot = probe.slot + instruction.numbers[probe.field];
  // An operand has at most 32 registers, so they all lie in the eight bytes from its first one on.
  Word bits = 0;
  std::memcpy(&bits, std::as_bytes(std::span(set.words)).data() + (slot / 8), sizeof bits);
  return (bits >> (slot % 8)) & probe.mask;
}

/// Whether any operand of the instruction has a register of the set. Searches ask this of every
/// instruction, so the first operands are tested in a loop of fixed length, with no branch to
/// predict.
[[gnu::always_inline]] inline bool namesAnyOf(const Instruction& instruction,
                                              const RegisterSet& set) {
  const Form& form = *instruction.form;
  Word found = 0;
#pragma GCC unroll 4
  for (const Form::Probe& probe : form.probes)
    found |= overlapOf(instruction, probe, set);
  for (unsigned index = form.probes.size(); index < form.operandCount; ++index)
    found |= set.overlaps(instruction.operandAt(index).registers) ? 1 : 0;
  return found != 0;
}

/// Whether the instruction writes a register of the set.
[[gnu::always_inline]] inline bool writesAnyOf(const Instruction& instruction, const auto& set) {
  const Form& form = *instruction.form;
  Word found = overlapOf(instruction, form.writeProbes[0], set) |
               overlapOf(instruction, form.writeProbes[1], set);
  for (unsigned index = form.writeProbes.size(); index < form.writesEnd; ++index)
    found |= set.overlaps(instruction.operandAt(index).registers) ? 1 : 0;
  return found != 0;
}

/// The way between registers and slots for one processor or kernel.
class Slots {
public:
  /// Each register has the slot that `slotOf` gives it.
  explicit Slots(const Hardware& hardware)
      : firstAgpr(hardware.addressableVgprs > 256 ? kSlotCount : kFirstAgprSlot) {}

  /// a0 shares its slot with the VGPR at `accumOffset`, a1 with the next, and so on, as they share
  /// a register in the hardware.
  static Slots aliasedAt(unsigned accumOffset) {
    assert(accumOffset <= 256);
    return Slots(kFirstVectorSlot + accumOffset);
  }

  /// One more than the highest slot that the processor has.
  [[nodiscard]] unsigned size() const { return std::min(firstAgpr + 256, kSlotCount); }
  [[nodiscard]] unsigned firstAgprSlot() const { return firstAgpr; }

  [[nodiscard]] unsigned of(Registers registers) const {
    return registers.file == RegisterFile::Agpr
               ? std::min(firstAgpr, kFirstAgprSlot) + registers.first
               : slotOf(registers);
  }

  /// The same registers as in `set`, which is numbered by `slotOf`.
  [[nodiscard]] RegisterSet of(const RegisterSet& set) const {
    if (firstAgpr >= kFirstAgprSlot)
      return set;
    RegisterSet aliased;
    set.forEach([&](unsigned slot) {
      aliased.assign(slot < kFirstAgprSlot ? slot : slot - kFirstAgprSlot + firstAgpr, 1, true);
    });
    return aliased;
  }

  /// `isa::namesAnyOf` for a set that is numbered by these slots.
  [[nodiscard, gnu::always_inline]] bool namesAnyOf(const Instruction& instruction,
                                                    const RegisterSet& set) const {
    if (firstAgpr >= kFirstAgprSlot)
      return isa::namesAnyOf(instruction, set);
    return std::ranges::any_of(instruction.operands(), [&](Operand operand) {
      return set.within(of(operand.registers), operand.registers.count) != 0;
    });
  }

  /// The register in a slot. Where a VGPR and an AGPR share the slot, this gives the AGPR.
  [[nodiscard]] Registers registerAt(unsigned slot) const {
    using enum RegisterFile;
    if (slot >= firstAgpr)
      return {Agpr, 1, static_cast<std::uint16_t>(slot - firstAgpr)};
    RegisterFile file = Sgpr;
    for (const RegisterFile later : {Ttmp, Special, Vgpr})
      if (slot >= firstSlotOf(later))
        file = later;
    return {file, 1, static_cast<std::uint16_t>(slot - firstSlotOf(file))};
  }

  auto operator<=>(const Slots&) const = default;

private:
  explicit Slots(unsigned firstAgpr) : firstAgpr(firstAgpr) {}

  unsigned firstAgpr; ///< The slot of a0.
};

} // namespace gcnregs::isa
