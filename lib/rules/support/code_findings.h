#pragma once

// What the rules share that report on single instructions.

#include "rules/rule.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace gcnregs::rules {

/// "v_add_f32".
std::string mnemonicOf(const Subject& subject, const isa::Instruction& instruction);

/// Whether an error may rest on the instruction: known edges lead to it, and no index or bank can
/// stand between its operands and the registers.
bool isBeyondDoubt(analysis::Site site, isa::Registers registers);

/// Adds the diagnostics of one fault, whose places are in order. Unless the subject lists all
/// places, only the two that a finding shows get a diagnostic.
void reportPlaces(const Subject& subject, size_t places,
                  llvm::function_ref<Diagnostic(size_t)> diagnosticAt, Diagnostics& diagnostics);

/// Marks the diagnostics as the places of one fault.
inline Diagnostics asOneFault(Diagnostics places) {
  for (Diagnostic& place : places)
    place.isRepeat = &place != places.data();
  return places;
}

/// Gathers faults by their cause, and diagnostics each cause in the order of its first fault.
template <typename Fault, typename CauseOf, typename DiagnosticOf>
Diagnostics reportByCause(const Subject& subject, const std::vector<Fault>& faults, CauseOf causeOf,
                          DiagnosticOf diagnosticOf) {
  using Key = std::invoke_result_t<CauseOf, const Fault&>;
  llvm::MapVector<Key, std::vector<const Fault*>, std::map<Key, unsigned>> causes;
  for (const Fault& fault : faults)
    causes[causeOf(fault)].push_back(&fault);
  Diagnostics diagnostics;
  for (const auto& entry : causes)
    reportPlaces(
        subject, entry.second.size(),
        [&](size_t index) { return diagnosticOf(*entry.second[index]); }, diagnostics);
  return diagnostics;
}

/// The instruction before which something can be inserted for a site: the site's own, or else the
/// `s_clause` or `s_delay_alu` whose group it belongs to.
const isa::Instruction& startOfGroup(analysis::Site site);

/// Moves an insertion before a site out of the site's group, or else splits an `s_delay_alu` for
/// it.
void keepGroupIntact(analysis::Site site, CodeFix& change);

/// `CodeFix::after` for an insertion that has to stand between two instructions. An insertion
/// moves up only within the second instruction's block.
Offset limitOfInsertion(analysis::Site first, analysis::Site second);

} // namespace gcnregs::rules
