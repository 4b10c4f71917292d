// LLVM has no public list of a processor's mnemonics. Its printer knows those of all processors, so
// each of them is given to the assembler without operands. The error then tells whether the
// processor lacks the instruction, or whether only the operands are missing.

#include "isa/mnemonics.h"

#include "isa/line_assembler.h"
#include "isa/llvm_target.h"
#include "support/scanner.h"

#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/TargetRegistry.h>

#include <set>

namespace gcnregs::isa {

std::vector<std::string> mnemonicsOf(const Processor& processor) {
  const LlvmTarget& llvm = LlvmTarget::get();
  const std::unique_ptr<llvm::MCInstPrinter> printer(llvm.target.createMCInstPrinter(
      llvm.triple, 0, llvm.syntax(), *llvm.instructions, *llvm.registers));
  std::set<std::string> candidates;
  llvm::MCInst instruction;
  for (unsigned opcode = 0; opcode < llvm.instructions->getNumOpcodes(); ++opcode) {
    instruction.setOpcode(opcode);
    llvm::StringRef name =
        llvm::StringRef(printer->getMnemonic(instruction).first).ltrim().take_while(isInWord);
    for (const llvm::StringRef encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
      name.consume_back(encoding);
    if (!name.empty() && !llvm.instructions->get(opcode).isPseudo())
      candidates.insert(name.str());
  }
  LineAssembler assembler(processor);
  std::vector<std::string> known;
  for (const std::string& name : candidates)
    if (const std::string error = assembler.assemble(name).error;
        error.find("not supported") == std::string::npos &&
        !error.starts_with("invalid instruction"))
      known.push_back(name);
  return known;
}

} // namespace gcnregs::isa
