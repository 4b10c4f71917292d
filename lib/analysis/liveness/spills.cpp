// Machine code does not say which stores are spills, so spills are recognised by how LLVM makes
// them (SIRegisterInfo::buildSpillLoadStore and SIMachineFunctionInfo). One pass gathers the
// candidates in scratch memory, in VGPR lanes and in AGPRs, and each list is then filtered. Spill
// slots have constant addresses, and lie above the variables of the frame. For a kernel's own code,
// the metadata counts the registers that all spills save, which says where the variables end.

#include "analysis/liveness/spills.h"

#include "analysis/cfg/calling_convention.h"
#include "analysis/dataflow/def_use.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gcnregs::analysis {
namespace {

using Place = Spill::Place;

/// A slot's number is its base register's number times this constant, plus an offset. That keeps
/// the slots of different base registers apart.
constexpr std::int64_t kSlotsPerBase = std::int64_t{1} << 32;

class SpillFinder {
public:
  /// `metadata` is the kernel's if the function is a kernel's own code, and null for a callee.
  SpillFinder(const Function& function, const Metadata* metadata)
      : function(function), metadata(metadata), isKernel(metadata != nullptr) {}

  std::vector<SpillSite> run() {
    for (const Instruction& instruction : function.instructions) {
      addScratchAccess(instruction);
      addLaneAccess(instruction);
      addAgprAccess(instruction);
    }
    std::optional<std::uint64_t> budget = isKernel ? metadata->spilledVgprs : std::nullopt;
    keepScratchSpills(budget);
    keepAgprSpills(budget.value_or(0));
    if (!isKernel || metadata->spilledSgprs != 0U)
      keepLaneSpills();
    std::ranges::sort(found, {}, &SpillSite::instruction);
    return std::move(found);
  }

private:
  static bool isFrameRegister(isa::Registers reg) {
    return reg.file == isa::RegisterFile::Sgpr && reg.count == 1 &&
           reg.first >= convention::kStackPointer && reg.first <= convention::kBasePointer;
  }

  /// Returns s33 if the function writes it at most once, and then with 0. Without optimisation,
  /// even a kernel that makes no call sets up s33 as a frame pointer in that way.
  [[nodiscard]] isa::Registers findKeptFramePointer() const {
    const isa::Registers reg{isa::RegisterFile::Sgpr, 1, convention::kStackPointer + 1};
    unsigned writes = 0;
    for (const Instruction& instruction : function.instructions)
      if (instruction.writes().overlap(reg) &&
          (++writes > 1 || instruction.operation() != isa::Operation::Move ||
           !instruction.source(0).isConstant || instruction.source(0).constant != 0))
        return {};
    return reg;
  }

  /// The slot of a scratch access, if its address is a constant within the frame.
  [[nodiscard]] std::optional<std::int64_t> frameSlotOf(const Instruction& access) const {
    const Site site{&function, &access};
    const bool isBuffer = access.is(isa::Property::AccessesBuffer);
    std::int64_t bytes = access.memoryOffset();
    std::int64_t base = 0;
    for (const isa::Operand operand : access.reads()) {
      const isa::Registers reg = operand.registers;
      if (operand.role != isa::Role::Address || operand.isImplicit || (isBuffer && reg.count == 4))
        continue;
      // A buffer's scalar offset counts the bytes of the whole wave, so it is divided by the wave
      // size to get the offset for one lane.
      const std::int64_t scale = isBuffer && !reg.isVector() ? function.waveSize : 1;
      // LLVM computes a spill's address just before the spill.
      const Instruction* write = nearbyWriteOf(site, reg, 128);
      if (isFrameRegister(reg) && (!isKernel || makesCalls || reg == keptFramePointer)) {
        base = reg.first;
      } else if (write != nullptr && write->operation() == isa::Operation::Move &&
                 write->result() == reg && write->source(0).isConstant) {
        bytes += static_cast<std::uint32_t>(write->source(0).constant) / scale;
      } else if (write != nullptr && write->operation() == isa::Operation::AddSigned &&
                 isFrameRegister(write->source(0).registers) && write->source(1).isConstant) {
        base = write->source(0).registers.first;
        bytes += static_cast<std::int32_t>(write->source(1).constant) / scale;
      } else {
        return std::nullopt;
      }
    }
    // A kernel stores relative to its stack pointer only to pass arguments to a call, not to spill.
    if (isKernel && base == convention::kStackPointer)
      return std::nullopt;
    return (base * kSlotsPerBase) + (bytes / 4);
  }

  void addScratchAccess(const Instruction& access) {
    const bool mayBeScratch =
        access.is(isa::Property::AccessesBuffer) && !function.hardware->architectedFlatScratch;
    if ((!access.is(isa::Property::AccessesScratch) && !mayBeScratch) ||
        access.opcode().unit != isa::Unit::VectorMemory || access.opcode().isAtomic)
      return;
    isa::Registers data = access.result();
    for (const isa::Operand operand : access.reads())
      if (operand.role == isa::Role::Data && access.opcode().stores)
        data = operand.registers;
    if (const std::optional<std::int64_t> slot = frameSlotOf(access); slot && data.count != 0)
      scratch.push_back(
          {&access, {Place::Scratch, !access.opcode().stores, data.count}, data, *slot});
    else
      hasVariablesInFrame = true;
  }

  void addLaneAccess(const Instruction& access) {
    const bool isReload = access.operation() == isa::Operation::ReadLane;
    if ((!isReload && access.operation() != isa::Operation::WriteLane) ||
        !access.source(1).isConstant || access.source(0).isConstant)
      return;
    const isa::Registers vgpr = isReload ? access.source(0).registers : access.result();
    lanes.push_back({&access,
                     {Place::Lane, isReload, 1},
                     isReload ? access.result() : access.source(0).registers,
                     (vgpr.first * kSlotsPerBase) + access.source(1).constant});
  }

  void addAgprAccess(const Instruction& access) {
    const isa::Opcode& opcode = access.opcode();
    for (const isa::Operand operand : access.operands()) {
      const isa::Registers reg = operand.registers;
      if (reg.file != isa::RegisterFile::Agpr)
        continue;
      const isa::Registers other = operand.writes() ? access.source(0).registers : access.result();
      if (opcode.unit == isa::Unit::Vector && other.file != isa::RegisterFile::Agpr)
        agprs.push_back({&access, {Place::AgprCopy, !operand.writes(), 1}, other, reg.first});
      else
        for (unsigned index = reg.first; index < reg.end(); ++index)
          (opcode.unit == isa::Unit::Matrix ? accumulators : allocatedAgprs).insert(index);
    }
  }

  /// The slots that the reloads among `sites` read if `isReload` is true, and otherwise the slots
  /// that the saves write.
  static llvm::DenseSet<std::int64_t> slotsOf(std::span<const SpillSite> sites, bool isReload) {
    llvm::DenseSet<std::int64_t> slots;
    for (const SpillSite& site : sites)
      for (unsigned index = 0; site.spill.isReload == isReload && index < site.spill.registers;
           ++index)
        slots.insert(site.slot + index);
    return slots;
  }

  /// Picks the spills among the scratch accesses, starting with the highest slots, since spills lie
  /// above the frame's variables. `budget`, if known, is the number of spilled registers that are
  /// not yet accounted for, and each accepted save reduces it.
  void keepScratchSpills(std::optional<std::uint64_t>& budget) {
    const llvm::DenseSet<std::int64_t> reloaded = slotsOf(scratch, true);
    std::ranges::stable_sort(scratch, std::greater<>(), &SpillSite::slot);
    for (const SpillSite& site : scratch) {
      if (site.spill.isReload || (budget && *budget < site.spill.registers) ||
          (!reloaded.contains(site.slot) && (!budget || hasVariablesInFrame)))
        continue;
      found.push_back(site);
      if (budget)
        *budget -= site.spill.registers;
    }
    const llvm::DenseSet<std::int64_t> saved = slotsOf(found, false);
    llvm::copy_if(scratch, std::back_inserter(found), [&](const SpillSite& site) {
      return site.spill.isReload && saved.contains(site.slot);
    });
  }

  /// For each AGPR, a score of how much its writes look like the spill of a tuple. LLVM gives a
  /// tuple's VGPRs their AGPRs in reverse order, and puts the VGPRs for which no AGPR is left into
  /// scratch.
  [[nodiscard]] llvm::DenseMap<std::int64_t, unsigned> likenessToSpills() const {
    llvm::DenseMap<const Instruction*, const SpillSite*> saves;
    for (const SpillSite& site : llvm::concat<const SpillSite>(found, agprs))
      if (!site.spill.isReload)
        saves[site.instruction] = &site;
    llvm::DenseMap<std::int64_t, unsigned> likeness;
    for (const SpillSite& site : agprs) {
      const SpillSite* previous = site.instruction == function.instructions.data()
                                      ? nullptr
                                      : saves.lookup(site.instruction - 1);
      if (site.spill.isReload || previous == nullptr ||
          previous->registers.end() != site.registers.first)
        continue;
      if (previous->spill.place == Place::Scratch)
        likeness[site.slot] = 2;
      else if (previous->slot == site.slot + 1)
        for (const std::int64_t slot : {previous->slot, site.slot})
          likeness[slot] = std::max(likeness.lookup(previous->slot), 1U);
    }
    return likeness;
  }

  /// Decides which copies to AGPRs are spills, up to `budget` registers. LLVM spills to AGPRs that
  /// the register allocator left unused. Among AGPRs that look equally like spills, those with the
  /// highest numbers are chosen.
  void keepAgprSpills(std::uint64_t budget) {
    const llvm::DenseMap<std::int64_t, unsigned> likeness = likenessToSpills();
    std::map<std::pair<unsigned, std::int64_t>, std::uint64_t, std::greater<>> writes;
    for (const SpillSite& site : agprs)
      if (!site.spill.isReload && !accumulators.contains(site.slot) &&
          !allocatedAgprs.contains(site.slot))
        ++writes[{likeness.lookup(site.slot), site.slot}];
    llvm::DenseSet<std::int64_t> spillSlots;
    for (const auto& [rank, count] : writes) {
      if (count > budget)
        continue;
      budget -= count;
      spillSlots.insert(rank.second);
    }
    for (SpillSite site : agprs) {
      site.spill.place = spillSlots.contains(site.slot) ? Place::Agpr : Place::AgprCopy;
      if (!accumulators.contains(site.slot))
        found.push_back(site);
    }
  }

  /// Picks the SGPR spills among the uses of `v_writelane` and `v_readlane`. A scan across lanes
  /// uses these instructions too, but a scan reads other lanes than it writes.
  void keepLaneSpills() {
    const llvm::DenseSet<std::int64_t> reloaded = slotsOf(lanes, true);
    llvm::DenseSet<std::int64_t> vgprs;
    for (const std::int64_t slot : slotsOf(lanes, false))
      if (reloaded.contains(slot))
        vgprs.insert(slot / kSlotsPerBase);
    // The VGPR that holds the lanes may itself be spilled, and come back under another number.
    const auto saves =
        llvm::count_if(lanes, [](const SpillSite& site) { return !site.spill.isReload; });
    const bool areAllSpills =
        isKernel && metadata->spilledSgprs == static_cast<std::uint64_t>(saves);
    llvm::DenseSet<std::int64_t> savedLanes;
    for (const std::int64_t slot : slotsOf(lanes, false))
      savedLanes.insert(slot % kSlotsPerBase);
    llvm::copy_if(lanes, std::back_inserter(found), [&](const SpillSite& site) {
      return (areAllSpills || vgprs.contains(site.slot / kSlotsPerBase)) &&
             savedLanes.contains(site.slot % kSlotsPerBase);
    });
  }

  const Function& function;
  const Metadata* metadata;
  const bool isKernel;
  /// A kernel that makes no calls has no stack pointer, and uses s32 to s34 like any other SGPRs.
  const bool makesCalls = llvm::any_of(function.blocks, std::mem_fn(&Block::isCall));
  const isa::Registers keptFramePointer = findKeptFramePointer();
  bool hasVariablesInFrame = false;
  /// `scratch`, `lanes` and `agprs` hold the instructions that may be spills or reloads, by the
  /// place that they access.
  std::vector<SpillSite> scratch;
  std::vector<SpillSite> lanes;
  std::vector<SpillSite> agprs;
  llvm::DenseSet<std::int64_t> accumulators; ///< The AGPRs that matrix instructions name.
  /// The AGPRs that loads, stores and moves between AGPRs name.
  llvm::DenseSet<std::int64_t> allocatedAgprs;
  std::vector<SpillSite> found;
};

/// The number of registers that a callee spills, cached for each function.
struct SpillCount {
  explicit SpillCount(const Function& callee) {
    for (const SpillSite& site : SpillFinder(callee, nullptr).run())
      if (!site.spill.isReload && site.spill.place != Place::AgprCopy)
        registers += site.spill.registers;
  }

  unsigned registers = 0;
};

} // namespace

unsigned spillsOfCallees(const Kernel& kernel, const Analysis& analysis) {
  if (!kernel.byCompiler)
    return 0;
  unsigned total = 0;
  for (const Function* function : analysis.functions)
    if (function != analysis.body.get())
      total += function->cached<SpillCount>().registers;
  return total;
}

std::vector<SpillSite> findSpills(const Kernel& kernel, const Analysis& analysis,
                                  const Function& function) {
  if (!kernel.byCompiler)
    return {};
  const bool isKernel = kernel.descriptor && &function == analysis.body.get();
  return SpillFinder(function, isKernel ? &kernel.metadata : nullptr).run();
}

} // namespace gcnregs::analysis
