#include "isa/encoding.h"
#include "rules/support/code_findings.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::Function;
using isa::Instruction;
using isa::Property;

Draft draftGap(const Kernel& kernel, const Instruction& instruction) {
  const Offset place = instruction.offset;
  if (const std::string* name = analysis::strayNameIn(instruction, *kernel.code))
    return {place,
            {"undefined-name", *name},
            formatted("has the undefined name '{0}' as an operand, which becomes a relocation; "
                      "define it, or pass -D {0}=VALUE",
                      *name)};
  if (instruction.isUnderstood())
    return {place, {"branch-out-of-code"}, "branches to a place outside its code"};
  const isa::Words words = isa::wordsAt(kernel.code->bytes.subspan(place));
  if (kernel.waveSize == 64 && isa::isDualIssue(kernel.processor(), words))
    return {
        place, {"dual-in-wave64"}, "reaches a v_dual instruction, which needs waves of 32 lanes"};
  const std::string word = formatted("{:#010x}", words[0]);
  return {place,
          {"unknown-instruction", word},
          formatted("reaches the word {}, which is no {} instruction that LLVM knows", word,
                    kernel.processor().name)};
}

/// Whether the block is the second of two branches on opposite conditions, one of which is taken.
bool isAlwaysTaken(const Function& function, analysis::BlockId id) {
  const analysis::Block& block = function.blocks[id];
  const auto& predecessors = function.cached<analysis::Predecessors>()[id];
  if (block.end - block.first != 1 || block.successors.size() != 1 || predecessors.size() != 1)
    return false;
  const Instruction& first = function.lastOf(function.blocks[predecessors.front()]);
  const Instruction& second = function.lastOf(block);
  return areOpposite(first.opcode().condition, second.opcode().condition) &&
         first.end() == block.start && first.target() != block.start &&
         function.blocks[block.successors.front()].start == second.target();
}

/// A path that runs off the end of the code.
struct RunOff {
  Offset last = 0; ///< Its last instruction.
  /// The path ends in a branch or a call, or stores nothing in its last block. A compiler leaves
  /// such a path where it was told that none leads.
  bool looksUnreachable = false;

  auto operator<=>(const RunOff&) const = default;
};

std::vector<RunOff> findRunOffs(const analysis::Analysis& analysis) {
  std::vector<RunOff> found;
  for (const Function* function : analysis.functions) {
    for (const analysis::BlockId id : function->runOffs) {
      const analysis::Instructions block = function->instructionsOf(function->blocks[id]);
      const Instruction& last = block.back();
      if (last.opcode().has(isa::Trait::Traps) || !last.isUnderstood() ||
          isAlwaysTaken(*function, id))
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

/// A matrix instruction whose result the source spells as half as many registers as the wave
/// writes.
std::optional<Offset> findWideMatrix(const Subject& subject) {
  const Names& names = subject.kernel.code->names;
  if (names.spellings.empty() || subject.kernel.waveSize != 32 ||
      !subject.kernel.processor().supportsWaveSize(64))
    return std::nullopt;
  for (const Function* function : subject.analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (instruction.opcode().unit == isa::Unit::Matrix)
        if (const auto spelled = names.spellingsAt(instruction.offset);
            !spelled.empty() && spelled.front().count < instruction.result().count)
          return instruction.offset;
  return std::nullopt;
}

} // namespace

Drafts incompleteAnalysis(const Subject& subject) {
  const auto [first, count] = subject.analysis.notUnderstood();
  if (count == 0)
    return {};
  Draft draft = draftGap(subject.kernel, *first);
  if (count > 1) {
    draft.cause.figures.push_back(std::to_string(count - 1));
    draft.message += formatted(" (and {} like it)", counted(count - 1, "place"));
  }
  draft.message += "; its counts are a lower bound, and faults may be missed";
  return {draft};
}

Drafts missingEndpgm(const Subject& subject) {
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

  Drafts places;
  for (const auto [last, looksUnreachable] : findRunOffs(subject.analysis))
    places.push_back(
        {.anchor = last,
         .cause = {"runs-off"},
         .message =
             "runs off the end of its code after this instruction; end that path with s_endpgm",
         .isCompilerHabit = looksUnreachable});
  return asOneFault(std::move(places));
}

std::optional<Offset> findForeignMask(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const analysis::Analysis& analysis = subject.analysis;
  if (const std::optional<Offset> matrix = findWideMatrix(subject))
    return matrix;
  const bool isWide = kernel.waveSize == 64;
  const Instruction* evidence =
      analysis.first(isWide ? Property::MasksLanes32 : Property::MasksLanes64);
  // Without a compare, a wide wave may just mean to set its low lanes.
  if (isWide && (evidence == nullptr || !analysis.has(Property::ComparesLanes)))
    evidence = analysis.firstNarrowSpelling;
  // Code may work on a wide mask in halves.
  const bool fitsToo = analysis.has(isWide ? Property::NamesHighLanes : Property::MasksLanes32);
  if (evidence == nullptr || fitsToo || !kernel.processor().supportsWaveSize(isWide ? 32 : 64))
    return std::nullopt;
  return evidence->offset;
}

Drafts waveSizeMismatch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::optional<Offset> mask = findForeignMask(subject);
  // A wide mask covers a narrow wave. Where the metadata confirms that wave, it is meant.
  if (!kernel.descriptor || !mask ||
      (kernel.waveSize == 32 && kernel.metadata.waveSize == 32U && !findWideMatrix(subject)))
    return {};
  const unsigned other = kernel.waveSize == 32 ? 64 : 32;
  return {
      {Field::WaveSize,
       {"wave-size", kernel.waveSize, other},
       formatted(
           "runs in waves of {} lanes, but its code is written for {}; set wavefront_size32 to {}",
           kernel.waveSize, other, other == 32 ? 1 : 0),
       {{*mask, formatted("this is written for {} lanes", other)}}}};
}

} // namespace gcnregs::rules
