// Each encoding of the derived table is decoded and printed, and LLVM's assembler has to turn that
// text back into the same bits.

#include "isa/disassembler.h"
#include "isa/gcn1/table.h"
#include "isa/llvm_target.h"
#include "snippet.h"

#include <doctest/doctest.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/Support/MathExtras.h>

#include <random>

namespace gcnregs::test {
namespace {

using namespace isa::gcn1;

/// Random operands. With `isTame`, immediates are mostly 0 and sources mostly VGPRs, which gives
/// the assembler little to object to.
std::uint64_t randomBits(const Encoding& encoding, std::mt19937& dice, bool isTame) {
  constexpr std::uint64_t kLiteral = 0x1234;
  const bool isImage = encoding.key >> 26 == 0b111100;
  std::uint64_t bits = encoding.bits | (encoding.size == 4 ? kLiteral << 32 : 0);
  for (const BitField& field : fieldsOf(encoding)) {
    std::span<const Choice> choices = choicesOf(field);
    if (isTame && choices.size() > 256)
      choices = choices.last(200);
    const bool isDataWidth = isImage && (field.shift == 8 || field.shift == 16);
    if (!choices.empty())
      bits |= std::uint64_t{choices[dice() % choices.size()].bits} << field.shift;
    else if (!isTame || isDataWidth || field.width == 32)
      bits |= (dice() & llvm::maxUIntN(field.width)) << field.shift;
  }
  // The text of an export drops the registers that are off or compressed.
  return encoding.key >> 26 == 0b111110 ? (bits | 0xf) & ~0x400ULL : bits;
}

/// Returns the names of the opcodes that made the trip.
std::set<std::string> roundTrip(const Processor& processor) {
  isa::Disassembler disassembler(processor, 64);
  std::mt19937 dice(processor.generation);
  std::set<std::string> names;
  for (const Encoding& encoding : encodings()) {
    const std::string name = isa::LlvmTarget::get().instructions->getName(encoding.opcode).str();
    if (processor.generation == 6 ? !encoding.onGfx6 : !encoding.onGfx7)
      continue;
    for (unsigned trial = 0; trial < 400 && (trial < 3 || !names.contains(name)); ++trial) {
      const std::uint64_t bits = randomBits(encoding, dice, trial > 1);
      const Bytes bytes(reinterpret_cast<const std::uint8_t*>(&bits), sizeof bits);
      const auto decoded = disassembler.decode(bytes);
      if (!decoded || decoded->inst.getOpcode() != encoding.opcode)
        continue;
      const std::string text = disassembler.print(bytes);
      // The printer leaves the suffix off an instruction that has no operand.
      const bool lacksSuffix =
          decoded->inst.getNumOperands() == 0 && text.starts_with("v_") && decoded->size == 8;
      const std::vector<std::uint8_t> again =
          assembled(processor, lacksSuffix ? text + "_e64" : text);
      if (again.empty())
        continue;
      // Some bits that mean nothing do not show in the text, so not every trial gives them back.
      INFO(name, ": ", text);
      CHECK(again.size() == decoded->size);
      const size_t pattern = text.find("swizzle("); // Several patterns move the same lanes.
      CHECK(disassembler.print(again).substr(0, pattern) == text.substr(0, pattern));
      if (std::ranges::equal(again, bytes.first(decoded->size)))
        names.insert(name);
    }
  }
  return names;
}

TEST_CASE("every gfx6 and gfx7 opcode makes the round trip through the assembler") {
  const std::set<std::string> gfx6 = roundTrip(*findProcessor("gfx600"));
  const std::set<std::string> gfx7 = roundTrip(*findProcessor("gfx700"));

  for (const Encoding& encoding : encodings()) {
    const std::string name = isa::LlvmTarget::get().instructions->getName(encoding.opcode).str();
    INFO(name);
    // The assembler refuses the data widths that an image atomic cannot have.
    const size_t widths = name.starts_with("IMAGE_ATOMIC") ? name.find("_V") + 2 : name.size();
    auto passedOn = [&](const std::set<std::string>& names) {
      const auto next = names.lower_bound(name.substr(0, widths));
      return next != names.end() && next->starts_with(name.substr(0, widths));
    };
    CHECK((passedOn(gfx6) || passedOn(gfx7)));
  }
  // LLVM has about this many, besides images.
  CHECK(gfx6.size() > 1595);
  CHECK(gfx7.size() > 1707);
}

} // namespace
} // namespace gcnregs::test
