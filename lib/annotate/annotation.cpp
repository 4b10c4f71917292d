// Builds a kernel's `Annotation` from the analyses. It finds the peak of live registers, makes a
// row for each instruction of the kernel and its callees, and then adds the register tracks, waits,
// loops, spills and advice. listing.cpp adds what only the reader knows.

#include "annotate/annotation.h"

#include "analysis/cfg/loops.h"
#include "analysis/dataflow/def_use.h"
#include "analysis/launch/allocation.h"
#include "analysis/launch/launch_state.h"
#include "analysis/lds/lds_check.h"
#include "analysis/timing/in_flight.h"
#include "annotate/headroom.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::annotate {
namespace {

using isa::RegisterFile;
using isa::Registers;

bool extends(Registers range, Registers next) {
  return range.file == next.file && range.end() == next.first && range.count < 255;
}

class Annotator {
public:
  Annotator(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble)
      : kernel(kernel), analysis(analysis), reassemble(reassemble), slots(kernel.processor()) {
    const isa::Footprint& used = analysis.used;
    for (const auto& [file, count] :
         {std::pair<RegisterFile, unsigned>{RegisterFile::Vgpr, used.vgprs},
          {RegisterFile::Agpr, used.agprs},
          {RegisterFile::Sgpr, used.sgprs}})
      for (unsigned index = 0; index < count; ++index)
        shown.push_back(firstSlotOf(file) + index);
  }

  AnnotatedCode run(bool abridges) {
    findPeak(abridges);
    if (peak.instruction != nullptr) {
      describePeak();
      addRows();
    }
    addTracks();
    addWaits();
    addLdsUses();
    for (const FunctionLiveness* liveness : listed)
      describeFlow(liveness->function);
    labelTargets();
    findPrivateAccess();
    annotation.byCompiler = kernel.byCompiler;
    annotation.maxWavesPerSimd = kernel.processor().maxWavesPerSimd;
    annotation.sharesVectorFile = kernel.processor().unifiedRegisterFile;
    findOccupancySteps();
    if (kernel.descriptor) {
      findUnreferenced(*kernel.descriptor);
      for (const analysis::LaunchValue& value : analysis::launchValues(kernel, *kernel.descriptor))
        annotation.atLaunch.push_back({nameOf(value.registers), std::string(value.meaning)});
    }
    addHeadroom();
    return std::move(code);
  }

  AnnotatedCode runForFigures() {
    findPeak(/*abridges=*/true);
    if (peak.instruction != nullptr)
      addRows();
    for (const FunctionLiveness* liveness : listed)
      liveness->forEach([&](const LiveAround& live) {
        annotation.rows[rowAt(live.instruction.offset)].live.raiseTo(live.counts);
      });
    annotation.sharesVectorFile = kernel.processor().unifiedRegisterFile;
    addLdsUses();
    addHeadroom();
    return std::move(code);
  }

private:
  void findPeak(bool abridges) {
    functions = analysis::livenessOf(kernel, analysis);
    for (FunctionLiveness* liveness : functions) {
      const Peak& own = liveness->peak;
      if (own.instruction != nullptr && peak.isBelow(own.counts, own.instruction->offset))
        peak = own;
      if (!std::exchange(liveness->isListed, true) || !abridges)
        listed.push_back(liveness);
    }
  }

  void addHeadroom() {
    if (kernel.descriptor && !kernel.byCompiler && peak.instruction != nullptr)
      annotation.headroom = findHeadroom(kernel, analysis, *functions.front(), peak, reassemble);
  }

  /// Lists the values that are live at the peak. There are no rows yet, so the values refer to
  /// instructions by offset until `addRows` converts those to rows.
  void describePeak() {
    const analysis::DefUse history(analysis);
    const analysis::Point point{{peak.function, peak.instruction}, peak.isAfter};
    auto offsetOf = [&](Site site) -> std::optional<unsigned> {
      if (site.instruction == nullptr)
        return std::nullopt;
      code.sites.push_back(site);
      return site.instruction->offset;
    };
    Registers range;
    for (const unsigned slot : shown) {
      if (!peak.registers.contains(slot))
        continue;
      const HeldValue value{"", offsetOf(history.lastWrite(point, slots.registerAt(slot))),
                            offsetOf(history.readOfLiveValue(point, slots.registerAt(slot)))};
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

  [[nodiscard]] unsigned rowAt(Offset offset) const { return code.rows.at(offset); }

  void addRows() {
    std::vector<Site>& sites = code.sites;
    sites.push_back({peak.function, peak.instruction});
    for (const analysis::Occurrences& imprecision : analysis.imprecisions)
      if (imprecision.count != 0)
        sites.push_back({functionOf(*imprecision.first), imprecision.first});
    for (const FunctionLiveness* liveness : listed)
      for (const Instruction& instruction : liveness->function.instructions)
        sites.push_back({&liveness->function, &instruction});
    const FunctionSymbol& own = *kernel.code->functionAt(kernel.entry);
    auto placeOf = [&](Site site) {
      const Offset offset = site.instruction->offset;
      return std::pair(offset < own.start || offset >= own.limit, offset);
    };
    // A stable sort is fast here, since the sites form sorted runs.
    std::ranges::stable_sort(sites, {}, placeOf);
    sites.erase(std::ranges::unique(sites, {}, placeOf).begin(), sites.end());
    annotation.rows.resize(sites.size());
    for (const auto [row, site] : llvm::enumerate(sites))
      code.rows[site.instruction->offset] = static_cast<unsigned>(row);

    annotation.peakRow = rowAt(peak.instruction->offset);
    annotation.rows[annotation.peakRow].live = peak.counts;
    for (const analysis::Occurrences& imprecision : analysis.imprecisions)
      if (imprecision.count != 0)
        annotation.lowerBoundRows.push_back(rowAt(imprecision.first->offset));
    for (HeldValue& value : annotation.atPeak)
      for (std::optional<unsigned>* place : {&value.writtenAt, &value.readAt})
        if (*place)
          *place = rowAt(**place);
  }

  [[nodiscard]] const Function* functionOf(const Instruction& instruction) const {
    const auto found = std::ranges::find_if(analysis.functions, [&](const Function* function) {
      const Instruction* first = function->instructions.data();
      return !std::less<>()(&instruction, first) &&
             std::less<>()(&instruction, first + function->instructions.size());
    });
    assert(found != analysis.functions.end());
    return *found;
  }

  /// Gives the rows of a function their loop depth, their targets and their spills.
  void describeFlow(const Function& function) {
    for (const auto [id, block] : llvm::enumerate(function.blocks)) {
      const unsigned depth = function.cached<analysis::Loops>().depthOf(id);
      for (const Instruction& instruction : function.instructionsOf(block))
        annotation.rows[rowAt(instruction.offset)].loopDepth = depth;
      const Instruction& last = function.lastOf(block);
      Row& row = annotation.rows[rowAt(last.offset)];
      using enum isa::Flow;
      const bool isDirect = llvm::is_contained({Branch, ConditionalBranch, Call}, last.flow());
      const std::optional<std::int64_t> target = soleTargetOf(function, block);
      if (target && kernel.code->functionAt(*target) != nullptr &&
          code.rows.contains(static_cast<Offset>(*target))) {
        row.target = rowAt(static_cast<Offset>(*target));
        row.namesTarget = isDirect;
      }
    }
    for (const analysis::SpillSite& site :
         code.spills[&function] = analysis::findSpills(kernel, analysis, function))
      annotation.rows[rowAt(site.instruction->offset)].spill = site.spill;
  }

  void findPrivateAccess() {
    // On a processor without architected flat scratch, buffer accesses are taken for accesses to
    // scratch.
    const bool usesBuffers = !kernel.processor().architectedFlatScratch;
    for (const auto [index, row, site] : llvm::enumerate(annotation.rows, code.sites))
      if (!annotation.privateAccessRow && !row.spill &&
          (site.instruction->is(isa::Property::AccessesScratch) ||
           (usesBuffers && site.instruction->is(isa::Property::AccessesBuffer))))
        annotation.privateAccessRow = static_cast<unsigned>(index);
    annotation.hasCalls = analysis.functions.size() > 1 || analysis.callsUnknownCode();
  }

  /// Gives a label to each row that a branch or call leads to. The start of a function is labelled
  /// with its symbol.
  void labelTargets() {
    std::set<unsigned> targets;
    for (const Row& row : annotation.rows)
      if (row.target)
        targets.insert(*row.target);
    unsigned count = 0;
    for (const unsigned row : targets) {
      const Offset offset = code.sites[row].instruction->offset;
      const FunctionSymbol& function = *kernel.code->functionAt(offset);
      annotation.rows[row].label =
          offset == function.start ? function.name : ".L" + std::to_string(++count);
    }
  }

  /// Fills in each row's live counts and each register's track. If several functions share an
  /// instruction, its row shows what is live in any of them.
  void addTracks() {
    const unsigned words = slots.size() / 64;
    std::vector<isa::Word> kept(code.sites.size() * words);
    auto keptAt = [&](unsigned row) {
      return isa::RegisterSpan{std::span(kept).subspan(size_t{row} * words, words)};
    };
    std::vector<const Instruction*> instructions(code.sites.size());
    for (const FunctionLiveness* liveness : listed)
      liveness->forEach([&](const LiveAround& live) {
        const unsigned row = rowAt(live.instruction.offset);
        annotation.rows[row].live.raiseTo(live.counts);
        keptAt(row).unite(live.before);
        instructions[row] = &live.instruction;
      });

    for (const unsigned slot : shown)
      annotation.tracks.push_back({nameOf(slots.registerAt(slot)), {}});
    for (unsigned row = 0; row < code.sites.size(); ++row) {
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
                                     std::vector<analysis::AgedOperation> operations) const {
    std::ranges::stable_sort(operations, {}, [](const analysis::AgedOperation& operation) {
      return std::tuple(operation.queue, ~operation.age, operation.instruction->offset);
    });
    WaitRow row{rowAt(wait.offset), {}};
    for (const analysis::AgedOperation& operation : operations) {
      const Instruction& load = *operation.instruction;
      const bool isToLds = load.opcode().has(isa::Trait::LoadsToLds);
      if (!isToLds && load.result().count == 0)
        continue;
      // A FLAT load is in two queues, and has to leave both.
      const auto known = std::ranges::find(row.loads, rowAt(load.offset), &PendingLoad::row);
      if (known != row.loads.end())
        known->isRetired &= operation.isRetired;
      else
        row.loads.push_back({isToLds ? PendingLoad::kLds : nameOf(load.result()),
                             rowAt(load.offset), operation.isRetired});
    }
    return row;
  }

  void addWaits() {
    std::map<unsigned, WaitRow> waits;
    for (const FunctionLiveness* liveness : listed)
      analysis::forEachInFlight(
          liveness->function,
          [](const Instruction& instruction) { return instruction.is(isa::Property::Waits); },
          [&](const Instruction& wait, std::span<const analysis::AgedOperation> operations) {
            if (wait.opcode().waitKind != isa::WaitKind::None &&
                waitsForResults(wait.opcode(), *liveness->function.hardware))
              waits.try_emplace(rowAt(wait.offset),
                                describeWait(wait, {operations.begin(), operations.end()}));
          });
    for (auto& [row, wait] : waits)
      annotation.waits.push_back(std::move(wait));
  }

  void addLdsUses() {
    for (const auto [row, site] : llvm::zip(annotation.rows, code.sites))
      if (site.instruction->is(isa::Property::TouchesLds))
        row.lds = site.function == analysis.body.get()
                      ? analysis::ldsUseOf(kernel, analysis, *site.instruction)
                      : LdsUse{LdsStatus::InFunction};
  }

  /// Returns the registers that the instruction reads, and those that it writes.
  [[nodiscard]] std::array<RegisterSet, 2> accessesOf(const Instruction& instruction) const {
    std::array<RegisterSet, 2> sets;
    for (const isa::Operand operand : instruction.reads())
      sets[0].assign(slots.of(operand.accessed()), operand.accessed().count, true);
    for (const isa::Operand operand : instruction.writes())
      sets[1].assign(slots.of(operand.registers), operand.registers.count, true);
    return sets;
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
    const RegisterCounts allocated = analysis::allocationOf(kernel, descriptor);
    const unsigned firstAgpr = std::min(descriptor.accumOffset.value_or(0), allocated.vgprs);
    const bool isSplit = descriptor.accumOffset && (used.agprs != 0 || used.vgprs <= firstAgpr);
    addUnreferenced(RegisterFile::Vgpr, used.vgprs,
                    std::min(isSplit ? firstAgpr : allocated.vgprs, processor.addressableVgprs));
    if (isSplit || used.agprs != 0)
      addUnreferenced(RegisterFile::Agpr, used.agprs, allocated.vgprs - firstAgpr);
    if (processor.allocatesSgprs())
      addUnreferenced(
          RegisterFile::Sgpr, used.sgprs,
          std::min(allocated.sgprs - occupiedSgprs(processor, analysis::neededExtras(kernel, used)),
                   processor.addressableSgprs));
  }

  void addUnreferenced(RegisterFile file, unsigned referenced, unsigned allocated) {
    std::vector<Registers> unnamed;
    for (unsigned index = 0; index < allocated; ++index)
      if (const Registers reg{file, 1, static_cast<std::uint16_t>(index)};
          index >= referenced || !analysis::isMentioned(analysis, reg))
        unnamed.push_back(reg);
    llvm::append_range(annotation.unreferenced, isa::namesOfRuns(unnamed));
  }

  const Kernel& kernel;
  const Analysis& analysis;
  const Reassembler reassemble;
  const Slots slots;
  std::vector<unsigned> shown; ///< The slot of each track.
  std::vector<FunctionLiveness*> functions;
  std::vector<const FunctionLiveness*> listed;
  AnnotatedCode code;
  Peak& peak = code.peak;
  Annotation& annotation = code.annotation;
};

} // namespace

AnnotatedCode annotationOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble,
                           bool abridges) {
  return Annotator(kernel, analysis, reassemble).run(abridges);
}

AnnotatedCode figuresOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble) {
  return Annotator(kernel, analysis, reassemble).runForFigures();
}

} // namespace gcnregs::annotate
