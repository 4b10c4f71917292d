#pragma once

// Shortens long kernel names in such a way that `--kernel` still accepts the short form.

#include <string>
#include <string_view>

namespace gcnregs {

/// The most bytes that a kernel's name takes in a message.
constexpr size_t kWidthInMessages = 60;

/// Returns the demangled name in at most `width` bytes. If the name is too long, "..." replaces its
/// parameters. If it is still too long, any return type is dropped, "..." replaces the middle, and
/// a tag such as "#3fa2c1" is appended to tell similar names apart.
std::string shortenedName(std::string_view symbol, size_t width = kWidthInMessages);

/// Whether the text looks like a name as a report prints it. Such a name need not be a valid
/// regular expression.
bool looksLikeKernelName(std::string_view text);

/// Whether the text is what `shortenedName` gives for the symbol, at any width.
bool isNameOf(std::string_view text, std::string_view symbol, std::string_view demangledName);

} // namespace gcnregs
