// The table of lone hazards. Each constant row has a test of an instruction's form, which
// `describeLoneHazards` makes once for each form, and a test of one instruction in its
// surroundings. Neither keeps any state. The letters of the sources are those of hazard_table.cpp,
// and tests/data/facts/hazard-ledger.tsv names the function of LLVM or ACO behind each row.

#include "isa/lone_hazards.h"

#include "isa/hazard_terms.h"
#include "isa/wave_modes.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::isa {
namespace lone {

using namespace terms;
using enum HazardFamily;
using enum HazardLevel;

bool follows(const Surroundings& place, auto isWanted) {
  return !place.before.empty() && isWanted(place.before.back());
}

bool setsRegister(const Instruction& instruction, const Surroundings& place,
                  HardwareRegister wanted) {
  return setreg(instruction) && hardwareRegisterOf(instruction, place.code) == wanted;
}

/// Whether the instruction is an image instruction whose address is a list of single VGPRs, with 16
/// bytes or more.
bool hasLongAddressList(const Instruction& instruction) {
  return instruction.opcode().space == Space::Image && instruction.form->size >= 16;
}

bool mayBeReplayed(const Instruction& instruction) {
  return either<on<Unit::ScalarMemory>, on<Unit::VectorMemory>>(instruction);
}

// Memory instructions of one kind in a row form a clause, which a page fault issues again as a
// whole.
bool overwritesSourceOfClause(const Surroundings& place) {
  // LLVM looks this far back, so its output has such overwrites in longer clauses.
  constexpr size_t kLongestClause = 5;
  const Instruction& last = place.instruction;
  auto feeds = [](const Instruction& writer, const Instruction& reader) {
    return reader.reads().overlap(writer.result()) && writer.result().count != 0;
  };
  bool hasResult = false;
  bool isOverwritten = feeds(last, last);
  for (const Instruction& earlier :
       llvm::reverse(place.before.last(std::min(place.before.size(), kLongestClause)))) {
    if (earlier.opcode().unit != last.opcode().unit)
      break;
    hasResult |= earlier.form->hasResult;
    isOverwritten |= feeds(last, earlier) || feeds(earlier, earlier) || feeds(earlier, last);
  }
  return hasResult && isOverwritten;
}

bool wideVectorShift(const Instruction& instruction) {
  return with<Trait::AmountComesFirst>(instruction) && instruction.result().count == 2 &&
         isVgpr(instruction.source(0).registers);
}

bool shiftsByLastVgpr(const Surroundings& place) {
  return place.instruction.source(0).registers.end() == place.allocatedVgprs;
}

bool overlapsFactor(const Surroundings& place) {
  const Instruction& mad = place.instruction;
  return mad.result().overlaps(mad.source(0).registers) ||
         mad.result().overlaps(mad.source(1).registers);
}

bool deallocatesWithoutNop(const Surroundings& place) {
  constexpr unsigned kDeallocateVgprs = 3;
  return (place.instruction.immediate & 0xff) == kDeallocateVgprs &&
         !follows(place, [](const Instruction& earlier) {
           return earlier.opcode().waitKind == WaitKind::Nop;
         });
}

bool followsTrapStatus(const Surroundings& place) {
  return follows(place, [&](const Instruction& earlier) {
    return setsRegister(earlier, place, HardwareRegister::TrapStatus);
  });
}

bool readsInterpolation(const Surroundings& place) {
  return follows(place, [&](const Instruction& earlier) {
    return on<Unit::Vector>(earlier) && with<Trait::UsesM0Early>(earlier) &&
           place.instruction.reads().overlap(earlier.result());
  });
}

bool bufferAccess(const Instruction& instruction) {
  return instruction.opcode().format == Format::Buffer;
}

bool followsAddressList(const Surroundings& place) {
  return (place.instruction.memoryOffset() & 6) != 0 && follows(place, hasLongAddressList);
}

bool followsScalarExecWrite(const Surroundings& place) {
  return follows(place, [](const Instruction& earlier) {
    return matches({on<Unit::Scalar>, writes<isExec>}, earlier);
  });
}

bool directBranch(const Instruction& instruction) {
  return instruction.opcode().format == Format::Sopp &&
         (instruction.flow() == Flow::Branch || instruction.flow() == Flow::ConditionalBranch);
}

bool jumps63Words(const Surroundings& place) { return place.instruction.immediate == 0x3f; }

bool keepsPriorityAfterExports(const Surroundings& place) {
  if (place.after.empty() || on<Unit::Export>(place.after.front()))
    return false;
  return !with<Trait::SetsPriority>(place.after.front()) || place.after.front().immediate != 0;
}

bool arrivesWithoutWaits(const Surroundings& place) {
  auto waitsForSources = [](const Instruction& other) { return waitsForAlu(other, kVmVsrc); };
  return !follows(place, waitsForSources) || place.after.empty() ||
         !waitsForSources(place.after.front());
}

bool readsStatusWithoutWait(const Surroundings& place) {
  using enum HardwareRegister;
  constexpr unsigned kAllFields = 0xff9f;
  return llvm::is_contained({Status, PrivilegedState, PrivilegedExceptions, UserExceptions},
                            hardwareRegisterOf(place.instruction, place.code)) &&
         !follows(place,
                  [](const Instruction& earlier) { return waitsForAlu(earlier, kAllFields); });
}

// LLVM pads only a write to the first bit of MODE, and none to the other fields that it sets
// itself.
bool setsModeWithoutNops(const Surroundings& place) {
  const Bytes immediate = place.code.subspan(place.instruction.offset, 2);
  return immediate[0] == static_cast<unsigned>(HardwareRegister::Mode) && immediate[1] == 0 &&
         (place.before.size() < 2 ||
          !std::ranges::all_of(place.before.last(2), with<Trait::IsVectorNop>));
}

bool setsBanks(const Instruction& instruction) {
  return instruction.operation() == Operation::SetVgprBanks;
}

bool followsWriteOfMode(const Surroundings& place) {
  return place.target.processor->setregBanksBug && follows(place, [&](const Instruction& earlier) {
           return setsRegister(earlier, place, HardwareRegister::Mode) && earlier.form->size > 4;
         });
}

bool overfillsTensorQueue(const Surroundings& place) {
  return place.tensorsInFlight >= kMostTensorsInFlight;
}

bool always(const Surroundings&) { return true; }

// clang-format off
constexpr auto kLoneRows = std::to_array<LoneHazardRow>({
  {"clause-overwrites-source", Gfx8, Gfx950, mayBeReplayed, overwritesSourceOfClause, Warning,
   "is in a clause that overwrites its own sources, which a page fault would read again",
   "s_nop 0", "LA", true},
  {"shift-by-last-vgpr", Gfx90a, Gfx950, wideVectorShift, shiftsByLastVgpr, Warning,
   "takes its amount from {}, the wave's last VGPR, and may then use v0 instead; use another",
   "", "L"},
  {"mad-overlaps-factor", Gfx1100, Gfx1100, with<Trait::IsWideMad>, overlapsFactor, Warning,
   "overwrites a factor that it still needs; put the result into other registers", "", "L"},
  {"dealloc-without-nop", Gfx1100, Gfx1200, with<Trait::SendsMessage>, deallocatesWithoutNop,
   Warning, "frees the VGPRs without an s_nop before it", "s_nop 0", "LA"},
  {"trap-status-then-return", Gfx8, Gfx950, with<Trait::ReturnsFromTrap>, followsTrapStatus, Error,
   "comes directly after a write of TRAPSTS", "s_nop 0", "ML"},
  {"interpolation-then-read-lane", Gfx6, Gfx6, readLane, readsInterpolation, Warning,
   "reads {} directly after an interpolation has written it", "s_nop 0", "A"},
  {"address-list-then-buffer", Gfx1010, Gfx1010, bufferAccess, followsAddressList, Warning,
   "has bit 1 or 2 of its offset set, and comes directly after a long image instruction",
   "s_nop 0", "LA"},
  {"exec-then-address-list", Gfx1030, Gfx1030, hasLongAddressList, followsScalarExecWrite, Strict,
   "has a long list of addresses, and comes directly after a scalar write of EXEC",
   "s_nop 0", "A"},
  {"branch-by-0x3f", Gfx1010, Gfx1010, directBranch, jumps63Words, Warning,
   "jumps exactly 0x3f words, which the hardware gets wrong; put an s_nop after it", "", "LA"},
  {"instruction-prefetch", Gfx1010, Gfx1010, with<Trait::PrefetchesCode>, always, Warning,
   "can hang the chip; delete it", "", "LA"},
  {"export-priority", Gfx1150, Gfx1150, on<Unit::Export>, keepsPriorityAfterExports, Strict,
   "ends a run of exports, and no s_setprio 0 follows it", "", "LA"},
  {"arrive-without-waits", Gfx1250, Gfx1250, with<Trait::ArrivesAsync>, arrivesWithoutWaits,
   Warning, "needs s_wait_alu depctr_vm_vsrc(0) both before and after it", "", "L"},
  {"status-read-without-wait", Gfx1250, Gfx1250, with<Trait::GetsHardwareRegister>,
   readsStatusWithoutWait, Warning,
   "reads the wave's status while instructions may still change it", "s_wait_alu 0", "L"},
  {"mode-write-without-nops", Gfx1250, Gfx1250, setreg, setsModeWithoutNops, Warning,
   "changes MODE while VALU instructions may still read it", "v_nop\nv_nop", "L"},
  // https://github.com/llvm/llvm-project/pull/209620
  {"banks-after-mode-write", Gfx1250, Gfx1250, setsBanks, followsWriteOfMode, Warning,
   "comes directly after a write of MODE, and so the hardware drops it", "s_nop 0", "L"},
  {"too-many-tensor-operations", Gfx1250, Gfx1250, with<Trait::MovesTensor>, overfillsTensorQueue,
   Warning, "may be the twelfth tensor operation in flight, which can hang the chip",
   "s_wait_tensorcnt 10", "L"},
});
// clang-format on

static_assert(kLoneRows.size() <= 32);

} // namespace lone

std::span<const LoneHazardRow> loneHazardRows() { return lone::kLoneRows; }

std::optional<HazardLevel> levelOn(const Target& target, const LoneHazardRow& row) {
  if (!isAmong(*target.processor, row.from, row.to) || (row.needsXnack && !target.mayUseXnack()))
    return std::nullopt;
  return row.needsXnack && target.xnack != Setting::On ? HazardLevel::Strict : row.level;
}

void describeLoneHazards(Form& form, const Hardware& hardware) {
  for (const auto [index, row] : llvm::enumerate(lone::kLoneRows))
    if (isAmong(hardware, row.from, row.to) && row.is(Instruction{&form}))
      form.loneHazards |= 1U << index;
}

} // namespace gcnregs::isa
