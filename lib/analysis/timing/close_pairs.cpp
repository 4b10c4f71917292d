#include "analysis/timing/close_pairs.h"

#include "isa/unit_set.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace gcnregs::analysis {
namespace {

using isa::Hazard;
using isa::HazardRow;
using isa::Hazards;
using isa::Operand;

/// RDNA's hazards last until something cures them. No walk goes further than this.
constexpr size_t kLongestPath = 64;
constexpr unsigned kMostWaitStates = 20;
constexpr Operand kNoOperand{isa::Registers()};

void forEachRow(Hazards rows, auto visit) {
  for (; rows != 0; rows &= rows - 1)
    visit(isa::rowOf(static_cast<Hazard>(std::countr_zero(rows))));
}

/// What the walks need of the table, as masks of rows.
struct RowMasks {
  RowMasks() {
    forEachRow(maskOf(Hazard::Count) - 1, [&](const HazardRow& row) {
      for (unsigned distance = 0; distance < row.needs.most; ++distance)
        open.at(distance) |= maskOf(row.hazard);
      byRegister |= row.second.takes != nullptr ? maskOf(row.hazard) : 0;
    });
  }

  std::array<Hazards, kMostWaitStates + 1> open{}; ///< Those that a distance may be too short for.
  Hazards byRegister = 0;                          ///< Those in which two operands overlap.
};

const RowMasks& rowMasks() {
  static const RowMasks masks;
  return masks;
}

class Walker {
public:
  Walker(const Function& function, unsigned waveSize, bool countsStalls)
      : function(function), hardware(*function.hardware), waveSize(waveSize),
        countsStalls(countsStalls) {}

  void walkFrom(const Block& block, unsigned index, Hazards rows) {
    first = &function.instructions[index];
    if (first->form->matrixPasses != 0 && (rows & isa::kCountedInWaitStates) != 0 &&
        index + 1 < block.end && continuesSum(first[1]))
      return;
    firstPair = pairs.size();
    markConcerned(true);
    auto start = [&](Hazards some) {
      visited.clear();
      Progress progress{some, 0, 0, first->form->matrixPasses};
      walk(function, block, index + 1, progress);
    };
    if ((rows & isa::kCountedInWaitStates) != 0)
      start(rows);
    else
      forEachRow(rows, [&](const HazardRow& row) { start(maskOf(row.hazard)); });
    markConcerned(false);
  }

  std::vector<ClosePair> pairs;

private:
  struct Progress {
    Hazards rows = 0;
    unsigned found = 0;
    unsigned withStalls = 0;
    unsigned matrixFree = 0; ///< One more than the distance at which the matrix unit is free.
    bool hasBranched = false;
  };

  struct Visit {
    const Block* block;
    unsigned found;
    bool hasBranched;
  };

  void markConcerned(bool value) {
    for (unsigned bits = first->form->hazardOperands; bits != 0; bits &= bits - 1)
      concerned.assign(first->operandAt(std::countr_zero(bits)).registers, value);
  }

  /// Whether the next matrix instruction just goes on with the sum of the first, as in most code.
  [[nodiscard]] bool continuesSum(const Instruction& next) const {
    const isa::Registers sum = first->result();
    return next.form == first->form && next.result() == sum && next.source(2).registers == sum &&
           !next.source(0).registers.overlaps(sum) && !next.source(1).registers.overlaps(sum) &&
           first->source(2).registers == sum && first->form->matrixPasses > 2 &&
           !first->opcode().has(isa::Trait::HasF64Inputs);
  }

  void walk(const Function& current, const Block& block, unsigned index, Progress& progress) {
    const size_t length = path.size();
    while (index < block.end && progress.rows != 0)
      step(current, current.instructions[index++], progress);
    if (progress.rows != 0 && path.size() < kLongestPath)
      leave(current, block, progress);
    path.truncate(length);
  }

  void leave(const Function& current, const Block& block, const Progress& progress) {
    auto enter = [&](const Function& owner, BlockId id) {
      const Block& next = owner.blocks[id];
      const Instruction& last = current.lastOf(block);
      Progress entered = progress;
      entered.hasBranched |= next.start != last.end();
      if (llvm::any_of(visited, [&](const Visit& visit) {
            return visit.block == &next && visit.found <= entered.found &&
                   (!visit.hasBranched || entered.hasBranched);
          }))
        return;
      visited.push_back({&next, entered.found, entered.hasBranched});
      walk(owner, next, next.first, entered);
    };
    for (const Function* callee : block.callees)
      if (!callee->entries.empty())
        enter(*callee, callee->entries.front());
    if (!block.isCall)
      for (const BlockId id : block.successors)
        enter(current, id);
  }

  void step(const Function& current, const Instruction& next, Progress& progress) {
    const isa::Form& form = *next.form;
    const bool countsStates = (progress.rows & isa::kCountedInWaitStates) != 0;
    if (countsStates && form.matrixPasses != 0) {
      if (continuesSum(next)) {
        progress.rows = 0;
        return;
      }
      progress.withStalls = std::max(progress.withStalls + 1, progress.matrixFree) - 1;
      progress.matrixFree = progress.withStalls + 1 + form.matrixPasses;
    }
    if (Hazards rows = progress.rows & form.endsHazards; rows != 0) {
      if (!concerned.isNamedBy(next))
        rows &= ~masks.byRegister;
      forEachRow(rows, [&](const HazardRow& row) { examine(row, {&current, &next}, progress); });
    }
    const unsigned distance =
        countsStates ? isa::waitStatesOf(next, hardware) : progressOfCure(next, progress.rows);
    progress.found += distance;
    progress.withStalls += distance;
    const unsigned counted = countsStalls ? progress.withStalls : progress.found;
    progress.rows &= masks.open[std::min(counted, kMostWaitStates)];
    if (counted >= first->form->hazardReach || !next.isUnderstood() || path.size() >= kLongestPath)
      progress.rows = 0;
    path.push_back(&next);
  }

  /// How far an instruction brings the one row of RDNA's that is being followed.
  [[nodiscard]] unsigned progressOfCure(const Instruction& next, Hazards row) const {
    const HazardRow::Cure& cure = isa::rowOf(static_cast<Hazard>(std::countr_zero(row))).cure;
    const bool isItsWait = cure.depctr != 0 && next.opcode().waitKind == isa::WaitKind::Alu &&
                           (next.immediate & ~cure.depctr) == 0;
    if (isItsWait || (cure.ends != nullptr && cure.ends(pairWith(next, kNoOperand, kNoOperand))))
      return kMostWaitStates;
    // Where a row names an instruction of its own, `v_nop` does not serve.
    const bool isIdle = !cure.instruction.empty() && next.opcode().has(isa::Trait::IsVectorNop) &&
                        hardware.generation < 11;
    return cure.countsValu && isa::isValu(next) && !isIdle ? 1 : 0;
  }

  [[nodiscard]] isa::Pair pairWith(const Instruction& second, Operand own, Operand its) const {
    return {hardware, waveSize, *first, second,
            own,      its,      path,   Instructions(function.instructions.data(), first)};
  }

  /// Whether the instructions between have written all of the registers anew.
  [[nodiscard]] bool areOverwritten(isa::Registers registers) const {
    for (unsigned index = 0; index < registers.count; ++index)
      if (llvm::none_of(path, [&](const Instruction* other) {
            return other->writes().overlap(registers.at(index));
          }))
        return false;
    return true;
  }

  void examine(const HazardRow& row, Site second, const Progress& progress) {
    const Instruction& next = *second.instruction;
    auto consider = [&](Operand own, Operand its, isa::Registers registers) {
      const unsigned needed =
          row.needs.of != nullptr ? row.needs.of(pairWith(next, own, its)) : row.needs.most;
      assert(needed <= row.needs.most);
      if (needed > (countsStalls ? progress.withStalls : progress.found))
        record({row.hazard,
                {&function, first},
                second,
                registers,
                needed,
                progress.found,
                progress.withStalls,
                progress.hasBranched});
    };
    if (row.first.takes == nullptr)
      return consider(kNoOperand, kNoOperand, isa::Registers());
    for (unsigned bits = first->form->hazardOperands; bits != 0; bits &= bits - 1) {
      const Operand own = first->operandAt(std::countr_zero(bits));
      if (row.second.takes == nullptr && row.first.takes(*first, own))
        return consider(own, kNoOperand, own.registers);
      for (const Operand its :
           row.second.takes != nullptr ? next.operands() : Instruction::Operands())
        if (own.registers.overlaps(its.accessed()) && row.first.takes(*first, own) &&
            row.second.takes(next, its))
          consider(own, its, own.registers.common(its.accessed()));
    }
  }

  /// Whether a scalar instruction of the path reads what a recent VALU instruction wrote.
  [[nodiscard]] bool readsValuResult(size_t position) const {
    constexpr size_t kRecent = 4;
    auto feeds = [&](const Instruction* writer) {
      return isa::isValu(*writer) && std::ranges::any_of(writer->writes(), [&](Operand operand) {
               return path[position]->reads().overlap(operand.registers);
             });
    };
    return path[position]->opcode().unit == isa::Unit::Scalar &&
           (llvm::any_of(llvm::ArrayRef(function.instructions.data(), first + 1).take_back(kRecent),
                         [&](const Instruction& earlier) { return feeds(&earlier); }) ||
            llvm::any_of(llvm::ArrayRef(path).take_front(position), feeds));
  }

  /// Of several paths or operands of one pair, the one that lacks the most is kept.
  void record(ClosePair pair) {
    for (size_t position = 0; position < path.size(); ++position) {
      const isa::Opcode& opcode = path[position]->opcode();
      if (opcode.waitKind == isa::WaitKind::Nop)
        pair.nop = path[position];
      else if (opcode.waitKind != isa::WaitKind::None && opcode.waitKind != isa::WaitKind::Alu)
        pair.mayTakeLonger = true;
      pair.mayTakeLonger |= opcode.has(isa::Trait::IsBarrier);
      pair.readsValuResult |= readsValuResult(position);
    }
    pair.isOverwritten = pair.registers.count != 0 && areOverwritten(pair.registers);
    auto gravityOf = [](const ClosePair& one) {
      return std::tuple(!one.isOverwritten, one.needed - one.found, !one.mayTakeLonger);
    };
    for (ClosePair& known : llvm::drop_begin(pairs, firstPair))
      if (known.hazard == pair.hazard && known.second.instruction == pair.second.instruction) {
        known = gravityOf(pair) > gravityOf(known) ? pair : known;
        return;
      }
    pairs.push_back(pair);
  }

  const RowMasks& masks = rowMasks();
  const Function& function;
  const Hardware& hardware;
  const unsigned waveSize;
  const bool countsStalls;
  const Instruction* first = nullptr;
  isa::UnitSet concerned; ///< The registers of `first` that its rows are about.
  size_t firstPair = 0;   ///< The pairs from here on start at `first`.
  llvm::SmallVector<const Instruction*, kLongestPath + 1> path;
  llvm::SmallVector<Visit, 16> visited;
};

} // namespace

std::vector<ClosePair> findClosePairs(const Function& function, unsigned waveSize, Hazards wanted,
                                      bool countsStalls) {
  wanted &= function.endsHazards;
  if (wanted == 0)
    return {};
  Walker walker(function, waveSize, countsStalls);
  const auto& open = rowMasks().open;
  for (const Block& block : function.blocks) {
    // Most rows reach only a few wait states, so the next instructions show whether to walk at all.
    std::array<Hazards, 5> ahead;
    ahead.fill(wanted);
    for (unsigned index = block.end; index-- > block.first;) {
      const isa::Form& form = *function.instructions[index].form;
      const Hazards near = ahead[0] | (ahead[1] & open[1]) | (ahead[2] & open[2]) |
                           (ahead[3] & open[3]) | (ahead[4] & open[4]) | open[5] |
                           ~isa::kCountedInWaitStates;
      if (const Hazards rows = form.startsHazards & wanted & near)
        walker.walkFrom(block, index, rows);
      ahead = {form.endsHazards, ahead[0], ahead[1], ahead[2], ahead[3]};
    }
  }
  return std::move(walker.pairs);
}

} // namespace gcnregs::analysis
