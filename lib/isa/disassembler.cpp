// Wraps LLVM's disassembler and instruction printer for one processor and wave size. LLVM crashes
// on some invalid encodings and rejects some valid ones, so each instruction is copied into a
// padded buffer, normalized, and screened for the known crashes. LLVM cannot disassemble code older
// than gfx8, which goes to the decoder in gcn1/ instead.

#include "isa/disassembler.h"

#include "gcnregs/error.h"
#include "isa/gcn1/decode.h"
#include "isa/llvm_target.h"
#include "isa/opcode.h"
#include "isa/operand_names.h"
#include "support/format.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

namespace gcnregs::isa {
namespace {

/// LLVM's decoder truncates its input to the maximum instruction length, and then reads past the
/// end when an invalid instruction asks for a literal. Raising the maximum lets the decoder see the
/// whole padded buffer.
class RoomyAsmInfo : public llvm::MCAsmInfo {
public:
#if LLVM_VERSION_MAJOR >= 23
  RoomyAsmInfo() : MCAsmInfo(LlvmTarget::get().options) { MaxInstLength = sizeof(Words); }
#else
  RoomyAsmInfo() { MaxInstLength = sizeof(Words); }
#endif
};

/// SDWA has seven ways to select a part of a register. LLVM decodes the eighth code too, and its
/// printer then crashes.
bool hasReservedSelection(const llvm::MCInst& inst) {
  constexpr std::int64_t kReserved = 7;
  using enum OperandName;
  return std::ranges::any_of(std::array{DstSel, Src0Sel, Src1Sel}, [&](OperandName name) {
    const std::optional<unsigned> index = indexOfOperand(inst.getOpcode(), name);
    return index && *index < inst.getNumOperands() && inst.getOperand(*index).isImm() &&
           inst.getOperand(*index).getImm() == kReserved;
  });
}

} // namespace

Disassembler::Disassembler(const Processor& processor, unsigned waveSize)
    : processor(processor), asmInfo(std::make_unique<RoomyAsmInfo>()) {
  const LlvmTarget& llvm = LlvmTarget::get();
  if (const std::optional<std::string> obstacle = obstacleToDecoding(processor))
    throw Error(*obstacle);
  const std::string true16 = processor.generation >= 11 ? ",+" + kTrue16Feature.str() : "";
  subtarget = llvm.createSubtarget(processor, waveSizeFeature(waveSize).str() + true16);
  context = llvm.createContext(*asmInfo, *subtarget);
  if (processor.generation >= 8) // LLVM aborts on an earlier generation.
    disassembler.reset(llvm.target.createMCDisassembler(*subtarget, *context));
}

Disassembler::~Disassembler() = default;

std::optional<MachineInstruction> Disassembler::tryDecode(const Words& words) const {
  if (!disassembler)
    return gcn1::decode(processor, words);
  MachineInstruction decoded;
  std::uint64_t size = 0;
  const llvm::ArrayRef bytes(reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words);
  if (disassembler->getInstruction(decoded.inst, size, bytes, 0, llvm::nulls()) !=
          llvm::MCDisassembler::Success ||
      hasReservedSelection(decoded.inst))
    return std::nullopt;
  // Before gfx10, only 32-bit encodings take a literal.
  const bool isScaledMatrix = size == 16 && processor.agprs != 0;
  if (processor.generation < 10 && size > 8 && !isScaledMatrix)
    return std::nullopt;
  decoded.size = static_cast<unsigned>(size);
  return decoded;
}

// In `v_madak_f16` and similar instructions, LLVM mistakes a constant of 0xff for the code "a
// literal follows", and crashes. This decodes such an instruction with a harmless constant and then
// restores 0xff. Returns nothing for any other instruction.
std::optional<MachineInstruction> Disassembler::decodeWithConstant(Words words) const {
  constexpr std::uint32_t kFatal = 0xff;
  constexpr std::uint32_t kHarmless = 0x1234;
  if (words[0] >> 31 != 0 || std::exchange(words[1], kHarmless) != kFatal)
    return std::nullopt;
  std::optional<MachineInstruction> decoded = tryDecode(words);
  if (!decoded || !opcodeOf(decoded->inst.getOpcode()).has(Trait::HasConstant))
    return std::nullopt;
  for (llvm::MCOperand& operand : decoded->inst)
    if (operand.isImm() && operand.getImm() == kHarmless)
      operand.setImm(kFatal);
  return decoded;
}

std::optional<MachineInstruction> Disassembler::decode(Bytes bytes) const {
  Words words = wordsAt(bytes);
  normalizeUnusedFields(processor, words);
  if (takesNoLiteral(processor, words))
    return std::nullopt;
  std::optional<MachineInstruction> decoded = decodeWithConstant(words);
  if (!decoded)
    decoded = tryDecode(words);
  if (decoded && decoded->size > bytes.size())
    return std::nullopt;
  return decoded;
}

std::string Disassembler::print(Bytes bytes) {
  const std::optional<MachineInstruction> decoded = decode(bytes);
  if (!decoded)
    return formatted(".long {:#010x}", wordsAt(bytes)[0]);
  if (!printer) {
    const LlvmTarget& llvm = LlvmTarget::get();
    printer.reset(llvm.target.createMCInstPrinter(llvm.triple, 0, *asmInfo, *llvm.instructions,
                                                  *llvm.registers));
  }
  std::string text;
  llvm::raw_string_ostream stream(text);
  printer->printInst(&decoded->inst, 0, "", *subtarget, stream);
  return llvm::StringRef(text).trim().str();
}

} // namespace gcnregs::isa
