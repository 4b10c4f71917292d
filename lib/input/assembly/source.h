#pragma once

#include "gcnregs/check.h"
#include "input/module.h"
#include "input/skipped_comments.h"
#include "input/target_choice.h"

#include <memory>

namespace gcnregs::input {

/// A source's kernels, or why it does not assemble.
struct SourceResult {
  std::unique_ptr<Module> module;
  /// The assembler's errors. Each has a target, a message, a location and notes.
  std::vector<Finding> errors;
  Target target;
  bool namesTarget = false;
  Syntax syntax = Syntax::Llvm;
  SkippedComments skippedComments = {}; ///< This is filled in only if `module` is set.
  /// The names of the files that were read, if there are errors. A module has them in its `texts`.
  std::vector<std::string> filesRead = {};
};

/// Throws `Error` for a definition that only the C preprocessor could take.
void requireWholeNumbers(std::span<const Definition> definitions);

/// Reads LLVM assembly. The module refers to `text`. Throws `Error` if it has no target.
SourceResult readSource(llvm::StringRef text, const std::string& name, const Options& options,
                        const TargetRequest& request);

} // namespace gcnregs::input
