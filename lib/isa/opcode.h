#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>

namespace llvm {
class MCSubtargetInfo;
} // namespace llvm

namespace gcnregs::isa {

/// The part of a compute unit that an instruction is issued to.
enum class Unit : std::uint8_t { Scalar, Vector, Matrix, ScalarMemory, VectorMemory, Lds, Export };

/// The encoding families of the ISA manuals. DPP and SDWA extend one of the vector families.
enum class Format : std::uint8_t {
  Other,
  Sop1,
  Sop2,
  Sopc,
  Sopk,
  Sopp,
  Smem,
  Vop1,
  Vop2,
  Vopc,
  Vop3,
  Vop3p,
  Vopd,
  Ds,
  Flat,
  Buffer,
  Image,
  Export,
};

/// What an instruction's address refers to. A scalar load reads `Global` or `Buffer`.
enum class Space : std::uint8_t { None, Global, Scratch, Flat, Lds, Buffer, Image, Export };

enum class Flow : std::uint8_t {
  Next,
  Branch,            ///< To `Instruction::target`.
  ConditionalBranch, ///< To that target, or to the next instruction.
  Call,              ///< To that target. Its result is the return address.
  IndirectCall,      ///< To the address in its first source. Its result is the return address.
  IndirectJump,      ///< To the address in its first source. This is also how functions return.
  ComputedJump,      ///< To a place that is not tracked.
  End,
  Padding, ///< `s_code_end`, which is no instruction and is not meant to be reached.
};

/// When a conditional branch is taken. Opposite conditions differ in the lowest bit.
enum class Condition : std::uint8_t { Scc0, Scc1, Vccz, Vccnz, Execz, Execnz, Other };

constexpr bool areOpposite(Condition left, Condition right) {
  return (static_cast<unsigned>(left) ^ static_cast<unsigned>(right)) == 1;
}

/// What an instruction computes, as far as an analysis follows it. The width is its result's.
enum class Operation : std::uint8_t {
  Other,
  GetPc,
  Move,
  Select,    ///< The result is its first or its second source.
  Add,       ///< Scalar, and SCC becomes the carry.
  AddCarry,  ///< Scalar, and SCC is added.
  AddSigned, ///< Scalar, and SCC does not become the carry.
  Subtract,
  SubtractBorrow,
  Absolute,
  Multiply,
  CompareAtLeast, ///< Signed, into SCC.
  And,
  AndNot,
  Or,
  OrNot,
  Xor, ///< With or without inverting the result.
  Not,
  BitOp3, ///< Any function of three bits, given by `Form::truthTable`.
  ShiftLeft,
  ShiftRight,
  ShiftRightSigned,
  ExtractBits, ///< Unsigned.
  SignExtend16,
  WriteLane, ///< The first source goes into the lane that the second gives.
  ReadLane,
  SetVgprBanks, ///< `s_set_vgpr_msb`. The first source is the new setting.
  SetHardwareRegister,
};

/// For a scalar compare of integers, the outcomes on which it sets SCC, as bits.
enum class Relation : std::uint8_t {
  None,
  Less,
  Equal,
  AtMost,
  Greater,
  Unequal,
  AtLeast,
};

/// What an instruction that only waits is waiting for.
enum class WaitKind : std::uint8_t {
  None,
  Loads, ///< This and the next seven are in the order of `Counter`.
  Samples,
  Bvh,
  Lds,
  Scalars,
  Exports,
  Async,
  Tensors,
  Combined, ///< `s_waitcnt`
  LoadsAndLds,
  StoresAndLds,
  Idle,
  Stores,
  Alu, ///< `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`.
  Nop,
};

/// What LLVM's tables leave out or get wrong. An opcode may have any number of these.
enum class Trait : std::uint8_t {
  Accumulates,      ///< It reads its result, though LLVM does not say so.
  Merges,           ///< It keeps part of its result.
  WritesSource,     ///< What LLVM lists as its source is its result.
  Compares,         ///< It is a vector compare.
  IgnoresSources,   ///< It is a compare that is always true or always false.
  CancelsItself,    ///< With two equal sources, its result rests on no more than a carry.
  Blends,           ///< It takes some bits from each source, as its third source says.
  FirstChooses,     ///< It is a blend whose first source says which bits it takes.
  SecondChooses,    ///< It is a blend whose second source says which bits it takes.
  AmountComesFirst, ///< It is a shift with reversed sources, such as `v_lshlrev_b32`.
  CarriesUp,        ///< The low half of its result does not depend on high halves.
  PackedF32,        ///< `op_sel` and `op_sel_hi` pick each source's register for each half.
  PackedMove,       ///< `op_sel` picks one register from each source.
  SecondSelects,    ///< It is a dual instruction whose second half is `v_cndmask_b32`.
  SavesExec,        ///< It is a `*_saveexec` or a `*_wrexec`.
  NeedsM0,          ///< It is an LDS instruction that reads M0 in every generation.
  IndexesRegisters, ///< It, or the code after it, adds a run-time index to register numbers.
  WritesAnyVgpr,    ///< That index may pick the VGPR that is written.
  WritesAnySgpr,    ///< That index may pick the SGPR that is written.
  MovesBlock,       ///< It loads or stores those of 32 VGPRs that M0 has a bit for.
  Traps,
  AddsToPc,    ///< Its source is the distance that it jumps.
  HasConstant, ///< A constant always follows it, as in `v_fmaak_f32`.
  IsPrefix,    ///< Its encoding is also the start of a longer instruction.
  IsSigned,    ///< It is a scalar compare of signed numbers.
  TestsBit,    ///< It compares with 0 the bit of its first source that the second gives.
  LoadsToLds,
  Samples,
  TracesRay,
  IsAsync,
  MovesTensor,
  CountsAsLoad,   ///< It controls a cache, and yet raises the counter of loads.
  ReturnsLate,    ///< It is a scalar instruction whose result comes as that of a load does.
  LoadsParameter, ///< It reads LDS under expcnt.
  Interpolates,   ///< Its bits 10:8 are a wait for expcnt.
  MovesLowHalf,   ///< It loads or stores no more than the low half of a VGPR.
  MovesHighHalf,
  IsBarrier,
  StartsClause,
  DelaysAlu,
  SendsMessage,
  UsesM0Early, ///< It reads M0 before a scalar write just ahead of it has landed.
  GetsHardwareRegister,
  ReadsFirstLane,
  PermutesLanes,
  SwapsLanes,
  ReadsVccEarly, ///< It is `v_div_fmas`.
  IsVectorNop,
  IsTranscendental,
  IsDot,
  HasF32Inputs, ///< It is a matrix instruction that does not run on the XDL units.
  HasF64Inputs,
  IsSparse,
  HasTwoOffsets, ///< It accesses LDS twice, at offsets that count elements.
  HasStride64,   ///< Those offsets count rows of 64 elements.
  AllowsOddTuple,
  Count,
};

/// All that holds for every instruction of one of LLVM's opcodes.
struct Opcode {
  std::string_view name; ///< LLVM's, such as "S_GETPC_B64_vi".
  Unit unit = Unit::Scalar;
  Format format = Format::Other;
  Space space = Space::None;
  Flow flow = Flow::Next;
  Condition condition = Condition::Other;
  Operation operation = Operation::Other;
  Relation relation = Relation::None;
  WaitKind waitKind = WaitKind::None;
  bool loads = false;
  bool stores = false;
  bool isAtomic = false;
  bool isReturningAtomic = false;
  bool isDpp = false;
  bool isSdwa = false;
  bool readsExec = false; ///< It works only on the lanes that are on. No operand stands for that.
  /// For a matrix instruction, its latency in LLVM's scheduling model, which on CDNA counts passes.
  /// It is 0 where that depends on the operands.
  std::uint8_t matrixPasses = 0;
  std::bitset<static_cast<size_t>(Trait::Count)> traits = {};

  [[nodiscard]] bool has(Trait trait) const { return traits[static_cast<size_t>(trait)]; }
  [[nodiscard]] bool isScalarLoad() const {
    return unit == Unit::ScalarMemory && space == Space::Global && loads && !stores;
  }
};

/// `number` is LLVM's.
Opcode describeOpcode(unsigned number, const llvm::MCSubtargetInfo& subtarget);

} // namespace gcnregs::isa
