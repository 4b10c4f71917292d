#pragma once

// Finds the highest register of each file that a run of instructions names. Every instruction goes
// through this, so it takes a few of the host's vector operations and no branch: the form says how
// far the operands of each field reach, and the instruction adds its numbers to that.

#include "isa/instruction.h"

#include <bit>

namespace gcnregs::isa {

class RegisterTally {
public:
  /// The `Form::reach` for the operands of a form.
  static Form::Reach reachOf(std::span<const Operand> operands) {
    Form::Reach reach;
    // No number can lift a field that has no operand in a file above 0.
    for (Form::Reach::Ends& ends : reach.ends)
      ends.fill(-256);
    for (const auto& operand : operands) {
      const Registers registers = operand.registers;
      if (registers.file > RegisterFile::Sgpr)
        continue;
      std::int16_t& end = reach.ends.at(static_cast<size_t>(registers.file)).at(operand.field);
      end = std::max(end, static_cast<std::int16_t>(registers.end()));
      if (!registers.isVector() || registers.count == 1)
        continue;
      if (registers.first % 2 != 0)
        reach.hasOddTuple = true;
      else
        reach.tuples.at(operand.field) = 1;
    }
    return reach;
  }

  [[gnu::always_inline]] void add(const Instruction& instruction) {
    const Form::Reach& reach = instruction.form->reach;
    const Vector numbers =
        __builtin_convertvector(std::bit_cast<Bytes>(instruction.numbers), Vector);
#pragma GCC unroll 3
    for (size_t file = 0; file < std::size(highest); ++file) {
      const Vector ends = std::bit_cast<Vector>(reach.ends[file]) + numbers;
      highest[file] = ends > highest[file] ? ends : highest[file];
    }
    oddTuples |= (std::bit_cast<std::uint64_t>(instruction.numbers) &
                  std::bit_cast<std::uint64_t>(reach.tuples)) |
                 (reach.hasOddTuple ? 1 : 0);
  }

  /// One more than the highest register that is named. The file is `Vgpr`, `Agpr` or `Sgpr`.
  [[nodiscard]] std::uint16_t endOf(RegisterFile file) const {
    return std::ranges::max(std::bit_cast<Form::Reach::Ends>(highest[static_cast<size_t>(file)]));
  }
  /// False only if every tuple of vector registers starts at an even one.
  [[nodiscard]] bool mayHaveOddTuple() const { return oddTuples != 0; }

private:
  using Bytes [[gnu::vector_size(8)]] = std::uint8_t;
  using Vector [[gnu::vector_size(16)]] = std::int16_t;

  Vector highest[3] = {}; // NOLINT(*-c-arrays): a template would drop the attribute.
  std::uint64_t oddTuples = 0;
};

} // namespace gcnregs::isa
