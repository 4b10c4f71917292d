#include "analysis/values/conditions.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Relation;

constexpr std::uint8_t kAllOutcomes = 7;

constexpr std::uint8_t bitsOf(Relation relation) { return static_cast<std::uint8_t>(relation); }

struct ConditionDomain {
  using State = Conditions;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(Conditions& state, const Conditions& other) { return state.intersect(other); }
  static void transfer(Conditions& state, const Instruction& instruction) {
    state.transfer(instruction);
  }
  static void knownCall(Conditions& state, const Instruction&, const Function& callee) {
    state.forget(callee.writtenSgprs);
  }
  static void unknownCall(Conditions& state, const Instruction&) { state = {}; }
  static void unknownJump(Conditions&) {}
  static void returns(Conditions&) {}
};

} // namespace

bool Conditions::Fact::holdsFor(std::uint32_t value) const {
  const std::uint32_t flip = kind == Kind::Signed ? 0x80000000 : 0;
  if (value == constant)
    return (outcomes & bitsOf(Relation::Equal)) != 0;
  return (outcomes &
          bitsOf((value ^ flip) < (constant ^ flip) ? Relation::Less : Relation::Greater)) != 0;
}

std::optional<Conditions::Fact> Conditions::factOf(const Instruction& compare) {
  const isa::Opcode& opcode = compare.opcode();
  auto isSgpr = [](const isa::Source& source) {
    return source.registers.count == 1 && source.registers.file == isa::RegisterFile::Sgpr;
  };
  isa::Source left = compare.source(0);
  isa::Source right = compare.source(1);
  Fact fact{.outcomes = bitsOf(opcode.relation)};
  if (opcode.has(isa::Trait::TestsBit)) {
    fact.kind = Fact::Kind::Bit;
  } else {
    fact.kind = opcode.has(isa::Trait::IsSigned) ? Fact::Kind::Signed : Fact::Kind::Unsigned;
    if (left.isConstant || (isSgpr(right) && right.registers.first < left.registers.first)) {
      std::swap(left, right);
      fact.outcomes = (fact.outcomes & 2) | (fact.outcomes >> 2) | (fact.outcomes << 2 & 4);
    }
  }
  if (!isSgpr(left) || (!isSgpr(right) && !right.isConstant))
    return std::nullopt;
  fact.left = left.registers.first;
  fact.right = right.isConstant ? Fact::kConstant : right.registers.first;
  const bool isZeroExtended =
      opcode.format == isa::Format::Sopk && fact.kind == Fact::Kind::Unsigned;
  fact.constant = static_cast<std::uint32_t>(right.constant) & (isZeroExtended ? 0xffff : ~0U);
  return fact;
}

bool Conditions::knows(const Fact& fact) const { return llvm::is_contained(facts(), fact); }

void Conditions::keepIf(auto isKept) {
  count = std::remove_if(store.begin(), store.begin() + count, std::not_fn(isKept)) - store.begin();
}

void Conditions::forgetIf(auto isLost) {
  auto isVoid = [&](const Fact& fact) {
    return isLost(fact.left) || (fact.right != Fact::kConstant && isLost(fact.right));
  };
  keepIf(std::not_fn(isVoid));
  if (scc && isVoid(*scc))
    scc.reset();
}

void Conditions::forget(const Sgprs& sgprs) {
  forgetIf([&](unsigned sgpr) { return sgprs[sgpr]; });
  scc.reset();
}

void Conditions::execute(const Instruction& instruction) {
  if (instruction.opcode().relation != Relation::None) {
    scc = factOf(instruction);
    return;
  }
  if (instruction.opcode().has(isa::Trait::WritesAnySgpr))
    *this = {};
  for (const isa::Operand operand : instruction.writes()) {
    const isa::Registers written = operand.registers;
    if (written.file == isa::RegisterFile::Sgpr)
      forgetIf([&](unsigned sgpr) { return sgpr - written.first < written.count; });
    else if (written.contains(isa::Special::Scc))
      scc.reset();
  }
}

// If any value meets a set of bounds, then so does one at or beside a bound.
bool Conditions::allows(const Fact& fact) const {
  llvm::SmallVector<Fact, 8> bounds{fact};
  auto isBound = [](const Fact& one) {
    return one.right == Fact::kConstant && one.kind != Fact::Kind::Bit;
  };
  std::uint8_t outcomes = fact.outcomes;
  for (const Fact& known : facts()) {
    if (known.left != fact.left)
      continue;
    if (known.right == fact.right && known.kind == fact.kind && known.constant == fact.constant)
      outcomes &= known.outcomes;
    if (isBound(known))
      bounds.push_back(known);
  }
  if (outcomes == 0 || !isBound(fact))
    return outcomes != 0;
  auto meetsAll = [&](std::uint32_t value) {
    return llvm::all_of(bounds, [&](const Fact& bound) { return bound.holdsFor(value); });
  };
  return llvm::any_of(std::array{0U, ~0U, 0x7fffffffU, 0x80000000U}, meetsAll) ||
         llvm::any_of(bounds, [&](const Fact& bound) {
           return meetsAll(bound.constant - 1) || meetsAll(bound.constant) ||
                  meetsAll(bound.constant + 1);
         });
}

bool Conditions::follow(const Function& function, const Block& from, const Block& to) {
  const Instruction& last = function.lastOf(from);
  const isa::Condition condition = last.opcode().condition;
  if (!scc || condition > isa::Condition::Scc1 || last.target() == last.end())
    return true;
  Fact fact = *scc;
  if ((to.start == last.end()) == (condition == isa::Condition::Scc1))
    fact.outcomes ^= kAllOutcomes;
  if (!allows(fact))
    return false;
  if (!knows(fact) && function.cached<RecomparedSgprs>()[fact.left]) {
    if (count == store.size())
      std::shift_left(store.begin(), store.begin() + count--, 1);
    store[count++] = fact;
  }
  return true;
}

bool Conditions::intersect(const Conditions& other) {
  const bool loses = !knowsNoMoreThan(other);
  keepIf([&](const Fact& fact) { return other.knows(fact); });
  if (scc != other.scc)
    scc.reset();
  return loses;
}

bool Conditions::knowsNoMoreThan(const Conditions& other) const {
  return (!scc || scc == other.scc) &&
         llvm::all_of(facts(), [&](const Fact& fact) { return other.knows(fact); });
}

RecomparedSgprs::RecomparedSgprs(const Function& function) {
  Sgprs once;
  const Instruction* compare = nullptr; // A block without one tests that of an earlier block again.
  for (const Block& block : function.blocks) {
    if (function.lastOf(block).opcode().condition > isa::Condition::Scc1)
      continue;
    const auto instructions = llvm::reverse(function.instructionsOf(block));
    const auto write = llvm::find_if(instructions, [](const Instruction& instruction) {
      return instruction.writes().overlap(isa::registersOf(isa::Special::Scc));
    });
    if (write != instructions.end())
      compare = write->opcode().relation != Relation::None ? &*write : nullptr;
    for (const isa::Operand operand :
         compare == nullptr ? Instruction::Operands() : compare->reads())
      if (const unsigned sgpr = operand.registers.first;
          operand.registers.file == isa::RegisterFile::Sgpr) {
        (*this)[sgpr] = once[sgpr];
        once[sgpr] = true;
      }
  }
}

PathConditions::PathConditions(const Function& function)
    : function(function), atStart(function.blocks.size()) {
  ConditionDomain domain;
  Solver solver(function, domain);
  solver.start({}, {});
  while (const std::optional<BlockId> id = solver.take()) {
    const Block& block = function.blocks[*id];
    atStart[*id] = *solver.stateOf(*id);
    Conditions state = solver.run(*id);
    solver.crossExit(block, state);
    for (const BlockId next : block.successors)
      if (Conditions entered = state; entered.follow(function, block, function.blocks[next]))
        solver.enter(next, entered);
  }
}

std::optional<Conditions> PathConditions::before(unsigned index) const {
  const BlockId id = function.blockOf(index);
  std::optional<Conditions> state = atStart[id];
  for (unsigned next = function.blocks[id].first; state && next < index; ++next)
    state->transfer(function.instructions[next]);
  return state;
}

} // namespace gcnregs::analysis
