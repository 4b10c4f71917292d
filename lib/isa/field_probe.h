#pragma once

#include "isa/describe.h"
#include "isa/layout.h"

namespace gcnregs::isa {

/// Finds the fields of an encoding that do nothing but number a register, by having LLVM decode the
/// instruction again with other bits in each field. The answers are cached for each opcode.
class FieldProbe {
public:
  FieldProbe(const Disassembler& disassembler, Describer& describer)
      : disassembler(disassembler), describer(describer) {}

  /// The marker value that stands in for the literal in probed words, so that the operands which
  /// take the literal can be recognized.
  static constexpr std::uint32_t kLiteral = 0x12345677;

  struct Result {
    Variables variables;
    Instruction::Numbers numberBits = {}; ///< For each field, the bits that may have any value.
  };

  /// Finds the variable parts of an encoding. `words` must have zeros in the layout's fields, and
  /// `decoded` is their decoding. Returns nothing if the instruction cannot share a form: if more
  /// than a literal follows the layout's words, or if the form depends on the literal's value.
  std::optional<Result> probe(const Layout& layout, const Words& words,
                              const MachineInstruction& decoded);

private:
  struct FieldUse {
    std::uint32_t operands = 0;
    std::uint8_t bits = 0;
  };

  FieldUse useOf(FieldLayout field, std::uint8_t candidates, const Words& words,
                 const llvm::MCInst& inst);
  /// The mask of the operands whose register numbers rise by `amount` when `amount` is put into
  /// `field`. Returns 0 if anything else about the instruction changes.
  std::uint32_t operandsMovedBy(FieldLayout field, std::uint8_t amount, Words words,
                                const llvm::MCInst& inst);
  bool ignoresImmediate(const Layout& layout, Words words, const llvm::MCInst& inst);
  bool areAll(std::uint32_t operands, bool vectors, const llvm::MCInst& inst);

  const Disassembler& disassembler;
  Describer& describer;
  /// Cached results of `useOf`, keyed by opcode and by the field's position and candidate bits.
  llvm::DenseMap<std::pair<unsigned, unsigned>, FieldUse> uses;
  /// Cached results of `ignoresImmediate`, keyed by opcode.
  llvm::DenseMap<unsigned, bool> immediates;
};

} // namespace gcnregs::isa
