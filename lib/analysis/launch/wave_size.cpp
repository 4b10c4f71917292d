// From gfx10 on, the same instruction runs in waves of 32 or of 64 lanes, and only some code shows
// which was meant. The evidence is the width of the masks that it computes from EXEC, the spelling
// of its operands, and instructions that exist for one size alone. The summary of the code has the
// first instruction of each kind.

#include "analysis/launch/wave_size.h"

#include "isa/encoding.h"

namespace gcnregs::analysis {

using isa::Property;

namespace {

bool contradictsWaveSize(const Kernel& kernel, const Analysis& analysis) {
  if (findForeignMask(kernel, analysis))
    return true;
  if (kernel.waveSize != 64 || !kernel.processor().supportsWaveSize(32))
    return false;
  const Instruction* unknown = analysis.first(Property::NotUnderstood);
  if (unknown != nullptr &&
      isa::isDualIssue(kernel.processor(),
                       isa::wordsAt(kernel.code->bytes.subspan(unknown->offset))))
    return true;
  // The descriptor counts VGPRs in blocks, which are twice as large for a wave of 32 lanes.
  const unsigned used = analysis.used.vgprs;
  return kernel.descriptor && kernel.descriptorAtOtherWaveSize && used > kernel.descriptor->vgprs &&
         used <= kernel.descriptorAtOtherWaveSize->vgprs && !analysis.has(Property::MasksLanes64);
}

} // namespace

std::optional<Offset> findWideMatrix(const Kernel& kernel, const Analysis& analysis) {
  const Names& names = kernel.code->names;
  if (names.spellings.empty() || kernel.waveSize != 32 || !kernel.processor().supportsWaveSize(64))
    return std::nullopt;
  for (const Function* function : analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (instruction.opcode().unit == isa::Unit::Matrix)
        if (const auto spelled = names.spellingsAt(instruction.offset);
            !spelled.empty() && spelled.front().count < instruction.result().count)
          return instruction.offset;
  return std::nullopt;
}

std::optional<Offset> findForeignMask(const Kernel& kernel, const Analysis& analysis) {

  if (const std::optional<Offset> matrix = findWideMatrix(kernel, analysis))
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

Analysis analyzeAtRightWaveSize(Kernel& kernel, Analyzer& analyzer) {
  Analysis analysis = analyzer.analyze(kernel);
  if (!kernel.isWaveSizeGuessed || !contradictsWaveSize(kernel, analysis))
    return analysis;
  kernel.waveSize = kernel.otherWaveSize();
  std::swap(kernel.descriptor, kernel.descriptorAtOtherWaveSize);
  return analyzer.analyze(kernel);
}

} // namespace gcnregs::analysis
