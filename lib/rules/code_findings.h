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

/// One finding for the places of one cause, which are in order. The first says how many there are.
/// The others are drafted only where a comment could hide the first, or a fix has to cover them.
void draftCause(const Subject& subject, size_t places, llvm::function_ref<Draft(size_t)> draftAt,
                Drafts& drafts);

/// Gathers faults by their cause, and drafts each cause in the order of its first fault.
template <typename Fault, typename CauseOf, typename DraftOf>
Drafts draftByCause(const Subject& subject, const std::vector<Fault>& faults, CauseOf causeOf,
                    DraftOf draftOf) {
  using Cause = std::invoke_result_t<CauseOf, const Fault&>;
  llvm::MapVector<Cause, std::vector<const Fault*>, std::map<Cause, unsigned>> causes;
  for (const Fault& fault : faults)
    causes[causeOf(fault)].push_back(&fault);
  Drafts drafts;
  for (const auto& entry : causes)
    draftCause(
        subject, entry.second.size(), [&](size_t index) { return draftOf(*entry.second[index]); },
        drafts);
  return drafts;
}

/// The instruction before which something can be inserted for a site: itself, or its `s_clause`.
const isa::Instruction& startOfClause(analysis::Site site);

} // namespace gcnregs::rules
