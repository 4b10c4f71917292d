#pragma once

// `s_clause` and `s_delay_alu` refer to the instructions after them by count, and so form a group
// with those instructions. Nothing may be inserted into a group, or the count would cover the wrong
// instructions. The helpers here read a group's extent from the immediate, whose fields are in the
// RDNA3 ISA manual, "SOPP Instructions".

#include "isa/instruction.h"

namespace gcnregs::isa {

/// The most instructions that can follow the instruction that starts a group.
constexpr unsigned kLongestGroup = 64;

/// The operand of `s_delay_alu`: what each of two later instructions depends on, or 0 for nothing.
struct AluDelays {
  explicit AluDelays(const Instruction& delay)
      : first(delay.immediate & 15), skip(delay.immediate >> 4 & 7),
        second(delay.immediate >> 7 & 15) {}

  unsigned first; ///< The dependency of the instruction right after the `s_delay_alu`.
  /// The distance from the instruction that `first` applies to, to the one that `second` applies
  /// to.
  unsigned skip;
  unsigned second;
};

/// The operand of an `s_delay_alu` with one dependency: "instid0(VALU_DEP_1)".
inline std::string spellAluDelay(unsigned dependency) {
  static constexpr std::array kNames{"NO_DEP",        "VALU_DEP_1",    "VALU_DEP_2",
                                     "VALU_DEP_3",    "VALU_DEP_4",    "TRANS32_DEP_1",
                                     "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                                     "SALU_CYCLE_1",  "SALU_CYCLE_2",  "SALU_CYCLE_3"};
  return dependency < kNames.size() ? std::string("instid0(") + kNames.at(dependency) + ")"
                                    : std::to_string(dependency);
}

/// How many following instructions belong to the group that `instruction` starts, or 0 if it starts
/// no group.
inline unsigned groupLengthOf(const Instruction& instruction) {
  if (instruction.opcode().has(Trait::StartsClause))
    return (instruction.immediate % kLongestGroup) + 1;
  if (!instruction.opcode().has(Trait::DelaysAlu))
    return 0;
  const AluDelays delays(instruction);
  return 1 + (delays.second != 0 ? delays.skip : 0);
}

} // namespace gcnregs::isa
