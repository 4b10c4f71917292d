#pragma once

// `Function` is the unit that every analysis works on: decoded instructions, their control-flow
// graph, a summary of what they use, and a cache for the results of analyses. `Site` and `Point`
// name places in a function.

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

/// A reason why code may use registers that were not counted. The values up to `UndefinedName`
/// stand for input that was not understood. The others are limits of what can be known before a
/// kernel runs.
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

/// How many instructions of some kind the code has, and which of them comes first.
struct Occurrences {
  /// The instruction with the lowest offset, or null if there is none.
  const Instruction* first = nullptr;
  unsigned count = 0;

  void add(const Occurrences& other);
};

/// The facts about some code that need no paths, such as the registers that it names. `add`
/// combines the summaries of two pieces of code, for example of a kernel and a callee.
struct Summary {
  isa::Footprint used;
  std::array<Occurrences, kImprecisionCount> imprecisions = {};
  std::array<const Instruction*, static_cast<size_t>(isa::Property::Count)> firsts = {};
  /// The first instruction with a tuple of vector registers that starts at an odd number. It is
  /// only looked for on processors that need aligned tuples.
  const Instruction* firstOddTuple = nullptr;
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

/// Everything that a function's graph depends on. The same code is built into a separate `Function`
/// for each key with which it is called.
struct FunctionKey {
  Offset entry = 0;
  std::optional<std::uint16_t> link = {}; ///< The slot of the function's return address.
  isa::WaveModes modes = {};
  /// The code addresses that the caller passes in registers other than `link`, each as the
  /// register's slot and its value.
  std::vector<std::pair<std::uint16_t, Value>> passedTargets = {};

  auto operator<=>(const FunctionKey&) const = default;
};

class Function;

/// A list with about one item for each block. Most functions are small, and their analyses would
/// spend much of their time on allocations, so a list has room for some items in itself.
template <typename Item>
using BlockList = llvm::SmallVector<Item, std::clamp<size_t>(8192 / sizeof(Item), 1, 96)>;

struct Block {
  Offset start = 0;
  /// The block's instructions have the indices from `first` up to, but not including, `end`. A
  /// block has at least one instruction.
  unsigned first = 0;
  unsigned end = 0;
  /// The block ends with a call. If a callee can return, the block's successor is the code after
  /// the call.
  bool isCall = false;
  bool returns = false;
  bool runsOffTheEnd = false; ///< A path out of the block leads to bytes that are not code.
  /// Set if a path out of the block leads to an unknown place, and says why the place is unknown.
  std::optional<Imprecision> imprecision = {};
  llvm::SmallVector<BlockId, 2> successors = {};
  llvm::SmallVector<const Function*, 0> callees = {};
};

/// An analysis that stopped before its end, because it had used up its budget.
struct AbandonedSearch {
  std::string_view subject; ///< What the analysis was looking for, such as "missing waits".
  const Instruction* instruction = nullptr;
};

/// The code that jumps and fall-through reach from an entry, with its control-flow graph. This need
/// not be the code that a symbol spans, and two functions may share instructions. In a finished
/// function, blocks and instructions are in the order of their offsets.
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
  /// Whether a call from this function to `callee` closes a cycle of calls. No summary of such a
  /// callee can exist yet when this function is analysed.
  [[nodiscard]] bool recursesInto(const Function& callee) const { return callee.order >= order; }

  /// Returns the result of the analysis `T` for this function. The first call constructs a `T` from
  /// the function, and later calls return the same object.
  template <typename T>
  T& cached() const {
    void* known = find(&kTag<T>);
    return known != nullptr ? *static_cast<T*>(known) : compute<T>();
  }

  /// Returns the result of an analysis `T` that also depends on `key`. A `T` is constructed from
  /// the function and the key, once for each key.
  template <typename T, typename Key>
  T& cached(const Key& key) const {
    std::map<Key, T>& results = cached<ResultsByKey<T, Key>>().results;
    return results.try_emplace(key, *this, key).first->second;
  }

  /// Records that the search for `subject` has given up at an instruction. The rule
  /// `incomplete-analysis` reports this to the user.
  void abandon(std::string_view subject, const Instruction& instruction) const;

  /// Like `cached<T>()`, for an analysis that needs the results of the function's callees. The
  /// callees' results are computed first, in a loop, so that a deep chain of calls cannot exhaust
  /// the stack.
  template <typename T>
  const T& summarized() const {
    if (!calls.empty() && find(&kTag<T>) == nullptr)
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
  /// The instructions that load or store, in order. The rules about memory look only at this list.
  std::vector<const Instruction*> memoryAccesses;
  unsigned ldsAccesses = 0; ///< How many of those have `Property::TouchesLds`.
  unsigned flatAccesses = 0;
  bool movesTensors = false;
  /// The function's instructions, split into runs that are contiguous in the code.
  std::vector<Instructions> ranges;
  /// The symbols within which the function has a jump or call to an unknown place.
  std::vector<const FunctionSymbol*> openSymbols;
  /// The slots of the registers in which the function expects its caller to pass the target of a
  /// jump or call. The return address is not listed.
  llvm::SmallVector<std::uint16_t, 0> targetSlots;
  /// The hazards for which some instruction of the function or its callees can be the second of the
  /// pair: the union of their `Form::endsHazards`.
  std::uint64_t endsHazards = 0;
  /// The scalar registers that the function or its callees may leave changed. The set is empty for
  /// a kernel, which nothing calls.
  ScalarSet writtenScalars;
  mutable std::vector<AbandonedSearch> abandoned;
  bool mayReturn = false;
  isa::WaveModes modesAtReturn;
  bool hidesTimingMode = false;  ///< It sets the scheduling mode or the replay mode from an SGPR.
  std::uint32_t loneHazards = 0; ///< As `Form::loneHazards`, for all of its own instructions.
  /// The function's place in the order in which building finished. A callee has a lower number than
  /// its callers, except in recursion.
  unsigned order = kUnfinished;

private:
  template <typename T, typename Key>
  struct ResultsByKey {
    explicit ResultsByKey(const Function&) {}
    std::map<Key, T> results;
  };

  template <typename T>
  static inline char kTag = 0; // The address of `kTag<T>` is the key of the type `T` in `cache`.

  template <typename T>
  [[gnu::noinline]] T& compute() const {
    std::shared_ptr<T> result = std::make_shared<T>(*this);
    return *static_cast<T*>(cache.emplace_back(&kTag<T>, std::move(result)).second.get());
  }
  [[nodiscard]] void* find(const char* tag) const {
    for (const auto& [key, result] : cache)
      if (key == tag)
        return result.get();
    return nullptr;
  }
  [[nodiscard]] std::vector<const Function*> postOrder(const char* tag) const;

  mutable llvm::SmallVector<std::pair<const char*, std::shared_ptr<void>>, 16> cache;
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

/// The instruction's first tuple of vector registers that starts at an odd number. The result is
/// empty if there is no such tuple, or if the opcode allows odd tuples.
isa::Registers oddTupleIn(const Instruction& instruction);

/// The name of the undefined symbol in the instruction's literal, or null if there is none. Such a
/// name may have been meant as a register.
const std::string* undefinedSymbolIn(const Instruction& instruction, const Code& code);

/// Fills in the function's summary and its lists of calls, returns and memory accesses. Call this
/// once, when the instructions and the blocks are final.
void summarize(Function& function);

} // namespace gcnregs::analysis
