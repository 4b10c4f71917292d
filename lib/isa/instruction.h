#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace gcnregs::isa {

enum class RegisterFile : std::uint8_t { Vgpr, Agpr, Sgpr, Ttmp, Special };

/// The 32-bit registers of `RegisterFile::Special`.
enum class Special : std::uint8_t {
  VccLo,
  VccHi,
  ExecLo,
  ExecHi,
  FlatScratchLo,
  FlatScratchHi,
  XnackMaskLo,
  XnackMaskHi,
  M0,
  Scc,
};

/// Consecutive 32-bit registers. A count of 0 means none.
struct Registers {
  RegisterFile file = RegisterFile::Special;
  std::uint8_t count = 0;
  std::uint16_t first = 0;

  [[nodiscard]] unsigned end() const { return first + count; }
  [[nodiscard]] bool contains(Special special) const {
    const auto index = static_cast<unsigned>(special);
    return file == RegisterFile::Special && index >= first && index < end();
  }
  bool operator==(const Registers&) const = default;
};

constexpr Registers registersOf(Special first, std::uint8_t count = 1) {
  return {RegisterFile::Special, count, static_cast<std::uint16_t>(first)};
}

/// "v8", "a0", "vcc_lo".
std::string registerName(RegisterFile file, unsigned index);

/// "v8", "s[4:5]", "vcc".
std::string nameOf(Registers registers);

enum class Access : std::uint8_t {
  Read,
  Write,
  Merge, ///< Some lanes or bits are written, and the rest are kept.
  Named, ///< Neither read nor written, such as the half of a pair that `op_sel` passes over.
};

/// What a read is for. Any but `Value` has an effect outside the registers.
enum class Use : std::uint8_t { Value, Address, StoredData, Branch, Argument };

struct Operand {
  static constexpr std::uint8_t kNoSlot = 0xff;
  static constexpr std::uint8_t kLow = 1;
  static constexpr std::uint8_t kHigh = 2;
  static constexpr std::uint8_t kBoth = kLow | kHigh;
  static constexpr std::uint8_t kChooses = 4; ///< It says which inputs a blend takes.

  Registers registers;
  Access access = Access::Read;
  Use use = Use::Value;
  /// A result depends on the reads that share a bit with it. The halves of a 64-bit or dual
  /// instruction have one each.
  std::uint8_t flows = kBoth;
  std::uint8_t bankSlot = kNoSlot; ///< Which field of `s_set_vgpr_msb` extends its number.

  [[nodiscard]] bool writes() const { return access == Access::Write || access == Access::Merge; }
};

enum class Memory : std::uint8_t { None, Scratch, Buffer, Other };

enum class ExecChange : std::uint8_t {
  None,
  Narrows,  ///< It can only turn lanes off.
  Restores, ///< It turns on lanes of the mask in the first source.
  Fills,    ///< It turns all lanes on.
  Other,
};

enum class Flow : std::uint8_t {
  Next,
  Branch,            ///< To `Instruction::displacement`.
  ConditionalBranch, ///< There, or on.
  Call,              ///< There, with the return address as its result.
  IndirectCall,      ///< To the first source, with the return address as its result.
  IndirectJump,      ///< To the first source. This is also how functions return.
  ComputedJump,      ///< To a place that is not tracked.
  End,
  Padding, ///< `s_code_end`: not an instruction, and not meant to be reached.
};

/// The operations that code builds addresses with.
enum class Operation : std::uint8_t {
  Other,
  GetPc,
  Move,
  Add,       ///< SCC becomes the carry.
  AddCarry,  ///< And SCC is added.
  AddSigned, ///< SCC does not become the carry.
  Subtract,
  SubtractBorrow,
  And,
  ShiftRight,
  SignExtend16,
  ScalarLoad, ///< From the first source, plus the second and `Instruction::displacement`.
  WriteLane,  ///< The first source, into the lane that the second gives.
  ReadLane,
  SetVgprBanks, ///< `s_set_vgpr_msb`; the first source is the new setting.
};

/// An input of an `Operation` or of an indirect transfer.
struct Source {
  Registers registers;
  bool isConstant = false;
  std::int64_t constant = 0;
};

/// What a run of instructions references. Joining these is all that counting takes.
struct Footprint {
  std::uint16_t vgprs = 0; ///< The highest register, plus one.
  std::uint16_t agprs = 0;
  std::uint8_t sgprs = 0;
  bool vcc = false;
  bool flatScratch = false;
  bool xnackMask = false;
  bool lowerBound = false; ///< Registers may be touched that are not named.

  void add(const Footprint& other) {
    vgprs = std::max(vgprs, other.vgprs);
    agprs = std::max(agprs, other.agprs);
    sgprs = std::max(sgprs, other.sgprs);
    vcc |= other.vcc;
    flatScratch |= other.flatScratch;
    xnackMask |= other.xnackMask;
    lowerBound |= other.lowerBound;
  }
  void add(Registers registers);
};

/// A decoded instruction. It does not depend on its address, so equal encodings share one.
struct Instruction {
  std::uint8_t size = 0; ///< In bytes. 0 if not even the length is known.
  bool understood = false;
  Flow flow = Flow::Next;
  Operation operation = Operation::Other;
  Memory memory = Memory::None; ///< For a buffer, the first source is its resource.
  ExecChange execChange = ExecChange::None;
  /// 32 or 64 if it names that much of EXEC, as code does that is written for one wave size.
  std::uint8_t maskWidth = 0;
  bool masksLanes : 1 = false;    ///< It computes EXEC or VCC at that width.
  bool savesExec : 1 = false;     ///< Its result is a mask of lanes that are on now.
  bool blends : 1 = false;        ///< A result is of use as soon as one of its inputs is.
  bool replacesValue : 1 = false; ///< Its `Merge` keeps only lanes that have no source lane.
  bool stores : 1 = false;
  bool traps : 1 = false;
  bool branchesIfNoLanes : 1 = false;
  bool writesAnyVgpr : 1 = false; ///< It, or code after it, writes at a run-time index.
  bool writesAnySgpr : 1 = false;
  Footprint footprint;
  Registers result;                  ///< The first one that it names.
  std::span<const Operand> operands; ///< Without the implicit read of EXEC.
  std::int64_t displacement = 0;     ///< In bytes; for a branch, from the instruction's end.
  std::array<Source, 2> sources;
};

/// The setting of `s_set_vgpr_msb`: two more bits of VGPR number for each of four operand slots.
using VgprBanks = std::uint8_t;

} // namespace gcnregs::isa
