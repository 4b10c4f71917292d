// Names are used rather than encodings, because M0, SCC and FLAT_SCR all encode as s0 does.

#include "isa/registers.h"

#include <llvm/ADT/StringRef.h>

namespace gcnregs::isa {
namespace {

struct Numbered {
  llvm::StringRef prefix;
  RegisterFile file;
};

constexpr auto kNumbered = std::to_array<Numbered>({
    {"VGPR", RegisterFile::Vgpr},
    {"SGPR", RegisterFile::Sgpr},
    {"AGPR", RegisterFile::Agpr},
    {"TTMP", RegisterFile::Ttmp},
});

struct Named {
  llvm::StringRef prefix;
  Registers registers;
};

// Halves come before the pair whose name they start with.
constexpr auto kNamed = std::to_array<Named>({
    {"EXEC_LO", registersOf(Special::ExecLo)},
    {"EXEC_HI", registersOf(Special::ExecHi)},
    {"EXEC", registersOf(Special::ExecLo, 2)},
    {"VCC_LO", registersOf(Special::VccLo)},
    {"VCC_HI", registersOf(Special::VccHi)},
    {"VCC", registersOf(Special::VccLo, 2)},
    {"SCC", registersOf(Special::Scc)},
    {"M0", registersOf(Special::M0)},
    {"FLAT_SCR_LO", registersOf(Special::FlatScratchLo)},
    {"FLAT_SCR_HI", registersOf(Special::FlatScratchHi)},
    {"FLAT_SCR", registersOf(Special::FlatScratchLo, 2)},
    {"XNACK_MASK_LO", registersOf(Special::XnackMaskLo)},
    {"XNACK_MASK_HI", registersOf(Special::XnackMaskHi)},
    {"XNACK_MASK", registersOf(Special::XnackMaskLo, 2)},
    {"SRC_VCCZ", registersOf(Special::VccLo, 2)},
    {"SRC_EXECZ", registersOf(Special::ExecLo, 2)},
    {"SRC_SCC", registersOf(Special::Scc)},
});

} // namespace

Registers registersNamed(std::string_view llvmName) {
  const llvm::StringRef name = llvmName;
  for (const auto& [prefix, file] : kNumbered) {
    llvm::StringRef number = name;
    std::uint16_t first = 0;
    if (number.consume_front(prefix) && !number.consumeInteger(10, first))
      return {file, static_cast<std::uint8_t>(name.count(prefix)), first};
  }
  for (const auto& [prefix, registers] : kNamed)
    if (name.starts_with(prefix))
      return registers;
  return {};
}

} // namespace gcnregs::isa
