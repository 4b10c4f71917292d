#pragma once

#include "input/module.h"

#include <limits>
#include <set>

namespace gcnregs::edit {

/// Something that would not mean the same after a rewrite.
struct Breach {
  const Kernel* kernel = nullptr; ///< One of the original's kernels or functions.
  Offset instruction = 0;         ///< The one whose meaning would change.
  std::string_view reason;        ///< It continues "there is no fix, since".
  /// The insertions that may be to blame stand before the statements from `first` to `last`.
  Offset first = 0;
  Offset last = std::numeric_limits<Offset>::max();
};

struct FixProof {
  std::set<Offset>
      insertions; ///< The statements of the original that have something new before them.
  std::vector<Breach> breaches; ///< The rewrite keeps the code's meaning if there are none.
};

/// Compares the code of a source before and after waits and padding were inserted or lengthened.
/// `after` is null if the rewritten source does not assemble. All offsets are those of `before`.
FixProof proveFixes(const input::Module& before, const input::Module* after,
                    isa::DecoderPool& decoders);

} // namespace gcnregs::edit
