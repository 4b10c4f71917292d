#pragma once

// Follows what scalar registers hold, as far as addresses need it. An address is told by its low
// half, so carries are not followed.

#include "analysis/dataflow/solver.h"

#include <map>

namespace gcnregs::analysis {

/// Numbers the scalar registers that can hold a value. SGPRs keep their numbers.
inline std::optional<std::uint16_t> scalarSlotOf(isa::Registers reg) {
  // The SGPRs end at 106, and there are 16 ttmp registers.
  constexpr unsigned kVcc = 106;
  constexpr unsigned kM0 = 108;
  constexpr unsigned kTtmp = 110;
  constexpr auto kFirstOfM0 = static_cast<unsigned>(isa::Special::M0); // SCC follows it.
  if (reg.count == 0 || reg.isVector())
    return std::nullopt;
  if (reg.file == isa::RegisterFile::Sgpr)
    return reg.first < kVcc ? std::optional(reg.first) : std::nullopt;
  if (reg.file == isa::RegisterFile::Ttmp)
    return kTtmp + (reg.first % 16);
  if (reg.first <= static_cast<unsigned>(isa::Special::VccHi))
    return kVcc + reg.first;
  return reg.first >= kFirstOfM0 ? std::optional<std::uint16_t>(kM0 + reg.first - kFirstOfM0)
                                 : std::nullopt;
}

/// What a 32-bit register holds: a base plus an offset.
struct Value {
  // NOLINTNEXTLINE(performance-enum-size): a value is cast to an integer, so it has no padding.
  enum class Base : std::uint16_t {
    Unknown,
    Constant,
    Code,     ///< The low half of the address of `Code::bytes`.
    CodeHigh, ///< The high half of any address near the code.
    Targets,  ///< One of several code addresses. The offset is an index in `TargetSets`.
    Entry,    ///< What `slot` held at the function's entry: a launch input or a return address.
  };

  Base base = Base::Unknown;
  std::uint16_t slot = 0;
  std::uint32_t offset = 0;

  static Value constant(std::int64_t value) {
    return {Base::Constant, 0, static_cast<std::uint32_t>(value)};
  }
  static Value atEntry(std::uint16_t slot) { return {Base::Entry, slot}; }

  [[nodiscard]] bool isConstant() const { return base == Base::Constant; }
  [[nodiscard]] bool isCode() const { return base == Base::Code || base == Base::Targets; }
  bool operator==(const Value&) const = default;
};

/// The small sets of code addresses that values refer to.
class TargetSets {
public:
  Value join(Value left, Value right);
  /// The offsets in the code that a value with `isCode` may stand for.
  [[nodiscard]] llvm::SmallVector<std::int32_t, 4> offsetsOf(Value value) const;

private:
  std::map<llvm::SmallVector<std::int32_t, 4>, std::uint32_t> indices;
  std::vector<const llvm::SmallVector<std::int32_t, 4>*> sets;
};

/// The values at one point, in registers and in the VGPR lanes that they have been spilled to.
class Values {
public:
  /// Each register holds what it held at the entry.
  static Values atEntry();

  [[nodiscard]] Value get(unsigned slot) const;
  /// The first register of a source, or with `half` 1, its second.
  [[nodiscard]] Value get(const isa::Source& source, unsigned half = 0) const;
  void set(unsigned slot, Value value);
  void forget(const Sgprs& slots);

  [[nodiscard]] Value getLane(unsigned lane) const;
  void setLane(unsigned lane, Value value);

  bool join(const Values& other, TargetSets& sets);

private:
  using Entry = std::pair<unsigned, Value>;
  using Lanes = std::vector<Entry>;

  bool joinLanes(const Values& other, TargetSets& sets);

  Sgprs untouched;
  Sgprs listed;
  llvm::SmallVector<Entry, 4> entries; ///< Those that are `listed`, in no order.
  std::shared_ptr<Lanes> lanes;        ///< In order. States share them until one changes.
};

/// Where a scalar load reads, if that is known.
Value addressOfLoad(const Values& values, const Instruction& load);

class ValueDomain {
public:
  using State = Values;
  static constexpr Direction kDirection = Direction::Forward;

  ValueDomain(const Function& function, TargetSets& sets) : function(function), sets(sets) {}

  bool join(Values& values, const Values& other) { return values.join(other, sets); }
  void transfer(Values& values, const Instruction& instruction) {
    constexpr isa::Properties kMatters =
        maskOf(isa::Property::WritesScalar) | maskOf(isa::Property::NotUnderstood);
    if ((instruction.form->properties & kMatters) != 0 ||
        instruction.operation() == isa::Operation::WriteLane)
      execute(values, instruction);
  }
  static void knownCall(Values& values, const Instruction& call, const Function& callee);
  static void unknownCall(Values& values, const Instruction& call);
  static void unknownJump(Values&) {}
  static void returns(Values&) {}
  [[nodiscard]] bool takesEdge(const Values& values, BlockId from, BlockId to) const;

private:
  void execute(Values& values, const Instruction& instruction);
  std::array<Value, 2> evaluate(const Values& values, const Instruction& instruction);

  const Function& function;
  TargetSets& sets;
};

/// An analysis: for each instruction, the one value that rules ask about. That is the address of a
/// scalar load, the third register of a buffer's resource, M0 of a block store, or a lane's number.
class KeyValues {
public:
  explicit KeyValues(const Function& function);

  [[nodiscard]] Value of(const Instruction& instruction) const {
    return values[function.indexOf(instruction)];
  }

private:
  const Function& function;
  std::vector<Value> values;
};

} // namespace gcnregs::analysis
