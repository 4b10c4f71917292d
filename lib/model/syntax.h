#pragma once

#include "gcnregs/options.h"

#include <string_view>

namespace gcnregs {

/// What it takes to put a comment into a source.
struct CommentStyle {
  std::string_view start;
  bool backslashJoinsLines = false;
};

constexpr CommentStyle commentStyleOf(Syntax syntax) {
  return syntax == Syntax::Clrx ? CommentStyle{"#", true} : CommentStyle{"//"};
}

} // namespace gcnregs
