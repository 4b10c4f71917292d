#include "analysis/annotation.h"

#include "analysis/allocation.h"
#include "analysis/launch_state.h"
#include "analysis/liveness.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace gcnregs::analysis {
namespace {

using isa::Access;
using isa::RegisterFile;
using isa::Registers;

bool extends(Registers range, Registers next) {
  return range.file == next.file && range.end() == next.first && range.count < 255;
}

class Annotator {
public:
  Annotator(const Kernel& kernel, const Analysis& analysis)
      : kernel(kernel), analysis(analysis), graph(analysis.graph), slots(analysis.used),
        uses(slots.size()), successors(graph.edgesThroughCalls()),
        predecessors(FlowGraph::reversed(successors)) {
    const isa::Footprint& used = analysis.used;
    for (const auto& [file, count] :
         {std::pair<RegisterFile, unsigned>{RegisterFile::Vgpr, used.vgprs},
          {RegisterFile::Agpr, used.agprs},
          {RegisterFile::Sgpr, used.sgprs}})
      for (unsigned index = 0; index < count; ++index)
        shown.push_back(slots.startOf(file) + index);
  }

  Annotation run() {
    findUses();
    followLiveness();
    describePeak();
    annotation.sharesVectorFile = kernel.processor().unifiedRegisterFile;
    findOccupancySteps();
    if (kernel.descriptor) {
      findUnreferenced(*kernel.descriptor);
      for (const auto& [registers, meaning] : launchValues(kernel, *kernel.descriptor))
        annotation.atLaunch.push_back({nameOf(registers), std::string(meaning)});
    }
    return std::move(annotation);
  }

private:
  struct Use {
    unsigned row = 0;
    bool reads = false;
    bool writes = false;

    [[nodiscard]] Touch touch() const {
      return static_cast<Touch>((reads ? 1 : 0) | (writes ? 2 : 0));
    }
  };

  void findUses() {
    for (unsigned row = 0; row < graph.steps.size(); ++row) {
      for (const isa::Operand& operand : graph.steps[row].instruction->operands) {
        for (unsigned index = 0; index < operand.registers.count; ++index) {
          std::vector<Use>& list = uses[slots.of(operand.registers) + index];
          if (list.empty() || list.back().row != row)
            list.push_back({row});
          list.back().reads |= operand.access == Access::Read;
          list.back().writes |= operand.writes();
        }
      }
    }
  }

  void followLiveness() {
    annotation.rows.resize(graph.steps.size());
    for (const unsigned slot : shown)
      annotation.tracks.push_back({nameOf(slots.registerAt(slot)), {}});
    std::vector<size_t> usesLeft;
    usesLeft.reserve(shown.size());
    for (const unsigned slot : shown)
      usesLeft.push_back(uses[slot].size());

    std::pair<unsigned, unsigned> highest;
    forEachLiveSet(kernel, analysis, [&](const LiveAtStep& live) {
      const auto row = static_cast<unsigned>(live.step);
      annotation.rows[row].live = live.counts;
      for (size_t index = 0; index < shown.size(); ++index) {
        Touch touch = Touch::None;
        if (size_t& left = usesLeft[index]; left != 0 && uses[shown[index]][left - 1].row == row)
          touch = uses[shown[index]][--left].touch();
        if (touch == Touch::None && live.before.contains(shown[index]))
          touch = Touch::Kept;
        std::vector<Track::Run>& runs = annotation.tracks[index].runs;
        if (runs.empty() || runs.back().touch != touch)
          runs.push_back({row, touch});
        runs.back().firstRow = row;
      }
      if (const std::pair height{live.counts.vgprs + live.counts.agprs, live.counts.sgprs};
          height >= highest) {
        highest = height;
        keepPeak(live);
      }
    });
    for (Track& track : annotation.tracks)
      std::ranges::reverse(track.runs);
  }

  void keepPeak(const LiveAtStep& live) {
    auto height = [&](RegisterSet set) {
      return std::pair(set.count(Slots::kFirstVector, slots.size()),
                       set.count(0, slots.startOf(RegisterFile::Ttmp)));
    };
    annotation.peakRow = static_cast<unsigned>(live.step);
    peakIsAfter = height(live.after) >= height(live.before);
    const RegisterSet set = peakIsAfter ? live.after : live.before;
    atPeak.assign(set.words.begin(), set.words.end());
  }

  void describePeak() {
    Registers range;
    for (const unsigned slot : shown) {
      if (!RegisterSet(atPeak).contains(slot))
        continue;
      HeldValue value{"", nearestWrite(slot), nearestRead(slot, true)};
      if (!value.readAt) // Then it is lanes that are off which hold it.
        value.readAt = nearestRead(slot, false);
      std::vector<HeldValue>& values = annotation.atPeak;
      if (extends(range, slots.registerAt(slot)) && values.back().writtenAt == value.writtenAt &&
          values.back().readAt == value.readAt) {
        ++range.count;
      } else {
        range = slots.registerAt(slot);
        values.push_back(value);
      }
      values.back().registers = nameOf(range);
    }
  }

  /// What a search finds in a stretch of a block: a row, a reason to stop, or neither.
  struct Found {
    std::optional<unsigned> row = {};
    bool stops = false;
  };

  using Judge = llvm::function_ref<Found(const Use&)>;

  [[nodiscard]] Found scan(unsigned slot, unsigned first, unsigned end, bool forwards,
                           Judge judge) const {
    const auto from = std::ranges::lower_bound(uses[slot], first, {}, &Use::row);
    const auto to = std::ranges::lower_bound(uses[slot], end, {}, &Use::row);
    for (std::ptrdiff_t index = 0; index < to - from; ++index)
      if (const Found found = judge(forwards ? from[index] : to[-1 - index]);
          found.row || found.stops)
        return found;
    return {};
  }

  /// Searches from the peak, the nearest blocks first.
  std::optional<unsigned> search(unsigned slot, bool forwards, Judge judge) const {
    const auto start = static_cast<BlockId>(
        std::ranges::upper_bound(graph.blocks, annotation.peakRow, {}, &Block::endStep) -
        graph.blocks.begin());
    const unsigned cut = annotation.peakRow + (peakIsAfter ? 1 : 0);
    std::vector<bool> seen(graph.blocks.size());
    std::deque<BlockId> pending{start};
    for (bool isFirst = true; !pending.empty(); isFirst = false, pending.pop_front()) {
      const Block& block = graph.blocks[pending.front()];
      const Found found = scan(slot, isFirst && forwards ? cut : block.firstStep,
                               isFirst && !forwards ? cut : block.endStep, forwards, judge);
      if (found.row)
        return found.row;
      for (const BlockId next : (forwards ? successors : predecessors)[pending.front()]) {
        if (!found.stops && !seen[next]) {
          seen[next] = true;
          pending.push_back(next);
        }
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<unsigned> nearestWrite(unsigned slot) const {
    return search(slot, false,
                  [](const Use& use) { return use.writes ? Found{use.row} : Found(); });
  }

  [[nodiscard]] std::optional<unsigned> nearestRead(unsigned slot, bool stopsAtWrite) const {
    return search(slot, true, [&](const Use& use) {
      return use.reads ? Found{use.row} : Found{.stops = use.writes && stopsAtWrite};
    });
  }

  void findOccupancySteps() {
    const Processor& processor = kernel.processor();
    for (unsigned waves = processor.maxWavesPerSimd; waves > 0; --waves)
      if (const unsigned vgprs = vgprsForWaves(processor, kernel.waveSize, waves);
          annotation.steps.empty() || annotation.steps.back().vgprs != vgprs)
        annotation.steps.push_back({waves, vgprs});
  }

  void findUnreferenced(const Descriptor& descriptor) {
    const Processor& processor = kernel.processor();
    const isa::Footprint& used = analysis.used;
    const RegisterCounts allocated = allocationOf(kernel, descriptor);
    const unsigned firstAgpr = std::min(descriptor.accumOffset.value_or(0), allocated.vgprs);
    const bool isSplit = descriptor.accumOffset && (used.agprs != 0 || used.vgprs <= firstAgpr);
    addUnreferenced(RegisterFile::Vgpr, used.vgprs,
                    std::min(isSplit ? firstAgpr : allocated.vgprs, processor.addressableVgprs));
    if (isSplit || used.agprs != 0)
      addUnreferenced(RegisterFile::Agpr, used.agprs, allocated.vgprs - firstAgpr);
    if (processor.allocatesSgprs())
      addUnreferenced(
          RegisterFile::Sgpr, used.sgprs,
          std::min(allocated.sgprs - occupiedSgprs(processor, neededExtras(kernel, used)),
                   processor.addressableSgprs));
  }

  void addUnreferenced(RegisterFile file, unsigned referenced, unsigned allocated) {
    Registers range;
    for (unsigned index = 0; index < allocated; ++index) {
      const Registers reg{file, 1, static_cast<std::uint16_t>(index)};
      if (index < referenced && !uses[slots.of(reg)].empty())
        continue;
      if (extends(range, reg)) {
        ++range.count;
      } else {
        range = reg;
        annotation.unreferenced.emplace_back();
      }
      annotation.unreferenced.back() = nameOf(range);
    }
  }

  const Kernel& kernel;
  const Analysis& analysis;
  const FlowGraph& graph;
  const Slots slots;
  std::vector<std::vector<Use>> uses; ///< By slot.
  const FlowGraph::Edges successors;
  const FlowGraph::Edges predecessors;
  std::vector<unsigned> shown; ///< The slot of each track.
  std::vector<RegisterSet::Word> atPeak;
  bool peakIsAfter = false;
  Annotation annotation;
};

} // namespace

Annotation annotationOf(const Kernel& kernel, const Analysis& analysis) {
  return Annotator(kernel, analysis).run();
}

} // namespace gcnregs::analysis
