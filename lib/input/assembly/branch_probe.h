#pragma once

#include "input/assembly/mode.h"
#include "input/assembly/preprocessor.h"
#include "input/skipped_comments.h"

namespace gcnregs::input {

struct Probes {
  /// Returns the text with a probe at the start of each block that holds a comment for gcnregs.
  std::string insertInto(const SourceText& file, bool isPreprocessed);

  /// For each probe number, the comments in the block that the probe starts.
  std::vector<SkippedComments> comments;
};

/// Finds the comments for gcnregs that lie in text which is never assembled. If any comment lies in
/// a conditional branch, a macro or a repetition, this costs one more run of the assembler, and one
/// more of the preprocessor if the source was preprocessed.
SkippedComments findSkippedComments(const Source& source, Attempt& attempt,
                                    const std::optional<Preprocessed>& preprocessed);

} // namespace gcnregs::input
