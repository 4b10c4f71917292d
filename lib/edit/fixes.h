#pragma once

#include "input/module.h"
#include "rules/support/count_fix.h"

namespace gcnregs::edit {

/// What one finding asks to have changed.
struct FixRequest {
  const Kernel* kernel = nullptr;
  std::vector<rules::Assignment> assignments;
  std::optional<rules::CodeFix> change = {};
};

struct PlannedFix {
  std::optional<Fix> fix = {};
  std::optional<Note> obstacle = {}; ///< Why a fixRequest has no fix.
  /// Says why the fix writes another count than the finding asks for, if it does.
  std::optional<Note> remark = {};
  /// If the fix amends a wait or an `s_nop`, this is the whole new text of that instruction.
  std::string amended = {};
};

/// The edits for each fixRequest, where the source itself holds all of its settings. A setting that
/// several kernels share gets a value that suits them all.
std::vector<PlannedFix> planFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                                  isa::DecoderPool& decoders);

/// The text with the edits made. Of several at one place, the largest number wins, or else the
/// first.
std::string applyEdits(llvm::StringRef text, std::vector<Edit> edits);

} // namespace gcnregs::edit
