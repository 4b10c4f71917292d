#pragma once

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
  Named, ///< It is encoded, but neither read nor written, as is an export's `off`.
};

enum class Role : std::uint8_t {
  Source0,
  Source1,
  Source2,
  Result,
  Address, ///< Any part of one, such as an offset or a buffer's resource.
  Data,    ///< What is stored or exported.
  Other,
};

enum class Half : std::uint8_t { None, Low, High };

/// Registers as the hardware sees them: a whole tuple, whether the text names it or not.
struct Operand {
  static constexpr std::uint8_t kNoField = 7;
  static constexpr std::uint8_t kNoSlot = 4;

  Registers registers;
  Access access = Access::Read;
  Role role = Role::Other;
  Half half : 2 = Half::None;    ///< The 16 bits that it names, as in v1.h.
  Half skipped : 2 = Half::None; ///< The register of a pair that `op_sel` passes over.
  bool isImplicit : 1 = false;
  bool isTied : 1 = false;             ///< It reads the old value of a result.
  bool isInSecond : 1 = false;         ///< It belongs to the second of two dual instructions.
  std::uint8_t field : 3 = kNoField;   ///< In a `Form`: which of an instruction's numbers is added.
  std::uint8_t bankSlot : 3 = kNoSlot; ///< Which two bits of `s_set_vgpr_msb` extend its number.

  [[nodiscard]] bool writes() const { return access <= Access::Merge; }
  /// The registers, less a skipped one.
  [[nodiscard]] Registers accessed() const {
    return {registers.file,
            static_cast<std::uint8_t>(registers.count - (skipped != Half::None ? 1 : 0)),
            static_cast<std::uint16_t>(registers.first + (skipped == Half::Low ? 1 : 0))};
  }
};

enum class ExecChange : std::uint8_t {
  None,
  Narrows,  ///< It can only turn lanes off.
  Restores, ///< It turns on lanes of `Instruction::restoredMask`.
  Fills,    ///< It turns all lanes on.
  Other,
};

/// What is worth asking of a whole function: whether any of its instructions is so.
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
  NamesHighLanes, ///< It names the high half of EXEC.
  MasksLanes32,   ///< It computes EXEC or VCC from EXEC, as code for waves of 32 does.
  MasksLanes64,
  ComparesLanes,
  SavesExec,         ///< Its result is a mask of lanes that are on now.
  KeepsMissingLanes, ///< It is DPP, and merges only in the lanes that have no source lane.
  MovesResult,       ///< `dst_sel` or `op_sel` puts its result into a part of the register.
  ReadsZeroFlag,     ///< It has `vccz` or `execz` as a source.
  UsesGds,
  AccessesLds,
  BoundsLds,    ///< Before gfx9, it sets M0 to a constant that may be below the size of LDS.
  ScalesOffset, ///< The offset in its SGPR counts in units of what it loads.
  Waits,        ///< For one of the counters of memory operations.
  Count,
};

using Properties = std::uint32_t;

constexpr Properties maskOf(Property property) { return 1U << static_cast<unsigned>(property); }

/// A register or a constant that an instruction takes in.
struct Source {
  Registers registers;
  bool isConstant = false;
  std::int64_t constant = 0;
};

/// What instructions share that differ only in register numbers and in one immediate. Few forms
/// make up most code, so LLVM has to decode few instructions.
struct Form {
  struct SourcePlan {
    enum class Kind : std::uint8_t { None, Operand, Constant, Literal, SignedImmediate };
    Kind kind = Kind::None;
    std::uint8_t operand = 0;
    std::uint8_t selectors = 0; ///< Of a packed source: bit 0 is `op_sel`, and bit 1 `op_sel_hi`.
    std::int64_t constant = 0;
  };

  /// An operand as `UnitSet` tests it. One that is left over has a mask of 0.
  struct Probe {
    std::uint32_t mask = 0;
    std::uint16_t unit = 0;
    std::uint8_t field = Operand::kNoField;
  };

  const Opcode* opcode = nullptr;
  const Operand* operands = nullptr; ///< In the order of their `access`. A named result is first.
  Properties properties = 0;
  std::uint8_t size = 0; ///< In bytes. 0 if not even the length is known.
  std::uint8_t writesEnd = 0;
  std::uint8_t readsEnd = 0;
  std::uint8_t operandCount = 0;
  Flow flow = Flow::Next;
  Operation operation = Operation::Other;
  ExecChange execChange = ExecChange::None;
  bool hasResult = false;
  bool hasImmediate = false; ///< Each instruction adds its own immediate to `displacement`.
  std::uint8_t truthTable = 0;
  std::uint8_t matrixPasses = 0;
  std::uint16_t queues = 0;         ///< A bit for each `Queue` that it enters.
  std::uint8_t hazardReach = 0;     ///< No hazard that it starts needs a greater distance.
  std::uint16_t hazardOperands = 0; ///< A bit for each operand that such a hazard is about.
  /// A bit for each `Hazard` in which it can be the first instruction, or the second.
  std::uint64_t startsHazards = 0;
  std::uint64_t endsHazards = 0;
  std::array<Probe, 4> probes = {}; ///< For the first operands.
  std::int64_t displacement = 0;    ///< In bytes, of a memory access or of `s_add_pc_i64`.
  /// For a scalar load, the base and the offset. For a buffer, the resource.
  std::array<SourcePlan, 3> sources = {};
};

/// A decoded instruction at its place.
struct Instruction {
  using Numbers = std::array<std::uint8_t, 8>;

  /// Gives a form's operands with an instruction's register numbers.
  class Operands {
  public:
    struct Iterator {
      using value_type = Operand;
      using difference_type = std::ptrdiff_t;

      const Operand* plan;
      const Numbers* numbers;

      Operand operator*() const {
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

    [[nodiscard]] bool overlap(Registers registers) const {
      return std::ranges::any_of(*this,
                                 [&](Operand own) { return own.registers.overlaps(registers); });
    }

    Iterator first;
    const Operand* last;
  };

  const Form* form = nullptr;
  Offset offset = 0;
  std::uint32_t immediate = 0; ///< Its literal, or else the bits of its immediate field.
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

  [[nodiscard]] Operand operandAt(unsigned index) const { return *range(index, 0).begin(); }

  /// The first registers that its text names as written, if any.
  [[nodiscard]] Registers result() const {
    return form->hasResult ? (*writes().begin()).registers : Registers();
  }

  [[nodiscard]] Source source(unsigned index) const {
    using Kind = Form::SourcePlan::Kind;
    const Form::SourcePlan& plan = form->sources[index];
    switch (plan.kind) {
    case Kind::Operand: return {operandAt(plan.operand).registers};
    case Kind::Constant: return {{}, true, plan.constant};
    case Kind::Literal: return {{}, true, immediate};
    case Kind::SignedImmediate: return {{}, true, static_cast<std::int16_t>(immediate)};
    case Kind::None: break;
    }
    return {};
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

/// The setting of `s_set_vgpr_msb`: two more bits of VGPR number for each of four operand slots.
using VgprBanks = std::uint8_t;

} // namespace gcnregs::isa
