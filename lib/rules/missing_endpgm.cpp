// missing-endpgm: a path runs past the last instruction of the code. The graph builder has already
// marked the blocks where that happens. The rule leaves out those that end in a trap, and tells
// apart the ones that look like a compiler's unreachable code.

#include "rules/support/code_findings.h"

namespace gcnregs::rules {
namespace {

using analysis::Function;
using isa::Instruction;

/// A path that runs off the end of the code.
struct RunOff {
  Offset last = 0; ///< The offset of the path's last instruction.
  /// Whether the path ends in a branch or a call, or stores nothing in its last block. A compiler
  /// leaves such an ending at a place that it was told is unreachable.
  bool looksUnreachable = false;

  auto operator<=>(const RunOff&) const = default;
};

std::vector<RunOff> findRunOffs(const analysis::Analysis& analysis) {
  std::vector<RunOff> found;
  for (const Function* function : analysis.functions) {
    for (const analysis::BlockId id : function->runOffs) {
      const analysis::Instructions block = function->instructionsOf(function->blocks[id]);
      const Instruction& last = block.back();
      if (last.opcode().has(isa::Trait::Traps) || !last.isUnderstood())
        continue;
      const bool stores = std::ranges::any_of(
          block, [](const Instruction& instruction) { return instruction.opcode().stores; });
      found.push_back({last.offset, last.flow() != isa::Flow::Next || !stores});
    }
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

} // namespace

Diagnostics missingEndpgm(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const Function& body = *subject.analysis.body;
  // A graphics shader may be meant to run on into an epilogue that the driver appends.
  if (!kernel.hasLaunchState() || !subject.analysis.isDecoded)
    return {};
  if (body.instructions.empty())
    return {{.anchor = Field::Descriptor,
             .cause = {"no-code"},
             .message = "has no instruction; it needs at least s_endpgm",
             .isCompilerHabit = true}};

  if (kernel.hasLateEntry() && body.entries.size() == 1)
    return {{Field::PreloadedKernargs,
             {"no-second-entry"},
             "preloads arguments, so it is entered 256 bytes in, where it has no code; start it "
             "with a prologue that loads them, padded with .p2align 8"}};

  Diagnostics places;
  for (const auto [last, looksUnreachable] : findRunOffs(subject.analysis))
    places.push_back(
        {.anchor = last,
         .cause = {"runs-off"},
         .message =
             "runs off the end of its code after this instruction; end that path with s_endpgm",
         .isCompilerHabit = looksUnreachable});
  return asOneFault(std::move(places));
}

} // namespace gcnregs::rules
