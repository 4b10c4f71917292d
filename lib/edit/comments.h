#pragma once

#include "gcnregs/device/feature.h"
#include "input/module.h"
#include "input/skipped_comments.h"

namespace gcnregs::edit {

// Reads the `gcnregs-ignore` and `gcnregs-requires` comments of a source.

constexpr llvm::StringRef kIgnoreMarker = "gcnregs-ignore";

/// Where the findings of one rule are suppressed.
struct Scope {
  std::string rule;
  std::string kernel = {}; ///< An empty name stands for every kernel.
  std::string file = {};   ///< An empty name stands for every file.
  unsigned line = 0;       ///< Line 0 stands for every line.

  auto operator<=>(const Scope&) const = default;
};

/// Returns all scopes that contain a finding. A finding also counts as being on the line of each of
/// its notes.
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

/// Finds the `gcnregs-ignore` comments in all texts of a module. A comment that covers the whole
/// main file also covers the files that it includes.
Suppressions findSuppressions(const input::Module& module);
/// Finds the `gcnregs-ignore` comments in a HIP or OpenCL file that a code object's DWARF names.
Suppressions findSuppressions(const input::SourceText& compiledSource);

/// Returns the features that the source's `gcnregs-requires` comments name. Throws `Error` for an
/// unknown feature.
std::vector<const Feature*> findRequirements(const input::SourceText& source,
                                             const input::SkippedComments& skipped);

} // namespace gcnregs::edit
