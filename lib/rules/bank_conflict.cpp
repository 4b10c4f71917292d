// bank-conflict: lanes that LDS serves together need different words of one bank, so the access
// takes more cycles than it has to. The addresses come from a run of one workgroup (see
// analysis/lds).

#include "analysis/lds/bank_conflicts.h"
#include "rules/support/code_findings.h"

namespace gcnregs::rules {

Diagnostics bankConflict(const Subject& subject) {
  if (!subject.analysis.body->has(isa::Property::TouchesLds))
    return {};
  const analysis::LdsCheck& check = ldsCheckOf(subject.kernel, subject.analysis);
  struct Conflict {
    const isa::Instruction* instruction;
    size_t index;
    BankCycles cycles;
  };
  std::vector<Conflict> conflicts;
  for (size_t index = 0; check.run && index < check.run->accesses.size(); ++index)
    if (const std::optional<BankCycles> cycles = bankCyclesOf(subject.kernel, check, index);
        cycles && cycles->taken > cycles->fewest)
      conflicts.push_back({check.slice->accesses[index].instruction, index, *cycles});
  return reportByCause(
      subject, conflicts,
      [](const Conflict& conflict) {
        return std::pair(&conflict.instruction->opcode(), conflict.cycles.taken);
      },
      [&](const Conflict& conflict) {
        const std::string name = mnemonicOf(subject, *conflict.instruction);
        const std::optional<analysis::Padding> padding =
            paddingFor(subject.kernel, check, conflict.index);
        return measured(
            {conflict.instruction->offset,
             {name},
             formatted("has bank conflicts, so {} takes {} cycles where {} would do; {}", name,
                       conflict.cycles.taken, conflict.cycles.fewest,
                       padding
                           ? formatted("with rows {} bytes apart instead of {}, it would take {}",
                                       padding->paddedPitch, padding->pitch, padding->cycles)
                           : "no padding of its rows helps, so spread the lanes over the banks in "
                             "another way")},
            "cycles", conflict.cycles.taken, conflict.cycles.fewest);
      });
}

} // namespace gcnregs::rules
