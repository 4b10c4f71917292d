#pragma once

#include "isa/gcn1/table.h"

#include <llvm/MC/MCInst.h>

#include <memory>
#include <vector>

namespace llvm {
class MCAsmInfo;
class MCCodeEmitter;
class MCContext;
class MCOperandInfo;
class MCSubtargetInfo;
} // namespace llvm

namespace gcnregs::isa::gcn1 {

/// The encoding of one opcode, as far as it can be learned without comparing it with other opcodes.
struct Probed {
  struct Operand {
    BitField field;
    std::vector<Choice> choices;
  };

  unsigned opcode = 0;
  unsigned size = 0;
  std::uint64_t fixedMask = 0; ///< A mask of the bits that no operand changes.
  std::uint64_t fixedBits = 0; ///< The values of the bits in `fixedMask`.
  std::vector<Operand> operands;
};

/// Learns an opcode's fields by encoding it many times, with one operand changed at a time.
class Prober {
public:
  Prober();
  ~Prober();

  Probed probe(unsigned opcode);

private:
  struct Bits {
    std::uint64_t value = 0;
    unsigned size = 0;
  };

  [[nodiscard]] Bits encode(const llvm::MCInst& inst) const;
  [[nodiscard]] Bits encodeWith(llvm::MCInst inst, unsigned index, llvm::MCOperand operand) const;
  [[nodiscard]] std::vector<llvm::MCRegister> registersOf(const llvm::MCOperandInfo& info) const;
  [[nodiscard]] Probed::Operand probeRegister(const llvm::MCInst& base, unsigned index) const;
  void probeImmediate(const llvm::MCInst& base, unsigned index, Probed& probed) const;

  std::unique_ptr<llvm::MCAsmInfo> asmInfo;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCCodeEmitter> emitter;
  std::vector<bool> existsOnGfx7; ///< Whether gfx7 has each register, by LLVM's register number.
};

} // namespace gcnregs::isa::gcn1
