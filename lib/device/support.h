#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace gcnregs {

constexpr unsigned divideUp(unsigned value, unsigned divisor) {
  return (value / divisor) + (value % divisor != 0 ? 1 : 0);
}

constexpr unsigned roundUp(unsigned value, unsigned granule) {
  return divideUp(value, granule) * granule;
}

constexpr char lowered(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

inline bool hasDigit(std::string_view text) { return std::ranges::any_of(text, isDigit); }

inline bool isNumber(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, isDigit);
}

inline bool sameName(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lowered, lowered);
}

/// Splits a text at each separator. An empty text gives no pieces.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; !text.empty() && start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

/// Whether a comma-separated list holds the name, in any letter case.
inline bool listsName(std::string_view list, std::string_view name) {
  return std::ranges::any_of(split(list, ','),
                             [&](std::string_view entry) { return sameName(entry, name); });
}

} // namespace gcnregs
