// Summarises a function once its graph is final. One pass over the instructions and one over the
// blocks gather all that needs no paths: the registers named, the first instruction with each
// property, the accesses to memory, the calls, and the reasons why the counts may be too low. Rules
// read these instead of scanning the code again.

#include "analysis/cfg/function.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/cfg/edges.h"
#include "isa/register_tally.h"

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

void addImprecision(Function& function, Imprecision imprecision, const Instruction& instruction) {
  function.imprecisions.at(static_cast<size_t>(imprecision)).add({&instruction, 1});
}

constexpr auto kImprecisionsOfProperties = std::to_array<std::pair<Property, Imprecision>>({
    {Property::NotUnderstood, Imprecision::NotUnderstood},
    {Property::IndexesRegisters, Imprecision::IndexedRegisters},
    {Property::HidesAddressSize, Imprecision::ImageAddress},
});

void surveyMemoryAccesses(Function& function) {
  for (const Instruction* access : function.memoryAccesses) {
    function.ldsAccesses += access->is(Property::TouchesLds) ? 1 : 0;
    function.flatAccesses += access->opcode().space == isa::Space::Flat ? 1 : 0;
    function.movesTensors |= access->opcode().has(isa::Trait::MovesTensor);
  }
}

// Which way a test goes for an instruction is hard to predict, so the loop avoids branches.
void surveyInstructions(Function& function) {
  isa::RegisterTally named;
  isa::Properties seen = 0;
  std::uint64_t endsHazards = 0;
  std::uint32_t loneHazards = 0;
  llvm::SmallVector<const Instruction*, 1024> accesses;
  accesses.resize_for_overwrite(function.instructions.size());
  size_t accessCount = 0;
  for (const Instruction& instruction : function.instructions) {
    const isa::Form& form = *instruction.form;
    named.add(instruction);
    for (isa::Properties fresh = form.properties & ~seen; fresh != 0; fresh &= fresh - 1)
      function.firsts.at(std::countr_zero(fresh)) = &instruction;
    seen |= form.properties;
    endsHazards |= form.endsHazards;
    loneHazards |= form.loneHazards;
    accesses[accessCount] = &instruction;
    accessCount += form.accessBytes != 0 ? 1 : 0;
  }
  function.endsHazards = endsHazards;
  function.loneHazards = loneHazards;
  function.memoryAccesses.assign(accesses.begin(), accesses.begin() + accessCount);
  if (named.mayHaveOddTuple() && function.hardware->alignedVgprTuples)
    for (const Instruction& instruction : llvm::reverse(function.instructions))
      if (oddTupleIn(instruction).count != 0)
        function.firstOddTuple = &instruction;
  using enum isa::RegisterFile;
  function.used = {named.endOf(Vgpr),
                   named.endOf(Agpr),
                   named.endOf(Sgpr),
                   function.has(Property::NamesVcc),
                   function.has(Property::NamesFlatScratch),
                   function.has(Property::NamesXnackMask)};
  for (const auto& [property, imprecision] : kImprecisionsOfProperties)
    if (function.has(property))
      for (const Instruction& instruction : function.instructions)
        if (instruction.is(property))
          addImprecision(function, imprecision, instruction);
}

/// Adds to the summary the facts that the machine code does not show, and that only the assembly
/// source or a relocation tells: undefined names, and instructions that are spelled as only a wave
/// of 32 has them.
void surveySpelling(Function& function) {
  const Code& code = *function.code;
  if (code.undefinedSymbols.empty() && code.narrowSpellings.empty())
    return;
  for (const Instruction& instruction : function.instructions) {
    if (function.firstNarrowSpelling == nullptr &&
        code.narrowSpellings.contains(instruction.offset))
      function.firstNarrowSpelling = &instruction;
    if (undefinedSymbolIn(instruction, code) != nullptr)
      addImprecision(function, Imprecision::UndefinedName, instruction);
  }
}

/// Whether the block is a lone conditional branch that is reached only by falling through a branch
/// on the opposite condition. Such a second branch is always taken.
bool isAlwaysTaken(const Function& function, BlockId id) {
  const Block& block = function.blocks[id];
  const auto& predecessors = function.cached<Predecessors>()[id];
  if (block.end - block.first != 1 || block.successors.size() != 1 || predecessors.size() != 1)
    return false;
  const Instruction& first = function.lastOf(function.blocks[predecessors.front()]);
  const Instruction& second = function.lastOf(block);
  return areOpposite(first.opcode().condition, second.opcode().condition) &&
         first.end() == block.start && first.target() != block.start &&
         function.blocks[block.successors.front()].start == second.target();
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
    if (block.returns)
      function.returningBlocks.push_back(id);
    if (block.runsOffTheEnd && !isAlwaysTaken(function, id))
      function.runOffs.push_back(id);
    function.mayReturn |= block.returns || (block.imprecision && !block.isCall);
    if (block.imprecision && last.isUnderstood())
      addImprecision(function, *block.imprecision, last);
    if (block.imprecision == Imprecision::UnknownJump ||
        block.imprecision == Imprecision::UnknownCall)
      function.openSymbols.push_back(function.code->functionAt(last.offset));
  }
  function.openSymbols.erase(llvm::unique(function.openSymbols), function.openSymbols.end());
}

// A callee saves an SGPR by writing it to a lane of a VGPR before changing the SGPR. Compilers have
// differed in which SGPRs they save, so the saves are read from the code rather than taken from the
// current calling convention alone.
void findWrittenScalars(Function& function) {
  ScalarSet& written = function.writtenScalars;
  ScalarSet saved;
  for (const Instruction& instruction : function.instructions) {
    if (instruction.operation() == isa::Operation::WriteLane) {
      const isa::Registers source = instruction.source(0).registers;
      if (source.count != 0 && source.file == isa::RegisterFile::Sgpr &&
          source.first >= convention::kStackPointer && !written.overlaps(source))
        saved.insert(source);
    }
    if (!instruction.is(Property::WritesScalar))
      continue;
    for (const isa::Operand operand : instruction.writes())
      if (!operand.registers.isVector())
        written.insert(operand.registers);
    if (instruction.opcode().has(isa::Trait::WritesAnySgpr))
      written = isa::kAllScalars;
  }
  for (const Block& block : function.blocks) {
    if (block.imprecision)
      written.unite(convention::clobberedScalars());
    for (const Function* callee : block.callees)
      written.unite(function.recursesInto(*callee) ? convention::clobberedScalars()
                                                   : convention::clobberedBy(*callee));
  }
  if (convention::isKeptBy(function))
    written.subtract(saved);
}

} // namespace

void Occurrences::add(const Occurrences& other) {
  keepFirst(first, other.first);
  count += other.count;
}

void Summary::add(const Summary& other) {
  used.add(other.used);
  for (auto [own, added] : llvm::zip(imprecisions, other.imprecisions))
    own.add(added);
  for (auto [own, added] : llvm::zip(firsts, other.firsts))
    keepFirst(own, added);
  keepFirst(firstOddTuple, other.firstOddTuple);
  keepFirst(firstNarrowSpelling, other.firstNarrowSpelling);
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

void Function::abandon(std::string_view subject, const Instruction& instruction) const {
  if (std::ranges::count(abandoned, subject, &AbandonedSearch::subject) == 0)
    abandoned.push_back({subject, &instruction});
}

isa::Registers oddTupleIn(const Instruction& instruction) {
  for (const isa::Operand operand : instruction.operands())
    if (const isa::Registers tuple = operand.registers;
        tuple.isVector() && tuple.count > 1 && tuple.first % 2 != 0 &&
        !instruction.opcode().has(isa::Trait::AllowsOddTuple))
      return tuple;
  return {};
}

// An undefined name in an addition does not count, because code adds such a name to the PC to form
// an address.
const std::string* undefinedSymbolIn(const Instruction& instruction, const Code& code) {
  const isa::Operation operation = instruction.operation();
  const auto found = code.undefinedSymbols.upper_bound(instruction.offset);
  return found != code.undefinedSymbols.end() && found->first < instruction.end() &&
                 operation != isa::Operation::Add && operation != isa::Operation::AddCarry
             ? &found->second
             : nullptr;
}

void summarize(Function& function) {
  assert(std::ranges::is_sorted(function.blocks, {}, &Block::start));
  surveyInstructions(function);
  surveyMemoryAccesses(function);
  surveySpelling(function);
  surveyBlocks(function);
  if (function.key.link) // Nothing calls a kernel.
    findWrittenScalars(function);
}

} // namespace gcnregs::analysis
