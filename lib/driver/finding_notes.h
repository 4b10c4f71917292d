#pragma once

#include "input/module.h"

#include <set>

namespace gcnregs::driver {

/// Fills in the notes of one finding. Each place of the finding comes with the chain of macro
/// calls, includes or inlined calls that leads to it. A part that several places share is listed
/// once.
class NoteList {
public:
  explicit NoteList(std::vector<Note>& notes) : notes(notes) {}

  /// Appends the steps that lead to `place`, up to the first one that is already listed.
  void addStepsTo(const input::Place& place);

private:
  void addChain(std::span<const Note> steps);

  std::vector<Note>& notes;
  /// Has a key for each step in `notes`. The key spells the step and all steps outside it.
  std::set<std::string> listed;
};

/// Finds the macro call that causes a fault at `place`, and returns its index in `place.context`.
/// The result is empty if the macro's body is at fault, or if `place` is in no macro.
///
/// `partner` is the other instruction of the fault, such as the load that is not waited for. A call
/// is to blame if the partner lies outside it. If there is no partner, a call is to blame if the
/// instruction takes its operands from the call's arguments.
std::optional<unsigned> findGuiltyCall(const input::Place& place, const input::Place* partner);

} // namespace gcnregs::driver
