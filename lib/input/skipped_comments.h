#pragma once

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>
#include <utility>

namespace gcnregs::input {

/// Every comment that is addressed to gcnregs, such as a suppression, contains this text.
constexpr llvm::StringRef kCommentPrefix = "gcnregs-";

/// The file and line of each comment for gcnregs that lies in text which is never assembled: a
/// branch that is not taken, a macro that is not called, or a repetition with a count of zero.
using SkippedComments = std::set<std::pair<std::string, unsigned>>;

} // namespace gcnregs::input
