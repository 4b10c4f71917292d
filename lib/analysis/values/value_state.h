#pragma once

// `Values` is the state of the analysis of values: what each scalar register, and each VGPR lane
// that holds a spilled scalar, is known to contain.

#include "analysis/cfg/function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

/// The slot in which the value of a register is followed. Vector registers and EXEC have none.
inline std::optional<std::uint16_t> valueSlotOf(isa::Registers reg) {
  if (reg.count == 0 || reg.isVector() || reg.isExec())
    return std::nullopt;
  return slotOf(reg);
}

/// The sets of code addresses that values with the base `Targets` refer to by index. Such a set
/// arises where a register holds different addresses on different paths.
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
  /// The state at a function's entry, in which each register holds `Value::atEntry` of its own
  /// slot.
  static Values atEntry();

  [[nodiscard]] Value get(unsigned slot) const;
  /// The low 32 bits of a source's value, or its high 32 bits if `half` is 1.
  [[nodiscard]] Value get(const isa::Source& source, unsigned half = 0) const;
  void set(unsigned slot, Value value);
  void forget(const ScalarSet& slots);
  void forget(isa::Registers registers) {
    untouched.erase(registers);
    if (listed.overlaps(registers))
      for (unsigned index = 0; index < registers.count; ++index)
        set(slotOf(registers) + index, {});
  }

  /// A lane of a VGPR is numbered by `kLanesPerVgpr` times the VGPR, plus the lane.
  static constexpr unsigned kLanesPerVgpr = 128;

  [[nodiscard]] bool hasLanes() const { return lanes && !lanes->empty(); }
  [[nodiscard]] Value getLane(unsigned lane) const;
  void setLane(unsigned lane, Value value);
  /// Forgets the lanes of each VGPR for whose number `isLost` holds.
  void forgetLanes(llvm::function_ref<bool(unsigned)> isLost);

  bool join(const Values& other, TargetSets& sets);

private:
  using Entry = std::pair<unsigned, Value>;
  using Lanes = std::vector<Entry>;

  bool joinLanes(const Values& other, TargetSets& sets);

  ScalarSet untouched;
  ScalarSet listed;
  /// The slot and value of each register in `listed`, in no order.
  llvm::SmallVector<Entry, 4> entries;
  /// The known lanes, sorted by number. Copies of a state share this list until one of them changes
  /// it.
  std::shared_ptr<Lanes> lanes;
};

} // namespace gcnregs::analysis
