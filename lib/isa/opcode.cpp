// Builds the `Opcode` record for one of LLVM's opcodes. The format, unit, control flow and memory
// behaviour come from LLVM's instruction tables, and opcode_names.cpp adds or corrects facts by
// name. The flag masks and the map to pseudo opcodes are generated tables.

#include "isa/opcode.h"

#include "isa/formula.h"
#include "isa/llvm_flags.h"
#include "isa/llvm_target.h"
#include "isa/opcode_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>

#include <array>
#include <atomic>
#include <memory>

namespace gcnregs::isa {
namespace {

#include "llvm_flags.inc"
#include "pseudo_opcodes.inc"

bool hasFlag(const llvm::MCInstrDesc& description, LlvmFlag flag) {
  return (description.TSFlags & kFlagMasks.at(static_cast<size_t>(flag))) != 0;
}

struct FormatRow {
  LlvmFlag flag;
  Format format;
  Unit unit;
  Space space = Space::None;
};

// The first row whose flag is set wins. The order matters because an opcode can have several flags:
// LLVM gives a VOP3P opcode the VOP3 flag too.
constexpr auto kFormats = std::to_array<FormatRow>({
    {LlvmFlag::FlatScratch, Format::Flat, Unit::VectorMemory, Space::Scratch},
    {LlvmFlag::FlatGlobal, Format::Flat, Unit::VectorMemory, Space::Global},
    {LlvmFlag::Flat, Format::Flat, Unit::VectorMemory, Space::Flat},
    {LlvmFlag::Mubuf, Format::Buffer, Unit::VectorMemory, Space::Buffer},
    {LlvmFlag::Mtbuf, Format::Buffer, Unit::VectorMemory, Space::Buffer},
    {LlvmFlag::Mimg, Format::Image, Unit::VectorMemory, Space::Image},
    {LlvmFlag::Vimage, Format::Image, Unit::VectorMemory, Space::Image},
    {LlvmFlag::Vsample, Format::Image, Unit::VectorMemory, Space::Image},
    {LlvmFlag::Ds, Format::Ds, Unit::Lds, Space::Lds},
    {LlvmFlag::Export, Format::Export, Unit::Export, Space::Export},
    {LlvmFlag::Smrd, Format::Smem, Unit::ScalarMemory, Space::Global},
    {LlvmFlag::Sop1, Format::Sop1, Unit::Scalar},
    {LlvmFlag::Sop2, Format::Sop2, Unit::Scalar},
    {LlvmFlag::Sopc, Format::Sopc, Unit::Scalar},
    {LlvmFlag::Sopk, Format::Sopk, Unit::Scalar},
    {LlvmFlag::Sopp, Format::Sopp, Unit::Scalar},
    {LlvmFlag::Wmma, Format::Vop3p, Unit::Matrix},
    {LlvmFlag::Swmmac, Format::Vop3p, Unit::Matrix},
    {LlvmFlag::Vop3p, Format::Vop3p, Unit::Vector},
    {LlvmFlag::Vop3, Format::Vop3, Unit::Vector},
    {LlvmFlag::Vopc, Format::Vopc, Unit::Vector},
    {LlvmFlag::Vop2, Format::Vop2, Unit::Vector},
    {LlvmFlag::Vop1, Format::Vop1, Unit::Vector},
    {LlvmFlag::Valu, Format::Other, Unit::Vector},
});

Flow flowOf(const llvm::MCInstrDesc& description, Format format) {
  const bool isDirect = format != Format::Sop1;
  if (description.isCall())
    return isDirect ? Flow::Call : Flow::IndirectCall;
  if (description.isBranch() && !isDirect)
    return Flow::IndirectJump;
  if (description.isBranch())
    return description.isBarrier() ? Flow::Branch : Flow::ConditionalBranch;
  return description.isReturn() ? Flow::End : Flow::Next;
}

/// The stem of a dual instruction names both of its operations, as V_DUAL_MOV_B32_X_AND_B32 does.
std::array<const Formula*, 2> formulasOf(const Opcode& opcode, llvm::StringRef stem) {
  if (opcode.space != Space::None)
    return {};
  if (!stem.consume_front("V_DUAL_"))
    return {formulaOf(stem)};
  const auto [first, second] = stem.split("_X_");
  return {formulaOf("V_" + first.str()), formulaOf("V_" + second.str())};
}

Opcode describeOpcode(unsigned number) {
  const LlvmTarget& llvm = LlvmTarget::get();
  const llvm::MCInstrDesc& description = llvm.instructions->get(number);
  auto has = [&](LlvmFlag flag) { return hasFlag(description, flag); };
  Opcode opcode{llvm.instructions->getName(number)};
  if (const auto* row = std::ranges::find_if(kFormats, has, &FormatRow::flag);
      row != kFormats.end()) {
    opcode.format = row->format;
    opcode.unit = row->unit;
    opcode.space = row->space;
  }
  // LLVM also sets the MAI flag on moves between VGPRs and AGPRs. Those moves have only one source,
  // so the operand count tells them from matrix instructions.
  if (has(LlvmFlag::Mai) && description.getNumOperands() > 3)
    opcode.unit = Unit::Matrix;
  opcode.flow = flowOf(description, opcode.format);
  opcode.isDpp = has(LlvmFlag::Dpp);
  opcode.isSdwa = has(LlvmFlag::Sdwa);
  opcode.readsExec = llvm::any_of(description.implicit_uses(), [&](llvm::MCPhysReg reg) {
    return llvm::StringRef(llvm.registers->getName(reg)) == "EXEC";
  });
  const std::string stem = stemOfOpcode(number);
  addFactsByName(opcode, stem);
  opcode.formulas = formulasOf(opcode, stem);
  // Read these flags from the pseudo opcode, because some real encodings lack them.
  const llvm::MCInstrDesc& pseudo = llvm.instructions->get(pseudoOpcodeOf(number));
  opcode.set(Trait::IsTranscendental, hasFlag(pseudo, LlvmFlag::Transcendental));
  opcode.set(Trait::IsDot, hasFlag(pseudo, LlvmFlag::Dot));
  opcode.set(Trait::IsSparse, opcode.has(Trait::IsSparse) || hasFlag(pseudo, LlvmFlag::Swmmac));
  opcode.loads = opcode.space != Space::None && description.mayLoad();
  opcode.stores = opcode.space != Space::None && description.mayStore();
  // LLVM marks a plain write to LDS as an atomic too.
  opcode.isReturningAtomic = opcode.loads && has(LlvmFlag::AtomicReturns);
  opcode.isAtomic =
      opcode.isReturningAtomic || (opcode.loads && has(LlvmFlag::AtomicReturnsNothing));
  return opcode;
}

} // namespace

unsigned pseudoOpcodeOf(unsigned number) { return kPseudoOpcodes.at(number); }

std::string stemOfOpcode(unsigned number) {
  return stemOf(LlvmTarget::get().instructions->getName(pseudoOpcodeOf(number)));
}

// The table needs no lock, which a worker could inherit from another thread when it is forked.
const Opcode& opcodeOf(unsigned number) {
  static std::array<std::atomic<const Opcode*>, kPseudoOpcodes.size()> records;
  const Opcode* known = records.at(number);
  if (known != nullptr)
    return *known;
  auto added = std::make_unique<const Opcode>(describeOpcode(number));
  return records[number].compare_exchange_strong(known, added.get()) ? *added.release() : *known;
}

} // namespace gcnregs::isa
