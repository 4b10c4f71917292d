#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace gcnregs {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Returns the count and the noun in the right number, as in "1 VGPR" or "8 VGPRs".
std::string counted(std::uint64_t count, std::string_view noun);

/// Returns the text as valid UTF-8, with U+FFFD in place of invalid bytes.
std::string validUtf8(std::string_view text);

/// Returns `text`, whose lines must end in LF, converted to the line ends and the byte order mark
/// of `model`.
std::string savedLike(std::string_view text, std::string_view model);

/// Demangles a C++ symbol. Any other name is returned unchanged, and so is a symbol that is too
/// long or expands too far to be demangled safely.
std::string demangled(std::string_view symbol);

/// Returns the candidate with the smallest edit distance from `name`, ignoring case. In a tie, the
/// first candidate wins.
std::string_view nearestName(std::string_view name, std::span<const std::string_view> candidates);

} // namespace gcnregs
