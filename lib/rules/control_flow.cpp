#include "isa/encoding.h"
#include "rules/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

std::string causeOfGap(const Kernel& kernel, const analysis::Step& step) {
  if (const std::string* name = analysis::strayNameIn(step, *kernel.code))
    return formatted("has the undefined name '{0}' as an operand, which becomes a relocation; "
                     "define it, or pass -D {0}=VALUE",
                     *name);
  if (step.instruction->understood)
    return "branches to a place outside its code";
  const isa::Words words = isa::wordsAt(kernel.code->bytes.subspan(step.offset));
  if (kernel.waveSize == 64 && isa::isDualIssue(kernel.processor(), words))
    return "reaches a v_dual instruction, which needs waves of 32 lanes";
  return formatted("reaches the word {:#010x}, which is no {} instruction that LLVM knows",
                   words[0], kernel.processor().name);
}

} // namespace

Drafts incompleteAnalysis(const Subject& subject) {
  const std::vector<analysis::Step>& gaps = subject.analysis.gaps;
  if (gaps.empty())
    return {};
  const analysis::Step& first = gaps.front();
  const std::string others =
      gaps.size() == 1 ? "" : formatted(" (and {} like it)", counted(gaps.size() - 1, "place"));
  return {{first.offset, formatted("{}{}; its counts are a lower bound, and faults may be missed",
                                   causeOfGap(subject.kernel, first), others)}};
}

Drafts missingEndpgm(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const analysis::FlowGraph& graph = subject.analysis.graph;
  // A graphics shader may be meant to run on into an epilogue that the driver appends.
  if (!kernel.hasLaunchState() || !subject.analysis.isDecoded)
    return {};
  if (graph.steps.empty() && !kernel.byCompiler)
    return {{Field::Descriptor, "has no instruction; it needs at least s_endpgm"}};

  if (kernel.hasLateEntry() && graph.entries.size() == 1)
    return {{Field::PreloadedKernargs,
             "preloads arguments, so it is entered 256 bytes in, where it has no code; start it "
             "with a prologue that loads them, padded with .p2align 8"}};

  for (const analysis::Block& block : graph.blocks) {
    const analysis::Step& last = graph.lastStepOf(block);
    if (block.exit != analysis::Exit::OffTheEnd || last.instruction->traps ||
        !last.instruction->understood)
      continue;
    // A compiler puts nothing where it was told that no path leads. Such a path does no work.
    const bool doesWork = last.instruction->flow == isa::Flow::Next &&
                          std::ranges::any_of(graph.stepsOf(block), [](const auto& step) {
                            return step.instruction->stores;
                          });
    if (!kernel.byCompiler || doesWork)
      return {{last.offset,
               "runs off the end of its code after this instruction; end that path with s_endpgm"}};
  }
  return {};
}

std::optional<Offset> findForeignMask(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const auto& [for32, for64] = subject.analysis.firstLaneMasking;
  const bool isWide = kernel.waveSize == 64;
  std::optional<analysis::Step> evidence = isWide ? for32 : for64;
  if (!evidence && isWide)
    evidence = subject.analysis.firstNarrowSpelling;
  // Code may work on a wide mask in halves.
  const bool fitsToo = isWide ? subject.analysis.namesHighLanes : for32.has_value();
  if (!evidence || fitsToo || !kernel.processor().supportsWaveSize(isWide ? 32 : 64))
    return std::nullopt;
  return evidence->offset;
}

Drafts waveSizeMismatch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::optional<Offset> mask = findForeignMask(subject);
  // A wide mask covers a narrow wave. Where the metadata confirms that wave, it is meant.
  if (!kernel.descriptor || !mask || (kernel.waveSize == 32 && kernel.metadata.waveSize == 32U))
    return {};
  const unsigned other = kernel.waveSize == 32 ? 64 : 32;
  return {
      {Field::WaveSize,
       formatted(
           "runs in waves of {} lanes, but its code is written for {}; set wavefront_size32 to {}",
           kernel.waveSize, other, other == 32 ? 1 : 0),
       {{*mask, formatted("this is written for {} lanes", other)}}}};
}

} // namespace gcnregs::rules
