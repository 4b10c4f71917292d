#pragma once

#include "isa/disassembler.h"
#include "isa/instruction.h"
#include "isa/operand_names.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Allocator.h>

namespace gcnregs::isa {

/// The parts of an encoding that may differ between instructions of one form. `operandsOfField` and
/// `literalOperands` are masks with one bit for each of LLVM's operands.
struct Variables {
  std::array<std::uint32_t, Operand::kNoField> operandsOfField = {};
  std::uint32_t literalOperands = 0;
  bool hasImmediate = false;
};

/// Converts instructions that LLVM has decoded into `Form`s. The describer owns the forms that it
/// returns.
class Describer {
public:
  Describer(const Hardware& hardware, unsigned waveSize, const llvm::MCSubtargetInfo& subtarget)
      : hardware(hardware), waveSize(waveSize), subtarget(subtarget) {}

  struct Register {
    Registers registers;
    Half half = Half::None;
    bool isNull = false;
    /// True for `vccz` and `execz`, which test one bit of VCC or EXEC for each lane of the wave.
    bool isZeroFlag = false;
    /// True for a register that holds the flat address at which scratch memory starts.
    bool isScratchAperture = false;
    bool isSharedAperture = false; ///< The same for LDS.
  };

  const Form& describe(const MachineInstruction& decoded, const Words& words,
                       const Variables& variables = {});
  /// A copy of `form` with its VGPRs renumbered for the banks that `s_set_vgpr_msb` has selected.
  const Form& withModes(const Form& form, WaveModes modes);

  Register registerOf(llvm::MCRegister reg);

  const Hardware& hardware;
  const unsigned waveSize;
  const llvm::MCSubtargetInfo& subtarget;
  size_t formCount = 0;

private:
  Form& store(const Form& form, llvm::ArrayRef<Operand> operands);

  llvm::BumpPtrAllocator arena;

  llvm::DenseMap<unsigned, Register> registers;
};

} // namespace gcnregs::isa
