#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace gcnregs::isa {

struct Formula;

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
  Branch,            ///< Jumps to `Instruction::target`.
  ConditionalBranch, ///< Jumps to `Instruction::target` or falls through.
  Call,              ///< Calls `Instruction::target`. The result is the return address.
  IndirectCall,      ///< Calls the address in the first source. The result is the return address.
  /// Jumps to the address in the first source. This is also how functions return.
  IndirectJump,
  ComputedJump, ///< Jumps to an address that is not tracked.
  End,
  Padding, ///< `s_code_end`, which is no instruction and is not meant to be reached.
};

/// When a conditional branch is taken. Opposite conditions differ in the lowest bit.
enum class Condition : std::uint8_t { Scc0, Scc1, Vccz, Vccnz, Execz, Execnz, Other };

constexpr bool testsExec(Condition condition) {
  return condition == Condition::Execz || condition == Condition::Execnz;
}
constexpr bool testsVcc(Condition condition) {
  return condition == Condition::Vccz || condition == Condition::Vccnz;
}

constexpr bool areOpposite(Condition left, Condition right) {
  return (static_cast<unsigned>(left) ^ static_cast<unsigned>(right)) == 1;
}

/// What an instruction computes, for the operations that some analysis models. The operation is as
/// wide as the instruction's result.
enum class Operation : std::uint8_t {
  Other,
  GetPc,
  Move,
  Select,    ///< The result is either the first or the second source.
  Add,       ///< A scalar add that sets SCC to the carry.
  AddCarry,  ///< A scalar add that takes SCC as its carry-in.
  AddSigned, ///< A scalar add that does not set SCC to the carry.
  Subtract,
  SubtractBorrow,
  Absolute,
  Multiply,     ///< The low half of the product.
  MultiplyHigh, ///< The high half of the product.
  And,
  AndNot,
  Or,
  OrNot,
  Xor,
  Xnor,
  Not,
  BitOp3, ///< Any function of three bits, given by `Form::truthTable`.
  ShiftLeft,
  ShiftRight,
  ShiftRightSigned,
  ExtractBits, ///< An unsigned bit-field extract.
  SignExtend16,
  WriteLane, ///< Writes the first source to the lane that the second source selects.
  ReadLane,
  SetVgprBanks, ///< `s_set_vgpr_msb`. The first source is the new setting.
  SetHardwareRegister,
};

/// The relation that a scalar integer compare tests. Each value is a mask of the outcomes (`Less`,
/// `Equal`, `Greater`) on which the compare sets SCC.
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
  Loads, ///< `Loads` to `Stores` are in the same order as in `Counter`.
  Samples,
  Bvh,
  Lds,
  Scalars,
  Exports,
  Async,
  Tensors,
  Translations,
  Stores,
  Combined, ///< `s_waitcnt`
  LoadsAndLds,
  StoresAndLds,
  Idle,
  Alu, ///< `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`.
  Nop,
};

// The fields of `s_wait_alu`. Each counts unfinished work of one kind.
constexpr std::uint16_t kSaSdst = 0x0001; ///< Scalar writes of SGPRs.
constexpr std::uint16_t kVaVcc = 0x0002;  ///< VALU writes of VCC.
constexpr std::uint16_t kVmVsrc = 0x001c; ///< Memory instructions that have not read their VGPRs.
constexpr std::uint16_t kVaSdst = 0x0e00; ///< VALU writes of other SGPRs.
constexpr std::uint16_t kVaVdst = 0xf000; ///< VALU writes of VGPRs.

/// Facts about an opcode that LLVM's tables leave out or get wrong. An opcode may have any number
/// of traits.
enum class Trait : std::uint8_t {
  Accumulates,    ///< Reads its result register, though LLVM does not say so.
  Merges,         ///< Preserves part of the old value of its result register.
  WritesSource,   ///< Writes the operand that LLVM lists as a source.
  Compares,       ///< A vector compare.
  IgnoresSources, ///< A compare that is always true or always false.
  AddsWords,      ///< A 32-bit integer addition or subtraction that takes no carry.
  AddsPairs,      ///< An addition of 64-bit integers in one instruction.
  MakesCarry, ///< An unsigned addition or subtraction that writes its carry to SCC or to a mask.
  TakesCarry,
  Multiplies24,      ///< A multiplication of the low 24 bits of its first two sources.
  HasOwnFormat,      ///< A typed buffer instruction, which ignores the format in its resource.
  IndexesBuffer,     ///< A buffer instruction that takes the index of a record in a VGPR.
  HasWordTruthTable, ///< `v_bitop3_b32`, whose `Form::truthTable` holds for all 32 bits.
  FindsEqualFloats,  ///< A compare of floats for equality, which seldom holds.
  /// If both sources are the same register, the result depends on at most a carry-in.
  CancelsItself,
  Subtracts,        ///< An integer subtraction, whose result may be negative.
  ReadsTwice,       ///< Normally takes the same register as two sources, like `v_div_scale`.
  Blends,           ///< Takes bits from each source. By default the third source selects them.
  FirstChooses,     ///< A blend whose first source selects the bits.
  SecondChooses,    ///< A blend whose second source selects the bits.
  AmountComesFirst, ///< A shift with the amount as its first source, such as `v_lshlrev_b32`.
  CarriesUp,        ///< The result's low half does not depend on the sources' high halves.
  PackedF32,        ///< `op_sel` and `op_sel_hi` pick each source's register for each half.
  PackedMove,       ///< `op_sel` picks one register from each source.
  SecondSelects,    ///< A dual instruction whose second half is `v_cndmask_b32`.
  SavesExec,        ///< A `*_saveexec` or `*_wrexec` instruction.
  NeedsM0,          ///< An LDS instruction that reads M0 in every generation.
  /// Adds a run-time index to register numbers, or makes the following code do so.
  IndexesRegisters,
  WritesAnyVgpr, ///< A run-time index may select the VGPR that is written.
  WritesAnySgpr, ///< A run-time index may select the SGPR that is written.
  MovesBlock,    ///< Loads or stores a block of 32 VGPRs, with M0 as the mask of registers.
  Traps,
  AddsToPc,    ///< Jumps by the distance that its source gives.
  HasConstant, ///< The encoding always ends in a constant word, as in `v_fmaak_f32`.
  IsPrefix,    ///< The opcode's encoding is also the start of a longer instruction.
  IsSigned,    ///< A scalar compare of signed numbers.
  /// Compares one bit of the first source with 0. The second source is the bit's index.
  TestsBit,
  LoadsToLds,
  StoresFromLds,
  CopiesTwoWords, ///< A copy to or from LDS that moves two words for each lane.
  CopiesThreeWords,
  CopiesFourWords,
  AddressesByLane, ///< An LDS instruction whose address is M0 plus four bytes for each lane.
  /// Accesses LDS in a way that lds_access.h does not describe, such as at an address that depends
  /// on the data.
  HasOtherLdsAddress,
  TransposesLds, ///< An LDS read that hands each lane data from the addresses of other lanes.
  EndsIndexing,  ///< Ends the mode in which a run-time index is added to the numbers of VGPRs.
  Samples,
  TracesRay,
  IsAsync,
  MovesTensor,
  CountsAsLoad, ///< A cache-control instruction that increments the load counter.
  /// A scalar instruction whose result arrives asynchronously, like a scalar load's.
  ReturnsLate,
  LoadsParameter, ///< An LDS read that is counted by expcnt.
  Interpolates,   ///< An interpolation whose bits 10:8 encode a wait for expcnt.
  MovesLowHalf,   ///< Loads or stores at most the low half of a VGPR.
  MovesHighHalf,
  MovesByte,      ///< Loads or stores one byte for each lane.
  MovesShort,     ///< Loads or stores two bytes for each lane.
  SignalsBarrier, ///< Tells the other waves that this one has arrived at a barrier.
  WaitsAtBarrier, ///< Blocks until the other waves have arrived. `s_barrier` does both.
  ArrivesAsync,   ///< `ds_atomic_async_barrier_arrive_b64`.
  Prefetches,     ///< Only warms a cache, so a wrong address does no harm.
  PrefetchesCode,
  ReturnsFromTrap,
  SetsDenormMode,
  SetsPriority,
  SkipsVectors, ///< `s_setvskip`, after which vector instructions may do nothing.
  IsFloatAtomic,
  IsDouble, ///< A VALU instruction that computes with f64.
  IsDoubleFma,
  IsWideMad,      ///< `v_mad_u64_u32` or `v_mad_i64_i32`.
  ForwardsAlways, ///< Its result counts as moved into a part of the register, whatever `op_sel`
                  ///< says.
  StartsClause,
  DelaysAlu,
  SendsMessage,
  UsesM0Early, ///< Reads M0 too early to see a scalar write by the preceding instruction.
  GetsHardwareRegister,
  ReadsFirstLane,
  PermutesLanes,
  SwapsLanes,
  ReadsVccEarly, ///< Marks `v_div_fmas`, which must not read VCC right after a VALU write.
  IsVectorNop,
  IsTranscendental,
  IsDot,
  HasF32Inputs, ///< A matrix instruction with f32 inputs, which does not run on the XDL units.
  HasF64Inputs,
  HasIntegerInputs,   ///< A WMMA instruction with integer factors.
  HasByteFloatInputs, ///< A WMMA instruction with fp8 or bf8 factors.
  ChoosesFormats,     ///< A WMMA instruction whose operands choose between fp8, fp6 and fp4.
  IsScaled, ///< A WMMA instruction that is issued as two, the first of which loads the scales.
  IsSparse,
  HasTwoOffsets, ///< Accesses LDS at two offsets, which are in units of elements.
  HasStride64,   ///< The two LDS offsets are in units of 64 elements.
  AllowsOddTuple,
  Count,
};

/// The facts that hold for every instruction with a given LLVM opcode.
struct Opcode {
  std::string_view name; ///< LLVM's name for the opcode, such as "S_GETPC_B64_vi".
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
  /// True if the instruction acts only on active lanes. This implicit read of EXEC is not listed
  /// among the operands.
  bool readsExec = false;

  std::bitset<static_cast<size_t>(Trait::Count)> traits = {};
  /// What the opcode computes, or null if that is not modelled. Only a dual instruction has a
  /// second formula, which is that of its second operation.
  std::array<const Formula*, 2> formulas = {};

  [[nodiscard]] bool has(Trait trait) const { return traits[static_cast<size_t>(trait)]; }
  void set(Trait trait, bool value) { traits[static_cast<size_t>(trait)] = value; }
  /// Whether the opcode loads 16 bits into one half of a register, and keeps the other half.
  [[nodiscard]] bool loadsHalf() const {
    return has(Trait::Merges) && (has(Trait::MovesLowHalf) || has(Trait::MovesHighHalf));
  }
  [[nodiscard]] bool isScalarLoad() const {
    return unit == Unit::ScalarMemory && space == Space::Global && loads && !stores;
  }
};

/// LLVM's pseudo opcode for opcode `number`. A pseudo opcode identifies an instruction apart from
/// its encoding, and is the same in all generations even if the mnemonic changes. Returns `number`
/// itself if LLVM has no pseudo opcode for it.
unsigned pseudoOpcodeOf(unsigned number);

/// The name by which opcode_names.cpp knows the opcode with this number in LLVM.
std::string stemOfOpcode(unsigned number);

/// The facts about the opcode with this number in LLVM. All processors share one record for each
/// opcode, so its address identifies the opcode.
const Opcode& opcodeOf(unsigned number);

} // namespace gcnregs::isa
