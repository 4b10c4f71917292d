#pragma once

#include "isa/disassembler.h"
#include "isa/instruction.h"
#include "isa/opcodes.h"
#include "isa/operand_names.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace gcnregs::isa {

using OperandList = llvm::SmallVector<Operand, 16>;

/// An instruction while it is being described.
struct Description {
  struct Entry : Operand {
    OperandName name = OperandName::Other;
    std::uint8_t index = 0; ///< Among LLVM's operands; implicit ones come after all of those.
    bool isImplicit = false;
  };

  const llvm::MCInst& inst;
  const OpcodeFacts& facts;
  const Hardware& hardware;
  Instruction instruction = {};
  llvm::SmallVector<Entry, 16> operands = {};

  [[nodiscard]] std::optional<std::int64_t> immediate(OperandName name) const;
};

/// Turns LLVM's view of an instruction into ours.
class Describer {
public:
  Describer(const Hardware& hardware, unsigned waveSize) : hardware(hardware), waveSize(waveSize) {}

  /// The result's operands are stored in `operands`.
  Instruction describe(const MachineInstruction& decoded, const Words& words,
                       OperandList& operands);

  const OpcodeFacts& facts(unsigned opcode);

private:
  struct Register {
    Registers registers;
    bool isHalf = false;
    bool isNull = false;
  };

  Register registerOf(llvm::MCRegister reg);
  Source sourceAt(const Description& description, std::optional<unsigned> index);
  void addExplicitOperands(Description& description);
  void addImplicitOperands(Description& description, const Words& words);
  void addSources(Description& description, const Words& words);

  const Hardware& hardware;
  unsigned waveSize;
  llvm::DenseMap<unsigned, OpcodeFacts> factsByOpcode;
  llvm::DenseMap<unsigned, Register> registersById;
};

} // namespace gcnregs::isa
