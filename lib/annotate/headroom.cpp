// Finds how a hand-written kernel could run more waves. The registers that are live at once give
// the most waves that are possible. For each step of occupancy up to there, name_moves.cpp tries to
// move the kernel's names below that step's register limit.

#include "annotate/headroom.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/launch/allocation.h"
#include "annotate/name_moves.h"
#include "model/figures.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::annotate {
namespace {

void addIdle(const Analysis& analysis, const Peak& peak, isa::RegisterFile file,
             Headroom& headroom) {
  const Slots slots(*analysis.body->hardware);
  std::vector<isa::Registers> idle;
  for (unsigned index = 0; index < analysis.used.of(file); ++index)
    if (const isa::Registers reg{file, 1, static_cast<std::uint16_t>(index)};
        !peak.registers.contains(slots.of(reg)) && analysis::isMentioned(analysis, reg))
      idle.push_back(reg);
  llvm::append_range(headroom.idle, isa::namesOfRuns(idle));
}

class HeadroomFinder {
public:
  HeadroomFinder(const Kernel& kernel, const Analysis& analysis, const FunctionLiveness& body,
                 const Peak& peak, Reassembler reassemble)
      : kernel(kernel), analysis(analysis), body(body), peak(peak), reassemble(reassemble) {}

  /// Aims at the next step of occupancy, and then at further steps for as long as they take no more
  /// moves.
  [[nodiscard]] std::optional<Headroom> find() const {
    const RegisterCounts atLaunch = analysis::launchRegisters(kernel, *kernel.descriptor);
    Resources least = given;
    least.vgprs = vectorRegisterTotal(processor, std::max(most.vgprs, atLaunch.vgprs), most.agprs);
    least.sgprs = std::max(most.sgprs, atLaunch.sgprs) + extras;
    const unsigned wavesAtPeak = occupancyOf(processor, least).wavesPerSimd;

    std::optional<Headroom> best;
    Resources goal = given;
    while (!best || best->obstacles.empty()) {
      const std::optional<NextWave> next = nextWaveOf(processor, goal);
      if (!next || next->wavesPerSimd > wavesAtPeak)
        break;
      assert(next->shed.agprs == 0 && next->shed.ldsBytes == 0);
      goal.vgprs -= next->shed.vgprs;
      goal.sgprs -= next->shed.sgprs;
      Headroom headroom{wavesAtPeak, next->wavesPerSimd};
      aimAt(goal, headroom);
      if (best && (!headroom.obstacles.empty() || headroom.moves.size() > best->moves.size()))
        break;
      best = std::move(headroom);
    }
    return best;
  }

private:
  void fit(isa::RegisterFile file, unsigned limit, Headroom& headroom) const {
    if (used.of(file) <= limit)
      return;
    addIdle(analysis, peak, file, headroom);
    moveNamesBelow(kernel, analysis, body, file, limit, reassemble, headroom);
  }

  void aimAt(const Resources& goal, Headroom& headroom) const {
    if (const unsigned total = goal.vgprs; total != given.vgprs) {
      // AGPRs that share the file start at a multiple of four.
      const bool isShared = processor.unifiedRegisterFile && used.agprs != 0;
      const unsigned vgprs =
          std::min(isShared ? (total - std::min<unsigned>(total, used.agprs)) / 4 * 4 : total,
                   processor.addressableVgprs);
      headroom.vectorTotal = total;
      if (vgprs >= most.vgprs && used.agprs <= total) {
        headroom.vgprs = vgprs;
        fit(isa::RegisterFile::Vgpr, vgprs, headroom);
      } else {
        addIdle(analysis, peak, isa::RegisterFile::Agpr, headroom);
        headroom.obstacles.emplace_back("the AGPRs");
      }
    }
    if (goal.sgprs != given.sgprs) {
      headroom.sgprs = goal.sgprs - extras;
      fit(isa::RegisterFile::Sgpr, *headroom.sgprs, headroom);
    }
  }

  const Kernel& kernel;
  const Analysis& analysis;
  const FunctionLiveness& body;
  const Peak& peak;
  const Reassembler reassemble;
  const Processor& processor = kernel.processor();
  const isa::Footprint& used = analysis.used;
  const Resources given = withLaunch(analysis::ownResourcesOf(kernel, *kernel.descriptor, used),
                                     kernel.launch, processor);
  const unsigned extras =
      occupiedSgprs(processor, kernel.declared ? kernel.declared->reserved
                                               : analysis::neededExtras(kernel, used));
  const Live most = analysis::peakLiveness(kernel, analysis);
};

} // namespace

std::optional<Headroom> findHeadroom(const Kernel& kernel, const Analysis& analysis,
                                     const FunctionLiveness& body, const Peak& peak,
                                     Reassembler reassemble) {
  if (!analysis.isExact() || kernel.descriptor->dynamicVgprs)
    return std::nullopt;
  return HeadroomFinder(kernel, analysis, body, peak, reassemble).find();
}

} // namespace gcnregs::annotate
