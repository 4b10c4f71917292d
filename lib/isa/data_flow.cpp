// LLVM's operand lists serve a compiler, which knows what it meant. An analysis of finished code
// needs more: which results are only partly written, and which reads a result really rests on.
// Where in doubt, a result counts as set, since a false finding is worse than a missed one.

#include "isa/data_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::isa {
namespace {

using Entry = Description::Entry;
using enum OperandName;

// The modifiers before a source (LLVM's SISrcMods).
constexpr std::int64_t kOpSel = 4;
constexpr std::int64_t kOpSelHigh = 8;

auto reads(Description& description) {
  return llvm::make_filter_range(
      description.operands, [](const Entry& operand) { return operand.access == Access::Read; });
}

bool mergesResult(const Description& description) {
  constexpr std::int64_t kWholeRegister = 6;
  constexpr std::int64_t kPreserve = 2;
  if (description.immediate(DstUnused) == kPreserve)
    return description.immediate(DstSel) != kWholeRegister;
  // Outside the packed encoding, this bit sends a 16-bit result to the high half.
  const bool isHighHalf = !description.facts.has(Trait::Packed) && !description.immediate(DstSel) &&
                          (description.immediate(Src0Modifiers).value_or(0) & kOpSelHigh) != 0;
  return description.facts.has(Trait::Merges) || isHighHalf;
}

void describeResult(Description& description) {
  if (description.facts.has(Trait::WritesSource))
    for (Entry& operand : reads(description))
      operand.access = operand.isImplicit ? Access::Read : Access::Write;
  if (description.operands.empty() || description.operands.front().index != 0)
    return;
  Entry& result = description.operands.front();
  const OpcodeFacts& facts = description.facts;
  if (!result.writes()) {
    if (facts.has(Trait::WritesAnyVgpr) && result.name == Vdst)
      result.access = Access::Named;
  } else if (facts.isImage && description.instruction.stores &&
             (description.immediate(Cpol).value_or(1) & 1) == 0) {
    result.access = Access::Named; // An atomic returns nothing without GLC.
  } else if (facts.has(Trait::Accumulates)) {
    Entry read = result;
    read.access = Access::Read;
    description.operands.push_back(read);
  } else if (mergesResult(description)) {
    result.access = Access::Merge;
    llvm::erase_if(description.operands, [&](const Entry& operand) {
      return operand.access == Access::Read && operand.name == Other &&
             operand.registers == description.instruction.result;
    });
  }
}

bool ignoresM0(const Description& description) {
  const OpcodeFacts& facts = description.facts;
  if (facts.has(Trait::IgnoresM0))
    return facts.has(Trait::Shuffles) ||
           (description.hardware.generation >= 9 && !facts.has(Trait::NeedsM0) &&
            description.immediate(Gds).value_or(0) == 0);
  return description.instruction.writesAnyVgpr &&
         llvm::any_of(description.operands, [](const Entry& operand) {
           return operand.writes() && operand.registers.contains(Special::M0);
         });
}

void describeMemoryAccess(Description& description) {
  const OpcodeFacts& facts = description.facts;
  Instruction& instruction = description.instruction;
  instruction.memory = facts.has(Trait::Buffer) ? Memory::Buffer : Memory::Other;
  if (facts.usesFlatScratch)
    instruction.memory = Memory::Scratch;

  const std::optional<std::int64_t> enabled = description.immediate(En);
  const bool isCompressed = description.immediate(Compr).value_or(0) != 0;
  for (Entry& operand : reads(description)) {
    operand.flows = 0;
    const bool isData = llvm::is_contained({Vdata, Sdata, Data0, Data1}, operand.name) ||
                        (operand.registers == instruction.result && operand.name == Other);
    operand.use = isData || enabled ? Use::StoredData : Use::Address;
    if (enabled && !operand.isImplicit) { // An export decodes `off` as v0.
      const int source = static_cast<int>(operand.name) - static_cast<int>(Src0);
      if ((*enabled & (isCompressed ? 3 << (2 * source) : 1 << source)) == 0)
        operand.access = Access::Named;
    }
  }
}

/// Replaces each pair by its two registers, with the `flows` that `ofHalf` gives them.
template <typename OfHalf>
void splitPairs(Description& description, OfHalf ofHalf) {
  for (size_t index = 0, count = description.operands.size(); index < count; ++index) {
    Entry& low = description.operands[index];
    if (low.registers.count != 2 || low.isImplicit || (low.writes() && low.index != 0))
      continue;
    low.registers.count = 1;
    Entry high = low;
    ++high.registers.first;
    for (auto [half, operand] :
         {std::pair{Operand::kLow, &low}, std::pair{Operand::kHigh, &high}}) {
      operand->flows = operand->writes() ? half : ofHalf(*operand, half);
      if (operand->flows == 0)
        operand->access = Access::Named;
    }
    description.operands.push_back(high);
  }
}

void splitPacked(Description& description) {
  splitPairs(description, [&](const Entry& operand, std::uint8_t half) -> std::uint8_t {
    const int source = static_cast<int>(operand.name) - static_cast<int>(Src0);
    const auto name =
        static_cast<OperandName>(static_cast<int>(Src0Modifiers) + std::clamp(source, 0, 2));
    const std::int64_t modifiers = description.immediate(name).value_or(0);
    auto picks = [&](std::int64_t bit) {
      return ((modifiers & bit) != 0) == (half == Operand::kHigh);
    };
    if (description.facts.has(Trait::PackedMove))
      return picks(kOpSel) ? 1 << source : 0;
    if (description.hardware.generation >= 12 && operand.registers.file != RegisterFile::Vgpr)
      return half == Operand::kLow ? Operand::kBoth : 0; // One SGPR serves both halves.
    return (picks(kOpSel) ? Operand::kLow : 0) | (picks(kOpSelHigh) ? Operand::kHigh : 0);
  });
}

void splitDual(Description& description) {
  const unsigned firstOfY = indexOfOperand(description.inst.getOpcode(), Src0Y).value_or(0);
  for (Entry& operand : description.operands) {
    const bool isY = operand.writes() ? operand.index == 1 : operand.index >= firstOfY;
    operand.flows = isY ? Operand::kHigh : Operand::kLow;
    const bool selects =
        description.facts.has(isY ? Trait::SecondHalfSelects : Trait::FirstHalfSelects);
    if (!operand.writes() && (selects || operand.isImplicit))
      operand.flows = 0;
  }
}

void describeBlend(Description& description) {
  const OpcodeFacts& facts = description.facts;
  const auto& [first, second] = description.instruction.sources;
  const bool mayPickConstant =
      facts.has(Trait::Selects) && (first.registers.count == 0 || second.registers.count == 0);
  OperandName chooser = facts.has(Trait::MaskComesFirst) ? Src0 : Src2;
  if (facts.has(Trait::PlaceComesSecond))
    chooser = Src1;
  for (Entry& operand : reads(description)) {
    const bool chooses = facts.has(Trait::ShiftsDown)
                             ? operand.registers.count == 1
                             : operand.isImplicit || operand.name == chooser;
    if (chooses)
      operand.flows = Operand::kChooses;
    else if (mayPickConstant)
      operand.flows = 0;
  }
}

/// The `x` of `x ^ x`, `x & 0`, `x | -1` and `x * 0`.
bool isIrrelevant(const Description& description, const Entry& operand) {
  const auto& [first, second] = description.instruction.sources;
  auto hasConstant = [&](std::int64_t value) {
    return llvm::any_of(description.instruction.sources, [&](const Source& source) {
      return source.isConstant && source.constant == value;
    });
  };
  const OpcodeFacts& facts = description.facts;
  if (facts.has(Trait::CancelsItself))
    return first.registers.count != 0 && first.registers == second.registers &&
           !operand.isImplicit && operand.name != Src2 &&
           !indexOfOperand(description.inst.getOpcode(), Old) && !description.immediate(DstSel);
  return (facts.has(Trait::ZeroAbsorbs) && hasConstant(0)) ||
         (facts.has(Trait::OnesAbsorb) && hasConstant(-1));
}

/// A compiler builds a lane mask by clearing or setting the active lanes of a register that may
/// hold anything.
bool updatesLaneMask(const Description& description) {
  const Instruction& instruction = description.instruction;
  return (description.facts.has(Trait::AndNot) || description.facts.has(Trait::Or)) &&
         instruction.maskWidth != 0 && instruction.execChange == ExecChange::None;
}

void describeArithmetic(Description& description) {
  const OpcodeFacts& facts = description.facts;
  description.instruction.blends =
      facts.has(Trait::Blends) || facts.has(Trait::Selects) || facts.has(Trait::ShiftsDown);
  if (facts.has(Trait::ByHalves))
    splitPairs(description, [](const Entry&, std::uint8_t half) { return half; });
  else if (facts.has(Trait::CarriesUp))
    splitPairs(description, [](const Entry&, std::uint8_t half) -> std::uint8_t {
      return half | Operand::kHigh;
    });
  else if (facts.has(Trait::PackedF32) || facts.has(Trait::PackedMove))
    splitPacked(description);
  else if (facts.has(Trait::Dual))
    splitDual(description);

  if (description.instruction.blends)
    describeBlend(description);
  const bool isIndexed = description.instruction.footprint.lowerBound;
  for (Entry& operand : reads(description)) {
    if (isIrrelevant(description, operand))
      operand.access = Access::Named;
    else if (updatesLaneMask(description) || (isIndexed && !operand.isImplicit))
      operand.flows = 0;
  }
}

} // namespace

void describeDataFlow(Description& description) {
  const OpcodeFacts& facts = description.facts;
  Instruction& instruction = description.instruction;
  instruction.traps = facts.has(Trait::Traps);
  instruction.branchesIfNoLanes = facts.has(Trait::BranchesIfNoLanes);
  instruction.writesAnyVgpr = facts.has(Trait::WritesAnyVgpr);
  instruction.writesAnySgpr = facts.has(Trait::WritesAnySgpr);

  constexpr std::int64_t kAll = 0xf;
  instruction.replacesValue =
      description.immediate(RowMask) == kAll && description.immediate(BankMask) == kAll;
  describeResult(description);
  if (ignoresM0(description))
    llvm::erase_if(description.operands, [](const Entry& operand) {
      return !operand.writes() && operand.isImplicit && operand.registers.contains(Special::M0);
    });

  if (facts.has(Trait::Memory) && !facts.has(Trait::Shuffles)) {
    describeMemoryAccess(description);
  } else if (instruction.flow != Flow::Next) {
    for (Entry& operand : reads(description)) {
      operand.use = Use::Branch;
      operand.flows = 0;
    }
  } else {
    describeArithmetic(description);
  }
}

} // namespace gcnregs::isa
