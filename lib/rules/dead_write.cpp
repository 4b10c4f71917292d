// dead-write: an instruction writes registers that nothing reads, and does nothing else. The
// def-use query follows each result until all paths have overwritten it or ended. Sound code has
// such writes too, so the rule is off by default.

#include "analysis/dataflow/def_use.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

namespace gcnregs::rules {

using analysis::Function;
using isa::Instruction;
using isa::Registers;

Diagnostics deadWrite(const Subject& subject) {
  std::vector<const Instruction*> dead;
  for (const Function* function : subject.analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (analysis::isResultUnread({function, &instruction}))
        dead.push_back(&instruction);
  return reportByCause(
      subject, dead, [](const Instruction* instruction) { return &instruction->opcode(); },
      [&](const Instruction* instruction) {
        const Registers result = instruction->operandAt(0).registers;
        return Diagnostic{.anchor = instruction->offset,
                          .cause = {"unread", nameOf(result), mnemonicOf(subject, *instruction)},
                          .message = formatted("writes {} with {}, but nothing reads it",
                                               spelledName(subject, instruction->offset, result),
                                               mnemonicOf(subject, *instruction)),
                          .registers = result};
      });
}

} // namespace gcnregs::rules
