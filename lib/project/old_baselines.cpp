// Matches findings with the entries of baselines of versions 1 and 2. Such an entry holds those
// words of a message that had a digit in them, such as "v1 0". Each rule still gives the same
// numbers and registers as its figures, in the same order, so an entry is matched without looking
// at today's message.

#include "project/old_baselines.h"

#include "gcnregs/device/target.h"
#include "project/first_release.h"
#include "rules/registry.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::project {
namespace {

using Words = llvm::SmallVector<llvm::StringRef>;

Words wordsOf(const BaselineEntry& entry) {
  Words words;
  llvm::SplitString(entry.figures, words);
  for (llvm::StringRef& word : words)
    word = word.trim("':");
  return words;
}

/// Whether the finding's figures that contain a digit occur among the words, in order. The words
/// may include more, such as the name of the device, or the advice that a message gave.
bool hasFigures(const Words& words, const Finding& finding) {
  const auto* next = words.begin();
  for (const std::string& figure : finding.figures) {
    if (llvm::none_of(figure, llvm::isDigit))
      continue;
    next = std::find(next, words.end(), figure);
    if (next++ == words.end())
      return false;
  }
  return true;
}

/// Extracts the amount of a measure from an entry's words. The first release recorded amounts only
/// as words of these messages:
///
///     budget          spills 43 registers, but its budget is 0
///     over-declared   asks for 128 VGPRs but needs 40, which cuts occupancy from 6 to 2 waves...
///     over-declared   asks for more SGPRs than it uses, which cuts occupancy from 10 to 8 waves...
std::optional<std::uint64_t> amountAmong(const Words& words, std::string_view rule,
                                         const Measure& measure) {
  llvm::StringRef word;
  if (rule == rules::kBudgetRule && words.size() >= 2 && words[1] == llvm::utostr(measure.limit))
    word = words[0];
  else if (rule == rules::kOverDeclaredRule && words.size() >= 2)
    word = words[words.size() < 4 ? 1 : 3];
  std::uint64_t amount = 0;
  return word.getAsInteger(10, amount) ? std::nullopt : std::optional(amount);
}

} // namespace

std::optional<Measure> OldBaselines::measureOfFirstRelease(const Finding& finding) {
  std::optional<Measure> measure = finding.measure;
  if (!measure || measure->name != Measure::kWaves)
    return measure;
  if (byName.empty())
    for (const KernelReport& kernel : kernels)
      byName.try_emplace({kernel.name, kernel.target}, &kernel);
  if (const auto found = byName.find({finding.kernel, finding.target});
      found != byName.end() && found->second->resources)
    measure->amount = wavesOfFirstRelease(*resolveDevice(finding.target).target.processor,
                                          *found->second->resources);
  return measure;
}

bool OldBaselines::wasWithinLimit(const Finding& finding) {
  const std::optional<Measure> measure = measureOfFirstRelease(finding);
  return measure && measure->name == Measure::kWaves && measure->amount >= measure->limit;
}

std::vector<std::string> OldBaselines::rulesFor(const BaselineEntry& entry) {
  if (entry.version < kBaselineVersion && entry.rule == "strict-hazard")
    return {entry.rule, "hazard"};
  return {entry.rule};
}

bool OldBaselines::records(const BaselineEntry& entry, const Finding& finding) {
  const std::optional<Measure> measure =
      entry.version == 1 ? measureOfFirstRelease(finding) : finding.measure;
  if (!entry.measure.empty())
    return measure && measure->name == entry.measure &&
           BaselineEntry::allows(*measure, entry.amount);
  const Words words = wordsOf(entry);
  const std::optional<std::uint64_t> amount =
      measure ? amountAmong(words, entry.rule, *measure) : std::nullopt;
  return amount ? BaselineEntry::allows(*measure, *amount) : hasFigures(words, finding);
}

// The releases that wrote versions 1 and 2 folded all places with the same opcodes into one
// finding, and recorded only the first place. So an old place cannot be told from a new one. People
// delete waits and make errors in sources, so for an error or a missing wait in a source, the entry
// hides only the places with its own figures or on its own line. Elsewhere the entry hides all
// places, as it used to, since a shipped binary would otherwise get thousands of findings.
unsigned OldBaselines::hidePlacesWith(const Finding& recorded, Fault& fault) {
  const Location& place = recorded.location;
  const bool isGrave =
      recorded.severity == Severity::Error || recorded.rule == rules::kMissingWaitRule;
  if (recorded.measure || place.line == 0 || !isGrave) {
    const size_t places = std::exchange(fault.occurrences, {}).size();
    return recorded.measure ? 0 : static_cast<unsigned>(places - 1);
  }
  std::erase_if(fault.occurrences, [&](const Occurrence& other) {
    const Location& its = other.finding.location;
    return other.finding.figures == recorded.figures ||
           (its.line == place.line && its.file == place.file);
  });
  for (Occurrence& other : fault.occurrences)
    other.finding.notes.push_back({"an earlier release recorded only this place in the baseline; "
                                   "if the others are as old, run --write-baseline",
                                   place});
  return 0;
}

} // namespace gcnregs::project
