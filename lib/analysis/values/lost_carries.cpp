// Tracing every address back would take longer than all other rules together. So one pass through
// the text picks the suspects: it marks the registers that hold a word from a wide load, and those
// in which such a word has gone through an addition whose carry no neighbour reads. Only an address
// with that second mark is traced along the graph. Its carry is lost if its two words come from
// neighbouring words of one load or of one launch value, or if the last write of its low word makes
// a carry that nothing reads.

#include "analysis/values/lost_carries.h"

#include "analysis/dataflow/base_words.h"
#include "analysis/dataflow/def_use.h"
#include "isa/buffer_resource.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Registers;
using isa::Trait;

/// The two halves of a 64-bit addition are at most this many instructions apart.
constexpr unsigned kCarryReach = 64;

/// The registers to which an addition writes its carry, or no registers.
Registers carryOf(const Instruction& add) {
  return add.opcode().has(Trait::MakesCarry) && add.form->writesEnd == 2
             ? add.operandAt(1).registers
             : Registers();
}

/// The 64-bit base of an access to memory, or no registers.
Registers baseOf(const Instruction& access) {
  const isa::Space space = access.opcode().space;
  if (space != isa::Space::Global && space != isa::Space::Flat && space != isa::Space::Buffer)
    return {};
  for (const isa::Operand operand : access.reads())
    if (operand.role == isa::Role::Address && !operand.isImplicit && operand.registers.count >= 2 &&
        (space != isa::Space::Buffer || !operand.registers.isVector()))
      return operand.registers;
  return {};
}

class CarrySearch {
public:
  CarrySearch(const Function& function, std::vector<LostCarry>& found)
      : function(function), found(found) {}

  void run() {
    fromWideLoad.assign(0, 32, true); // The user SGPRs.
    passed.reserve(function.memoryAccesses.size());
    if (function.has(isa::Property::AccessesBuffer))
      for (const Instruction* access : function.memoryAccesses)
        if (const Registers resource = bufferResourceOf(*access); resource.count != 0)
          bufferBases.insert(resource.at(0));
    for (const Instruction& instruction : function.instructions) {
      const isa::Opcode& opcode = instruction.opcode();
      if (opcode.space != isa::Space::None)
        passAccess(instruction);
      else if (opcode.formulas[0] != nullptr || opcode.has(Trait::ReadsFirstLane))
        passArithmetic(instruction);
      else if (instruction.flow() == isa::Flow::Branch ||
               instruction.flow() == isa::Flow::ConditionalBranch)
        checkNextTrip(instruction);
      else if (instruction.form->hasResult &&
               overlapOf(instruction, instruction.form->probes[0], fromWideLoad) != 0)
        mark(instruction.result(), false, false);
    }
  }

private:
  /// An access to memory, and its 64-bit base.
  struct Addressed {
    const Instruction* access;
    Registers base;
  };

  [[nodiscard]] Instructions after(const Instruction& instruction) const {
    const Instructions rest =
        Instructions(function.instructions).subspan(function.indexOf(instruction) + 1);
    return rest.first(std::min<size_t>(rest.size(), kCarryReach));
  }

  /// The neighbour that reads the carry of an addition, or null.
  [[nodiscard]] const Instruction* carryReaderOf(const Instruction& add) const {
    const Registers carry = carryOf(add);
    if (carry.count == 0)
      return nullptr;
    for (const Instruction& next : after(add))
      if (const bool isRead = next.reads().overlap(carry); isRead || next.writes().overlap(carry))
        return isRead ? &next : nullptr;
    return nullptr;
  }

  [[gnu::always_inline]] void mark(Registers result, bool isFromLoad, bool isSuspect) {
    if (!isFromLoad && !isSuspect && !fromWideLoad.overlaps(result))
      return;
    fromWideLoad.assign(slotOf(result), result.count, isFromLoad || isSuspect);
    suspects.erase(result);
    suspects.assign(slotOf(result), 1, isSuspect);
  }

  void passAccess(const Instruction& access) {
    if (const Registers base = baseOf(access); base.count != 0)
      checkAccess(passed.emplace_back(Addressed{&access, base}));
    if (const Registers result = access.result(); result.count != 0)
      mark(result, result.count >= 2, false);
  }

  void passArithmetic(const Instruction& instruction) {
    const isa::Opcode& opcode = instruction.opcode();
    const Registers result = instruction.result();
    if (opcode.has(Trait::TakesCarry) && opcode.unit == isa::Unit::Scalar)
      checkCarrySource(instruction);
    if (result.count == 0)
      return;
    const bool adds = opcode.has(Trait::AddsWords);
    const bool copies =
        instruction.operation() == isa::Operation::Move || opcode.has(Trait::ReadsFirstLane);
    if (!adds && !copies && !opcode.has(Trait::AddsPairs))
      return mark(result, false, false);
    bool isFromLoad = false;
    Registers suspect;
    for (const isa::Operand operand : instruction.reads()) {
      isFromLoad |= fromWideLoad.contains(slotOf(operand.registers));
      if (suspects.contains(slotOf(operand.registers)) &&
          (adds || copies || operand.registers.count == 2))
        suspect = operand.registers.at(0);
    }
    // The base of a buffer that is stepped in place counts wherever it comes from.
    isFromLoad |= opcode.has(Trait::MakesCarry) && bufferBases.overlaps(result) &&
                  instruction.reads().overlap(result);
    if (!adds || !isFromLoad)
      return mark(result, isFromLoad, suspect.count != 0);
    // A sound addition hands a suspect on if that is the low half of its 64-bit source. Otherwise
    // the suspect is only an offset.
    const Instruction* highAdd = carryReaderOf(instruction);
    ++suspect.first;
    mark(result, true,
         highAdd == nullptr || (suspect.count != 0 && highAdd->reads().overlap(suspect)));
  }

  // A pointer that a loop steps at its end is used at its top.
  void checkNextTrip(const Instruction& branch) {
    if (branch.target() > branch.offset || suspects.empty())
      return;
    const std::span accesses(std::ranges::lower_bound(passed, branch.target(), {},
                                                      [](const Addressed& one) {
                                                        return std::int64_t{one.access->offset};
                                                      }),
                             passed.end());
    if (SearchBudget::of(function, "lost carries").spend(accesses.size(), branch))
      for (const Addressed& addressed : accesses)
        checkAccess(addressed);
  }

  void checkAccess(const Addressed& addressed) {
    if (suspects.contains(slotOf(addressed.base)))
      trace(*addressed.access, addressed.base);
  }

  void trace(const Instruction& access, Registers base) {
    const SumSources low = sumSourcesOf({{&function, &access}}, base.at(0));
    std::optional<SumSources> high; // Tracing the high word is costly, and few additions need it.
    auto hasNeighbour = [&](const BaseWord& word) {
      Registers next = word.reg;
      ++next.first;
      return llvm::is_contained(high->words, BaseWord{word.load, next}) &&
             (word.load != nullptr || word.reg.first % 2 == 0);
    };
    for (const Instruction* add : low.writes) {
      if (!add->opcode().has(Trait::AddsWords) || carryReaderOf(*add) != nullptr ||
          judged.contains(add))
        continue;
      const Point afterAdd{{&function, add}, true};
      const Registers carry = carryOf(*add);
      if (carry.count != 0 && !DefUse().nextRead(afterAdd, carry, Overwrites::Any).isSurelyNone())
        continue;
      if (!high)
        high = sumSourcesOf({{&function, &access}}, base.at(1));
      if (llvm::any_of(sumSourcesOf(afterAdd, add->result()).words, hasNeighbour))
        record({add, &access, base.at(1), true}, *high);
      else if (carry.count != 0 && isLastWrite(*add, access, base.at(0)) && !mayBeAperture(*high))
        record({add, &access, base.at(1)}, *high);
    }
    suspects.erase(base.at(0));
  }

  [[nodiscard]] bool isLastWrite(const Instruction& add, const Instruction& access,
                                 Registers low) const {
    const FoundSites writes = DefUse().lastWrites({{&function, &access}}, low, 2);
    return !writes.isOpen && writes.sites.size() == 1 && writes.first().instruction == &add;
  }

  /// A generic pointer to LDS or to scratch is a 32-bit address, with an aperture for its high
  /// word.
  static bool mayBeAperture(const SumSources& high) {
    return llvm::any_of(high.writes, [](const Instruction* write) {
      const isa::Source source = write->source(0);
      return write->opcode().has(Trait::GetsHardwareRegister) ||
             write->operation() == isa::Operation::Select ||
             (!source.isConstant && source.registers.count == 0);
    });
  }

  void record(LostCarry lost, const SumSources& high) {
    const Instruction& add = *lost.add;
    for (const Instruction& next : after(add)) {
      if (next.flow() != isa::Flow::Next)
        break;
      if (llvm::is_contained(high.writes, &next) &&
          (next.opcode().has(Trait::AddsWords) || next.opcode().has(Trait::TakesCarry))) {
        lost.highAdd = &next;
        break;
      }
      if (lost.overwrite == nullptr && next.writes().overlap(carryOf(add)))
        lost.overwrite = &next;
    }
    const Registers lowWord = baseOf(*lost.access).at(0);
    lost.isOnSomePaths =
        DefUse().lastWrites({{&function, lost.access}}, lowWord, 2).sites.size() > 1;
    judged.insert(&add);
    std::erase_if(found, [&](const LostCarry& other) { return other.add == &add; });
    found.push_back(lost);
  }

  // Code also feeds a compare or a mask into an addition with carry, to round up. Any other SCC is
  // no carry, and the sign of a loss if an unread carry came just before it.
  void checkCarrySource(const Instruction& highAdd) {
    constexpr Registers kScc = isa::registersOf(isa::Special::Scc);
    if (&highAdd == function.instructions.data() || (&highAdd - 1)->opcode().has(Trait::MakesCarry))
      return;
    const Instruction* source = nearbyWriteOf({&function, &highAdd}, kScc, kCarryReach);
    using enum isa::Operation;
    if (source == nullptr ||
        !llvm::is_contained({ShiftLeft, ShiftRight, ShiftRightSigned, ExtractBits, AddSigned},
                            source->operation()))
      return;
    const Instruction* add = source;
    while (add != nullptr && !add->opcode().has(Trait::MakesCarry))
      add = nearbyWriteOf({&function, add}, kScc, kCarryReach);
    if (add != nullptr && carryReaderOf(*add) == nullptr &&
        add->result().first + 1 == highAdd.result().first && !judged.contains(add))
      found.push_back({add, nullptr, highAdd.result(), false, &highAdd, source});
  }

  const Function& function;
  std::vector<LostCarry>& found;
  std::vector<Addressed> passed; ///< The accesses that the pass has come to so far.
  RegisterSet fromWideLoad;
  RegisterSet suspects;
  RegisterSet bufferBases; ///< The first register of each buffer resource.
  llvm::DenseSet<const Instruction*> judged;
};

} // namespace

LostCarries::LostCarries(const Function& function) { CarrySearch(function, *this).run(); }

} // namespace gcnregs::analysis
