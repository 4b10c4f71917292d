#pragma once

// Helpers for the rules that report on single instructions. They gather the places of one fault,
// and find where a fix may insert code.

#include "rules/rule.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

namespace gcnregs::rules {

/// Returns the instruction's mnemonic without the suffix _e32 or _e64, such as "v_add_f32".
std::string mnemonicOf(const Subject& subject, const isa::Instruction& instruction);

/// The flag registers that a compare writes. The result is empty if the instruction is no compare,
/// or if it also writes EXEC.
isa::Registers comparedFlagOf(const isa::Instruction& instruction);

/// Whether some of the kernel's code may be written by hand. If none is, a rule need not look for
/// what it would leave out in compiled code.
inline bool mayBeHandWritten(const Kernel& kernel) {
  return !kernel.byCompiler || !kernel.code->inlineAssembly.empty();
}

/// Whether the instruction may stem from inline assembly. A compiler's assembly output marks such
/// instructions. A binary does not, so any instruction of a compiled binary may be one.
inline bool mayBeInlineAssembly(const Kernel& kernel, Offset instruction) {
  return kernel.code->inlineAssembly.contains(instruction) ||
         (kernel.byCompiler && !kernel.code->marksInlineAssembly);
}

/// The words that go before advice on an asm statement. They are empty if the input marks its
/// inline assembly, since `mayBeInlineAssembly` is then certain.
inline std::string_view caveatOnInlineAssembly(const Kernel& kernel) {
  return kernel.code->marksInlineAssembly ? "" : "if this is inline assembly, ";
}

/// The fix that changes how the instruction at an offset is spelled.
inline CodeFix respelling(Offset instruction, Respelling change) {
  return {
      .amended = {}, .before = instruction, .after = instruction, .respelling = std::move(change)};
}

/// Whether the analysis is sure enough of the instruction at `site` to base an error on it. Known
/// edges must lead to the instruction, and neither register indexing nor an unknown register bank
/// may make its operands mean other registers than `registers`.
bool isBeyondDoubt(analysis::Site site, isa::Registers registers);

/// Appends the diagnostics of one fault that occurs at `places` places. `diagnosticAt` makes the
/// diagnostic for a place, given its index. Unless `Subject::listsAllPlaces` is set, only the first
/// two places get a diagnostic, since a finding shows no more.
void reportPlaces(const Subject& subject, size_t places,
                  llvm::function_ref<Diagnostic(size_t)> diagnosticAt, Diagnostics& diagnostics);

/// Marks the diagnostics as the places of one fault.
inline Diagnostics asOneFault(Diagnostics places) {
  for (Diagnostic& place : places)
    place.isRepeat = &place != places.data();
  return places;
}

/// Joins the faults of all of the kernel's functions. `List` is a vector of the faults of one
/// function, which `Function::cached` computes once with the given keys.
template <typename List>
std::vector<typename List::value_type> faultsOf(const Subject& subject, auto... keys) {
  std::vector<typename List::value_type> faults;
  for (const analysis::Function* function : subject.analysis.functions)
    llvm::append_range(faults, function->cached<List>(keys...));
  return faults;
}

/// Groups the faults by the key that `causeOf` returns, and reports each group as one fault with
/// several places. The groups come in the order of their first faults.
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

/// Returns the `s_clause` or `s_delay_alu` that starts the group which `site` belongs to, or the
/// instruction at `site` if it is in no group. Code inserted before the result breaks no group.
const isa::Instruction& startOfGroup(analysis::Site site);

/// Adjusts a fix that inserts code before `site`, so that it does not break the group of an
/// `s_clause` or `s_delay_alu`. The insertion moves in front of the group if `change.after` allows
/// that. Otherwise, if an `s_delay_alu` starts the group, the fix splits that instruction.
void keepGroupIntact(analysis::Site site, CodeFix& change);

/// `CodeFix::after` for an insertion that has to stand between two instructions. An insertion
/// moves up only within the second instruction's block.
Offset limitOfInsertion(analysis::Site first, analysis::Site second);

} // namespace gcnregs::rules
