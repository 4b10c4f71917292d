// Describes an instruction for an editor's hover. Its operands, counters and hazards come from its
// form. What is in flight at a wait comes from the analysis of the whole function.

#include "annotate/instruction_facts.h"

#include "analysis/timing/in_flight.h"
#include "isa/hazards.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::annotate {
namespace {

void addOnce(std::vector<std::string>& list, std::string item) {
  if (!llvm::is_contained(list, item))
    list.push_back(std::move(item));
}

/// "v[4:7] (v_tile)", or "v[4:7]" if the instruction's text has no name for the registers.
std::string withName(const Names& names, const isa::Instruction& instruction,
                     isa::Registers registers) {
  for (const Spelling& spelling : names.spellingsAt(instruction.offset))
    if (spelling.name != NameId::None && spelling.file == letterOf(registers.file) &&
        spelling.first % 256 == registers.first % 256)
      return formatted("{} ({})", nameOf(registers), names[spelling.name].text);
  return nameOf(registers);
}

std::string describeHazard(const isa::HazardRow& row, const isa::Instruction& instruction) {
  std::string registers = "a register";
  for (const isa::Operand operand : instruction.operands())
    if (row.first.takes != nullptr && row.first.takes(instruction, operand)) {
      registers = nameOf(operand.registers);
      break;
    }
  const std::string danger = formatted(fmt::runtime(row.description), registers);
  if ((maskOf(row.hazard) & isa::kCountedInWaitStates) == 0)
    return formatted("{}: {}", row.name, danger);
  return formatted(
      "{}, {}{}: {}", row.name, row.needs.of != nullptr ? "up to " : "",
      counted(std::min<unsigned>(row.needs.most, instruction.form->hazardReach), "wait state"),
      danger);
}

std::vector<OperationAtWait> operationsAt(analysis::Site wait, const Names& names,
                                          llvm::function_ref<Location(Offset)> locate) {
  // A FLAT operation is in two queues, and is retired only if it leaves both.
  std::map<const isa::Instruction*, bool> isRetired;
  forEachInFlight(
      *wait.function, [&](const isa::Instruction& other) { return &other == wait.instruction; },
      [&](const isa::Instruction&, std::span<const analysis::AgedOperation> operations) {
        for (const analysis::AgedOperation& operation : operations)
          isRetired.try_emplace(operation.instruction, true).first->second &= operation.isRetired;
      });
  std::vector<OperationAtWait> operations;
  operations.reserve(isRetired.size());
  for (const auto& [operation, isDone] : isRetired)
    operations.push_back(
        {operation->result().count == 0 ? "" : withName(names, *operation, operation->result()),
         locate(operation->offset), isDone});
  return operations;
}

} // namespace

InstructionFacts describeInstruction(analysis::Site site, const Kernel& kernel,
                                     isa::Decoder& decoder,
                                     llvm::function_ref<Location(Offset)> locate) {
  const isa::Instruction& instruction = *site.instruction;
  const Names& names = kernel.code->names;
  const Hardware& hardware = kernel.processor();
  InstructionFacts facts{decoder.print(kernel.code->bytes.subspan(instruction.offset))};
  for (const isa::Operand operand : instruction.writes())
    addOnce(facts.writes, withName(names, instruction, operand.registers));
  for (const isa::Operand operand : instruction.reads())
    addOnce(facts.reads, withName(names, instruction, operand.registers));
  for (const std::string_view counter : isa::counterNamesOf(instruction, hardware))
    addOnce(facts.counters, std::string(counter));
  for (isa::Hazards rows = instruction.form->startsHazards; rows != 0; rows &= rows - 1)
    if (const auto hazard = static_cast<isa::Hazard>(std::countr_zero(rows));
        kernel.waveSize == 64 || (maskOf(hazard) & isa::kOnlyInWavesOf64) == 0)
      facts.hazards.push_back(describeHazard(rowOf(hazard), instruction));
  if (instruction.opcode().waitKind == isa::WaitKind::Nop)
    facts.waitStates = waitStatesOf(instruction, hardware);
  else if (instruction.opcode().waitKind != isa::WaitKind::None &&
           instruction.is(isa::Property::Waits))
    facts.inFlight = operationsAt(site, names, locate);
  return facts;
}

} // namespace gcnregs::annotate
