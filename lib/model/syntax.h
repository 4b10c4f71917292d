#pragma once

#include <cstdint>
#include <string_view>

namespace gcnregs {

/// The dialect of a source.
enum class Syntax : std::uint8_t { Llvm, Clrx };

/// What it takes to put a comment into a source.
struct CommentStyle {
  std::string_view start;
  bool backslashJoinsLines = false;
};

constexpr CommentStyle commentStyleOf(Syntax syntax) {
  return syntax == Syntax::Clrx ? CommentStyle{"#", true} : CommentStyle{"//"};
}

} // namespace gcnregs
