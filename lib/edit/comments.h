#pragma once

#include "gcnregs/device/feature.h"
#include "input/module.h"
#include "input/skipped_comments.h"

namespace gcnregs::edit {

// What users tell gcnregs in the comments of a source.

constexpr llvm::StringRef kIgnoreMarker = "gcnregs-ignore";

/// Where the findings of one rule are suppressed.
struct Scope {
  std::string rule;
  std::string kernel = {}; ///< Empty for any.
  std::string file = {};   ///< Empty for any.
  unsigned line = 0;       ///< 0 for any.

  auto operator<=>(const Scope&) const = default;
};

/// All the scopes that a finding lies in. It is on a line if one of its notes is.
std::vector<Scope> scopesOf(const Finding& finding);

/// One rule of a `gcnregs-ignore` comment.
struct Suppression {
  Scope scope;
  Location origin;
};

struct Suppressions {
  std::vector<Suppression> valid;
  std::vector<Note> invalid;
};

/// A comment for the main file covers all that this includes.
Suppressions findSuppressions(const input::Module& module);
/// The same for a file of HIP or OpenCL that a code object's DWARF names.
Suppressions findSuppressions(const input::SourceText& compiledSource);

/// The features of its `gcnregs-requires` comments. Throws `Error` for an unknown one.
std::vector<const Feature*> findRequirements(const input::SourceText& source,
                                             const input::SkippedComments& skipped);

} // namespace gcnregs::edit
