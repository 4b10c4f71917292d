#pragma once

#include "isa/instruction.h"

#include <cassert>

namespace gcnregs::isa {

/// A set of registers that tells quickly whether an instruction names any of them. The loop over
/// operands has a fixed length, because its mispredicted end would take most of the time.
class UnitSet {
public:
  void assign(Registers registers, bool value) {
    assert(registers.count <= 32);
    const unsigned unit = unitOf(registers);
    const std::uint64_t mask = bitsOf(registers) << (unit % 32);
    for (const unsigned half : {0, 1}) {
      std::uint32_t& word = words[(unit / 32) + half];
      const auto bits = static_cast<std::uint32_t>(mask >> (32 * half));
      word = value ? word | bits : word & ~bits;
    }
  }

  [[nodiscard]] bool overlaps(Registers registers) const {
    return (from(unitOf(registers)) & bitsOf(registers)) != 0;
  }

  [[nodiscard]] bool isNamedBy(const Instruction& instruction) const {
    const Form& form = *instruction.form;
    std::uint64_t found = 0;
#pragma GCC unroll 4
    for (const Form::Probe& probe : form.probes)
      found |= from(probe.unit + instruction.numbers[probe.field]) & probe.mask;
    return found != 0 || (form.operandCount > form.probes.size() &&
                          std::ranges::any_of(instruction.operands(), [&](Operand operand) {
                            return overlaps(operand.registers);
                          }));
  }

  static constexpr std::uint64_t bitsOf(Registers registers) {
    return (std::uint64_t{1} << registers.count) - 1;
  }

private:
  [[nodiscard]] std::uint64_t from(unsigned unit) const {
    return (words[unit / 32] | std::uint64_t{words[(unit / 32) + 1]} << 32) >> (unit % 32);
  }

  std::array<std::uint32_t, (kRegisterUnits / 32) + 2> words = {};
};

} // namespace gcnregs::isa
