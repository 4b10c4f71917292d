#include "isa/instruction.h"

#include "support/format.h"

namespace gcnregs::isa {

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
                .sgprs = static_cast<std::uint8_t>(endIn(RegisterFile::Sgpr)),
                .vcc = touches(Special::VccLo),
                .flatScratch = touches(Special::FlatScratchLo),
                .xnackMask = touches(Special::XnackMaskLo)});
}

} // namespace gcnregs::isa
