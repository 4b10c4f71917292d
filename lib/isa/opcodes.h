#pragma once

#include "isa/instruction.h"

#include <bitset>
#include <string_view>

namespace gcnregs::isa {

/// How an opcode's results follow from its sources. Any number of these may apply.
enum class Trait : std::uint8_t {
  Accumulates,      ///< It reads its result, though LLVM does not say so.
  Merges,           ///< It keeps part of its result.
  Selects,          ///< Its result is its first or its second source.
  Blends,           ///< It takes some bits from each source, as its third says. One may be junk.
  MaskComesFirst,   ///< Or as its first says.
  PlaceComesSecond, ///< Or as its second says.
  ShiftsDown,       ///< Half of its 64-bit source may be junk.
  ZeroAbsorbs,
  OnesAbsorb,
  WritesSource, ///< What LLVM lists as its source is its result.
  ByHalves,     ///< Each half of its 64-bit result comes from that half of its sources.
  CarriesUp,    ///< The low half of its result does not depend on the high halves.
  PackedF32,    ///< `op_sel` and `op_sel_hi` pick the source's register for each half.
  PackedMove,   ///< `op_sel` picks a register from each source.
  Dual,         ///< Two instructions in one.
  FirstHalfSelects,
  SecondHalfSelects,
  Packed,        ///< In the VOP3P encoding, where `op_sel_hi` exists.
  CancelsItself, ///< With equal sources, its result rests on no more than a carry.
  And,
  AndNot,
  Or,
  Move,
  SavesExec, ///< `*_saveexec` and `*_wrexec`.
  IgnoresM0, ///< From gfx9 on, unless it reaches GDS.
  NeedsM0,   ///< In spite of that.
  WritesAnyVgpr,
  WritesAnySgpr,
  Memory,
  Buffer,
  Shuffles, ///< It is encoded as a memory instruction, but only moves data between lanes.
  Traps,
  BranchesIfNoLanes,
  SetsHardwareRegister,
  HasConstant, ///< A constant always follows it.
  Count,
};

/// What LLVM's instruction descriptions leave out or get wrong about an opcode.
struct OpcodeFacts {
  Flow flow = Flow::Next;
  Operation operation = Operation::Other;
  bool indexesRegisters = false; ///< It, or code after it, adds a run-time index to registers.
  bool usesFlatScratch = false;
  bool isImage = false;
  bool isPrefix = false;  ///< Its encoding is also the start of a longer instruction.
  bool addsToPc = false;  ///< Its source is a displacement.
  bool hasSimm16 = false; ///< Its constant is a signed 16-bit field.
  bool isCompare = false; ///< A vector compare.
  std::bitset<static_cast<size_t>(Trait::Count)> traits = {};

  [[nodiscard]] bool has(Trait trait) const { return traits[static_cast<size_t>(trait)]; }
};

/// `name` is LLVM's name for the opcode, such as "S_GETPC_B64_vi".
OpcodeFacts factsOf(std::string_view name);

} // namespace gcnregs::isa
