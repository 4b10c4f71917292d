// The addresses of the `ds_*` instructions are from the chapter "Data Share Operations" of AMD's
// ISA manuals. Those of the copies between memory and LDS are from LLVM's AMDGPUDMAOperations, and
// the words of a tensor's descriptor from Triton's TDMUtility.cpp.

#include "isa/lds_access.h"

namespace gcnregs::isa {
namespace {

Registers firstRead(const Instruction& instruction, auto isWanted) {
  for (const Operand operand : instruction.reads())
    if (isWanted(operand))
      return operand.registers;
  return {};
}

void addOffsets(const Instruction& instruction, LdsAccess& access) {
  const auto offset = static_cast<std::int32_t>(instruction.memoryOffset());
  if (!instruction.opcode().has(Trait::HasTwoOffsets)) {
    access.offsets = {offset};
    return;
  }
  access.offsetUnit = access.bytes * (instruction.opcode().has(Trait::HasStride64) ? 64 : 1);
  access.offsets = {(offset & 0xff) * access.offsetUnit, (offset >> 8) * access.offsetUnit};
}

} // namespace

LdsAccess ldsAccessOf(const Instruction& instruction) {
  assert(instruction.is(Property::TouchesLds));
  using enum LdsAccess::Addressing;
  const Opcode& opcode = instruction.opcode();
  const bool isCopy = opcode.space != Space::Lds;
  LdsAccess access{.bytes = instruction.form->accessBytes,
                   .queue = static_cast<Queue>(std::countr_zero(instruction.form->queues)),
                   .writes = isCopy ? opcode.has(Trait::LoadsToLds) : opcode.stores,
                   .isAtomic = !isCopy && opcode.loads && opcode.stores};
  addOffsets(instruction, access);
  if (opcode.has(Trait::MovesTensor)) {
    access.addressing = Tensor;
    access.address = firstRead(instruction, [](Operand) { return true; });
    access.tileShape =
        firstRead(instruction, [](Operand operand) { return operand.registers.count == 8; }).at(3);
    access.bytes = 1;
  } else if (opcode.has(Trait::AddressesByLane) || (isCopy && !opcode.has(Trait::IsAsync))) {
    // A lane's byte or half is padded to a word. Three words take the room of four.
    access.addressing = Lanes;
    access.address = registersOf(Special::M0);
    access.bytes = std::max<std::uint8_t>(access.bytes, 4);
    access.laneStride = access.bytes == 4 ? 4 : 16;
  } else {
    // An asynchronous store names its LDS address where other stores have their data.
    const Role role = opcode.has(Trait::StoresFromLds) ? Role::Data : Role::Address;
    access.addressing = Vector;
    access.address = firstRead(instruction, [&](Operand operand) {
      return operand.role == role && operand.registers.isVector();
    });
  }
  if (opcode.has(Trait::HasOtherLdsAddress) || access.address.count == 0)
    access.addressing = Other;
  return access;
}

} // namespace gcnregs::isa
