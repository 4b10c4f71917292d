// Derives the table from each encoded opcode to its pseudo opcode. LLVM defines an instruction
// once, as a pseudo opcode, and has a further opcode for each generation that encodes it. Those
// opcodes may have other names: V_MAD_CO_U64_U32 is gfx12's V_MAD_U64_U32. LLVM maps only from the
// pseudo opcode, so this file inverts that mapping.

#include "isa/llvm_internals.h"
#include "isa/llvm_target.h"
#include "support/format.h"
#include "tables.h"

#include <fmt/ranges.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Support/ErrorHandling.h>

#include <numeric>

namespace gcnregs::isa {

std::string derivePseudoOpcodes() {
  const unsigned count = LlvmTarget::get().instructions->getNumOpcodes();
  std::vector<unsigned> pseudos(count);
  std::iota(pseudos.begin(), pseudos.end(), 0);
  // If several pseudo opcodes share an encoding, the lowest wins, because it is written last.
  for (unsigned pseudo = count; pseudo-- > 0;)
    for (unsigned family = 0; family < internals::encodingFamilyCount(); ++family)
      if (const std::optional<unsigned> encoded = internals::encodedOpcodeOf(pseudo, family))
        pseudos.at(*encoded) = pseudo;
  if (pseudos[opcodeNamed("S_MOV_B32_gfx10")] != opcodeNamed("S_MOV_B32"))
    llvm::reportFatalUsageError("LLVM's mapping from pseudo opcodes is not the expected one");
  return formatted("constexpr std::array<std::uint32_t, {}> kPseudoOpcodes{{{}}};\n", count,
                   fmt::join(pseudos, ",\n"));
}

} // namespace gcnregs::isa
