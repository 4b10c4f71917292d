#pragma once

// What is known of one LDS instruction after a workgroup has been run through its kernel.

#include "gcnregs/model/report.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcnregs {

/// Whether an instruction was checked for races, or else why not. The later values are the better
/// ones, and the best time that the instruction ran counts.
enum class LdsStatus : std::uint8_t {
  InFunction,
  UnknownSize,
  NotReached,
  UnsureLanes,
  UnknownAddress,
  Judged
};

/// The count of a status in `LdsCoverage`, its key in JSON, and the words that follow that count.
struct LdsStatusFacts {
  std::uint64_t LdsCoverage::* count;
  std::string_view key;
  std::string_view words;
};

/// In the order of `LdsStatus`.
inline constexpr auto kLdsStatuses = std::to_array<LdsStatusFacts>({
    {&LdsCoverage::inFunctions, "in_functions", "in a called function"},
    {&LdsCoverage::unknownSize, "unknown_size", "for want of a workgroup size"},
    {&LdsCoverage::notReached, "not_reached", "on a path that was not followed"},
    {&LdsCoverage::unsureLanes, "unsure_lanes", "under a mask that data or arguments decide"},
    {&LdsCoverage::unknownAddress, "unknown_address", "at an unknown address"},
    {&LdsCoverage::judged, "judged", ""},
});

inline const LdsStatusFacts& factsOf(LdsStatus status) {
  return kLdsStatuses.at(static_cast<size_t>(status));
}

/// The cycles for which one wave's access occupies LDS.
struct BankCycles {
  unsigned taken = 0;
  unsigned fewest = 0; ///< What the same lanes would take with no bank conflict.
};

struct LdsUse {
  LdsStatus status = LdsStatus::NotReached;
  /// All bytes that it was seen to touch lie from `low` up to, but not including, `high`.
  std::uint32_t low = ~0U;
  std::uint32_t high = 0;
  std::optional<BankCycles> cycles = {}; ///< Empty if the device's rule for it is not known.
};

} // namespace gcnregs
