#pragma once

#include <fmt/format.h>

#include <string>

namespace gcnregs {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments);

/// Works like `fmt::format`. Use this wrapper, because calling `fmt::format` directly adds seconds
/// to the build of each file that does so.
template <typename... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
#if FMT_VERSION >= 100000
  return formatArguments(pattern.get(), fmt::make_format_args(arguments...));
#else
  return formatArguments(pattern, fmt::make_format_args(arguments...));
#endif
}

} // namespace gcnregs
