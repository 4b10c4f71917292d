#pragma once

// The predicates from which the rows of hazard_table.cpp are built. Each one is a stateless test of
// an instruction, an operand or a range of registers. Templates such as `either`, `except` and
// `reads` combine them into plain function pointers that a constant table can hold.

#include "isa/hazards.h"

namespace gcnregs::isa::terms {

template <Unit Wanted>
bool on(const Instruction& instruction) {
  return instruction.opcode().unit == Wanted;
}

template <Trait Wanted>
bool with(const Instruction& instruction) {
  return instruction.opcode().has(Wanted);
}

template <Property Wanted>
bool having(const Instruction& instruction) {
  return instruction.is(Wanted);
}

template <auto... Kinds>
bool either(const Instruction& instruction) {
  return (Kinds(instruction) || ...);
}

template <auto Kind, auto Exception>
bool except(const Instruction& instruction) {
  return Kind(instruction) && !Exception(instruction);
}

inline bool anything(const Instruction&) { return true; }
inline bool dpp(const Instruction& instruction) { return instruction.opcode().isDpp; }
inline bool readLane(const Instruction& instruction) {
  return instruction.operation() == Operation::ReadLane || with<Trait::ReadsFirstLane>(instruction);
}
inline bool laneAccess(const Instruction& instruction) {
  return readLane(instruction) || instruction.operation() == Operation::WriteLane;
}
inline bool setreg(const Instruction& instruction) {
  return instruction.operation() == Operation::SetHardwareRegister;
}
inline bool agprWrite(const Instruction& instruction) {
  return on<Unit::Vector>(instruction) && instruction.result().file == RegisterFile::Agpr;
}
inline bool agprRead(const Instruction& instruction) {
  return on<Unit::Vector>(instruction) &&
         instruction.source(0).registers.file == RegisterFile::Agpr;
}
inline bool memory(const Instruction& instruction) {
  return either<on<Unit::VectorMemory>, on<Unit::Lds>, on<Unit::Export>>(instruction);
}
inline bool xdl(const Instruction& instruction) {
  return on<Unit::Matrix>(instruction) && !with<Trait::HasF32Inputs>(instruction) &&
         !with<Trait::HasF64Inputs>(instruction);
}

inline bool scalarBufferLoad(const Instruction& instruction) {
  return on<Unit::ScalarMemory>(instruction) && instruction.opcode().space == Space::Buffer;
}
/// Whether the instruction is scalar arithmetic. LLVM never waits for the return address that a
/// call writes.
inline bool scalarArithmetic(const Instruction& instruction) {
  return on<Unit::Scalar>(instruction) && instruction.flow() == Flow::Next;
}
inline bool vccBranch(const Instruction& instruction) {
  const Condition condition = instruction.opcode().condition;
  return condition == Condition::Vccz || condition == Condition::Vccnz;
}
/// Whether the instruction is a vector load or store that a page fault may issue again.
inline bool replayedAccess(const Instruction& instruction) {
  const Opcode& opcode = instruction.opcode();
  return instruction.form->modes.replaysGroups &&
         (opcode.format == Format::Flat || opcode.format == Format::Buffer) &&
         (opcode.loads || opcode.stores) && !opcode.isAtomic;
}
/// Whether the instruction is an atomic that LLVM keeps out of the replay of other operations.
inline bool replayedAtomic(const Instruction& instruction) {
  return instruction.form->modes.replaysGroups && instruction.opcode().format == Format::Flat &&
         instruction.opcode().isAtomic;
}

/// Whether a buffer instruction has its `soffset` in a register. `soffset` is recognized as the
/// only explicit scalar operand that is a single register.
inline bool offsetInSgpr(const Instruction& instruction) {
  return instruction.opcode().format == Format::Buffer &&
         std::ranges::any_of(instruction.reads(), [](Operand operand) {
           return !operand.registers.isVector() && operand.registers.count == 1 &&
                  !operand.isImplicit;
         });
}

/// Whether the instruction is an `s_wait_alu` with 0 in all of these fields.
inline bool waitsForAlu(const Instruction& instruction, unsigned fields) {
  return instruction.opcode().waitKind == WaitKind::Alu && (instruction.immediate & fields) == 0;
}

/// Whether gfx12 finishes all earlier writes of SGPRs before it issues the instruction.
inline bool drainsSgprWrites(const Instruction& instruction) {
  return on<Unit::ScalarMemory>(instruction) ||
         (on<Unit::VectorMemory>(instruction) && instruction.opcode().format != Format::Flat);
}

/// The aligned pairs of registers that a range has a part of.
inline Registers wholePairsOf(Registers registers) {
  const auto first = static_cast<std::uint16_t>(registers.first & ~1U);
  return {registers.file, static_cast<std::uint8_t>(((registers.end() + 1) & ~1U) - first), first};
}

inline bool isScalarRegister(Registers registers) {
  return !registers.isVector() && !registers.contains(Special::Scc);
}
inline bool isVectorRegister(Registers registers) { return registers.isVector(); }
inline bool isVgpr(Registers registers) { return registers.file == RegisterFile::Vgpr; }
inline bool isSgpr(Registers registers) {
  return isScalarRegister(registers) && !registers.isExec() && !registers.contains(Special::M0);
}
inline bool isExec(Registers registers) { return registers.isExec(); }
inline bool isVcc(Registers registers) {
  return registers.overlaps(registersOf(Special::VccLo, 2));
}
inline bool isHalfOfVcc(Registers registers) { return isVcc(registers) && registers.count == 1; }
inline bool isM0(Registers registers) { return registers.contains(Special::M0); }
inline bool isVccOrExec(Registers registers) { return isVcc(registers) || isExec(registers); }

template <auto Kind>
bool writes(const Instruction&, const Operand& operand) {
  return operand.writes() && Kind(operand.registers);
}

template <auto Kind>
bool reads(const Instruction&, const Operand& operand) {
  return operand.access == Access::Read && Kind(operand.registers);
}

template <auto Kind>
bool touches(const Instruction&, const Operand& operand) {
  return operand.access != Access::Named && Kind(operand.registers);
}

inline bool readsOrMerges(const Instruction&, const Operand& operand) {
  return (operand.access == Access::Read || operand.access == Access::Merge) &&
         operand.registers.isVector();
}

inline bool laneSelect(const Instruction&, const Operand& operand) {
  return operand.role == Role::Source1 && isScalarRegister(operand.registers);
}

inline bool firstSource(const Instruction&, const Operand& operand) {
  return operand.role == Role::Source0 && operand.registers.isVector();
}

inline bool notFirstSource(const Instruction& instruction, const Operand& operand) {
  return operand.role != Role::Source0 && readsOrMerges(instruction, operand);
}

/// Whether the operand is read as a lane mask, with one bit for each lane: a carry-in, or the
/// condition of `v_cndmask_b32`.
inline bool laneMask(const Instruction& instruction, const Operand& operand) {
  if (!reads<isSgpr>(instruction, operand))
    return false;
  const bool hasCarry = instruction.form->writesEnd > 1 && instruction.result().count == 1;
  return operand.isImplicit || (operand.role == Role::Source2 &&
                                (hasCarry || instruction.operation() == Operation::Select));
}

inline bool scalarValue(const Instruction& instruction, const Operand& operand) {
  return reads<isSgpr>(instruction, operand) && !laneMask(instruction, operand);
}

inline bool wideData(const Instruction& instruction, const Operand& operand) {
  return operand.role == Role::Data && operand.registers.count > 2 &&
         instruction.opcode().space != Space::Image;
}

/// Whether the operand is the accumulator: the matrix C in A * B + C.
inline bool sum(const Instruction& instruction, const Operand& operand) {
  return reads<isVectorRegister>(instruction, operand) &&
         (with<Trait::IsSparse>(instruction) ? operand.isTied
                                             : operand.isTied || operand.role == Role::Source2);
}

/// Whether the operand is the matrix A or B in A * B + C, or an index or scale for A or B.
inline bool factor(const Instruction& instruction, const Operand& operand) {
  return reads<isVectorRegister>(instruction, operand) && !sum(instruction, operand);
}

inline bool resultOrSum(const Instruction& instruction, const Operand& operand) {
  return operand.writes() || sum(instruction, operand);
}

/// Whether an instruction fits one side of a hazard row, in its kind and, if the side tests
/// operands, in at least one operand.
inline bool matches(const HazardRow::Side& side, const Instruction& instruction) {
  return side.is(instruction) && (side.takes == nullptr ||
                                  std::ranges::any_of(instruction.operands(), [&](Operand operand) {
                                    return side.takes(instruction, operand);
                                  }));
}

} // namespace gcnregs::isa::terms
