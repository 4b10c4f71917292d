// The transfer functions of liveness; live_domains.h explains the layers of the state. Going
// backward, a read makes a register live, a write ends its value in the layers that the write
// reaches, and a change of EXEC moves vector registers between layers. A call applies a summary of
// the callee, which is computed once by solving the callee with nothing live and with everything
// live at its return.

#include "analysis/liveness/live_domains.h"

#include "analysis/dataflow/register_use.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::ExecChange;

constexpr size_t kMostMasks = 12;

/// How a callee changes what is live. The summary is the same for every caller, and is cached for
/// each function.
struct LiveSummary {
  explicit LiveSummary(const Function& function) {
    const llvm::BitVector hasLanesOff(function.instructions.size(), true);
    auto atEntry = [&](const LiveLayers& atReturn) {
      LiveDomain domain(function, Slots(*function.hardware).size() / 64, hasLanesOff, atReturn);
      Solver solver(function, domain);
      solver.startEverywhere(domain.nothingLive());
      solver.solve();
      return domain.layersOf(solver.run(function.entries.front()));
    };
    reads = atEntry({});
    survivors = atEntry({allRegisters(), allRegisters(), {}});
  }

  LiveLayers reads; ///< What is live at the callee's entry if nothing is live after its return.
  /// What is live at the callee's entry if, after its return, every register is live in the lanes
  /// that are on.
  LiveLayers survivors;
};

} // namespace

void DefinedDomain::transfer(RegisterSet& defined, const Instruction& instruction) {
  for (const isa::Operand operand : instruction.writes())
    defined.insert(operand.registers);
}

void DefinedDomain::knownCall(RegisterSet& defined, const Instruction&, const Function& callee) {
  defined.unite(callee.summarized<RegisterUse>().written);
}

LiveDomain::LiveDomain(const Function& function, unsigned words, const llvm::BitVector& hasLanesOff,
                       const LiveLayers& atReturn)
    : function(function), words(words), hasLanesOff(hasLanesOff), atReturn(atReturn) {
  for (const Instruction& instruction : function.instructions)
    if (instruction.form->execChange == ExecChange::Restores && masks.size() < kMostMasks)
      if (const unsigned slot = slotOf(instruction.restoredMask());
          !llvm::is_contained(masks, slot))
        masks.push_back(slot);
  layers = kOff + 1 + masks.size();
}

bool LiveDomain::join(State& live, const State& other) {
  return RegisterSpan{live}.unite(SlotSet<std::span<const Word>>{other});
}

void LiveDomain::transfer(State& live, const Instruction& instruction) const {
  for (const isa::Operand operand : instruction.writes()) {
    const unsigned slot = slotOf(operand.registers);
    // Scalars are never in the layers of lanes that are off.
    size_t ended = slot < isa::kFirstVectorSlot || hasLanesOff[function.indexOf(instruction)]
                       ? kActive + 1
                       : layers;
    if (operand.access == isa::Access::Merge)
      ended = kPlain + 1;
    for (size_t level = 0; level < ended; ++level)
      layer(live, level).assign(slot, operand.registers.count, false);
  }
  if (instruction.is(isa::Property::WritesScalar) && instruction.form->hasResult && !masks.empty())
    leaveMask(live, instruction);
  const ExecChange change = instruction.form->execChange;
  if (change != ExecChange::None && change != ExecChange::Narrows)
    moveVectors(live, kActive,
                change == ExecChange::Restores ? layerOfMask(instruction.restoredMask()) : kOff,
                false);
  for (const isa::Operand operand : instruction.reads())
    for (const size_t level : {kPlain, kActive})
      layer(live, level).assign(slotOf(operand.accessed()), operand.accessed().count, true);
}

void LiveDomain::knownCall(State& live, const Instruction&, const Function& callee) const {
  const auto& [reads, survivors] = callee.summarized<LiveSummary>();
  RegisterSet turnedOff = survivors[kOff];
  turnedOff.intersect(layersOf(live)[kActive]);
  layer(live, kOff).unite(turnedOff);
  layer(live, kOff).unite(reads[kOff]);
  for (const size_t level : {kPlain, kActive}) {
    layer(live, level).intersect(survivors.at(level));
    layer(live, level).unite(reads.at(level));
  }
}

void LiveDomain::returns(State& live) const {
  for (size_t level = 0; level < atReturn.size(); ++level)
    layer(live, level).unite(atReturn.at(level));
}

LiveLayers LiveDomain::layersOf(const State& live) const {
  LiveLayers result;
  for (size_t level = 0; level < layers; ++level)
    result.at(std::min(level, kOff))
        .unite(SlotSet<std::span<const Word>>{std::span(live).subspan(level * words, words)});
  return result;
}

void LiveDomain::flatten(const State& live, const RegisterSet& written, RegisterSpan result) const {
  for (size_t word = 0; word < words; ++word) {
    Word kept = live[(kActive * words) + word];
    for (size_t level = kOff;
         word >= isa::kFirstVectorSlot / 64 && written.words[word] != 0 && level < layers; ++level)
      kept |= live[(level * words) + word];
    result.words[word] = live[word] | (kept & written.words[word]);
  }
}

size_t LiveDomain::layerOfMask(isa::Registers mask) const {
  const auto* found = std::ranges::find(masks, slotOf(mask));
  return found == masks.end() ? kOff : kOff + 1 + (found - masks.begin());
}

/// Steps backward over an instruction that may create a mask from which EXEC is later restored. The
/// mask does not exist before that instruction, so its layer is emptied: into `kActive` if the
/// instruction saves EXEC, and otherwise into `kOff`. An update of a mask in place changes nothing.
void LiveDomain::leaveMask(State& live, const Instruction& instruction) const {
  const isa::Registers result = instruction.result();
  const size_t level = layerOfMask(result);
  if (level != kOff && instruction.source(0).registers != result &&
      instruction.source(1).registers != result)
    moveVectors(live, level, instruction.is(isa::Property::SavesExec) ? kActive : kOff, true);
}

void LiveDomain::moveVectors(State& live, size_t from, size_t to, bool clears) const {
  const RegisterSpan source{layer(live, from).words.subspan(isa::kFirstVectorSlot / 64)};
  RegisterSpan{layer(live, to).words.subspan(isa::kFirstVectorSlot / 64)}.unite(source);
  if (clears)
    std::ranges::fill(source.words, 0);
}

} // namespace gcnregs::analysis
