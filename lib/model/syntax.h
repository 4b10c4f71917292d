#pragma once

#include "gcnregs/options.h"

#include <string_view>

namespace gcnregs {

/// What starts a comment that runs to the end of its line.
constexpr std::string_view commentStartOf(Syntax syntax) {
  return syntax == Syntax::Clrx ? "#" : "//";
}

} // namespace gcnregs
