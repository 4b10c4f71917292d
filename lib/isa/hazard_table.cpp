// The table of hazards: pairs of instructions that the hardware does not interlock, so that the
// code must keep them apart. Each constant row gives the affected hardware families, a predicate
// for each instruction, and the distance needed. `describeHazards` matches each form against the
// rows once, and stores the result in the form as bit masks.
//
// The sources of the rows are:
//   M  AMD's ISA manuals for MI200, MI300 and CDNA4, sections 4.5 and 7.5;
//   L  LLVM's GCNHazardRecognizer.cpp and AMDGPUWaitSGPRHazards.cpp;
//   A  Mesa's aco_insert_NOPs.cpp.

#include "isa/hazard_distances.h"
#include "isa/hazard_terms.h"

namespace gcnregs::isa {
namespace table {

using namespace terms;
using namespace distances;
using enum Hazard;
using enum HazardFamily;
using Side = HazardRow::Side;

constexpr auto kValu = on<Unit::Vector>; // Matrix instructions have rows of their own.
constexpr auto kSalu = on<Unit::Scalar>;
constexpr auto kMatrix = on<Unit::Matrix>;
constexpr auto kVmem = on<Unit::VectorMemory>;
constexpr auto kSmem = on<Unit::ScalarMemory>;
constexpr auto kLds = on<Unit::Lds>;
constexpr auto kTranscendental = with<Trait::IsTranscendental>;

constexpr Side kValuWritesSgpr{kValu, writes<isSgpr>};
constexpr Side kValuWritesExec{kValu, writes<isExec>};
constexpr Side kValuWritesVector{kValu, writes<isVectorRegister>};
constexpr Side kSaluWritesM0{kSalu, writes<isM0>};
constexpr Side kMatrixResult{kMatrix, writes<isVectorRegister>};
constexpr Side kMatrixSum{kMatrix, sum};

// clang-format off
constexpr auto kRows = std::to_array<HazardRow>({
  {SgprThenVectorMemory, "sgpr-then-vector-memory",
   Gfx8, Gfx950, kValuWritesSgpr, {kVmem, reads<isSgpr>}, {5},
   "a VALU instruction writes {}, which a memory instruction reads", "MLA"},
  {SgprThenScalarLoad, "sgpr-then-scalar-load",
   Gfx6, Gfx6, kValuWritesSgpr, {kSmem, reads<isSgpr>}, {4},
   "a VALU instruction writes {}, which a scalar load reads", "LA"},
  {SgprThenLaneSelect, "sgpr-then-lane-select",
   Gfx6, Gfx950, {kValu, writes<isScalarRegister>}, {laneAccess, laneSelect}, {4},
   "a VALU instruction writes {}, which selects a lane", "MLA"},
  {VccThenDivide, "vcc-then-divide",
   Gfx6, Gfx950, {kValu, writes<isVcc>}, {with<Trait::ReadsVccEarly>, laneMask}, {4},
   "a VALU instruction writes {}, which the division reads", "MLA"},
  {MaskThenZeroFlag, "mask-then-zero-flag",
   Gfx6, Gfx950, {kValu, writes<isVccOrExec>},
   {except<having<Property::ReadsZeroFlag>, kSalu>, reads<isVccOrExec>}, {5},
   "a VALU instruction writes {}, and another reads whether it is zero", "M"},
  {ExecThenDpp, "exec-then-dpp",
   Gfx8, Gfx950, kValuWritesExec, {dpp}, {5},
   "a VALU instruction writes {} before DPP", "MLA"},
  {VgprThenDpp, "vgpr-then-dpp",
   Gfx8, Gfx950, kValuWritesVector, {dpp, firstSource}, {2},
   "a VALU instruction writes {}, which DPP reads across lanes", "MLA"},
  {VgprThenDppOperand, "vgpr-then-dpp-operand",
   Gfx8, Gfx950, kValuWritesVector, {dpp, notFirstSource}, {2},
   "a VALU instruction writes {}, which a DPP instruction reads in its own lane", "L"},
  {ExecThenVectorMemory, "exec-then-vector-memory",
   Gfx8, Gfx950, kValuWritesExec, {kVmem}, {5},
   "a VALU instruction writes {} before a memory instruction", "L"},
  {WideStoreThenWrite, "wide-store-then-write",
   Gfx7, Gfx950, {except<kVmem, offsetInSgpr>, wideData},
   {isValu, writes<isVectorRegister>}, {2, afterWideStore},
   "a store of over 64 bits still reads {}, which is overwritten", "MLA"},
  // https://github.com/llvm/llvm-project/pull/197267
  {OffsetStoreThenWrite, "offset-store-then-write",
   Gfx940, Gfx950, {offsetInSgpr, wideData},
   {isValu, writes<isVectorRegister>}, {1},
   "a store of over 64 bits still reads {}, which is overwritten", "L"},
  {M0ThenMessage, "m0-then-message",
   Gfx8, Gfx950, kSaluWritesM0,
   {either<with<Trait::SendsMessage>, having<Property::UsesGds>>}, {1},
   "a scalar instruction writes {} before a message or an access to GDS", "MLA"},
  {M0ThenIndex, "m0-then-index",
   Gfx9, Gfx950, kSaluWritesM0, {with<Trait::UsesM0Early>}, {1},
   "a scalar instruction writes {}, which serves as an index", "MLA"},
  {M0ThenLoadToLds, "m0-then-load-to-lds",
   Gfx9, Gfx950, kSaluWritesM0, {with<Trait::LoadsToLds>}, {1},
   "a scalar instruction writes {} before a load to LDS", "MLA"},
  {SetregThenGetreg, "setreg-then-getreg",
   Gfx6, Gfx950, {setreg}, {either<setreg, with<Trait::GetsHardwareRegister>>},
   {2, afterSetreg}, "both access one hardware register", "MLA"},
  {SgprThenValue, "sgpr-then-value",
   Gfx940, Gfx950, kValuWritesSgpr, {isValu, scalarValue}, {2},
   "a VALU instruction writes {}, which another reads", "ML"},
  {SgprThenMask, "sgpr-then-mask",
   Gfx940, Gfx950, kValuWritesSgpr, {isValu, laneMask}, {2},
   "a VALU instruction writes {}, which another reads as a mask or a carry", "L"},
  {ExecThenLaneAccess, "exec-then-lane-access",
   Gfx940, Gfx950, kValuWritesExec,
   {either<laneAccess, with<Trait::SwapsLanes>>}, {4},
   "a VALU instruction writes {} before an access to single lanes", "ML"},
  {VgprThenReadLane, "vgpr-then-read-lane",
   Gfx940, Gfx950, kValuWritesVector, {readLane, firstSource}, {1},
   "a VALU instruction writes {}, of which one lane is read", "ML"},
  {TranscendentalThenRead, "transcendental-then-read",
   Gfx940, Gfx950, {kTranscendental, writes<isVgpr>},
   {except<isValu, kTranscendental>, reads<isVgpr>}, {1},
   "the transcendental result in {} is read", "ML"},
  // https://github.com/llvm/llvm-project/pull/100276
  {MovedResultThenRead, "moved-result-then-read",
   Gfx940, Gfx950, {having<Property::MovesResult>, writes<isVgpr>},
   {isValu, readsOrMerges}, {1},
   "dst_sel or op_sel writes a part of {}, which is read or merged into", "ML"},
  {VgprThenSwap, "vgpr-then-swap",
   Gfx950, Gfx950, kValuWritesVector, {with<Trait::SwapsLanes>, reads<isVgpr>}, {2},
   "a VALU instruction writes {}, whose lanes are swapped", "ML"},
  {DotThenUse, "dot-then-use",
   Gfx90a, Gfx950, {with<Trait::IsDot>, writes<isVgpr>}, {anything, touches<isVgpr>},
   {3, afterDot}, "the dot product in {} is used, and not as the next one's sum", "ML"},

  {VgprThenMatrix, "vgpr-then-matrix",
   Gfx908, Gfx950, kValuWritesVector,
   {either<kMatrix, agprWrite>, reads<isVectorRegister>}, {2, beforeMatrix},
   "a VALU instruction writes {}, which the matrix unit reads", "ML"},
  {ExecThenMatrix, "exec-then-matrix",
   Gfx908, Gfx950, kValuWritesExec, {either<kMatrix, agprWrite>}, {4, beforeMatrix},
   "a VALU instruction writes {} before a matrix instruction", "ML"},
  {MatrixThenSameSum, "matrix-then-same-sum",
   Gfx90a, Gfx950, kMatrixResult, kMatrixSum, {4, sameSum},
   "the result in {} is the next sum", "ML"},
  {MatrixThenOtherShape, "matrix-then-other-shape",
   Gfx940, Gfx950, kMatrixResult, kMatrixSum, {18, otherShape},
   "the result in {} is the sum of a matrix instruction with other passes", "M"},
  {MatrixThenOverlappingSum, "matrix-then-overlapping-sum",
   Gfx908, Gfx950, kMatrixResult, kMatrixSum, {18, overlappingSum},
   "the result in {} overlaps the next sum, but is not the same registers", "ML"},
  {MatrixThenFactor, "matrix-then-factor",
   Gfx908, Gfx950, kMatrixResult, {kMatrix, factor}, {20, resultAsFactor},
   "the result in {} is a factor of the next product", "ML"},
  {MatrixThenRead, "matrix-then-read",
   Gfx908, Gfx950, kMatrixResult, {either<kValu, memory>, reads<isVectorRegister>},
   {20, resultRead}, "the result in {} is read", "ML"},
  {MatrixThenWrite, "matrix-then-write",
   Gfx908, Gfx950, kMatrixResult, kValuWritesVector, {20, resultWritten},
   "the result in {} is overwritten", "ML"},
  {SumThenWrite, "sum-then-write",
   Gfx908, Gfx950, kMatrixSum, kValuWritesVector, {15, sumWritten},
   "the matrix instruction still reads its sum in {}, which is overwritten", "ML"},
  {MatrixThenLoad, "matrix-then-load",
   Gfx90a, Gfx950, {kMatrix, resultOrSum}, {memory, writes<isVectorRegister>},
   {20, loadOverMatrix}, "a load overwrites the result or the sum in {}", "L"},
  {AgprWriteThenRead, "agpr-write-then-read",
   Gfx908, Gfx908, {agprWrite, writes<isVectorRegister>},
   {isValu, reads<isVectorRegister>}, {3, afterAgprWrite}, "{} is written and then read", "L"},
  {AgprReadThenMemory, "agpr-read-then-memory",
   Gfx908, Gfx908, {agprRead, writes<isVgpr>}, {memory, reads<isVgpr>}, {2},
   "a memory instruction reads {}, which was copied from an AGPR", "L"},

  {MemoryThenScalarWrite, "memory-then-scalar-write",
   Gfx1010, Gfx1010, {either<kVmem, kLds>, reads<isScalarRegister>},
   {either<kSalu, kSmem>, writes<isScalarRegister>}, {1},
   "a memory instruction still reads {}, which a scalar one overwrites", "L",
   {waitsForNothingInFlight, 0xffe3}},
  {ScalarLoadThenWrite, "scalar-load-then-write",
   Gfx1010, Gfx1010, {kSmem, reads<isSgpr>}, kValuWritesSgpr, {1},
   "a scalar load still reads {}, which a VALU instruction overwrites", "L",
   {followsScalarLoad, 0, "s_mov_b32 null, 0", false}},
  {ExecReadThenWrite, "exec-read-then-write",
   Gfx1010, Gfx1010, {either<kSalu, kSmem>, reads<isExec>}, kValuWritesExec, {1},
   "a scalar instruction still reads {}, which a VALU instruction overwrites", "L",
   {writesSgprInValu, 0xfffe, {}, false}},
  {LdsBranchMemory, "lds-branch-memory",
   Gfx1010, Gfx1010, {either<kVmem, kLds>}, {either<kVmem, kLds>},
   {1, acrossBranch}, "a branch lies between an access to LDS and one to memory", "L",
   {drainsMemory, 0, "s_waitcnt_vscnt null, 0", false}},
  {CompareThenPermute, "compare-then-permute",
   Gfx1010, Gfx1200, kValuWritesExec, {with<Trait::PermutesLanes>},
   {1, beforePermute}, "a compare writes {} before lanes are permuted", "LA",
   {nullptr, 0, "v_mov_b32 v0, v0"}},
  {TranscendentalUse, "transcendental-use",
   Gfx1100, Gfx1100, {kTranscendental, writes<isVgpr>}, {isValu, reads<isVgpr>},
   {6}, "the transcendental result in {} is read", "LA", {drainsValu, 0x0fff}},
  {PartialForwarding, "partial-forwarding",
   Gfx1100, Gfx1150, kValuWritesVector, {isValu, reads<isVgpr>},
   {8, acrossExecWrite}, "{} is read with a VGPR that was written under another EXEC", "LA",
   {drainsValu, 0x0fff}},
  {MaskWriteThenRead, "mask-write-then-read",
   Gfx1100, Gfx1150, {kSalu, writes<isSgpr>},
   {either<kSalu, isValu>, reads<isSgpr>}, {1},
   "{} was a lane mask, is overwritten, and is read again", "LA",
   {drainsScalarWrites, 0xfffe, {}, false}, {usesAsMask, evictsMask}},
  {WmmaThenFactor, "wmma-then-factor",
   Gfx1100, Gfx1200, kMatrixResult, {kMatrix, factor}, {1},
   "the result in {} is a factor of the next product", "L"},
  {SgprRewriteThenRead, "sgpr-rewrite-then-read",
   Gfx1200, Gfx1200, {either<kSalu, kValu>, writes<isSgpr>},
   {either<kSalu, isValu>, reads<isSgpr>}, {1, afterSgprRewrite},
   "a VALU instruction has read {}, which is overwritten and read again", "LA",
   {drainsScalarWrites, 0xf1fc, {}, false}, {readsPairInValu}},
  {WmmaCoexecution, "wmma-coexecution",
   Gfx1250, Gfx1250, {xdl, touches<isVgpr>}, {isValu, touches<isVgpr>},
   {9, afterWmma}, "both use {} while they run side by side", "L"},
  {TranscendentalCoexecution, "transcendental-coexecution",
   Gfx1250, Gfx1250, {kTranscendental, writes<isVgpr>},
   {except<isValu, kTranscendental>, reads<isVgpr>}, {1},
   "the transcendental result in {} is read", "L"},
});
// clang-format on

static_assert(kRows.size() == static_cast<size_t>(Count));
static_assert(std::ranges::is_sorted(kRows, {}, &HazardRow::hazard));

} // namespace table

const HazardRow& rowOf(Hazard hazard) { return table::kRows[static_cast<size_t>(hazard)]; }

void describeHazards(Form& form, const Hardware& hardware) {
  const Instruction instruction{&form};
  for (const HazardRow& row : table::kRows) {
    if (hardware.hazardFamily < row.from || hardware.hazardFamily > row.to)
      continue;
    form.endsHazards |= terms::matches(row.second, instruction) ? maskOf(row.hazard) : 0;
    if (!terms::matches(row.first, instruction))
      continue;
    form.startsHazards |= maskOf(row.hazard);
    form.hazardReach = std::max<unsigned>(form.hazardReach, row.needs.most);
    for (unsigned index = 0; row.first.takes != nullptr && index < form.operandCount; ++index)
      form.hazardOperands |= row.first.takes(instruction, form.operands[index]) ? 1U << index : 0;
  }
  // On CDNA, no distance after a matrix instruction exceeds its passes plus 4, except for f64.
  if (hardware.agprs != 0 && form.matrixPasses != 0 && !form.opcode->has(Trait::HasF64Inputs))
    form.hazardReach = std::min<unsigned>(form.hazardReach, form.matrixPasses + 4);
}

} // namespace gcnregs::isa
