// Generated code has many paths that cannot run: it tests a loop counter twice, branches on a flag
// that it has just set, or picks an epilogue by the parity of a copy of the counter. `Conditions`
// holds two kinds of fact to see that. A comparison is learned from a branch, such as "s5 is at
// most 2". A difference is learned from a move or an addition, such as "s6 is s5 plus 1". Where
// paths meet, a difference keeps the low bits on which they agree, so the parity of a counter
// survives its loop.
//
// With `ThoroughInputs`, a field such as "s5 & 255" counts as an SGPR of its own, and an `s_and`
// that computes the field counts as a move from that SGPR. What a branch shows about a copy is then
// passed on to the original, so two branches on the same field are seen to agree.

#include "analysis/values/conditions.h"

#include "analysis/dataflow/walker.h"
#include "isa/evaluate.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Operation;
using isa::Relation;

constexpr std::uint8_t kAllOutcomes = 7;
/// In a fact, the numbers from this one on stand for the entries of `BranchInputs::fields`.
constexpr unsigned kFirstField = isa::kFirstTtmpSlot;
constexpr size_t kMostFields = 120;

constexpr std::uint8_t bitsOf(Relation relation) { return static_cast<std::uint8_t>(relation); }

bool isOneSgpr(isa::Registers registers) {
  return registers.count == 1 && registers.file == isa::RegisterFile::Sgpr;
}

bool branchesOnScc(const Instruction& instruction) {
  return instruction.opcode().condition <= isa::Condition::Scc1;
}

/// The constant that a move or an addition adds to its first source, which is an SGPR.
std::optional<std::uint32_t> stepOf(const Instruction& instruction) {
  const isa::Source second = instruction.source(1);
  if (!isOneSgpr(instruction.result()) || !isOneSgpr(instruction.source(0).registers))
    return std::nullopt;
  const Operation operation = instruction.operation();
  if (operation == Operation::Move)
    return 0;
  if (!second.isConstant ||
      !llvm::is_contained({Operation::Add, Operation::AddSigned, Operation::Subtract}, operation))
    return std::nullopt;
  return operation == Operation::Subtract ? -second.constant : second.constant;
}

/// The field that the instruction computes, if it puts a masked SGPR in another SGPR.
std::optional<BranchInputs::Field> fieldOf(const Instruction& instruction) {
  if (instruction.operation() != Operation::And || !isOneSgpr(instruction.result()))
    return std::nullopt;
  isa::Source value = instruction.source(0);
  isa::Source mask = instruction.source(1);
  if (value.isConstant)
    std::swap(value, mask);
  if (!isOneSgpr(value.registers) || !mask.isConstant || value.registers == instruction.result())
    return std::nullopt;
  return BranchInputs::Field{value.registers.first, static_cast<std::uint32_t>(mask.constant)};
}

struct ConditionDomain {
  using State = Conditions;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(Conditions& state, const Conditions& other) { return state.intersect(other); }
  void transfer(Conditions& state, const Instruction& instruction) const {
    state.transfer(instruction, inputs);
  }
  bool crossEdge(Conditions& state, BlockId from, BlockId to) const {
    return state.crossEdge(function, from, to, inputs);
  }
  static void knownCall(Conditions& state, const Instruction&, const Function& callee) {
    state.forget(callee.writtenScalars);
  }
  static void unknownCall(Conditions& state, const Instruction&) { state = {}; }
  static void unknownJump(Conditions&) {}
  static void returns(Conditions&) {}

  const Function& function;
  const BranchInputs& inputs = function.cached<BranchInputs>();
};

/// Walks backward from a block, and lists the routes of a few blocks by which a path can come to
/// it.
struct RouteSearch {
  /// The blocks of a route, the last one first.
  using State = llvm::SmallVector<BlockId, 4>;
  static constexpr Direction kDirection = Direction::Backward;
  static constexpr size_t kLongestRoute = 4;
  static constexpr unsigned kMostEdges = 32;

  bool walk(const State& route, const Function&, Instructions) {
    if (route.size() == kLongestRoute)
      routes.push_back(route);
    return route.size() < kLongestRoute;
  }
  bool crossEdge(State& route, const Function&, BlockId, BlockId earlier) {
    route.push_back(earlier);
    return ++edges <= kMostEdges;
  }
  static bool merge(const State&, const State&) { return true; }
  void pathEnds(const State& route, PathEnd) { routes.push_back(route); }

  std::vector<State> routes;
  unsigned edges = 0;
};

/// Every path to a block ends with one of these routes. If there are too many routes to list, the
/// only route is the block itself.
std::vector<RouteSearch::State> routesTo(const Function& function, BlockId id) {
  RouteSearch search;
  const RouteSearch::State start{id};
  Walker(search, Calls::Stop, nullptr).walkFrom(function, id, function.blocks[id].first, start);
  if (search.edges > RouteSearch::kMostEdges)
    return {start};
  return std::move(search.routes);
}

/// For each branch on SCC, the instruction that sets it. A block that does not set SCC tests the
/// value of the branch before it again.
std::vector<const Instruction*> testsOfBranches(const Function& function) {
  std::vector<const Instruction*> tests;
  for (const Block& block : function.blocks) {
    if (!branchesOnScc(function.lastOf(block)))
      continue;
    const auto instructions = llvm::reverse(function.instructionsOf(block));
    const auto write = llvm::find_if(instructions, [](const Instruction& instruction) {
      return instruction.writes().overlap(isa::registersOf(isa::Special::Scc));
    });
    if (write != instructions.end())
      tests.push_back(&*write);
    else if (!tests.empty())
      tests.push_back(tests.back());
  }
  return tests;
}

} // namespace

BranchInputs::BranchInputs(const Function& function) {
  ScalarSet tested;
  for (const Instruction* test : testsOfBranches(function)) {
    for (const isa::Operand operand : test->reads()) {
      if (isOneSgpr(operand.registers) && tested.overlaps(operand.registers))
        insert(operand.registers);
      if (isOneSgpr(operand.registers))
        tested.insert(operand.registers);
    }
  }
  for (const Instruction& move : function.instructions) {
    if (move.operation() != Operation::Move || !isOneSgpr(move.result()) ||
        !tested.overlaps(move.result()))
      continue;
    const isa::Source source = move.source(0);
    const bool copiesTested = isOneSgpr(source.registers) && tested.overlaps(source.registers);
    if (source.isConstant || copiesTested)
      insert(move.result());
    if (copiesTested)
      insert(source.registers);
  }
}

ThoroughInputs::ThoroughInputs(const Function& function) : BranchInputs(function) {
  followsCopies = true;
  for (const Instruction* test : testsOfBranches(function))
    for (const isa::Operand operand : test->reads())
      if (isOneSgpr(operand.registers))
        insert(operand.registers);
  for (const Instruction& instruction : function.instructions)
    if (const std::optional<Field> field = fieldOf(instruction);
        field && overlaps(instruction.result()) && fields.size() < kMostFields &&
        !llvm::is_contained(fields, *field))
      fields.push_back(*field);
}

bool Conditions::Comparison::holdsFor(std::uint32_t value) const {
  const std::uint32_t flip = kind == Kind::Signed ? 0x80000000 : 0;
  if (value == constant)
    return (outcomes & bitsOf(Relation::Equal)) != 0;
  return (outcomes &
          bitsOf((value ^ flip) < (constant ^ flip) ? Relation::Less : Relation::Greater)) != 0;
}

/// The comparison that holds if the instruction sets SCC to 1.
std::optional<Conditions::Comparison> Conditions::comparisonOf(const Instruction& instruction) {
  using Kind = Comparison::Kind;
  const isa::Opcode& opcode = instruction.opcode();
  isa::Source left = instruction.source(0);
  isa::Source right = instruction.source(1);
  Comparison fact{.outcomes = bitsOf(opcode.relation)};
  if (instruction.operation() == Operation::And && right.isConstant &&
      std::has_single_bit(static_cast<std::uint32_t>(right.constant))) {
    fact = {.kind = Kind::Bit, .outcomes = bitsOf(Relation::Unequal)};
    right.constant = std::countr_zero(static_cast<std::uint32_t>(right.constant));
  } else if (opcode.relation == Relation::None) {
    return std::nullopt;
  } else if (opcode.has(isa::Trait::TestsBit)) {
    fact.kind = Kind::Bit;
  } else {
    fact.kind = opcode.has(isa::Trait::IsSigned) ? Kind::Signed : Kind::Unsigned;
    // The operands are put in a fixed order, so that two compares of the same pair can be matched.
    if (left.isConstant ||
        (isOneSgpr(right.registers) && right.registers.first < left.registers.first)) {
      std::swap(left, right);
      fact.outcomes = (fact.outcomes & 2) | (fact.outcomes >> 2) | (fact.outcomes << 2 & 4);
    }
  }
  if (!isOneSgpr(left.registers) || (!isOneSgpr(right.registers) && !right.isConstant))
    return std::nullopt;
  fact.left = left.registers.first;
  fact.right = right.isConstant ? kNoSgpr : right.registers.first;
  fact.constant = comparedConstantOf(opcode, right.constant);
  return fact;
}

/// Returns up to two values that satisfy all known bounds of an SGPR, and also the bound `extra` if
/// there is one. The values that satisfy a set of bounds form ranges, and each range ends at or
/// beside a bound, so only those values have to be tried.
llvm::SmallVector<std::uint32_t, 2> Conditions::samplesOf(unsigned sgpr,
                                                          const Comparison* extra) const {
  llvm::SmallVector<Comparison, 9> bounds;
  llvm::copy_if(comparisons, std::back_inserter(bounds),
                [&](const Comparison& known) { return known.left == sgpr && known.isBound(); });
  if (extra != nullptr)
    bounds.push_back(*extra);
  llvm::SmallVector<std::uint32_t, 32> candidates{0U, ~0U, 0x7fffffffU, 0x80000000U};
  for (const Comparison& bound : bounds)
    candidates.append({bound.constant - 1, bound.constant, bound.constant + 1});
  llvm::SmallVector<std::uint32_t, 2> samples;
  for (const std::uint32_t value : candidates)
    if (samples.size() < 2 && !llvm::is_contained(samples, value) &&
        llvm::all_of(bounds, [&](const Comparison& bound) { return bound.holdsFor(value); }))
      samples.push_back(value);
  return samples;
}

/// The known low bits of an SGPR, from the facts that involve no other SGPR.
Conditions::LowBits Conditions::directBitsOf(unsigned sgpr) const {
  if (std::ranges::count(comparisons, sgpr, &Comparison::left) != 0)
    if (const auto samples = samplesOf(sgpr, nullptr); samples.size() == 1)
      return {32, samples.front()};
  for (const Difference& known : differences)
    if (known.left == sgpr && known.right == kNoSgpr)
      return {known.bits, known.amount};
  return {};
}

Conditions::LowBits Conditions::lowBitsOf(const isa::Source& source) const {
  if (source.isConstant)
    return {32, static_cast<std::uint32_t>(source.constant)};
  if (!isOneSgpr(source.registers))
    return {};
  const unsigned sgpr = source.registers.first;
  LowBits best = directBitsOf(sgpr);
  for (const Difference& known : differences) {
    if (known.right == kNoSgpr || (known.left != sgpr && known.right != sgpr))
      continue;
    const LowBits other = directBitsOf(known.left == sgpr ? known.right : known.left);
    if (const unsigned bits = std::min<unsigned>(other.bits, known.bits); bits > best.bits)
      best = {bits, known.left == sgpr ? other.value + known.amount : other.value - known.amount};
  }
  return best;
}

/// The value of the instruction's first source, if all the bits that matter to the instruction are
/// known.
std::optional<std::uint32_t> Conditions::firstSourceOf(const Instruction& instruction) const {
  const LowBits known = lowBitsOf(instruction.source(0));
  const isa::Source second = instruction.source(1);
  unsigned needed = 32;
  if (second.isConstant && instruction.operation() == Operation::And)
    needed = std::bit_width(static_cast<std::uint32_t>(second.constant));
  else if (second.isConstant && instruction.opcode().has(isa::Trait::TestsBit))
    needed = (second.constant & 31) + 1;
  return known.bits >= needed ? std::optional(known.value) : std::nullopt;
}

/// Forgets the facts about the SGPRs that `isLost` accepts. If `step` is given, it names an SGPR
/// and a constant that is added to it, and that SGPR's differences are adjusted rather than
/// forgotten.
void Conditions::forgetSgprs(auto isLost, std::optional<std::pair<unsigned, std::uint32_t>> step) {
  auto isAboutLost = [&](const auto& fact) {
    return isLost(fact.left) || (fact.right != kNoSgpr && isLost(fact.right));
  };
  comparisons.eraseIf(isAboutLost);
  if (ifScc && isAboutLost(*ifScc))
    ifScc.reset();
  if (!step) {
    differences.eraseIf(isAboutLost);
    return;
  }
  for (Difference& known : differences)
    if (isAboutLost(known))
      known.amount += known.left == step->first ? step->second : -step->second;
}

/// Forgets the facts about the fields of the SGPRs that are written. A field that `inputs` does not
/// list is a caller's, and may be a part of any SGPR.
void Conditions::forgetFieldsOf(isa::Registers written, const BranchInputs& inputs) {
  forgetSgprs([&](unsigned number) {
    return number >= kFirstField &&
           (number - kFirstField >= inputs.fields.size() ||
            inputs.fields[number - kFirstField].sgpr - written.first < written.count);
  });
}

void Conditions::forget(const ScalarSet& registers) {
  forgetSgprs([&](unsigned sgpr) { return sgpr >= kFirstField || registers.contains(sgpr); });
  ifScc.reset();
  scc.reset();
}

void Conditions::execute(const Instruction& instruction, const BranchInputs& inputs) {
  if (instruction.opcode().has(isa::Trait::WritesAnySgpr))
    *this = {};
  isa::ScalarOutcome outcome;
  if (instruction.opcode().unit == isa::Unit::Scalar) {
    const LowBits second = lowBitsOf(instruction.source(1));
    outcome = evaluateScalar(instruction, firstSourceOf(instruction),
                             second.bits == 32 ? std::optional(second.value) : std::nullopt);
  }
  if (instruction.writes().overlap(isa::registersOf(isa::Special::Scc))) {
    ifScc = comparisonOf(instruction);
    scc = outcome.scc;
  }
  if (knowsFields)
    for (const isa::Operand operand : instruction.writes())
      if (operand.registers.file == isa::RegisterFile::Sgpr)
        forgetFieldsOf(operand.registers, inputs);
  const isa::Registers result = instruction.result();
  const isa::Registers source = instruction.source(0).registers;
  const std::optional<std::uint32_t> step = stepOf(instruction);
  if (step && source == result) {
    forgetSgprs([&](unsigned sgpr) { return sgpr == result.first; },
                std::pair(result.first, *step));
    return;
  }
  for (const isa::Operand operand : instruction.writes())
    if (const isa::Registers written = operand.registers; written.file == isa::RegisterFile::Sgpr)
      forgetSgprs([&](unsigned sgpr) { return sgpr - written.first < written.count; });
  if (!isOneSgpr(result) || !inputs.overlaps(result))
    return;
  const auto left = static_cast<std::uint8_t>(result.first);
  if (outcome.result)
    differences.add({.left = left, .amount = *outcome.result});
  if (step && inputs.overlaps(source))
    differences.add(
        {.left = left, .right = static_cast<std::uint8_t>(source.first), .amount = *step});
  if (inputs.fields.empty())
    return;
  if (const auto field = llvm::find(inputs.fields, fieldOf(instruction));
      field != inputs.fields.end()) {
    const size_t number = kFirstField + (field - inputs.fields.begin());
    differences.add({.left = left, .right = static_cast<std::uint8_t>(number)});
    knowsFields = true;
  }
}

/// Restates a bound of a copy as a bound of the SGPR or field that it was copied from. If a
/// constant has been added to the copy, the sum may have wrapped around, so only a test for
/// equality can be restated. An original is older than its copy, so no chain of copies is a circle.
std::optional<Conditions::Comparison> Conditions::boundOfOriginal(Comparison bound) const {
  const bool testsEquality =
      bound.outcomes == bitsOf(Relation::Equal) || bound.outcomes == bitsOf(Relation::Unequal);
  for (const Difference& known : differences)
    if (bound.isBound() && known.left == bound.left && known.right != kNoSgpr && known.bits == 32 &&
        (known.amount == 0 || testsEquality)) {
      bound.left = known.right;
      bound.constant -= known.amount;
      return bound;
    }
  return std::nullopt;
}

bool Conditions::allows(const Comparison& comparison) const {
  std::uint8_t outcomes = comparison.outcomes;
  for (const Comparison& known : comparisons)
    if (known.left == comparison.left && known.right == comparison.right &&
        known.kind == comparison.kind && known.constant == comparison.constant)
      outcomes &= known.outcomes;
  return outcomes != 0 &&
         (!comparison.isBound() || !samplesOf(comparison.left, &comparison).empty());
}

bool Conditions::crossEdge(const Function& function, BlockId from, BlockId to,
                           const BranchInputs& inputs) {
  const Instruction& last = function.lastOf(function.blocks[from]);
  if (!branchesOnScc(last) || last.target() == last.end())
    return true;
  const bool isTaken = function.blocks[to].start != last.end();
  const bool needsScc = isTaken == (last.opcode().condition == isa::Condition::Scc1);
  if (scc && *scc != needsScc)
    return false;
  if (!ifScc)
    return true;
  Comparison learned = *ifScc;
  if (!needsScc)
    learned.outcomes ^= kAllOutcomes;
  if (!allows(learned))
    return false;
  if (!llvm::is_contained(comparisons, learned) && inputs.contains(learned.left))
    comparisons.add(learned);
  if (!inputs.followsCopies)
    return true;
  while (const std::optional<Comparison> original = boundOfOriginal(learned)) {
    learned = *original;
    if (!allows(learned))
      return false;
  }
  if (!llvm::is_contained(comparisons, learned))
    comparisons.add(learned);
  return true;
}

bool Conditions::intersect(const Conditions& other) {
  const unsigned before = comparisons.count;
  comparisons.eraseIf(
      [&](const Comparison& own) { return !llvm::is_contained(other.comparisons, own); });
  bool hasChanged = comparisons.count != before;
  for (Difference& own : differences) {
    unsigned bits = 0;
    for (const Difference& its : other.differences)
      if (its.left == own.left && its.right == own.right)
        bits = std::min<unsigned>(
            {own.bits, its.bits, static_cast<unsigned>(std::countr_zero(own.amount - its.amount))});
    hasChanged |= std::exchange(own.bits, bits) != bits;
  }
  differences.eraseIf([](const Difference& own) { return own.bits == 0; });
  auto keepIfSame = [&](auto& own, const auto& its) {
    if (own && own != its) {
      own.reset();
      hasChanged = true;
    }
  };
  keepIfSame(ifScc, other.ifScc);
  keepIfSame(scc, other.scc);
  return hasChanged;
}

struct PathConditions::Solution {
  explicit Solution(const Function& function) : domain{function}, solver(function, domain) {}

  ConditionDomain domain;
  Solver<ConditionDomain> solver;
};

PathConditions::PathConditions(const Function& function)
    : function(function), solution(std::make_unique<Solution>(function)) {
  solution->solver.start({}, {});
}

PathConditions::~PathConditions() = default;

std::optional<Conditions> PathConditions::atStartOf(BlockId id) {
  solution->solver.solveFor(id);
  const Conditions* state = solution->solver.stateOf(id);
  return state != nullptr ? std::optional(*state) : std::nullopt;
}

std::optional<Conditions> PathConditions::before(unsigned index) {
  const BlockId id = function.blockOf(index);
  const auto& inputs = function.cached<BranchInputs>();
  std::optional<Conditions> state = atStartOf(id);
  for (unsigned next = function.blocks[id].first; state && next < index; ++next)
    state->transfer(function.instructions[next], inputs);
  return state;
}

std::vector<Conditions> PathConditions::beforeOnEachRoute(unsigned index) {
  const auto& inputs = function.cached<ThoroughInputs>();
  std::vector<Conditions> results;
  for (const RouteSearch::State& route : routesTo(function, function.blockOf(index))) {
    std::optional<Conditions> state = atStartOf(route.back());
    for (size_t left = route.size(); state && left-- > 0;) {
      const Block& block = function.blocks[route[left]];
      for (unsigned next = block.first; next < (left == 0 ? index : block.end); ++next)
        state->transfer(function.instructions[next], inputs);
      if (left != 0 && !state->crossEdge(function, route[left], route[left - 1], inputs))
        state.reset();
    }
    if (state)
      results.push_back(*state);
  }
  return results;
}

} // namespace gcnregs::analysis
