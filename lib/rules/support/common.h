#pragma once

// Offers the search for references to registers beyond a limit, and the phrases about register
// counts that several rules put into their messages.

#include "rules/rule.h"
#include "support/text.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::rules {

/// A place where the code names a register that is at fault: the instruction and that register.
struct Reference {
  Offset offset = 0;
  std::string name;
  unsigned index = 0;
  isa::RegisterFile file = isa::RegisterFile::Vgpr;

  [[nodiscard]] isa::Registers reg() const { return {file, 1, static_cast<std::uint16_t>(index)}; }
};

/// Finds the instructions that name a register of `file` whose index is at least `lowest` and
/// satisfies `matches`. Each result has the highest such register of its instruction. Only the
/// first instruction is returned unless `listsAll` is set.
std::vector<Reference> findReferences(const Subject& subject, isa::RegisterFile file,
                                      unsigned lowest, llvm::function_ref<bool(unsigned)> matches,
                                      bool listsAll);

/// Finds the references to registers of `file` whose index is `limit` or more. If the kernel uses a
/// still higher register elsewhere, `Reference::name` mentions that register too. Only the first
/// reference is returned, unless a comment in the source could silence its line.
std::vector<Reference> findReferencesFrom(const Subject& subject, isa::RegisterFile file,
                                          unsigned limit);

/// The cause for a reference beyond a limit. Its figures are the register, the kernel's highest one
/// if that is higher, and the range that is allowed.
Cause beyondLimit(const Subject& subject, const Reference& reference, unsigned limit);

/// Reports the references to registers of `file` whose index is `limit` or more, as one fault.
/// `predicate` ends the message, as "allocated" does in "references v8, but only v0-v7 are
/// allocated". `advice` makes the note for each diagnostic.
Diagnostics reportReferencesFrom(const Subject& subject, isa::RegisterFile file, unsigned limit,
                                 std::string_view predicate, llvm::function_ref<Remark()> advice);

/// A compiler counts all registers but those that inline assembly names without declaring them. If
/// the kernel may have such registers in `file`, this returns a note that says which to declare.
std::optional<Remark> adviseClobbers(const Subject& subject, isa::RegisterFile file);

/// Returns the start of a clause about the first `count` registers of a file, such as "only v0-v7
/// are", "only v0 is" or "no AGPRs are".
std::string onlyFirst(isa::RegisterFile file, std::int64_t count);

/// These return a phrase that gives the register count which the kernel states. For a source it
/// reads "8 VGPRs are declared here", and for a binary "the descriptor encodes 8 VGPRs".
std::string statedVgprs(const Kernel& kernel, const Descriptor& descriptor);
std::string statedSgprs(const Kernel& kernel, const Descriptor& descriptor);

/// The SGPR count that the kernel has to state in order to get `numbered` numbered SGPRs. Some
/// formats include the extra registers, such as VCC, in that count.
unsigned writtenSgprs(const Subject& subject, unsigned numbered);

/// Returns a clause that gives `count` in the form that older formats take: the number of blocks of
/// `granule` registers, less one. An example is ", which is 2 in this field".
std::string asFieldValue(unsigned count, unsigned granule);

/// Adds a note to the diagnostic if the metadata states a count under `key` that is below `needed`.
void noteStaleCount(const Kernel& kernel, Diagnostic& diagnostic, Field field, std::string_view key,
                    std::optional<std::uint64_t> stated, unsigned needed);

/// Lists the names of the extra registers for a message, such as "VCC and FLAT_SCRATCH".
std::string namesOf(ExtraRegisters extras);

/// Whether the kernel's vector or scalar registers exceed what the device has, which `device-limit`
/// reports. The other rules on those registers then keep quiet, since no count could fix the
/// kernel.
bool exceedsVectorLimit(const Subject& subject);
bool exceedsScalarLimit(const Subject& subject);

} // namespace gcnregs::rules
