#include "analysis/annotation.h"

#include "analysis/allocation.h"
#include "analysis/in_flight.h"
#include "analysis/launch_state.h"
#include "analysis/value_history.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::RegisterFile;
using isa::Registers;

bool extends(Registers range, Registers next) {
  return range.file == next.file && range.end() == next.first && range.count < 255;
}

class Annotator {
public:
  Annotator(const Kernel& kernel, const Analysis& analysis)
      : kernel(kernel), analysis(analysis), slots(kernel.processor()) {
    const isa::Footprint& used = analysis.used;
    for (const auto& [file, count] :
         {std::pair<RegisterFile, unsigned>{RegisterFile::Vgpr, used.vgprs},
          {RegisterFile::Agpr, used.agprs},
          {RegisterFile::Sgpr, used.sgprs}})
      for (unsigned index = 0; index < count; ++index)
        shown.push_back(slots.startOf(file) + index);
  }

  Annotation run(bool abridges) {
    const std::vector<std::shared_ptr<FunctionLiveness>> functions = livenessOf(kernel, analysis);
    for (const std::shared_ptr<FunctionLiveness>& liveness : functions) {
      const Peak& own = liveness->peak;
      if (own.instruction != nullptr && peak.isBelow(own.counts, own.instruction->offset))
        peak = own;
      if (!std::exchange(liveness->isListed, true) || !abridges)
        listed.push_back(liveness.get());
    }
    if (peak.instruction != nullptr) {
      describePeak();
      addRows();
    }
    addTracks();
    addWaits();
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
  /// There are no rows yet, so the values refer to instructions by their offsets.
  void describePeak() {
    const ValueHistory history(analysis, peak);
    auto offsetOf = [](const Instruction* instruction) {
      return instruction == nullptr ? std::nullopt : std::optional(instruction->offset);
    };
    Registers range;
    for (const unsigned slot : shown) {
      if (!peak.registers.contains(slot))
        continue;
      const HeldValue value{"", offsetOf(history.lastWrite(slot)),
                            offsetOf(history.nextRead(slot))};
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

  [[nodiscard]] unsigned rowAt(Offset offset) const {
    const auto found = std::ranges::lower_bound(offsets, offset);
    assert(found != offsets.end() && *found == offset);
    return static_cast<unsigned>(found - offsets.begin());
  }

  void addRows() {
    std::vector<unsigned*> references{&(annotation.peakRow = peak.instruction->offset)};
    for (const Occurrences& gap : analysis.gaps)
      if (gap.count != 0)
        annotation.lowerBoundRows.push_back(gap.first->offset);
    for (unsigned& row : annotation.lowerBoundRows)
      references.push_back(&row);
    for (HeldValue& value : annotation.atPeak)
      for (std::optional<unsigned>* place : {&value.writtenAt, &value.readAt})
        if (*place)
          references.push_back(&**place);
    for (const FunctionLiveness* liveness : listed)
      for (const Instruction& instruction : liveness->function.instructions)
        offsets.push_back(instruction.offset);
    for (const unsigned* offset : references)
      offsets.push_back(*offset);
    std::ranges::stable_sort(offsets); // It gains from the sorted runs.
    offsets.erase(llvm::unique(offsets), offsets.end());
    for (unsigned* reference : references)
      *reference = rowAt(*reference);
    for (const Offset offset : offsets)
      annotation.rows.emplace_back().offset = offset;
    annotation.rows[annotation.peakRow].live = peak.counts;
  }

  /// Where functions share an instruction, its row has what is live in any of them.
  void addTracks() {
    const unsigned words = slots.size() / 64;
    std::vector<Word> kept(offsets.size() * words);
    auto keptAt = [&](unsigned row) {
      return RegisterSpan{std::span(kept).subspan(size_t{row} * words, words)};
    };
    std::vector<const Instruction*> instructions(offsets.size());
    for (const FunctionLiveness* liveness : listed)
      liveness->forEach([&](const LiveAround& live) {
        const unsigned row = rowAt(live.instruction.offset);
        annotation.rows[row].live.raiseTo(live.counts);
        keptAt(row).unite(live.before);
        instructions[row] = &live.instruction;
      });

    for (const unsigned slot : shown)
      annotation.tracks.push_back({nameOf(slots.registerAt(slot)), {}});
    for (unsigned row = 0; row < offsets.size(); ++row) {
      const auto [reads, writes] = instructions[row] == nullptr ? std::array<RegisterSet, 2>()
                                                                : accessesOf(*instructions[row]);
      for (auto [slot, track] : llvm::zip(shown, annotation.tracks)) {
        auto touch = static_cast<Touch>(reads.within(slot, 1) | writes.within(slot, 1) << 1);
        if (touch == Touch::None && keptAt(row).contains(slot))
          touch = Touch::Kept;
        if (track.runs.empty() || track.runs.back().touch != touch)
          track.runs.push_back({row, touch});
      }
    }
  }

  [[nodiscard]] WaitRow describeWait(const Instruction& wait,
                                     std::vector<AgedOperation> operations) const {
    std::ranges::stable_sort(operations, {}, [](const AgedOperation& operation) {
      return std::tuple(operation.queue, ~operation.age, operation.instruction->offset);
    });
    WaitRow row{rowAt(wait.offset), {}};
    for (const AgedOperation& operation : operations) {
      const Instruction& load = *operation.instruction;
      const bool isToLds = load.opcode().has(isa::Trait::LoadsToLds);
      if (!isToLds && load.result().count == 0)
        continue;
      // A FLAT load is in two queues, and has to leave both.
      const auto known = std::ranges::find(row.loads, rowAt(load.offset), &PendingLoad::row);
      if (known != row.loads.end())
        known->isRetired &= operation.isRetired;
      else
        row.loads.push_back(
            {isToLds ? "LDS" : nameOf(load.result()), rowAt(load.offset), operation.isRetired});
    }
    return row;
  }

  void addWaits() {
    std::map<Offset, WaitRow> waits;
    for (const FunctionLiveness* liveness : listed)
      forEachWait(liveness->function,
                  [&](const Instruction& wait, std::span<const AgedOperation> operations) {
                    if (wait.opcode().waitKind != isa::WaitKind::None)
                      waits.try_emplace(wait.offset,
                                        describeWait(wait, {operations.begin(), operations.end()}));
                  });
    for (auto& [offset, wait] : waits)
      annotation.waits.push_back(std::move(wait));
  }

  /// What it reads, and what it writes.
  [[nodiscard]] std::array<RegisterSet, 2> accessesOf(const Instruction& instruction) const {
    std::array<RegisterSet, 2> sets;
    for (const isa::Operand operand : instruction.reads())
      sets[0].assign(slots.of(operand.accessed()), operand.accessed().count, true);
    for (const isa::Operand operand : instruction.writes())
      sets[1].assign(slots.of(operand.registers), operand.registers.count, true);
    return sets;
  }

  [[nodiscard]] bool isMentioned(unsigned slot) const {
    return std::ranges::any_of(analysis.functions, [&](const Function* function) {
      return !function->cached<Mentions>().bySlot[slot].empty();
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
      if (index < referenced && isMentioned(slots.of(reg)))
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
  const Slots slots;
  std::vector<unsigned> shown; ///< The slot of each track.
  std::vector<const FunctionLiveness*> listed;
  std::vector<Offset> offsets; ///< Of the rows.
  Peak peak;
  Annotation annotation;
};

} // namespace

Annotation annotationOf(const Kernel& kernel, const Analysis& analysis, bool abridges) {
  return Annotator(kernel, analysis).run(abridges);
}

} // namespace gcnregs::analysis
