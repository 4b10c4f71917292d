#pragma once

// Long names of kernels, shortened so that `--kernel` still takes them.

#include <string>
#include <string_view>

namespace gcnregs {

/// The most bytes that a kernel's name takes in a message.
constexpr size_t kWidthInMessages = 60;

/// The demangled name, in at most `width` bytes. First "..." takes the place of its parameters, and
/// then of its middle, and any return type is dropped. In that case a tag such as "#3fa2c1"
/// follows, which tells like names apart.
std::string shortenedName(std::string_view symbol, size_t width = kWidthInMessages);

/// Whether the text may be a name as a report prints it, though it is no regular expression.
bool looksLikeKernelName(std::string_view text);

/// Whether the text is what `shortenedName` gives for the symbol, at any width.
bool isNameOf(std::string_view text, std::string_view symbol, std::string_view demangledName);

} // namespace gcnregs
