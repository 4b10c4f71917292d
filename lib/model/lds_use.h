#pragma once

// What is known of one LDS instruction after a workgroup has been run through its kernel.

#include "gcnregs/model/report.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gcnregs {

/// Whether an instruction was checked for races (`Judged`), or else why not. Later values are
/// better. An instruction that runs several times gets the best status of those runs.
enum class LdsStatus : std::uint8_t {
  Flat,
  InFunction,
  UnknownSize,
  NotReached,
  UnsureLanes,
  UnknownAddress,
  Judged
};

/// Describes one `LdsStatus` for the reports: the member of `LdsCoverage` that counts it, its key
/// in JSON, and the words that follow its count in text.
struct LdsStatusFacts {
  std::uint64_t LdsCoverage::* count;
  std::string_view key;
  std::string_view words;
};

/// The entries are in the order of `LdsStatus`, since `factsOf` indexes the table by status.
inline constexpr auto kLdsStatuses = std::to_array<LdsStatusFacts>({
    {&LdsCoverage::flat, "flat", "with a FLAT address that may lie in LDS"},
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
  unsigned fewest = 0; ///< The cycles that the same lanes would take without bank conflicts.
};

struct LdsUse {
  LdsStatus status = LdsStatus::NotReached;
  /// All bytes that the instruction was seen to touch lie from `low` up to, but not including,
  /// `high`.
  std::uint32_t low = ~0U;
  std::uint32_t high = 0;
  /// This is unset if the device's bank rule for the instruction is not known.
  std::optional<BankCycles> cycles = {};
};

} // namespace gcnregs
