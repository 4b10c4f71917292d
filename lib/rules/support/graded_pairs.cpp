// Gives a level to each pair of instructions that analysis/timing finds too close, and works out
// the padding that cures it.
//
// Each row of the hazard table has its own level. A pair drops a level if the path between its
// instructions may take longer than it counts.

#include "analysis/timing/close_pairs.h"
#include "rules/support/code_findings.h"
#include "rules/support/hazard_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::ClosePair;
using analysis::Function;
using isa::Hazard;
using isa::Hazards;

using Level = isa::HazardLevel;

Hazards rowsWhere(bool (*holds)(const isa::HazardRow::Grade&)) {
  Hazards rows = 0;
  for (unsigned index = 0; index < static_cast<unsigned>(Hazard::Count); ++index)
    rows |= holds(rowOf(static_cast<Hazard>(index)).level) ? Hazards{1} << index : 0;
  return rows;
}

/// The rows of which all pairs in a function belong to `strict-hazard`.
Hazards strictRowsOf(const Function& function) {
  static const Hazards always =
      rowsWhere([](const auto& grade) { return grade.most == Level::Strict; });
  static const Hazards unlessPadded =
      rowsWhere([](const auto& grade) { return grade.needsPrecedent; });
  const Hazards doubtful = unlessPadded & function.endsHazards;
  return always | (doubtful != 0 ? doubtful & ~paddedRowsOf(function) : 0);
}

Level levelOf(const ClosePair& pair, const Hardware& hardware, Hazards strictRows) {
  if ((strictRows & maskOf(pair.hazard)) != 0 || pair.withStalls >= pair.needed ||
      pair.isOverwritten)
    return Level::Strict;
  const isa::HazardRow::Grade& grade = rowOf(pair.hazard).level;
  const Level level = grade.of == nullptr
                          ? grade.most
                          : grade.of({hardware, *pair.first.instruction, *pair.second.instruction,
                                      pair.withStalls, pair.needed, pair.readsValuResult});
  if (level == Level::Error)
    return pair.mayTakeLonger || !isBeyondDoubt(pair.first, pair.registers) ? Level::Warning
                                                                            : Level::Error;
  return pair.mayTakeLonger ? Level::Strict : level;
}

struct GradedPair : ClosePair {
  Level level;
  /// The pair that decides how much padding the fix adds. It is this pair, or another with the same
  /// first instruction that lacks more wait states, even if that other pair is not reported.
  ClosePair worst;
};

/// Returns the pair that lacks the most wait states, among `pair` and those `siblings` that end on
/// the way to it. All siblings start at the same instruction as `pair`. Less padding would silence
/// the finding, but leave the hazard of the returned pair in the code.
ClosePair worstOnTheWay(const ClosePair& pair, std::span<const ClosePair> siblings) {
  auto isCounted = [](const ClosePair& one) {
    return (maskOf(one.hazard) & isa::kCountedInWaitStates) != 0;
  };
  const ClosePair* worst = &pair;
  for (const ClosePair& other : siblings) {
    const analysis::Site site = other.second;
    const bool isOnTheWay =
        site.function == pair.second.function && site.instruction <= pair.second.instruction &&
        (site.block() == pair.second.block() ||
         (site.function == pair.first.function && site.block() == pair.first.block() &&
          site.instruction > pair.first.instruction));
    if (isOnTheWay && isCounted(pair) && isCounted(other) && !other.isOverwritten &&
        other.needed - other.found > worst->needed - worst->found)
      worst = &other;
  }
  return *worst;
}

/// The close pairs of a function that belong to one of the two hazard rules, with their levels.
/// `Function::cached` computes the list once per function and rule.
struct GradedPairs : std::vector<GradedPair> {
  GradedPairs(const Function& function, HazardRule rule) {
    const Hazards strictRows = strictRowsOf(function);
    const bool isStrict = rule == HazardRule::Strict;
    const Hazards wanted = isStrict ? ~Hazards{0} : ~strictRows;
    std::vector<ClosePair> pairs = findClosePairs(function, wanted, !isStrict);
    // A return is a taken branch, which makes every pair strict that would not be an error.
    static const Hazards errorRows =
        rowsWhere([](const auto& grade) { return grade.most == Level::Error; });
    llvm::append_range(
        pairs, findPairsAcrossReturns(function, isStrict ? wanted : wanted & errorRows, !isStrict));
    for (auto start = pairs.begin(); start != pairs.end();) {
      const auto end = std::find_if(start, pairs.end(), [&](const ClosePair& pair) {
        return pair.first.instruction != start->first.instruction;
      });
      for (const ClosePair& pair : std::span(start, end))
        // A pair is dropped if it starts at a matrix instruction whose result is overwritten on the
        // way. A later matrix instruction has then taken over the result, and has its own pairs.
        if (const Level level = levelOf(pair, *function.hardware, strictRows);
            (level == Level::Strict) == isStrict &&
            (!pair.isOverwritten || pair.first.instruction->form->matrixPasses == 0))
          push_back({pair, level, worstOnTheWay(pair, {start, end})});
      start = end;
    }
  }
};

/// For a hazard that is not counted in wait states, as on RDNA, returns the words for what has to
/// stand between the two instructions, and the instructions that the fix inserts.
std::pair<std::string, Delay> cureOf(const GradedPair& fault, const Hardware& hardware) {
  const isa::HazardRow::Cure& cure = rowOf(fault.hazard).cure;
  const std::string wait = formatted(
      "{} {:#x}", hardware.generation >= 12 ? "s_wait_alu" : "s_waitcnt_depctr", cure.depctr);
  const std::string filler(cure.instruction.empty() ? "v_nop" : cure.instruction);
  Delay delay;
  if (cure.depctr != 0)
    delay.instructions = {wait};
  else if (cure.countsValu)
    delay.instructions.assign(fault.needed - fault.found, filler);
  else
    delay.instructions = linesOf(filler);
  if (!cure.countsValu)
    return {llvm::join(delay.instructions, " and "), delay};
  return {formatted("{}{}{}", counted(fault.needed, "VALU instruction"),
                    fault.needed == 1 ? " (" + filler + ")" : "",
                    cure.depctr != 0 ? ", or " + wait + "," : ""),
          delay};
}

std::string describePair(const Subject& subject, const ClosePair& pair) {
  return formatted(fmt::runtime(rowOf(pair.hazard).description),
                   spelledName(subject, pair.second.instruction->offset, pair.registers));
}

/// Returns the cause that identifies a hazard in a baseline. Its figures are the distance that is
/// needed, both mnemonics, the distance found, and the registers, each where it applies.
Cause causeOfPair(const Subject& subject, const ClosePair& pair, bool countsStates) {
  Cause cause(std::string(rowOf(pair.hazard).name));
  if (countsStates)
    cause.figures.push_back(std::to_string(pair.needed));
  for (const analysis::Site site : {pair.first, pair.second})
    cause.figures.push_back(mnemonicOf(subject, *site.instruction));
  if (pair.found != 0)
    cause.figures.push_back(std::to_string(pair.found));
  if (llvm::StringRef(rowOf(pair.hazard).description).contains("{}"))
    cause.figures.push_back(nameOf(pair.registers));
  return cause;
}

/// Whether LLVM leaves such a pair in its output. GCNHazardRecognizer.cpp looks at one function at
/// a time (see `getWaitStatesSince`), and so never pads across a return. Only the hazards of a
/// matrix instruction last for more than five wait states, and those are reported all the same.
bool isCompilerHabit(const Kernel& kernel, const GradedPair& fault) {
  return kernel.byCompiler && fault.crossesReturn && fault.level != Level::Strict &&
         fault.first.instruction->form->matrixPasses == 0;
}

Diagnostic reportPair(const Subject& subject, const GradedPair& fault) {
  const Hardware& hardware = subject.kernel.processor();
  const ClosePair& worst = fault.worst;
  const bool countsStates = (maskOf(fault.hazard) & isa::kCountedInWaitStates) != 0;
  const unsigned missing = worst.needed - worst.found;
  const auto [needed, delay] =
      countsStates ? std::pair(counted(fault.needed, "wait state"), Delay{{}, missing})
                   : cureOf(fault, hardware);
  const std::string first = mnemonicOf(subject, *fault.first.instruction);
  Diagnostic diagnostic{fault.second.instruction->offset, causeOfPair(subject, fault, countsStates),
                        formatted("needs {} between {} and {}, but has {}: {}", needed, first,
                                  mnemonicOf(subject, *fault.second.instruction),
                                  fault.found == 0 ? "none" : std::to_string(fault.found),
                                  describePair(subject, fault))};
  diagnostic.notes.push_back({fault.first.instruction->offset, "the " + first + " is here"});
  if (missing > fault.needed - fault.found)
    diagnostic.notes.push_back(
        {worst.second.instruction->offset,
         formatted("the padding goes before this instruction, which needs {} and has {}: {}",
                   counted(worst.needed, "wait state"), worst.found,
                   describePair(subject, worst))});
  diagnostic.isCertain = fault.level == Level::Error;
  diagnostic.isCompilerHabit = isCompilerHabit(subject.kernel, fault);
  diagnostic.registers = fault.registers;
  diagnostic.change = CodeFix{{},
                              delay,
                              worst.second.instruction->offset,
                              delay,
                              limitOfInsertion(worst.first, worst.second)};
  keepGroupIntact(worst.second, *diagnostic.change);
  if (!countsStates)
    return diagnostic;
  const unsigned longest = isa::longestNop(hardware);
  if (worst.nop != nullptr && worst.nop->immediate > longest)
    diagnostic.notes.push_back(
        {worst.nop->offset,
         formatted(
             "s_nop {} gives only {}, since the hardware reads just the low {} bits of its count",
             worst.nop->immediate, counted(waitStatesOf(*worst.nop, hardware), "wait state"),
             std::bit_width(longest))});
  if (const unsigned count = worst.nop != nullptr ? (worst.nop->immediate & longest) + missing : 0;
      count != 0 && count <= longest) {
    diagnostic.change->amended = *worst.nop;
    diagnostic.notes.push_back({worst.nop->offset, "make this ", formatted("s_nop {}", count)});
  } else {
    diagnostic.message += "; add " + llvm::join(isa::spellNops(missing, hardware), " and ");
  }
  return diagnostic;
}

/// Removes each pair that would be cured by the padding for an earlier pair with the same first
/// instruction.
void dropCuredPairs(std::vector<GradedPair>& faults) {
  const GradedPair* kept = nullptr;
  std::vector<GradedPair> distinct;
  for (const GradedPair& fault : faults) {
    if (kept != nullptr && kept->first.instruction == fault.first.instruction &&
        kept->hazard == fault.hazard && kept->needed >= fault.needed &&
        kept->level >= fault.level && kept->second.function == fault.second.function &&
        kept->second.block() == fault.second.block())
      continue;
    distinct.push_back(*(kept = &fault));
  }
  faults = std::move(distinct);
}

} // namespace

Diagnostics reportClosePairs(const Subject& subject, HazardRule rule) {
  std::vector<GradedPair> faults = faultsOf<GradedPairs>(subject, rule);
  dropCuredPairs(faults);
  // Of the pairs that end at one instruction, the one that lacks the most comes first. A pair that
  // may be exempt comes last, so that it cannot displace a pair that is reported.
  std::ranges::stable_sort(faults, {}, [&](const GradedPair& fault) {
    return std::tuple(fault.second.instruction->offset, isCompilerHabit(subject.kernel, fault),
                      fault.level != Level::Error, static_cast<int>(fault.found - fault.needed),
                      fault.hazard);
  });
  faults.erase(llvm::unique(faults,
                            [](const GradedPair& left, const GradedPair& right) {
                              return left.second.instruction->offset ==
                                         right.second.instruction->offset &&
                                     (left.hazard == right.hazard ||
                                      left.first.instruction == right.first.instruction) &&
                                     left.needed - left.found >= right.needed - right.found;
                            }),
               faults.end());
  return reportByCause(
      subject, faults,
      [&](const GradedPair& fault) {
        return std::tuple(fault.hazard, fault.level, isCompilerHabit(subject.kernel, fault));
      },
      [&](const GradedPair& fault) { return reportPair(subject, fault); });
}

} // namespace gcnregs::rules
