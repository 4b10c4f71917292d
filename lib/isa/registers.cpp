// Converts LLVM's registers to `Registers` ranges, and prints ranges in assembly syntax. An LLVM
// register is recognized by matching its name against two constant tables of prefixes. Its hardware
// encoding would not do, because M0, SCC and FLAT_SCR all have the same encoding as s0.

#include "isa/registers.h"

#include "support/format.h"

#include <llvm/ADT/StringRef.h>

#include <array>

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

// The first matching prefix wins, so a half such as EXEC_LO must come before its pair, EXEC.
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

std::vector<std::string> namesOfRuns(std::span<const Registers> registers) {
  std::vector<std::string> names;
  for (size_t first = 0, end = 0; first < registers.size(); first = end) {
    const Registers start = registers[first];
    while (end < registers.size() && registers[end] == start.at(static_cast<unsigned>(end - first)))
      ++end;
    // Format the range directly, because a run may be too long for the 8-bit `Registers::count`.
    names.push_back(end - first == 1 ? nameOf(start)
                                     : formatted("{}[{}:{}]", letterOf(start.file), start.first,
                                                 registers[end - 1].first));
  }
  return names;
}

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

std::string registerName(RegisterFile file, unsigned index) {
  static constexpr std::array kSpecialNames{
      "vcc_lo",          "vcc_hi",        "exec_lo",       "exec_hi", "flat_scratch_lo",
      "flat_scratch_hi", "xnack_mask_lo", "xnack_mask_hi", "m0",      "scc"};
  static constexpr std::array kPrefixes{"v", "a", "s", "ttmp"};
  if (file == RegisterFile::Special)
    return kSpecialNames.at(index);
  return formatted("{}{}", kPrefixes.at(static_cast<size_t>(file)), index);
}

std::string nameOf(Registers registers) {
  std::string first = registerName(registers.file, registers.first);
  if (registers.count == 1)
    return first;
  if (registers.file == RegisterFile::Special)
    return first.substr(0, first.rfind('_'));
  return formatted("{}[{}:{}]", first.substr(0, first.find_first_of("0123456789")), registers.first,
                   registers.end() - 1);
}

void Footprint::add(Registers registers) {
  auto touches = [&](Special low) {
    return registers.contains(low) ||
           registers.contains(static_cast<Special>(static_cast<unsigned>(low) + 1));
  };
  auto endIn = [&](RegisterFile file) { return registers.file == file ? registers.end() : 0; };
  add(Footprint{.vgprs = static_cast<std::uint16_t>(endIn(RegisterFile::Vgpr)),
                .agprs = static_cast<std::uint16_t>(endIn(RegisterFile::Agpr)),
                .sgprs = static_cast<std::uint16_t>(endIn(RegisterFile::Sgpr)),
                .vcc = touches(Special::VccLo),
                .flatScratch = touches(Special::FlatScratchLo),
                .xnackMask = touches(Special::XnackMaskLo)});
}

} // namespace gcnregs::isa
