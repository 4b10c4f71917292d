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
  std::optional<Note> obstacle = {}; ///< Says why the request has no fix.
  /// Says why the fix writes another count than the finding asks for, if it does.
  std::optional<Note> remark = {};
  /// If the fix amends a wait or an `s_nop`, this is the whole new text of that instruction.
  std::string amended = {};
};

/// Plans a fix for each request. A request gets edits only if all of its settings are written in
/// the edited file itself. A setting that several kernels share gets a value that suits them all.
std::vector<PlannedFix> planFixes(std::span<const FixRequest> fixRequests, input::Module& module,
                                  isa::DecoderPool& decoders);

/// Returns the text with the edits applied. If several edits start at the same place, the one that
/// writes the largest number wins, or else the first.
std::string applyEdits(llvm::StringRef text, std::vector<Edit> edits);

} // namespace gcnregs::edit
