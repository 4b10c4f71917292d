#pragma once

#include "isa/disassembler.h"
#include "isa/instruction.h"
#include "isa/operand_names.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

namespace gcnregs::isa {

/// The parts of an encoding that a form leaves to each instruction. Operands are LLVM's, as bits.
struct Variables {
  std::array<std::uint32_t, Operand::kNoField> operandsOfField = {};
  std::uint32_t literalOperands = 0;
  bool hasImmediate = false;
};

/// Turns LLVM's view of an instruction into ours. What it gives lives as long as it does.
class Describer {
public:
  Describer(const Hardware& hardware, unsigned waveSize, const llvm::MCSubtargetInfo& subtarget)
      : hardware(hardware), waveSize(waveSize), subtarget(subtarget) {}

  struct Register {
    Registers registers;
    Half half = Half::None;
    bool isNull = false;
    bool isZeroFlag =
        false; ///< It is `vccz` or `execz`, which test as many bits as there are lanes.
  };

  const Form& describe(const MachineInstruction& decoded, const Words& words,
                       const Variables& variables = {});
  /// The same form as it acts under a setting of `s_set_vgpr_msb`.
  const Form& withBanks(const Form& form, VgprBanks banks);

  const Opcode& opcodeOf(unsigned number);
  Register registerOf(llvm::MCRegister reg);

  const Hardware& hardware;
  const unsigned waveSize;
  size_t formCount = 0;

private:
  Form& store(const Form& form, llvm::ArrayRef<Operand> operands);

  const llvm::MCSubtargetInfo& subtarget;
  llvm::BumpPtrAllocator arena;
  llvm::DenseMap<unsigned, const Opcode*> opcodes;
  llvm::DenseMap<unsigned, Register> registers;
};

} // namespace gcnregs::isa
