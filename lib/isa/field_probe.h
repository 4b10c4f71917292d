#pragma once

#include "isa/describe.h"
#include "isa/layout.h"

namespace gcnregs::isa {

/// Finds out from LLVM which fields of an encoding do nothing but number a register, by decoding it
/// again with other bits there. Each opcode's answers are kept.
class FieldProbe {
public:
  FieldProbe(const Disassembler& disassembler, Describer& describer)
      : disassembler(disassembler), describer(describer) {}

  /// The value that a literal has in the words that are probed.
  static constexpr std::uint32_t kLiteral = 0x12345677;

  struct Result {
    Variables variables;
    Instruction::Numbers numberBits = {}; ///< For each field, the bits that may have any value.
  };

  /// `words` have zeros in the fields of their layout, and `decoded` is what they decode to. None
  /// if more than a literal follows the layout's words, or if the literal's value matters to the
  /// form.
  std::optional<Result> probe(const Layout& layout, const Words& words,
                              const MachineInstruction& decoded);

private:
  struct FieldUse {
    std::uint32_t operands = 0;
    std::uint8_t bits = 0;
  };

  FieldUse useOf(FieldLayout field, std::uint8_t candidates, const Words& words,
                 const llvm::MCInst& inst);
  /// The operands whose numbers rise by `amount`, or 0 if anything else changes.
  std::uint32_t operandsMovedBy(FieldLayout field, std::uint8_t amount, Words words,
                                const llvm::MCInst& inst);
  bool ignoresImmediate(const Layout& layout, Words words, const llvm::MCInst& inst);
  bool areAll(std::uint32_t operands, bool vectors, const llvm::MCInst& inst);

  const Disassembler& disassembler;
  Describer& describer;
  llvm::DenseMap<std::pair<unsigned, unsigned>, FieldUse> uses; ///< By opcode, and field and bits.
  llvm::DenseMap<unsigned, bool> immediates;                    ///< By opcode.
};

} // namespace gcnregs::isa
