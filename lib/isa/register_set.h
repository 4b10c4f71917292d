#pragma once

#include "gcnregs/device/processor.h"
#include "isa/registers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <span>

namespace gcnregs::analysis {

/// Numbers a processor's registers from 0, so that a set of them is a few words.
class Slots {
public:
  static constexpr unsigned kFirstTtmp = 128;
  static constexpr unsigned kFirstSpecial = 160;
  static constexpr unsigned kFirstVector = 192;
  static constexpr unsigned kMostAgprs = 256;
  static constexpr unsigned kMostWords = (kFirstVector + 1024 + kMostAgprs) / 64;

  /// a0 is the register that follows this many VGPRs, and higher VGPRs are AGPRs as well.
  explicit Slots(unsigned vgprs)
      : starts{kFirstVector, kFirstVector + vgprs, 0, kFirstTtmp, kFirstSpecial} {
    assert(size() <= 64 * kMostWords);
  }
  /// No two registers share a slot.
  explicit Slots(const Hardware& hardware) : Slots(hardware.addressableVgprs) {}

  [[nodiscard]] unsigned size() const { return startOf(isa::RegisterFile::Agpr) + kMostAgprs; }
  [[nodiscard]] unsigned startOf(isa::RegisterFile file) const {
    return starts[static_cast<size_t>(file)];
  }
  [[nodiscard]] unsigned of(isa::Registers registers) const {
    return startOf(registers.file) + registers.first;
  }

  [[nodiscard]] isa::Registers registerAt(unsigned slot) const {
    using enum isa::RegisterFile;
    isa::RegisterFile file = Sgpr;
    for (const isa::RegisterFile later : {Ttmp, Special, Vgpr, Agpr})
      if (slot >= startOf(later))
        file = later;
    return {file, 1, static_cast<std::uint16_t>(slot - startOf(file))};
  }

  auto operator<=>(const Slots&) const = default;

private:
  std::array<unsigned, 5> starts; ///< By `RegisterFile`.
};

using Word = std::uint64_t;

/// Words as a set of slots. A range has from 1 to 64 slots. Two sets are combined as far as the
/// shorter one goes.
template <typename Words>
struct SlotSet {
  Words words = {};

  static constexpr Word ones(unsigned count) { return ~Word{0} >> (64 - count); }

  /// Bit N says whether `first` + N is in the set.
  [[nodiscard]] Word within(unsigned first, unsigned count) const {
    assert(count != 0 && first + count <= 64 * words.size());
    const unsigned shift = first % 64;
    Word bits = words[first / 64] >> shift;
    if (shift + count > 64)
      bits |= words[(first / 64) + 1] << (64 - shift);
    return bits & ones(count);
  }

  [[nodiscard]] bool contains(unsigned slot) const { return within(slot, 1) != 0; }

  void assign(unsigned first, unsigned count, bool value) {
    assert(count != 0 && first + count <= 64 * words.size());
    auto change = [&](Word& word, Word mask) { word = value ? word | mask : word & ~mask; };
    const unsigned shift = first % 64;
    change(words[first / 64], ones(count) << shift);
    if (shift + count > 64)
      change(words[(first / 64) + 1], ones(count) >> (64 - shift));
  }

  /// `first` and `end` are multiples of 64, and may lie past the end.
  [[nodiscard]] unsigned count(unsigned first, unsigned end) const {
    unsigned total = 0;
    for (size_t index = first / 64; index < std::min<size_t>(end / 64, words.size()); ++index)
      total += words[index] == 0 ? 0 : std::popcount(words[index]);
    return total;
  }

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

  // These return whether the set changed.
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

using RegisterSet = SlotSet<std::array<Word, Slots::kMostWords>>;
/// A set in words that lie elsewhere.
using RegisterSpan = SlotSet<std::span<Word>>;

inline RegisterSet allRegisters() {
  RegisterSet all;
  all.words.fill(~Word{0});
  return all;
}

} // namespace gcnregs::analysis
