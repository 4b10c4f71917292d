#include "analysis/analysis.h"

#include "analysis/allocation.h"
#include "isa/llvm_target.h"

#include <limits>

namespace gcnregs::analysis {
namespace {

unsigned clampedCount(std::int64_t count) {
  return static_cast<unsigned>(
      std::clamp<std::int64_t>(count, 0, std::numeric_limits<unsigned>::max()));
}

void survey(const Step& step, Analysis& analysis) {
  const isa::Instruction& instruction = *step.instruction;
  if (!instruction.understood)
    analysis.gaps.push_back(step);
  if (instruction.memory == isa::Memory::Scratch && !analysis.firstScratchAccess)
    analysis.firstScratchAccess = step;
  analysis.accessesBuffers |= instruction.memory == isa::Memory::Buffer;
  if (instruction.operation == isa::Operation::ScalarLoad)
    analysis.highestLoadOffset = std::max(analysis.highestLoadOffset, instruction.displacement);
  analysis.namesHighLanes |= instruction.maskWidth == 64;
  if (instruction.masksLanes && !analysis.firstLaneMasking.at(instruction.maskWidth / 64))
    analysis.firstLaneMasking.at(instruction.maskWidth / 64) = step;
}

/// What only a source or a relocation tells.
void surveySpelling(const Code& code, Analysis& analysis) {
  if (code.strayNames.empty() && code.narrowSpellings.empty())
    return;
  for (const Step& step : analysis.graph.steps) {
    if (!analysis.firstNarrowSpelling && code.narrowSpellings.contains(step.offset))
      analysis.firstNarrowSpelling = step;
    if (strayNameIn(step, code) != nullptr) {
      analysis.gaps.push_back(step);
      analysis.used.lowerBound = true;
    }
  }
}

} // namespace

// Added to the PC, such a name is an address.
const std::string* strayNameIn(const Step& step, const Code& code) {
  const isa::Operation operation = step.instruction->operation;
  const auto found = code.strayNames.upper_bound(step.offset);
  return found != code.strayNames.end() && found->first < step.end() &&
                 operation != isa::Operation::Add && operation != isa::Operation::AddCarry
             ? &found->second
             : nullptr;
}

Analysis analyze(const Kernel& kernel, isa::DecoderPool& decoders) {
  Analysis analysis;
  if (isa::obstacleToDecoding(kernel.processor())) {
    analysis.isDecoded = false;
    analysis.used.lowerBound = true;
    return analysis;
  }
  analysis.graph = buildFlowGraph(kernel, decoders.get(kernel.processor(), kernel.waveSize));
  isa::Footprint used;
  for (const Step& step : analysis.graph.steps) {
    used.add(step.instruction->footprint);
    survey(step, analysis);
  }
  for (const Block& block : analysis.graph.blocks) {
    const Step& last = analysis.graph.lastStepOf(block);
    if (block.exit == Exit::Lost && last.instruction->understood)
      analysis.gaps.push_back(last);
    used.lowerBound |= block.exit == Exit::Lost || block.exit == Exit::UnknownCall ||
                       block.exit == Exit::UnknownJump;
  }
  analysis.used = used;
  surveySpelling(*kernel.code, analysis);
  return analysis;
}

KernelReport reportOf(const Kernel& kernel, const Analysis& analysis) {
  const isa::Footprint& used = analysis.used;
  KernelReport report;
  report.name = kernel.name;
  report.target = kernel.target.id();
  report.waveSize = kernel.waveSize;
  report.instructions = static_cast<unsigned>(analysis.graph.steps.size());
  report.incomplete = !analysis.gaps.empty() || !analysis.isDecoded;
  report.referenced = {used.vgprs, used.agprs, used.sgprs, used.vcc, analysis.isExact()};
  if (const Metadata& metadata = kernel.metadata; metadata.spilledVgprs || metadata.spilledSgprs)
    report.spills = {static_cast<unsigned>(metadata.spilledVgprs.value_or(0)),
                     static_cast<unsigned>(metadata.spilledSgprs.value_or(0))};
  if (!kernel.descriptor)
    return report;

  const Descriptor& descriptor = *kernel.descriptor;
  report.declared = {descriptor.vgprs, descriptor.sgprs};
  if (kernel.declared) {
    report.declared = {clampedCount(kernel.declared->vgprs), clampedCount(kernel.declared->sgprs)};
    report.declaredIsExact = true;
  }
  report.allocated = allocationOf(kernel, descriptor);
  report.accumOffset = descriptor.accumOffset;
  report.ldsBytes = descriptor.ldsBytes;
  report.scratchBytes = descriptor.scratchBytes;
  report.occupancy = occupancyOf(kernel.processor(), resourcesOf(kernel, descriptor));
  report.nextWave = nextWaveOf(kernel, descriptor, used);
  return report;
}

} // namespace gcnregs::analysis
