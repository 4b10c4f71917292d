#pragma once

#include "model/code.h"

#include <algorithm>
#include <vector>

namespace gcnregs::input {

/// Returns the ranges of `whole` that none of `parts` covers. If code lies in such a gap, the table
/// that listed the parts is damaged.
inline std::vector<Bytes> gapsBetween(std::vector<Bytes> parts, Bytes whole) {
  std::ranges::sort(parts, {}, &Bytes::data);
  std::vector<Bytes> gaps;
  const std::uint8_t* covered = whole.data();
  for (const Bytes part : parts) {
    if (part.data() > covered)
      gaps.emplace_back(covered, part.data());
    covered = std::max(covered, std::to_address(part.end()));
  }
  gaps.emplace_back(covered, std::to_address(whole.end()));
  return gaps;
}

} // namespace gcnregs::input
