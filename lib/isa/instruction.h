#pragma once

// The decoded instruction that the analyses work on. To keep decoding fast and instructions small,
// most facts live in a `Form`, which is shared by all instructions that differ only in register
// numbers and one immediate. An `Instruction` holds a pointer to its form, its offset, and those
// numbers. Its accessors add the numbers to the form's operands on demand.

#include "isa/opcode.h"
#include "isa/registers.h"
#include "model/code.h"

#include <array>
#include <span>

namespace gcnregs::isa {

enum class Access : std::uint8_t {
  Write,
  Merge, ///< Some lanes or bits are written, and the rest are kept.
  Read,
  Named, ///< The register is encoded but not accessed, like an export's `off`.
};

enum class Role : std::uint8_t {
  Source0,
  Source1,
  Source2,
  Result,
  Address, ///< Any part of an address, such as an offset or a buffer's resource.
  Data,    ///< The value that is stored or exported.
  Other,
};

/// A register operand as the hardware accesses it: the whole tuple, whether or not the assembly
/// text names the registers.
struct Operand {
  static constexpr std::uint8_t kNoField = 7;
  static constexpr std::uint8_t kNoSlot = 4;

  Registers registers;
  Access access = Access::Read;
  Role role = Role::Other;
  Half half : 2 = Half::None;    ///< The 16-bit half that is named, as in v1.h.
  Half skipped : 2 = Half::None; ///< The register of a pair that `op_sel` passes over.
  bool isImplicit : 1 = false;
  bool isTied : 1 = false; ///< True for a source that reads the old value of a result.
  /// True if the operand belongs to the second operation of a dual instruction.
  bool isInSecond : 1 = false;
  /// For an operand in a `Form`, the index of the entry of `Instruction::numbers` that is added to
  /// the operand's first register number.
  std::uint8_t field : 3 = kNoField;
  /// Which pair of bits of `s_set_vgpr_msb` extends the operand's register number.
  std::uint8_t bankSlot : 3 = kNoSlot;

  [[nodiscard]] bool writes() const { return access <= Access::Merge; }
  /// The registers really accessed: the tuple without a register that `op_sel` skips.
  [[nodiscard]] Registers accessed() const {
    return {registers.file,
            static_cast<std::uint8_t>(registers.count - (skipped != Half::None ? 1 : 0)),
            static_cast<std::uint16_t>(registers.first + (skipped == Half::Low ? 1 : 0))};
  }
};

enum class ExecChange : std::uint8_t {
  None,
  Narrows,  ///< The instruction can only turn lanes off.
  Restores, ///< The instruction turns on lanes of `Instruction::restoredMask`.
  Other,
};

/// Facts about an instruction, kept as bits so that they can be ORed over a function to ask whether
/// any of its instructions has a property.
enum class Property : std::uint8_t {
  NotUnderstood,
  IndexesRegisters,
  HidesAddressSize, ///< Before gfx10, an image instruction does not encode how many VGPRs it reads.
  AccessesScratch,
  AccessesBuffer,
  WritesFlatScratch,
  WritesScalar,
  NamesVcc,
  NamesFlatScratch,
  NamesXnackMask,
  NamesHighLanes, ///< The instruction names the high half of EXEC.
  MasksLanes32,   ///< The instruction computes EXEC or VCC from a 32-bit EXEC, as wave32 code does.
  MasksLanes64,
  ComparesLanes,
  SavesExec, ///< The result is a mask of currently active lanes.
  /// A DPP instruction that keeps the old result only in lanes that have no source lane.
  KeepsMissingLanes,
  MovesResult,   ///< `dst_sel` or `op_sel` puts the result into a part of the register.
  ReadsZeroFlag, ///< The instruction has `vccz` or `execz` as a source.
  UsesGds,
  AccessesLds, ///< A `ds_*` instruction that accesses LDS at the address in a VGPR.
  TouchesLds,  ///< Any instruction that is sure to read or write LDS, copies to and from LDS too.
  IsBarrier,   ///< The instruction signals a barrier, waits at one, or does both.
  /// A modifier such as `clamp`, `neg` or DPP makes the result differ from the opcode's formula.
  ModifiesFormula,
  /// Before gfx9, the instruction sets M0, which bounds LDS accesses, to a constant that may be
  /// below the size of LDS.
  BoundsLds,
  ScalesOffset, ///< A scalar load whose SGPR offset is scaled by the size of the load.
  Waits,        ///< The instruction waits on a counter of memory operations.
  ChangesExec,
  /// The instruction reads where scratch lies in the flat address space. Code does this to test
  /// whether a generic pointer points to scratch.
  ReadsScratchAperture,
  /// The instruction reads where LDS lies in the flat address space, from `src_shared_base` or from
  /// the hardware register SH_MEM_BASES.
  ReadsSharedAperture,
  SkipsVectors,
  IsLegacyWait, ///< The instruction is `s_waitcnt` on gfx12, where that waits for everything.
  Count,
};

using Properties = std::uint32_t;
static_assert(static_cast<unsigned>(Property::Count) <= 32);

constexpr Properties maskOf(Property property) { return 1U << static_cast<unsigned>(property); }

/// A register or a constant that an instruction takes in.
struct Source {
  Registers registers;
  bool isConstant = false;
  std::int64_t constant = 0;
};

/// The settings of a wave that change what its instructions mean. Earlier instructions choose them.
struct WaveModes {
  /// The setting of `s_set_vgpr_msb`: two more bits of VGPR number for each of four operand slots.
  std::uint8_t banks = 0;
  /// Expert scheduling mode, in which the hardware keeps no order between VALU and memory
  /// instructions.
  bool isExpert = false;
  /// Bit 25 of MODE on gfx1250. After a page fault, any operation whose address has not been
  /// translated yet is issued again, and reads its registers again.
  bool replaysGroups = false;

  auto operator<=>(const WaveModes&) const = default;
};

/// The description shared by all instructions that differ only in register numbers and in one
/// immediate. Most code consists of few forms, so LLVM has to decode few instructions. The
/// members that most analyses read come first, and fill two of the host's cache lines.
struct alignas(64) Form {
  struct SourcePlan {
    enum class Kind : std::uint8_t { None, Operand, Constant, Literal, SignedImmediate };
    Kind kind = Kind::None;
    std::uint8_t operand = 0;
    /// For a packed source, bit 0 holds its `op_sel` and bit 1 its `op_sel_hi`.
    std::uint8_t selectors = 0;
    /// The part of the source that SDWA selects, as its first bit and its number of bits.
    std::uint8_t firstBit = 0;
    std::uint8_t bits = 32;
    std::int64_t constant = 0;
  };

  /// An operand as a first slot and a mask of the slots from there on, precomputed for
  /// `namesAnyOf`. An unused probe has a mask of 0.
  struct Probe {
    std::uint32_t mask = 0;
    std::uint16_t slot = 0;
    std::uint8_t field = Operand::kNoField;
  };

  /// How far the operands reach if all of `Instruction::numbers` are 0, for `RegisterTally`.
  struct Reach {
    using Ends = std::array<std::int16_t, 8>;

    /// For the VGPRs, the AGPRs and the SGPRs, the end of the operands of each field.
    std::array<Ends, 3> ends = {};
    std::array<std::uint8_t, 8> tuples = {}; ///< 1 for each field with a tuple of vector registers.
    bool hasOddTuple = false;
  };

  const Opcode* opcode = nullptr;
  /// The operands, sorted into writes, reads, and those only named. An explicit result is first.
  const Operand* operands = nullptr;
  Properties properties = 0;
  std::uint8_t size = 0; ///< The length in bytes, or 0 if the length is unknown.
  std::uint8_t writesEnd = 0;
  std::uint8_t readsEnd = 0;
  std::uint8_t operandCount = 0;
  Flow flow = Flow::Next;
  Operation operation = Operation::Other;
  ExecChange execChange = ExecChange::None;
  bool hasResult = false;
  bool hasImmediate = false; ///< Each instruction adds its own immediate to `displacement`.
  std::uint8_t truthTable = 0;
  /// For a parameter load, bits 23:16 of its encoding. Those hold its own waits: the count for
  /// va_vdst in the low four, and from gfx12 on the one for vm_vsrc in the highest.
  std::uint8_t parameterWaits = 0;
  std::uint8_t matrixPasses = 0;
  /// For an access to memory, the bytes that each lane loads or stores at one address.
  std::uint8_t accessBytes = 0;
  /// A bit for each `Queue` that the instruction enters, and that counts it until it has completed.
  std::uint16_t queues = 0;
  WaveModes modes = {}; ///< The modes under which the instruction runs.
  /// `queues`, and the queues that the instruction enters because of its modes.
  std::uint32_t allQueues = 0;
  std::uint32_t drainedQueues = 0; ///< The queues that the hardware empties before it issues this.
  std::uint32_t loneHazards =
      0; ///< A bit for each row of lone_hazards.cpp that the form may break.
  /// An upper bound on the distance needed by any hazard that the instruction starts.
  std::uint8_t hazardReach = 0;
  /// A bit for each operand that is involved in a hazard that the instruction starts.
  std::uint16_t hazardOperands = 0;
  /// A bit for each `Hazard` in which this form can be the first instruction (`startsHazards`) or
  /// the second (`endsHazards`).
  std::uint64_t startsHazards = 0;
  std::uint64_t endsHazards = 0;
  std::array<Probe, 4> probes = {};      ///< The probes of the first four operands.
  std::array<Probe, 2> writeProbes = {}; ///< The probes of the first two written operands.
  /// The constant byte offset of a memory access, or the jump distance of `s_add_pc_i64`.
  std::int64_t displacement = 0;
  Reach reach = {};
  /// Where `Instruction::source` finds each source. The sources of a scalar load are its base and
  /// offset, and the source of a buffer instruction is its resource.
  std::array<SourcePlan, 3> sources = {};
  /// For a dual instruction, the two sources of its second operation. It is null for any other.
  const SourcePlan* secondSources = nullptr;
  /// The probes of the sources. A source that is no register has a slot of its own, past the last.
  std::array<Probe, 3> sourceProbes = {
      {{.slot = kSlotCount}, {.slot = kSlotCount + 1}, {.slot = kSlotCount + 2}}};
};

/// A decoded instruction and its offset in the code.
struct Instruction {
  using Numbers = std::array<std::uint8_t, 8>;

  /// A range over a form's operands that adds one instruction's register numbers to them.
  class Operands {
  public:
    struct Iterator {
      using value_type = Operand;
      using difference_type = std::ptrdiff_t;

      const Operand* plan;
      const Numbers* numbers;

      [[gnu::always_inline]] Operand operator*() const {
        Operand operand = *plan;
        operand.registers.first += (*numbers)[operand.field];
        return operand;
      }
      Iterator& operator++() {
        ++plan;
        return *this;
      }
      Iterator operator++(int) { return {plan++, numbers}; }
      bool operator==(const Iterator& other) const { return plan == other.plan; }
    };

    [[nodiscard]] Iterator begin() const { return first; }
    [[nodiscard]] Iterator end() const { return {last, first.numbers}; }

    [[nodiscard, gnu::always_inline]] bool overlap(Registers registers) const {
      for (const Operand own : *this) // NOLINT(readability-use-anyofallof): this loop is inlined.
        if (own.registers.overlaps(registers))
          return true;
      return false;
    }

    Iterator first;
    const Operand* last;
  };

  const Form* form = nullptr;
  Offset offset = 0;
  std::uint32_t immediate = 0; ///< The literal, or else the bits of the immediate field.
  Numbers numbers = {};

  [[nodiscard]] const Opcode& opcode() const { return *form->opcode; }
  [[nodiscard]] Flow flow() const { return form->flow; }
  [[nodiscard]] Operation operation() const { return form->operation; }
  [[nodiscard]] bool is(Property property) const {
    return (form->properties & maskOf(property)) != 0;
  }
  [[nodiscard]] bool isUnderstood() const { return !is(Property::NotUnderstood); }
  [[nodiscard]] Offset end() const { return offset + form->size; }

  [[nodiscard]] Operands operands() const { return range(0, form->operandCount); }
  [[nodiscard]] Operands writes() const { return range(0, form->writesEnd); }
  [[nodiscard]] Operands reads() const { return range(form->writesEnd, form->readsEnd); }

  [[nodiscard, gnu::always_inline]] Operand operandAt(unsigned index) const {
    return *range(index, 0).begin();
  }

  /// The registers of the first explicit result, or no registers if there is no such result.
  [[nodiscard, gnu::always_inline]] Registers result() const {
    return form->hasResult ? (*writes().begin()).registers : Registers();
  }

  [[nodiscard, gnu::always_inline]] Source source(unsigned index) const {
    return source(form->sources[index]);
  }
  [[nodiscard, gnu::always_inline]] Source source(const Form::SourcePlan& plan) const {
    using Kind = Form::SourcePlan::Kind;
    switch (plan.kind) {
    case Kind::Operand: return {operandAt(plan.operand).registers};
    case Kind::Constant: return {{}, true, plan.constant};
    case Kind::Literal: return {{}, true, immediate};
    case Kind::SignedImmediate: return {{}, true, static_cast<std::int16_t>(immediate)};
    case Kind::None: break;
    }
    return {};
  }

  /// A quick test, which fails only if no two sources are the same registers.
  [[nodiscard, gnu::always_inline]] bool mayRepeatSource() const {
    auto slotOfSource = [&](unsigned index) {
      const Form::Probe& probe = form->sourceProbes[index];
      return probe.slot + numbers[probe.field];
    };
    const std::array slots{slotOfSource(0), slotOfSource(1), slotOfSource(2)};
    return slots[0] == slots[1] || slots[0] == slots[2] || slots[1] == slots[2];
  }

  /// The constant that a memory instruction adds to its address.
  [[nodiscard]] std::int64_t memoryOffset() const {
    return form->displacement + (form->hasImmediate ? immediate : 0);
  }

  /// Where a direct branch or call goes.
  [[nodiscard]] std::int64_t target() const {
    const std::int64_t distance = form->opcode->has(Trait::AddsToPc)
                                      ? form->displacement
                                      : 4 * static_cast<std::int16_t>(immediate);
    return static_cast<std::int64_t>(std::uint64_t{end()} + distance);
  }

  [[nodiscard]] Registers restoredMask() const {
    const Registers first = source(0).registers;
    return first.isExec() ? source(1).registers : first;
  }

private:
  [[nodiscard]] Operands range(unsigned from, unsigned to) const {
    return {{form->operands + from, &numbers}, form->operands + to};
  }
};

inline bool isValu(const Instruction& instruction) {
  const Unit unit = instruction.opcode().unit;
  return unit == Unit::Vector || unit == Unit::Matrix;
}

} // namespace gcnregs::isa
