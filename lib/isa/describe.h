#pragma once

#include "isa/disassembler.h"
#include "isa/instruction.h"
#include "isa/opcodes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace gcnregs::isa {

using OperandList = llvm::SmallVector<Operand, 16>;

/// Turns LLVM's view of an instruction into ours.
class Describer {
public:
  Describer(const Hardware& hardware, unsigned waveSize) : hardware(hardware), waveSize(waveSize) {}

  /// The result's operands are stored in `operands`.
  Instruction describe(const MachineInstruction& decoded, const Words& words,
                       OperandList& operands);

  const OpcodeFacts& facts(unsigned opcode);

private:
  Registers registers(llvm::MCRegister reg);
  void addExplicitOperands(const llvm::MCInst& inst, OperandList& operands);
  void addImplicitOperands(const llvm::MCInst& inst, OperandList& operands);
  std::array<Source, 2> sourcesOf(const llvm::MCInst& inst);

  const Hardware& hardware;
  unsigned waveSize;
  llvm::DenseMap<unsigned, OpcodeFacts> factsByOpcode;
  llvm::DenseMap<unsigned, Registers> registersById;
};

} // namespace gcnregs::isa
