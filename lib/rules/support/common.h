#pragma once

// Questions and phrases that several rules share.

#include "rules/rule.h"
#include "support/text.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::rules {

/// An instruction, and the register of it that is at fault.
struct Reference {
  Offset offset = 0;
  std::string name;
  unsigned index = 0;
  isa::RegisterFile file = isa::RegisterFile::Vgpr;

  [[nodiscard]] isa::Registers reg() const { return {file, 1, static_cast<std::uint16_t>(index)}; }
};

/// The instructions that name a register of `file`, from `lowest` up, that `matches`, each with the
/// highest such register in it. Only the first, unless it `listsAll`.
std::vector<Reference> findReferences(const Subject& subject, isa::RegisterFile file,
                                      unsigned lowest, llvm::function_ref<bool(unsigned)> matches,
                                      bool listsAll);

/// Those for the registers from `limit` up. Each name also tells the highest of all. There is only
/// the first, unless a comment could hide it.
std::vector<Reference> findReferencesFrom(const Subject& subject, isa::RegisterFile file,
                                          unsigned limit);

/// The cause for a reference beyond a limit. Its figures are the register, the kernel's highest one
/// if that is higher, and the range that is allowed.
Cause beyondLimit(const Subject& subject, const Reference& reference, unsigned limit);

/// "references v8, but only v0-v7 are " and the predicate, for the registers from `limit` up.
Diagnostics reportReferencesFrom(const Subject& subject, isa::RegisterFile file, unsigned limit,
                                 std::string_view predicate, llvm::function_ref<Remark()> advice);

/// "only v0-v7 are", "only v0 is", "no AGPRs are".
std::string onlyFirst(isa::RegisterFile file, std::int64_t count);

/// "8 VGPRs are declared here", or for a binary, "the descriptor encodes 8 VGPRs".
std::string statedVgprs(const Kernel& kernel, const Descriptor& descriptor);
std::string statedSgprs(const Kernel& kernel, const Descriptor& descriptor);

/// The count to write for so many numbered SGPRs. Some formats include the extras in it.
unsigned writtenSgprs(const Subject& subject, unsigned numbered);

/// ", which is 2 in this field": a count in blocks less one, as older formats take it.
std::string asFieldValue(unsigned count, unsigned granule);

/// Adds a note if the metadata has a count, and it is too low as well.
void noteStaleCount(Diagnostic& diagnostic, Field field, std::string_view key,
                    std::optional<std::uint64_t> stated, unsigned needed);

/// "VCC and FLAT_SCRATCH".
std::string namesOf(ExtraRegisters extras);

/// Whether `device-limit` has the vector or the scalar registers to report. The other rules then
/// keep quiet, since no count could put that right.
bool exceedsVectorLimit(const Subject& subject);
bool exceedsScalarLimit(const Subject& subject);

} // namespace gcnregs::rules
