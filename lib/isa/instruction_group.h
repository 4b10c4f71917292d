#pragma once

// Two instructions refer to the ones after them by counting: `s_clause` and `s_delay_alu`. Nothing
// may be inserted into such a group, or the count would mean other instructions. The fields are
// those of the RDNA3 ISA manual, "SOPP Instructions".

#include "isa/instruction.h"

namespace gcnregs::isa {

/// No group has more instructions after its first one.
constexpr unsigned kLongestGroup = 64;

/// The operand of `s_delay_alu`: what each of two later instructions depends on, or 0 for nothing.
struct AluDelays {
  explicit AluDelays(const Instruction& delay)
      : first(delay.immediate & 15), skip(delay.immediate >> 4 & 7),
        second(delay.immediate >> 7 & 15) {}

  unsigned first; ///< For the next instruction.
  unsigned skip;  ///< How many instructions after that one `second` is for.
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

/// How many of the next instructions belong to the group that this one starts. 0 if it starts none.
inline unsigned groupLengthOf(const Instruction& instruction) {
  if (instruction.opcode().has(Trait::StartsClause))
    return (instruction.immediate % kLongestGroup) + 1;
  if (!instruction.opcode().has(Trait::DelaysAlu))
    return 0;
  const AluDelays delays(instruction);
  return 1 + (delays.second != 0 ? delays.skip : 0);
}

} // namespace gcnregs::isa
