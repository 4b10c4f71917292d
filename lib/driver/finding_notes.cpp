// Works on the chains of steps that lead to a finding's places. A chain lists its innermost step
// first, so two places lie in the same call if their chains end alike.

#include "driver/finding_notes.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::driver {
namespace {

/// The message tells the rounds of a repetition apart, which all have one location.
std::string keyOf(const Note& step) {
  const Location& place = step.location;
  return formatted("{}:{}:{}:{}\n", place.file, place.line, place.column, step.message);
}

} // namespace

void NoteList::addStepsTo(const input::Place& place) {
  addChain(place.context);
  addChain(place.compiledFrom);
}

void NoteList::addChain(std::span<const Note> steps) {
  size_t newSteps = 0;
  std::string key;
  for (const Note& step : llvm::reverse(steps))
    newSteps += listed.insert(key += keyOf(step)).second ? 1 : 0;
  llvm::append_range(notes, steps.first(newSteps));
}

std::optional<unsigned> findGuiltyCall(const input::Place& place, const input::Place* partner) {
  const std::vector<Note>& steps = place.context;
  size_t suspects = 0; // The number of steps, from the innermost on, that may be to blame.
  if (partner != nullptr) {
    suspects =
        steps.rend() - std::ranges::mismatch(llvm::reverse(steps), llvm::reverse(partner->context),
                                             {}, keyOf, keyOf)
                           .in1;
  } else {
    for (const Location* inner = &place.location;
         suspects < steps.size() && llvm::StringRef(inner->text).contains('\\');)
      inner = &steps[suspects++].location;
  }
  for (size_t index = suspects; index-- > 0;)
    if (steps[index].kind == Note::Kind::MacroCall)
      return static_cast<unsigned>(index);
  return std::nullopt;
}

} // namespace gcnregs::driver
