// incomplete-analysis: some of a kernel's code was not fully checked. Either the code has something
// that gcnregs does not understand, or a search of another rule ran out of its budget. The rule
// reads what the analyses recorded, so it runs after all other rules on code.

#include "isa/encoding.h"
#include "rules/support/code_findings.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Function;
using isa::Instruction;

Diagnostic reportImprecision(const Kernel& kernel, const Instruction& instruction) {
  const Offset place = instruction.offset;
  if (const std::string* name = analysis::undefinedSymbolIn(instruction, *kernel.code))
    return {place,
            {"undefined-name", *name},
            formatted("has the undefined name '{0}' as an operand, which becomes a relocation; "
                      "define it, or pass -D {0}=VALUE",
                      *name)};
  if (instruction.isUnderstood())
    return {place, {"branch-out-of-code"}, "branches to a place outside its code"};
  const isa::Words words = isa::wordsAt(kernel.code->bytes.subspan(place));
  if (kernel.waveSize == 64 && isa::isDualIssue(kernel.processor(), words))
    return {
        place, {"dual-in-wave64"}, "reaches a v_dual instruction, which needs waves of 32 lanes"};
  const std::string word = formatted("{:#010x}", words[0]);
  return {place,
          {"unknown-instruction", word},
          formatted("reaches the word {}, which is no {} instruction that LLVM knows", word,
                    kernel.processor().name)};
}

std::optional<Diagnostic> reportNotUnderstood(const Subject& subject) {
  const auto [first, count] = subject.analysis.notUnderstood();
  if (count == 0)
    return std::nullopt;
  Diagnostic diagnostic = reportImprecision(subject.kernel, *first);
  if (count > 1) {
    diagnostic.cause.figures.push_back(std::to_string(count - 1));
    diagnostic.message += formatted(" (and {} like it)", counted(count - 1, "place"));
  }
  diagnostic.message += "; its counts are a lower bound, and faults may be missed";
  return diagnostic;
}

Diagnostics reportAbandonedSearches(const Subject& subject) {
  std::vector<analysis::AbandonedSearch> searches;
  for (const Function* function : subject.analysis.functions)
    llvm::append_range(searches, function->abandoned);
  return reportByCause(
      subject, searches, [](const analysis::AbandonedSearch& search) { return search.subject; },
      [](const analysis::AbandonedSearch& search) {
        return Diagnostic{search.instruction->offset,
                          {"out-of-budget"},
                          formatted("is too complex for the search for {}, which gave up here; "
                                    "faults may be missed, so simplify or split this code",
                                    search.subject)};
      });
}

} // namespace

Diagnostics incompleteAnalysis(const Subject& subject) {
  Diagnostics diagnostics = reportAbandonedSearches(subject);
  if (std::optional<Diagnostic> diagnostic = reportNotUnderstood(subject))
    diagnostics.insert(diagnostics.begin(), std::move(*diagnostic));
  return diagnostics;
}

} // namespace gcnregs::rules
