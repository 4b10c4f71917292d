#pragma once

#include "isa/instruction.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <span>
#include <vector>

namespace gcnregs::analysis {

/// Numbers the registers of one kernel from 0, so that a set of them is a few words.
class Slots {
public:
  static constexpr unsigned kFirstVector = 192;

  explicit Slots(const isa::Footprint& used) {
    const unsigned firstAgpr =
        kFirstVector + (((std::max<unsigned>(used.vgprs, 3) + 63) / 64) * 64);
    starts = {kFirstVector, firstAgpr, 0, 128, 160};
    wordCount = (firstAgpr + used.agprs + 63) / 64;
  }

  [[nodiscard]] unsigned words() const { return wordCount; }
  [[nodiscard]] unsigned size() const { return 64 * wordCount; }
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

private:
  std::array<unsigned, 5> starts{}; ///< By `RegisterFile`. Each counted file starts a word.
  unsigned wordCount = 0;
};

/// A view of words as a set of slots. Data flow keeps many such sets in one array. A range has at
/// most 64 slots.
class RegisterSet {
public:
  using Word = std::uint64_t;

  explicit RegisterSet(std::span<Word> words) : words(words) {}

  /// Bit N says whether `first` + N is in the set.
  [[nodiscard]] Word within(unsigned first, unsigned count) const {
    const unsigned shift = first % 64;
    Word bits = words[first / 64] >> shift;
    if (shift + count > 64)
      bits |= words[(first / 64) + 1] << (64 - shift);
    return bits & ones(count);
  }

  [[nodiscard]] bool contains(unsigned slot) const { return within(slot, 1) != 0; }

  void assign(unsigned first, unsigned count, bool value) const {
    auto change = [&](Word& word, Word mask) { word = value ? word | mask : word & ~mask; };
    const unsigned shift = first % 64;
    change(words[first / 64], ones(count) << shift);
    if (shift + count > 64)
      change(words[(first / 64) + 1], ones(count) >> (64 - shift));
  }

  /// `first` and `end` are multiples of 64.
  void fill(unsigned first, unsigned end, bool value) const {
    std::ranges::fill(words.subspan(first / 64, (end - first) / 64), value ? ~Word{0} : 0);
  }

  [[nodiscard]] unsigned count(unsigned first, unsigned end) const {
    unsigned total = 0;
    for (const Word word : words.subspan(first / 64, (end - first) / 64))
      total += std::popcount(word);
    return total;
  }

  /// These two return whether the set changed.
  bool unite(std::span<const Word> other) const { return combine(other, std::bit_or<>()); }
  bool intersect(std::span<const Word> other) const { return combine(other, std::bit_and<>()); }

  static constexpr Word ones(unsigned count) { return ~Word{0} >> (64 - count); }

  std::span<Word> words;

private:
  template <typename Combine>
  bool combine(std::span<const Word> other, Combine operation) const {
    Word changes = 0;
    for (size_t index = 0; index < words.size(); ++index) {
      const Word combined = operation(words[index], other[index]);
      changes |= combined ^ words[index];
      words[index] = combined;
    }
    return changes != 0;
  }
};

/// A set for each block.
class SetTable {
public:
  SetTable(size_t rows, size_t width) : width(width), storage(rows * width) {}

  RegisterSet operator[](size_t row) {
    return RegisterSet(std::span(storage).subspan(row * width, width));
  }

private:
  size_t width;
  std::vector<RegisterSet::Word> storage;
};

} // namespace gcnregs::analysis
