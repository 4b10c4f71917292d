#pragma once

#include "analysis/cfg/function.h"

namespace gcnregs::analysis {

/// Where unset contents came from: registers as they were at the function's entry.
struct Origin {
  std::uint16_t slot = 0;
  std::uint8_t count = 1;
  const Instruction* firstRead = nullptr; ///< Null until they have been read for their own sake.

  bool operator==(const Origin&) const = default;
};

/// The unset contents of a register, or of one lane of it.
struct Taint {
  static constexpr std::uint8_t kAllLanes = 0xff;

  std::uint16_t slot = 0;
  std::uint8_t lane = kAllLanes;
  /// It was written over a set value with some lanes off, and those lanes still have that value.
  bool coversValue = false;
  std::uint32_t bits = 0;
  /// A work-item id that is not enabled reads as 0, so it does no harm while the register still
  /// holds these bits of an enabled one.
  std::uint32_t soundBits = 0;
  Origin origin = {};

  [[nodiscard]] bool isHarmful() const { return bits != 0 && soundBits == 0; }
  bool operator==(const Taint&) const = default;
};

/// What is unset at one point. Most unset registers are as they were at the entry, and need no more
/// than their bit in `registers`. Clearing that bit also voids a register's taints.
class Taints {
public:
  /// Its bits are 0 if it is set.
  [[nodiscard]] Taint get(unsigned slot, std::uint8_t lane = Taint::kAllLanes) const;
  [[nodiscard]] bool isAsAtEntry(unsigned slot) const;
  /// A taint of one lane leaves those of the other lanes. Bits of 0 take a taint away.
  void put(const Taint& taint);
  /// Those that are not void.
  [[nodiscard]] llvm::SmallVector<Taint, 4> listed() const;

  /// Keeps what is unset on both paths, or with `onEveryPath` off, on either.
  bool join(const Taints& other, bool onEveryPath);

  RegisterSet registers;

private:
  [[nodiscard]] std::span<const Taint> taintsOf(unsigned slot) const;

  llvm::SmallVector<Taint, 1> taints; ///< By slot, and then by lane.
};

} // namespace gcnregs::analysis
