// A write has the base words of all its addends, and a register has the base words that all of its
// last writes share. A write that is met again on the way, as a pointer's step in a loop is, adds
// nothing new, and is left out of that comparison.

#include "analysis/dataflow/base_words.h"

#include "analysis/dataflow/def_use.h"
#include "isa/addends.h"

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

} // namespace

BaseWords baseWordsOf(Site site, isa::Registers reg) {
  return BaseWordSearch().ofRegister(site, reg).value_or(BaseWords());
}

} // namespace gcnregs::analysis
