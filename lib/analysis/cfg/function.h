#pragma once

#include "analysis/values/value.h"
#include "isa/register_set.h"

#include <llvm/ADT/SmallVector.h>

#include <cassert>
#include <limits>
#include <map>
#include <memory>
#include <optional>

namespace gcnregs::analysis {

using isa::Instruction;
using BlockId = unsigned;
using Instructions = std::span<const Instruction>;
using isa::allRegisters;
using isa::RegisterSet;
using isa::RegisterSpan;
using isa::ScalarSet;
using isa::Slots;
using isa::SlotSet;
using isa::Word;

/// Why code may use registers that were not counted. Those up to `UndefinedName` are input that was
/// not understood, and the others are limits of what can be known before a kernel runs.
enum class Imprecision : std::uint8_t {
  NotUnderstood,
  BranchesOut,
  UndefinedName,
  UnknownJump,
  UnknownCall,
  ExternalCall,
  IndexedRegisters,
  ImageAddress,
  UnknownBanks,
};

constexpr size_t kImprecisionCount = static_cast<size_t>(Imprecision::UnknownBanks) + 1;

/// The instructions that have something in common.
struct Occurrences {
  const Instruction* first = nullptr; ///< The one with the lowest offset.
  unsigned count = 0;

  void add(const Occurrences& other);
};

/// What can be said of code without following its paths. Summaries add up.
struct Summary {
  isa::Footprint used;
  std::array<Occurrences, kImprecisionCount> imprecisions = {};
  std::array<const Instruction*, static_cast<size_t>(isa::Property::Count)> firsts = {};
  const Instruction* firstOddTuple = nullptr; ///< Its vector registers start at an odd number.
  const Instruction* firstNarrowSpelling = nullptr; ///< See `Code::narrowSpellings`.

  [[nodiscard]] const Instruction* first(isa::Property property) const {
    return firsts.at(static_cast<size_t>(property));
  }
  [[nodiscard]] bool has(isa::Property property) const { return first(property) != nullptr; }
  [[nodiscard]] const Occurrences& imprecision(Imprecision imprecision) const {
    return imprecisions.at(static_cast<size_t>(imprecision));
  }
  void add(const Summary& other);
};

/// All that a function's graph depends on. Code is built once for each key that reaches it.
struct FunctionKey {
  Offset entry = 0;
  std::optional<std::uint16_t> link = {}; ///< The slot of the function's return address.
  isa::VgprBanks banks = 0;
  /// The code addresses that its caller passes in other registers: a slot and its value.
  std::vector<std::pair<std::uint16_t, Value>> passedTargets = {};

  auto operator<=>(const FunctionKey&) const = default;
};

class Function;

struct Block {
  Offset start = 0;
  unsigned first = 0; ///< Its instructions are from `first` up to `end`, and at least one.
  unsigned end = 0;
  bool isCall = false; ///< Its successor, if a callee can return, is the place after the call.
  bool returns = false;
  bool runsOffTheEnd = false; ///< One way on leads into something that is not code.
  std::optional<Imprecision> imprecision = {}; ///< One way on leads to a place that is not known.
  llvm::SmallVector<BlockId, 2> successors = {};
  llvm::SmallVector<const Function*, 0> callees = {};
};

/// An analysis that stopped before its end, because it had used up its budget.
struct AbandonedSearch {
  std::string_view subject; ///< What it was looking for, such as "missing waits".
  const Instruction* instruction = nullptr;
};

/// The code that is reached from an entry by jumps, with its control-flow graph. That need not be
/// what a symbol spans, and two functions may share instructions. Once it is built, blocks and
/// instructions are in the order of their offsets.
class Function : public Summary {
public:
  static constexpr unsigned kUnfinished = std::numeric_limits<unsigned>::max();

  explicit Function(FunctionKey key = {}) : key(std::move(key)) {}

  [[nodiscard]] Instructions instructionsOf(const Block& block) const {
    assert(block.first < block.end);
    return Instructions(instructions).subspan(block.first, block.end - block.first);
  }
  [[nodiscard]] const Instruction& lastOf(const Block& block) const {
    return instructionsOf(block).back();
  }
  [[nodiscard]] unsigned indexOf(const Instruction& instruction) const {
    assert(&instruction >= instructions.data() && &instruction <= &instructions.back());
    return static_cast<unsigned>(&instruction - instructions.data());
  }
  [[nodiscard]] BlockId blockOf(unsigned index) const {
    return static_cast<BlockId>(std::ranges::upper_bound(blocks, index, {}, &Block::end) -
                                blocks.begin());
  }
  /// Whether a call from here closes a cycle, so that no summary of the callee can exist yet.
  [[nodiscard]] bool recursesInto(const Function& callee) const { return callee.order >= order; }

  /// The result of an analysis, which is constructed from the function when it is first asked for.
  template <typename T>
  T& cached() const {
    if (!isCached<T>()) {
      std::shared_ptr<void> result = std::make_shared<T>(*this);
      cache.emplace_back(&kTag<T>, std::move(result));
    }
    return *static_cast<T*>(find(&kTag<T>));
  }

  /// The result of an analysis that also depends on `key`. It is constructed from the function and
  /// the key, once for each key.
  template <typename T, typename Key>
  T& cached(const Key& key) const {
    std::map<Key, T>& results = cached<ResultsByKey<T, Key>>().results;
    return results.try_emplace(key, *this, key).first->second;
  }

  /// Records that a search has given up at an instruction. `incomplete-analysis` reports that.
  void abandon(std::string_view subject, const Instruction& instruction) const;

  /// `cached<T>()` for an analysis that asks for its callees' results. Those are computed first, so
  /// that a deep chain of calls cannot exhaust the stack.
  template <typename T>
  const T& summarized() const {
    if (!isCached<T>())
      for (const Function* function : postOrder(&kTag<T>))
        function->cached<T>();
    return cached<T>();
  }

  FunctionKey key;
  const Code* code = nullptr;
  const Hardware* hardware = nullptr;
  unsigned waveSize = 64;
  std::vector<Instruction> instructions;
  std::vector<Block> blocks;
  llvm::SmallVector<BlockId, 2> entries;
  /// Blocks that no known edge reaches, counted because an unknown jump may land on them.
  std::vector<BlockId> presumed;
  std::vector<BlockId> calls; ///< The blocks that have known callees.
  std::vector<BlockId> returningBlocks;
  std::vector<BlockId> runOffs; ///< The blocks after which a path can run off the end.
  /// The instructions that load or store, in order. The rules on memory look only at these.
  std::vector<const Instruction*> memoryAccesses;
  std::vector<Instructions> ranges; ///< Its instructions, in stretches without a gap.
  /// The symbols within which it jumps or calls to an unknown place.
  std::vector<const FunctionSymbol*> openSymbols;
  /// The slots, other than the link, from which it takes a code address that its caller passes.
  llvm::SmallVector<std::uint16_t, 0> targetSlots;
  std::uint64_t endsHazards = 0; ///< As `Form::endsHazards`, for it and its callees together.
  /// The scalar registers that the function or its callees may leave changed. It is empty for a
  /// kernel.
  ScalarSet writtenScalars;
  mutable std::vector<AbandonedSearch> abandoned;
  bool mayReturn = false;
  isa::VgprBanks banksAtReturn = 0;
  unsigned order = kUnfinished; ///< Callees come before their callers, except in recursion.

private:
  template <typename T, typename Key>
  struct ResultsByKey {
    explicit ResultsByKey(const Function&) {}
    std::map<Key, T> results;
  };

  template <typename T>
  static inline char kTag = 0; // Its address stands for the type.

  template <typename T>
  [[nodiscard]] bool isCached() const {
    return find(&kTag<T>) != nullptr;
  }
  [[nodiscard]] void* find(const char* tag) const;
  [[nodiscard]] std::vector<const Function*> postOrder(const char* tag) const;

  mutable llvm::SmallVector<std::pair<const char*, std::shared_ptr<void>>, 2> cache;
};

/// An instruction, and the function as part of which it runs.
struct Site {
  const Function* function = nullptr;
  const Instruction* instruction = nullptr;

  [[nodiscard]] unsigned index() const { return function->indexOf(*instruction); }
  [[nodiscard]] BlockId block() const { return function->blockOf(index()); }
};

/// The moment just before an instruction, or just after it.
struct Point {
  Site site;
  bool isAfter = false;
};

/// The first tuple of vector registers that starts at an odd number, if that can matter.
isa::Registers oddTupleIn(const Instruction& instruction);

/// The undefined symbol in its literal, which may have been meant as a register. Null for none.
const std::string* undefinedSymbolIn(const Instruction& instruction, const Code& code);

/// Fills in all that follows from the instructions and the blocks, which are final.
void summarize(Function& function);

} // namespace gcnregs::analysis
