// A write has the base words of all its addends, and a register has the base words that all of its
// last writes share. A write that is met again on the way, as a pointer's step in a loop is, adds
// nothing new, and is left out of that comparison.

#include "analysis/dataflow/base_words.h"

#include "analysis/dataflow/def_use.h"
#include "isa/addends.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

class BaseWordSearch {
public:
  /// The result is empty if the register only ever comes from writes that are being followed.
  std::optional<BaseWords> ofRegister(Site site, isa::Registers reg) {
    constexpr size_t kMostWrites = 8;
    if (searchesLeft == 0)
      return BaseWords();
    --searchesLeft;
    const FoundSites writes = DefUse().lastWrites({site}, reg, kMostWrites);
    if (writes.sites.size() == kMostWrites)
      return BaseWords();
    std::optional<BaseWords> shared;
    if (writes.isOpen)
      shared = BaseWords{{nullptr, reg}};
    for (const Site write : writes.sites) {
      const std::optional<BaseWords> words = ofWrite(write, reg);
      if (words && shared)
        llvm::erase_if(*shared,
                       [&](const BaseWord& word) { return !llvm::is_contained(*words, word); });
      else if (words)
        shared = words;
    }
    return shared;
  }

private:
  std::optional<BaseWords> ofWrite(Site write, isa::Registers reg) {
    const BaseWord self{write.instruction, reg};
    if (write.instruction->opcode().loads)
      return BaseWords{self};
    if (llvm::is_contained(followed, self))
      return std::nullopt;
    followed.push_back(self);
    std::optional<BaseWords> all = BaseWords();
    for (const isa::Registers addend : addendsOf(*write.instruction, reg)) {
      if (const std::optional<BaseWords> words = ofRegister(write, addend); words && all)
        llvm::append_range(*all, *words);
      else
        all.reset();
    }
    followed.pop_back();
    return all;
  }

  BaseWords followed;
  unsigned searchesLeft = 64;
};

/// The last writes that `sumSourcesOf` has looked up in a function. Many addresses are made from
/// the same few sums, so most look-ups repeat an earlier one.
class KnownWrites {
public:
  explicit KnownWrites(const Function&) {}

  /// The result is valid until the next call.
  const FoundSites& at(Point point, isa::Registers reg) {
    constexpr size_t kMostWrites = 8;
    const unsigned question = slotOf(reg) << 9 | reg.count << 1 | (point.isAfter ? 1 : 0);
    const auto [entry, isNew] = known.try_emplace({point.site.instruction, question});
    if (isNew)
      entry->second = DefUse().lastWrites(point, reg, kMostWrites);
    return entry->second;
  }

private:
  llvm::DenseMap<std::pair<const Instruction*, unsigned>, FoundSites> known;
};

} // namespace

BaseWords baseWordsOf(Site site, isa::Registers reg) {
  return BaseWordSearch().ofRegister(site, reg).value_or(BaseWords());
}

SumSources sumSourcesOf(Point point, isa::Registers reg) {
  constexpr size_t kMostWrites = 64;
  auto& known = point.site.function->cached<KnownWrites>();
  SumSources sources;
  BaseWords followed;
  llvm::SmallVector<std::pair<Point, isa::Registers>> pending{{point, reg}};
  while (!pending.empty() && followed.size() < kMostWrites) {
    const auto [reader, source] = pending.pop_back_val();
    const FoundSites& writes = known.at(reader, source);
    if (writes.isOpen)
      sources.words.push_back({nullptr, source});
    for (const Site write : writes.sites) {
      const Instruction& instruction = *write.instruction;
      if (llvm::is_contained(followed, BaseWord{&instruction, source}))
        continue;
      followed.push_back({&instruction, source});
      if (instruction.opcode().loads) {
        sources.words.push_back(followed.back());
        continue;
      }
      sources.writes.push_back(&instruction);
      for (const isa::Registers addend : addendsOf(instruction, source))
        pending.emplace_back(Point{write}, addend);
      // The high word of a buffer's base shares its register with the stride.
      if (instruction.operation() == isa::Operation::And ||
          instruction.operation() == isa::Operation::Or)
        for (const isa::Operand operand : instruction.reads())
          if (operand.registers.count == 1)
            pending.emplace_back(Point{write}, operand.registers);
    }
  }
  return sources;
}

} // namespace gcnregs::analysis
