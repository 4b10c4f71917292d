// Folds the places of each fault into one finding, after it has taken out the places that are only
// symptoms of another fault.

#include "model/fault.h"

#include "support/format.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

namespace gcnregs {
namespace {

/// Removes each place that is only a symptom of a reported fault. That fault becomes as severe as
/// its symptoms, so that a build which the symptoms would have failed still fails.
void dropSymptoms(std::vector<Fault>& faults) {
  using Key = std::array<std::string, 4>;
  auto keyOf = [](const Finding& finding, const std::string& cause) {
    return Key{finding.location.member, finding.kernel, finding.target, cause};
  };
  std::map<Key, Fault*> causes;
  for (const Fault& fault : faults)
    for (const Occurrence& place : fault.occurrences)
      if (!place.symptomOf.empty())
        causes.emplace(keyOf(place.finding, place.symptomOf), nullptr);
  if (causes.empty())
    return;
  for (Fault& fault : faults)
    for (const Occurrence& place : fault.occurrences)
      if (const auto entry = causes.find(keyOf(place.finding, place.finding.cause));
          entry != causes.end())
        entry->second = &fault;

  for (Fault& fault : faults)
    std::erase_if(fault.occurrences, [&](const Occurrence& place) {
      Fault* cause =
          place.symptomOf.empty() ? nullptr : causes.at(keyOf(place.finding, place.symptomOf));
      if (cause != nullptr && !cause->hasUserLevel) {
        Severity& severity = cause->occurrences.front().finding.severity;
        severity = std::max(severity, place.finding.severity);
      }
      return cause != nullptr;
    });
}

/// Merges the fixes of all of a fault's places. If some fixes are safe, only those are merged, so
/// that `--fix` can apply the result.
std::optional<Fix> mergedFix(const Fault& fault) {
  std::optional<Fix> merged;
  for (const Occurrence& place : fault.occurrences) {
    const std::optional<Fix>& fix = place.finding.fix;
    if (fix && (!merged || (fix->isSafe && !merged->isSafe)))
      merged = fix;
    else if (fix && fix->isSafe == merged->isSafe)
      merged->edits.insert(merged->edits.end(), fix->edits.begin(), fix->edits.end());
  }
  if (merged) {
    std::set<std::pair<unsigned, unsigned>> seen;
    std::erase_if(merged->edits, [&](const Edit& edit) {
      return !seen.emplace(edit.location.line, edit.location.column).second;
    });
  }
  return merged;
}

/// Moves the finding to the macro call that causes it. A note then shows the instruction.
void moveToGuiltyCall(Occurrence& place) {
  if (!place.guiltyCall)
    return;
  Finding& finding = place.finding;
  const auto note = finding.notes.begin() + *place.guiltyCall;
  Location call = std::move(note->location);
  call.symbol = finding.location.symbol;
  call.offset = finding.location.offset;
  finding.notes.erase(note);
  finding.notes.insert(finding.notes.begin(),
                       {"that call expands to this instruction",
                        std::exchange(finding.location, std::move(call)), Note::Kind::MacroBody});
}

} // namespace

std::vector<Finding> foldFaults(std::vector<Fault> faults) {
  dropSymptoms(faults);
  std::vector<Finding> findings;
  for (Fault& fault : faults) {
    if (fault.occurrences.empty())
      continue;
    std::ranges::for_each(fault.occurrences, moveToGuiltyCall);
    std::optional<Fix> fix = mergedFix(fault);
    Finding& finding = findings.emplace_back(std::move(fault.occurrences.front().finding));
    finding.fix = std::move(fix);
    // A measure, such as the registers beyond a count, already sums up the whole kernel.
    if (finding.measure || fault.occurrences.size() == 1)
      continue;
    finding.places = static_cast<unsigned>(fault.occurrences.size()) + fault.unlisted;
    finding.notes.push_back({formatted("the kernel has {} like this; the next is here",
                                       counted(finding.places - 1, "more place")),
                             std::move(fault.occurrences[1].finding.location)});
  }
  return findings;
}

void sortByPlace(std::vector<Finding>& findings) {
  // The first member is the kernel's rank. The assembler's errors have no kernel, and keep their
  // order, since a later one may follow from an earlier one.
  using Key = std::tuple<size_t, std::string_view, unsigned, unsigned, bool, std::string_view,
                         std::optional<std::uint64_t>>;
  std::map<std::pair<std::string_view, std::string_view>, size_t> ranks;
  std::vector<std::pair<Key, Finding*>> order;
  order.reserve(findings.size());
  for (Finding& finding : findings) {
    const Location& place = finding.location;
    const size_t rank =
        finding.kernel.empty()
            ? order.size()
            : ranks.try_emplace({place.member, finding.kernel}, order.size()).first->second;
    const bool isInCallee = place.offset && place.symbol != finding.kernel;
    order.emplace_back(Key(rank, place.file, place.line, place.column, isInCallee,
                           isInCallee ? std::string_view(place.symbol) : "", place.offset),
                       &finding);
  }
  std::ranges::sort(order); // Equal keys are ordered by the pointers, which keeps their order.
  std::vector<Finding> sorted;
  sorted.reserve(findings.size());
  for (const auto& [key, finding] : order)
    sorted.push_back(std::move(*finding));
  findings = std::move(sorted);
}

} // namespace gcnregs
