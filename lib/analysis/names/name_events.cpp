// Turns a function's instructions into one list of events, each a read or write of one register
// under one name. Operands are matched with the spellings that the assembly source had for them,
// and a call gets a summary of its callee's events. Two later passes drop the names that are mere
// counters, and mark the writes that only update a value under an alias.

#include "analysis/names/name_events.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace gcnregs::analysis {
namespace {

using Kind = NameEvent::Kind;

/// Returns the name by which the source spells an operand, and marks that spelling in `taken`.
/// Results come first both in the text and among the operands, so if several spellings fit the same
/// register, the results take the earlier ones.
NameId takeName(isa::Operand operand, std::span<const Spelling> spellings, std::uint64_t& taken) {
  NameId name = NameId::None;
  for (size_t index = 0; index < std::min<size_t>(spellings.size(), 64); ++index) {
    // A spelling does not include the VGPR's bank, so the numbers are compared modulo 256.
    if (spellings[index].file != letterOf(operand.registers.file) ||
        spellings[index].first % 256 != operand.registers.first % 256)
      continue;
    name = spellings[index].name;
    if (operand.isTied || (std::exchange(taken, taken | 1ULL << index) >> index & 1) == 0)
      break;
  }
  return name;
}

/// The name of the last register of a range whose first register has the name `start`. For
/// `v[lo:hi]` the result is `hi`. If no name is known for the end, the result is `start`.
NameId nameOfRangeEnd(NameId start, isa::Registers last, const Names& names) {
  if (start != NameId::None)
    for (const NameId end : names[start].rangeEnds)
      if (names[end].value == last.first)
        return end;
  return start;
}

/// Classifies a write, given the `reads` of the same instruction. If the instruction reads the
/// register under name A and writes it under name B, the new value is B's and replaces A's.
Kind kindOfWrite(const NameEvent& write, std::span<const NameEvent> reads, const Names& names) {
  if (write.name == NameId::None)
    return Kind::Reset;
  const bool isInPlace = std::ranges::any_of(reads, [&](const NameEvent& read) {
    return read.reg == write.reg &&
           (read.name == NameId::None || names[read.name].root == names[write.name].root);
  });
  if (isInPlace || write.kind == Kind::Update)
    return Kind::Update;
  return write.instruction->opcode().isScalarLoad() ? Kind::Fill : Kind::Replace;
}

/// The names that a function's own instructions use, with each alias resolved to its root name,
/// cached for each function.
struct OwnNames : llvm::DenseSet<unsigned> {
  explicit OwnNames(const Function& function) {
    const Names& names = function.code->names;
    for (const Instruction& instruction : function.instructions)
      for (const Spelling& spelling : names.spellingsAt(instruction.offset))
        if (spelling.name != NameId::None)
          insert(static_cast<unsigned>(names[spelling.name].root));
  }
};

/// For each register, the first read and the last write in a function's text. A call takes its
/// events from this summary, which is cached for each function.
struct FirstAndLastEvents {
  struct Entry {
    /// The register's first read, or null if a write comes before any read.
    const NameEvent* firstRead = nullptr;
    const NameEvent* lastWrite = nullptr;
    bool isReplaced = false;
    bool endsInRead = false;
  };

  explicit FirstAndLastEvents(const Function& function) {
    for (const NameEvent& event : function.summarized<NameEvents>().all) {
      Entry& entry = bySlot[slotOf(event.reg)];
      entry.endsInRead = event.kind == Kind::Read;
      entry.isReplaced |= event.kind == Kind::Replace || event.kind == Kind::Fill;
      if (event.kind != Kind::Read)
        entry.lastWrite = &event;
      else if (entry.firstRead == nullptr && entry.lastWrite == nullptr)
        entry.firstRead = &event;
    }
  }

  llvm::MapVector<unsigned, Entry> bySlot;
};

} // namespace

NameEvents::NameEvents(const Function& function) {
  const std::vector<Spelling>& spellings = function.code->names.spellings;
  all.reserve(6 * function.instructions.size());
  auto next = spellings.begin();
  for (const Block& block : function.blocks) {
    next = std::ranges::lower_bound(spellings, block.start, {}, &Spelling::offset);
    for (const Instruction& instruction : function.instructionsOf(block)) {
      const auto first = next;
      while (next != spellings.end() && next->offset < instruction.end())
        ++next;
      starts.push_back(static_cast<unsigned>(all.size()));
      addOwn(instruction, {first, next}, function.code->names);
    }
    for (const Function* callee : block.callees)
      if (!function.recursesInto(*callee))
        addCall(function, *callee, block.callees.size() == 1);
  }
  starts.push_back(static_cast<unsigned>(all.size()));
  dropCounters(function.code->names);
  findAliasUpdates(function.code->names);
}

void NameEvents::addOwn(const Instruction& instruction, std::span<const Spelling> spellings,
                        const Names& names) {
  std::uint64_t taken = 0;
  llvm::SmallVector<NameEvent, 32> writes;
  for (const isa::Operand operand : instruction.operands()) {
    if (operand.registers.file > isa::RegisterFile::Sgpr || operand.access == isa::Access::Named)
      continue;
    const NameId spelled = takeName(operand, spellings, taken);
    const isa::Registers registers = operand.accessed();
    for (unsigned index = 0; index < registers.count; ++index) {
      const isa::Registers reg = registers.at(index);
      const NameId name = index != 0 && index + 1 == registers.count
                              ? nameOfRangeEnd(spelled, reg, names)
                              : spelled;
      if (operand.writes())
        writes.push_back({&instruction, reg, name,
                          operand.access == isa::Access::Merge ? Kind::Update : Kind::Replace});
      else
        all.push_back({&instruction, reg, name});
    }
  }
  for (NameEvent& write : writes)
    write.kind = kindOfWrite(write, std::span(all).subspan(starts.back()), names);
  llvm::append_range(all, writes);
}

// A callee may have names of its own for its arguments and results. So only two kinds of write in a
// callee replace a caller's value: the write of a temporary, and a write under a name that the
// caller uses too.
void NameEvents::addCall(const Function& caller, const Function& callee, bool isOnlyCallee) {
  const Names& names = caller.code->names;
  for (const auto& [unit, ends] : callee.cached<FirstAndLastEvents>().bySlot) {
    if (ends.firstRead != nullptr && isOnlyCallee)
      all.push_back(*ends.firstRead);
    if (ends.lastWrite == nullptr)
      continue;
    NameEvent write = *ends.lastWrite;
    if (write.kind != Kind::Reset && (ends.firstRead != nullptr || !ends.isReplaced))
      write.kind = Kind::Update;
    else if (write.kind == Kind::Update)
      write.kind = Kind::Replace;
    const bool isResult =
        write.kind == Kind::Replace && !ends.endsInRead &&
        !caller.cached<OwnNames>().contains(static_cast<unsigned>(names[write.name].root));
    all.push_back(isResult || !isOnlyCallee
                      ? NameEvent{write.instruction, write.reg, NameId::None, Kind::Reset}
                      : write);
  }
}

/// Finds the instructions that read a register under one name and write it under another. If the
/// second name is never read in that register, it is only an alias, and the write becomes an
/// update.
void NameEvents::findAliasUpdates(const Names& names) {
  auto keyOf = [&](const NameEvent& event) {
    return std::pair(slotOf(event.reg), static_cast<unsigned>(names[event.name].root));
  };
  llvm::DenseSet<std::pair<unsigned, unsigned>> read;
  for (NameEvent& event : all) {
    if (event.kind != Kind::Replace || !event.instruction->reads().overlap(event.reg))
      continue;
    if (read.empty())
      for (const NameEvent& other : all)
        if (other.kind == Kind::Read && other.name != NameId::None)
          read.insert(keyOf(other));
    if (!read.contains(keyOf(event)))
      event.kind = Kind::Update;
  }
}

/// Removes from the events each symbol that has several values within the function. Such a symbol
/// is the counter of a repetition in the source, and does not name one value.
void NameEvents::dropCounters(const Names& names) {
  llvm::DenseMap<unsigned, std::int64_t> values;
  llvm::DenseSet<unsigned> counters;
  NameId previous = NameId::None;
  for (const NameEvent& event : all) {
    if (event.name == NameId::None || std::exchange(previous, event.name) == event.name)
      continue;
    const Name& name = names[event.name];
    if (values.try_emplace(static_cast<unsigned>(name.first), name.value).first->second !=
        name.value)
      counters.insert(static_cast<unsigned>(name.first));
  }
  if (counters.empty())
    return;
  for (NameEvent& event : all)
    if (event.name != NameId::None &&
        counters.contains(static_cast<unsigned>(names[event.name].root)))
      event = {event.instruction, event.reg, NameId::None,
               event.kind == Kind::Read ? Kind::Read : Kind::Reset};
}

} // namespace gcnregs::analysis
