#pragma once

#include "input/module.h"

#include <limits>
#include <set>

namespace gcnregs::edit {

/// A place where a rewrite would change the meaning of the code.
struct Breach {
  const Kernel* kernel = nullptr; ///< One of the original's kernels or functions.
  Offset instruction = 0;         ///< The instruction whose meaning would change.
  std::string_view reason; ///< The words that complete the sentence "there is no fix, since".
  /// The insertions that may be to blame stand before the statements from `first` to `last`.
  Offset first = 0;
  Offset last = std::numeric_limits<Offset>::max();
};

struct FixProof {
  std::set<Offset>
      insertions; ///< The offsets of the original statements before which something was inserted.
  std::vector<Breach> breaches; ///< The rewrite keeps the code's meaning if this list is empty.
};

/// Compares the code of a source before and after waits and padding were inserted or lengthened.
/// `after` is null if the rewritten source does not assemble. All offsets are those of `before`.
FixProof proveFixes(const input::Module& before, const input::Module* after,
                    isa::DecoderPool& decoders);

} // namespace gcnregs::edit
