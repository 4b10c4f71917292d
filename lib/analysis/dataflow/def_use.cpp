// Def-use queries are answered on demand, since rules ask about few instructions. Each is one walk
// from the point in question, through the nearest blocks first. Going backward, a path ends at the
// first write of the register. Going forward, a path carries the set of registers that still hold
// the value, and ends when that set is empty.

#include "analysis/dataflow/def_use.h"

#include "analysis/dataflow/exec_state.h"

namespace gcnregs::analysis {
namespace {

struct WriteSearch {
  struct State {};
  static constexpr Direction kDirection = Direction::Backward;

  bool walk(State&, const Function& function, Instructions run) {
    for (const Instruction& instruction : llvm::reverse(run)) {
      found.isOpen |= !instruction.isUnderstood();
      if (writesAnyOf(instruction, registers)) {
        // A write can be met twice, because the starting block is walked again if it lies in a
        // loop.
        if (std::ranges::count(found.sites, &instruction, &Site::instruction) == 0)
          found.sites.push_back({&function, &instruction});
        return false;
      }
    }
    return true;
  }
  bool crossEdge(State&, const Function&, BlockId from, BlockId) {
    found.isOpen |= from == boundary;
    return from != boundary;
  }
  void pathEnds(const State&, PathEnd) { found.isOpen = true; }
  [[nodiscard]] bool isDone() const { return found.sites.size() >= most; }

  RegisterSet registers;
  size_t most;
  std::optional<BlockId> boundary;

  FoundSites found = {};
};

struct ReadSearch {
  struct State {
    RegisterSet holders; ///< The registers that may still hold the value.
    bool hasExecChanged = false;
  };
  static constexpr Direction kDirection = Direction::Forward;

  bool walk(State& state, const Function& function, Instructions run) {
    for (const Instruction& instruction : run) {
      if (!instruction.isUnderstood() && overwrites == Overwrites::Whole) {
        found.isOpen = true;
        return false;
      }
      if (namesAnyOf(instruction, state.holders) && !step(state, {&function, &instruction}))
        return false;
      state.hasExecChanged |= instruction.is(isa::Property::ChangesExec);
    }
    return true;
  }

  bool step(State& state, Site site) {
    for (const isa::Operand operand : site.instruction->reads())
      if (state.holders.overlaps(operand.accessed()) && (!filter || filter(site, operand))) {
        found.sites.push_back(site);
        return false;
      }
    for (const isa::Operand operand : site.instruction->writes())
      if (endsValue(state, site, operand))
        state.holders.erase(operand.registers);
    return !state.holders.empty();
  }

  [[nodiscard]] bool endsValue(const State& state, Site site, isa::Operand write) const {
    if (overwrites != Overwrites::Whole)
      return overwrites == Overwrites::Any;
    // If EXEC has changed since the search began, a vector write may miss some of the lanes that
    // hold the value. The write then ends the value only if no lane can be off.
    return write.access == isa::Access::Write &&
           (!write.registers.isVector() || !state.hasExecChanged ||
            !site.function->summarized<ExecStates>().mayHaveLanesOff(
                site.index(), site.function->key.link.has_value()));
  }

  [[nodiscard]] bool merge(State& state, const State& earlier) const {
    if (earlier.hasExecChanged || !state.hasExecChanged || overwrites != Overwrites::Whole)
      state.holders.subtract(earlier.holders);
    return !state.holders.empty();
  }
  void pathEnds(const State&, PathEnd reason) { found.isOpen |= reason != PathEnd::Program; }
  [[nodiscard]] bool isDone() const { return !found.sites.empty(); }

  Overwrites overwrites;
  ReadFilter filter;
  FoundSites found = {};
};

/// The registers that a function's own instructions name, cached for each function.
struct MentionedRegisters : RegisterSet {
  explicit MentionedRegisters(const Function& function) {
    for (const Instruction& instruction : function.instructions)
      for (const isa::Operand operand : instruction.operands())
        insert(operand.registers);
  }
};

} // namespace

DefUse::DefUse(const Analysis& analysis) : calls(Calls::FollowToAnyCaller) {
  for (const Function* function : analysis.functions)
    for (const BlockId id : function->calls)
      for (const Function* callee : function->blocks[id].callees)
        callers[callee].emplace_back(function, id);
}

template <typename Search>
FoundSites DefUse::run(Search search, Point point, Search::State state) const {
  const bool spansKernel = calls == Calls::FollowToAnyCaller;
  SearchBudget* budget =
      spansKernel ? nullptr
                  : &SearchBudget::of(*point.site.function, "the reads and writes of a value");
  if (!Walker(search, calls, budget, spansKernel ? &callers : nullptr).walkFrom(point, state))
    search.found.isOpen = true;
  return std::move(search.found);
}

FoundSites DefUse::lastWrites(Point point, isa::Registers reg, size_t most,
                              std::optional<BlockId> boundary) const {
  WriteSearch search{{}, most, boundary};
  if (reg.count != 0)
    search.registers.insert(reg);
  return run(search, point, {});
}

FoundSites DefUse::nextRead(Point point, const RegisterSet& registers, Overwrites overwrites,
                            ReadFilter filter) const {
  return run(ReadSearch{overwrites, filter}, point, {registers});
}

FoundSites DefUse::nextRead(Point point, isa::Registers registers, Overwrites overwrites,
                            ReadFilter filter) const {
  RegisterSet set;
  set.insert(registers);
  return nextRead(point, set, overwrites, filter);
}

Site DefUse::readOfLiveValue(Point point, isa::Registers reg) const {
  const Site read = nextRead(point, reg, Overwrites::Any).first();
  return read.instruction != nullptr ? read : nextRead(point, reg, Overwrites::None).first();
}

bool hasVisibleReaders(isa::Registers registers) {
  return registers.file != isa::RegisterFile::Special || registers.contains(isa::Special::Scc) ||
         registers.contains(isa::Special::VccLo);
}

bool isResultUnread(Site site) {
  const isa::Form& form = *site.instruction->form;
  if (form.opcode->stores || form.writesEnd == 0 || form.flow != isa::Flow::Next ||
      site.function->has(isa::Property::IndexesRegisters))
    return false;
  RegisterSet written;
  for (const isa::Operand operand : site.instruction->writes()) {
    if (!hasVisibleReaders(operand.registers))
      return false;
    written.insert(operand.registers);
  }
  return DefUse().nextRead({site, true}, written).isSurelyNone();
}

const Instruction* nearbyWriteOf(Site site, isa::Registers registers, unsigned distance) {
  const unsigned first = site.function->blocks[site.block()].first;
  const unsigned end = site.index();
  for (unsigned index = end; index > first && end - index < distance; --index)
    if (const Instruction& earlier = site.function->instructions[index - 1];
        earlier.writes().overlap(registers))
      return &earlier;
  return nullptr;
}

bool isMentioned(const Analysis& analysis, isa::Registers reg) {
  return std::ranges::any_of(analysis.functions, [&](const Function* function) {
    return function->cached<MentionedRegisters>().overlaps(reg);
  });
}

} // namespace gcnregs::analysis
