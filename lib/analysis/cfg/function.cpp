#include "analysis/cfg/function.h"

#include "analysis/cfg/calling_convention.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Property;

void keepFirst(const Instruction*& first, const Instruction* other) {
  if (other != nullptr && (first == nullptr || other->offset < first->offset))
    first = other;
}

void addGap(Function& function, Gap gap, const Instruction& instruction) {
  function.gaps.at(static_cast<size_t>(gap)).add({&instruction, 1});
}

constexpr auto kGapsOfProperties = std::to_array<std::pair<Property, Gap>>({
    {Property::NotUnderstood, Gap::NotUnderstood},
    {Property::IndexesRegisters, Gap::IndexedRegisters},
    {Property::HidesAddressSize, Gap::ImageAddress},
});

void surveyInstructions(Function& function) {
  std::array<unsigned, 8> ends{}; // By register file.
  isa::Properties seen = 0;
  unsigned tupleStarts = 0;
  for (const Instruction& instruction : function.instructions) {
    for (const isa::Operand operand : instruction.operands()) {
      unsigned& end = ends[static_cast<size_t>(operand.registers.file)];
      end = std::max(end, operand.registers.end());
      tupleStarts |= operand.registers.count > 1 ? operand.registers.first : 0;
    }
    for (isa::Properties fresh = instruction.form->properties & ~seen; fresh != 0;
         fresh &= fresh - 1)
      function.firsts.at(std::countr_zero(fresh)) = &instruction;
    seen |= instruction.form->properties;
    function.endsHazards |= instruction.form->endsHazards;
  }
  if (tupleStarts % 2 != 0 && function.hardware->alignedVgprTuples)
    for (const Instruction& instruction : llvm::reverse(function.instructions))
      if (oddTupleIn(instruction).count != 0)
        function.firstOddTuple = &instruction;
  auto endOf = [&](isa::RegisterFile file) {
    return static_cast<std::uint16_t>(ends.at(static_cast<size_t>(file)));
  };
  function.used = {
      endOf(isa::RegisterFile::Vgpr),           endOf(isa::RegisterFile::Agpr),
      endOf(isa::RegisterFile::Sgpr),           function.has(Property::NamesVcc),
      function.has(Property::NamesFlatScratch), function.has(Property::NamesXnackMask)};
  for (const auto& [property, gap] : kGapsOfProperties)
    for (const Instruction& instruction :
         function.has(property) ? Instructions(function.instructions) : Instructions())
      if (instruction.is(property))
        addGap(function, gap, instruction);
}

/// Adds what only a source or a relocation tells.
void surveySpelling(Function& function) {
  const Code& code = *function.code;
  if (code.strayNames.empty() && code.narrowSpellings.empty())
    return;
  for (const Instruction& instruction : function.instructions) {
    if (function.firstNarrowSpelling == nullptr &&
        code.narrowSpellings.contains(instruction.offset))
      function.firstNarrowSpelling = &instruction;
    if (strayNameIn(instruction, code) != nullptr)
      addGap(function, Gap::UndefinedName, instruction);
  }
}

void surveyBlocks(Function& function) {
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    const Block& block = function.blocks[id];
    const Instruction& last = function.lastOf(block);
    if (!function.ranges.empty() && function.ranges.back().back().end() == block.start)
      function.ranges.back() = {function.ranges.back().data(), &last + 1};
    else
      function.ranges.push_back(function.instructionsOf(block));
    if (!block.callees.empty())
      function.calls.push_back(id);
    for (const Function* callee : block.callees)
      function.endsHazards |= callee->endsHazards;
    if (block.runsOffTheEnd)
      function.runOffs.push_back(id);
    function.mayReturn |= block.returns || (block.gap && !block.isCall);
    if (block.gap && last.isUnderstood())
      addGap(function, *block.gap, last);
    if (block.gap == Gap::UnknownJump || block.gap == Gap::UnknownCall)
      function.openSymbols.push_back(function.code->functionAt(last.offset));
  }
  function.openSymbols.erase(llvm::unique(function.openSymbols), function.openSymbols.end());
}

void findWrittenSgprs(Function& function) {
  Sgprs& written = function.writtenSgprs;
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.is(Property::WritesScalar))
      continue;
    for (const isa::Operand operand : instruction.writes())
      if (operand.registers.file == isa::RegisterFile::Sgpr)
        for (unsigned index = operand.registers.first; index < operand.registers.end(); ++index)
          written[index] = true;
    if (instruction.opcode().has(isa::Trait::WritesAnySgpr))
      written.set();
  }
  for (const Block& block : function.blocks) {
    if (block.gap)
      written |= convention::clobberedSgprs();
    for (const Function* callee : block.callees)
      written |= function.recursesInto(*callee) ? convention::clobberedSgprs()
                                                : convention::clobberedBy(*callee);
  }
}

} // namespace

void Occurrences::add(const Occurrences& other) {
  keepFirst(first, other.first);
  count += other.count;
}

void Summary::add(const Summary& other) {
  used.add(other.used);
  for (auto [own, added] : llvm::zip(gaps, other.gaps))
    own.add(added);
  for (auto [own, added] : llvm::zip(firsts, other.firsts))
    keepFirst(own, added);
  keepFirst(firstOddTuple, other.firstOddTuple);
  keepFirst(firstNarrowSpelling, other.firstNarrowSpelling);
}

void* Function::find(const char* tag) const {
  for (const auto& [key, result] : cache)
    if (key == tag)
      return result.get();
  return nullptr;
}

std::vector<const Function*> Function::postOrder(const char* tag) const {
  std::vector<const Function*> found{this};
  llvm::DenseSet<const Function*> seen{this};
  for (size_t next = 0; next < found.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    const Function& caller = *found[next];
    for (const BlockId id : caller.calls)
      for (const Function* callee : caller.blocks[id].callees)
        if (!caller.recursesInto(*callee) && callee->find(tag) == nullptr &&
            seen.insert(callee).second)
          found.push_back(callee);
  }
  std::ranges::sort(found, {}, &Function::order);
  return found;
}

Predecessors::Predecessors(const Function& function) : vector(function.blocks.size()) {
  for (BlockId id = 0; id < function.blocks.size(); ++id)
    for (const BlockId next : function.blocks[id].successors)
      (*this)[next].push_back(id);
}

SureBlocks::SureBlocks(const Function& function)
    : vector(function.blocks.size(), function.presumed.empty()) {
  llvm::SmallVector<BlockId, 2> next = function.entries;
  while (!next.empty())
    if (const BlockId id = next.pop_back_val(); !(*this)[id]) {
      (*this)[id] = true;
      llvm::append_range(next, function.blocks[id].successors);
    }
}

isa::Registers oddTupleIn(const Instruction& instruction) {
  for (const isa::Operand operand : instruction.operands())
    if (const isa::Registers tuple = operand.registers;
        tuple.isVector() && tuple.count > 1 && tuple.first % 2 != 0 &&
        !instruction.opcode().has(isa::Trait::AllowsOddTuple))
      return tuple;
  return {};
}

// Added to the PC, such a name is an address.
const std::string* strayNameIn(const Instruction& instruction, const Code& code) {
  const isa::Operation operation = instruction.operation();
  const auto found = code.strayNames.upper_bound(instruction.offset);
  return found != code.strayNames.end() && found->first < instruction.end() &&
                 operation != isa::Operation::Add && operation != isa::Operation::AddCarry
             ? &found->second
             : nullptr;
}

void summarize(Function& function) {
  assert(std::ranges::is_sorted(function.blocks, {}, &Block::start));
  surveyInstructions(function);
  surveySpelling(function);
  surveyBlocks(function);
  if (function.key.link) // Nothing calls a kernel.
    findWrittenSgprs(function);
}

} // namespace gcnregs::analysis
