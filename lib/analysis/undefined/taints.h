#pragma once

// A taint marks the bits of a register that are undefined, because nothing wrote them or because
// they were computed from such bits. `Taints` holds all the taints at one point of a function.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Where an undefined value came from: `count` registers from `slot` on, which were undefined at
/// the function's entry.
struct Origin {
  std::uint16_t slot = 0;
  std::uint8_t count = 1;
  /// The first instruction that read the undefined contents, or null if none has. A read that only
  /// wants an enabled work-item id from the same register does not count.
  const Instruction* firstRead = nullptr;

  bool operator==(const Origin&) const = default;
};

/// The undefined bits of a register, or of one lane of a VGPR.
struct Taint {
  static constexpr std::uint8_t kAllLanes = 0xff;

  std::uint16_t slot = 0;
  std::uint8_t lane = kAllLanes;
  /// True if the undefined value was written over a defined value while some lanes were off. Those
  /// lanes still hold the defined value.
  bool coversValue = false;
  std::uint32_t bits = 0;
  /// The bits of the register that hold enabled work-item ids. An id that is not enabled reads as
  /// 0, so it does no harm while the register still holds some of these bits.
  std::uint32_t soundBits = 0;
  Origin origin = {};

  [[nodiscard]] bool isHarmful() const { return bits != 0 && soundBits == 0; }
  bool operator==(const Taint&) const = default;
};

/// What is undefined at one point. Most undefined registers are untouched since the function's
/// entry, and need only their bit in `registers`. The others also have a `Taint`, which is ignored
/// once the register's bit is cleared.
class Taints {
public:
  /// The taint of a register, or of one of its lanes. The result's `bits` are 0 if the contents are
  /// defined.
  [[nodiscard]] Taint get(unsigned slot, std::uint8_t lane = Taint::kAllLanes) const;
  [[nodiscard]] bool isAsAtEntry(unsigned slot) const;
  /// Stores a taint. A taint for one lane leaves the taints of the other lanes in place, and a
  /// taint whose `bits` are 0 removes the old taint.
  void put(const Taint& taint);
  /// The stored taints of the registers that are still undefined.
  [[nodiscard]] llvm::SmallVector<Taint, 4> listed() const;

  /// Merges the state of another path into this one, and returns whether this state changed. With
  /// `onEveryPath`, bits stay undefined only if they are so on both paths, and otherwise if on
  /// either.
  bool join(const Taints& other, bool onEveryPath);

  RegisterSet registers;

private:
  [[nodiscard]] std::span<const Taint> taintsOf(unsigned slot) const;

  llvm::SmallVector<Taint, 6> taints; ///< Sorted by slot, and then by lane.
};

} // namespace gcnregs::analysis
