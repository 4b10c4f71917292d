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
#include "isa/hazard_levels.h"
#include "isa/hazard_terms.h"

namespace gcnregs::isa {
namespace table {

using namespace terms;
using namespace distances;
using namespace levels;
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
   Gfx8, Gfx950, kValuWritesSgpr, {kVmem, reads<isSgpr>}, {5}, kErrorUnlessScalarWaits,
   "a VALU instruction writes {}, which a memory instruction reads", "MLA"},
  {SgprThenScalarLoad, "sgpr-then-scalar-load",
   Gfx6, Gfx6, kValuWritesSgpr, {kSmem, reads<isSgpr>}, {4}, kWarning,
   "a VALU instruction writes {}, which a scalar load reads", "LA"},
  {SgprThenLaneSelect, "sgpr-then-lane-select",
   Gfx6, Gfx950, {kValu, writes<isScalarRegister>}, {laneAccess, laneSelect}, {4},
   kErrorUnlessScalarWaits,
   "a VALU instruction writes {}, which selects a lane", "MLA"},
  {VccThenDivide, "vcc-then-divide",
   Gfx6, Gfx950, {kValu, writes<isVcc>}, {with<Trait::ReadsVccEarly>, laneMask}, {4}, kError,
   "a VALU instruction writes {}, which the division reads", "MLA"},
  {MaskThenZeroFlag, "mask-then-zero-flag",
   Gfx6, Gfx950, {kValu, writes<isVccOrExec>},
   {except<having<Property::ReadsZeroFlag>, kSalu>, reads<isVccOrExec>}, {5}, kError,
   "a VALU instruction writes {}, and another reads whether it is zero", "M"},
  {ExecThenDpp, "exec-then-dpp",
   Gfx8, Gfx950, kValuWritesExec, {dpp}, {5}, kError,
   "a VALU instruction writes {} before DPP", "MLA"},
  {VgprThenDpp, "vgpr-then-dpp",
   Gfx8, Gfx950, kValuWritesVector, {dpp, firstSource}, {2}, kWarning,
   "a VALU instruction writes {}, which DPP reads across lanes", "MLA"},
  {VgprThenDppOperand, "vgpr-then-dpp-operand",
   Gfx8, Gfx950, kValuWritesVector, {dpp, notFirstSource}, {2}, kStrict,
   "a VALU instruction writes {}, which a DPP instruction reads in its own lane", "L"},
  {ExecThenVectorMemory, "exec-then-vector-memory",
   Gfx8, Gfx950, kValuWritesExec, {kVmem}, {5}, kStrict,
   "a VALU instruction writes {} before a memory instruction", "L"},
  {WideStoreThenWrite, "wide-store-then-write",
   Gfx7, Gfx950, {except<kVmem, offsetInSgpr>, wideData},
   {isValu, writes<isVectorRegister>}, {2, afterWideStore}, kError,
   "a store of over 64 bits still reads {}, which is overwritten", "MLA"},
  // https://github.com/llvm/llvm-project/pull/197267
  {OffsetStoreThenWrite, "offset-store-then-write",
   Gfx940, Gfx950, {offsetInSgpr, wideData},
   {isValu, writes<isVectorRegister>}, {1}, kWarning,
   "a store of over 64 bits still reads {}, which is overwritten", "L"},
  {M0ThenMessage, "m0-then-message",
   Gfx8, Gfx950, kSaluWritesM0,
   {either<with<Trait::SendsMessage>, having<Property::UsesGds>>}, {1}, kError,
   "a scalar instruction writes {} before a message or an access to GDS", "MLA"},
  {M0ThenIndex, "m0-then-index",
   Gfx9, Gfx950, kSaluWritesM0, {with<Trait::UsesM0Early>}, {1}, kError,
   "a scalar instruction writes {}, which serves as an index", "MLA"},
  {M0ThenLoadToLds, "m0-then-load-to-lds",
   Gfx9, Gfx950, kSaluWritesM0, {with<Trait::LoadsToLds>}, {1}, kWarningIfPaddedElsewhere,
   "a scalar instruction writes {} before a load to LDS", "MLA"},
  {SetregThenGetreg, "setreg-then-getreg",
   Gfx6, Gfx950, {setreg}, {either<setreg, with<Trait::GetsHardwareRegister>>},
   {2, afterSetreg}, kError,
   "both access one hardware register", "MLA"},
  {SgprThenValue, "sgpr-then-value",
   Gfx940, Gfx950, kValuWritesSgpr, {isValu, scalarValue}, {2}, kOfSgprValue,
   "a VALU instruction writes {}, which another reads", "ML"},
  {SgprThenMask, "sgpr-then-mask",
   Gfx940, Gfx950, kValuWritesSgpr, {isValu, laneMask}, {2}, kStrict,
   "a VALU instruction writes {}, which another reads as a mask or a carry", "L"},
  {ExecThenLaneAccess, "exec-then-lane-access",
   Gfx940, Gfx950, kValuWritesExec,
   {either<laneAccess, with<Trait::SwapsLanes>>}, {4}, kError,
   "a VALU instruction writes {} before an access to single lanes", "ML"},
  {VgprThenReadLane, "vgpr-then-read-lane",
   Gfx940, Gfx950, kValuWritesVector, {readLane, firstSource}, {1}, kOfReadLane,
   "a VALU instruction writes {}, of which one lane is read", "ML"},
  {TranscendentalThenRead, "transcendental-then-read",
   Gfx940, Gfx950, {kTranscendental, writes<isVgpr>},
   {except<isValu, kTranscendental>, reads<isVgpr>}, {1}, kError,
   "the transcendental result in {} is read", "ML"},
  // https://github.com/llvm/llvm-project/pull/100276
  {MovedResultThenRead, "moved-result-then-read",
   Gfx940, Gfx950, {having<Property::MovesResult>, writes<isVgpr>},
   {isValu, readsOrMerges}, {1}, kWarning,
   "dst_sel or op_sel writes a part of {}, which is read or merged into", "ML"},
  {VgprThenSwap, "vgpr-then-swap",
   Gfx950, Gfx950, kValuWritesVector, {with<Trait::SwapsLanes>, reads<isVgpr>}, {2}, kWarning,
   "a VALU instruction writes {}, whose lanes are swapped", "ML"},
  {DotThenUse, "dot-then-use",
   Gfx90a, Gfx950, {with<Trait::IsDot>, writes<isVgpr>}, {anything, touches<isVgpr>},
   {3, afterDot}, kWarning,
   "the dot product in {} is used, and not as the next one's sum", "ML"},
  {ExecThenValue, "exec-then-value",
   Gfx940, Gfx950, kValuWritesExec, {isValu, reads<isExec>}, {2}, kWarning,
   "a VALU instruction writes {}, which another reads as a value", "ML"},
  {SgprThenScalarBufferLoad, "sgpr-then-scalar-buffer-load",
   Gfx6, Gfx6, {kSalu, writes<isSgpr>}, {scalarBufferLoad, reads<isSgpr>}, {4}, kStrict,
   "a scalar instruction writes {}, which a scalar buffer load reads", "LA"},

  {VgprThenMatrix, "vgpr-then-matrix",
   Gfx908, Gfx950, kValuWritesVector,
   {either<kMatrix, agprWrite>, reads<isVectorRegister>}, {2, beforeMatrix}, kErrorOnGfx908,
   "a VALU instruction writes {}, which the matrix unit reads", "ML"},
  {ExecThenMatrix, "exec-then-matrix",
   Gfx908, Gfx950, kValuWritesExec, {either<kMatrix, agprWrite>}, {4, beforeMatrix}, kError,
   "a VALU instruction writes {} before a matrix instruction", "ML"},
  {MatrixThenSameSum, "matrix-then-same-sum",
   Gfx90a, Gfx950, kMatrixResult, kMatrixSum, {4, sameSum}, kError,
   "the result in {} is the next sum", "ML"},
  {MatrixThenOtherShape, "matrix-then-other-shape",
   Gfx940, Gfx950, kMatrixResult, kMatrixSum, {18, otherShape}, kWarning,
   "the result in {} is the sum of a matrix instruction with other passes", "M"},
  {MatrixThenOverlappingSum, "matrix-then-overlapping-sum",
   Gfx908, Gfx950, kMatrixResult, kMatrixSum, {18, overlappingSum}, kError,
   "the result in {} overlaps the next sum, but is not the same registers", "ML"},
  {MatrixThenFactor, "matrix-then-factor",
   Gfx908, Gfx950, kMatrixResult, {kMatrix, factor}, {20, resultAsFactor}, kError,
   "the result in {} is a factor of the next product", "ML"},
  {MatrixThenRead, "matrix-then-read",
   Gfx908, Gfx950, kMatrixResult, {either<kValu, memory>, reads<isVectorRegister>},
   {20, resultRead}, kOfMatrixResult,
   "the result in {} is read", "ML"},
  {MatrixThenWrite, "matrix-then-write",
   Gfx908, Gfx950, kMatrixResult, kValuWritesVector, {20, resultWritten}, kOfMatrixResult,
   "the result in {} is overwritten", "ML"},
  {SumThenWrite, "sum-then-write",
   Gfx908, Gfx950, kMatrixSum, kValuWritesVector, {15, sumWritten}, kError,
   "the matrix instruction still reads its sum in {}, which is overwritten", "ML"},
  {MatrixThenLoad, "matrix-then-load",
   Gfx90a, Gfx950, {kMatrix, resultOrSum}, {memory, writes<isVectorRegister>},
   {20, loadOverMatrix}, kWarning,
   "a load overwrites the result or the sum in {}", "L"},
  {AgprWriteThenRead, "agpr-write-then-read",
   Gfx908, Gfx908, {agprWrite, writes<isVectorRegister>},
   {isValu, reads<isVectorRegister>}, {3, afterAgprWrite}, kError,
   "{} is written and then read", "L"},
  {AgprReadThenMemory, "agpr-read-then-memory",
   Gfx908, Gfx908, {agprRead, writes<isVgpr>}, {memory, reads<isVgpr>}, {2}, kStrict,
   "a memory instruction reads {}, which was copied from an AGPR", "L"},
  {DoubleMatrixThenFma, "double-matrix-then-fma",
   Gfx90a, Gfx950, {with<Trait::HasF64Inputs>}, {with<Trait::IsDoubleFma>}, {2}, kWarning,
   "an f64 matrix instruction comes before an f64 multiply-add", "L"},
  {VgprAcrossDoubleMatrix, "vgpr-across-double-matrix",
   Gfx90a, Gfx90a, kValuWritesVector, {either<kVmem, kLds>, reads<isVectorRegister>},
   {2, acrossDoubleMatrix}, kWarning,
   "an f64 matrix instruction lies between a write of {} and a memory instruction's read", "L"},

  {MemoryThenScalarWrite, "memory-then-scalar-write",
   Gfx1010, Gfx1010, {either<kVmem, kLds>, reads<isScalarRegister>},
   {either<kSalu, kSmem>, writes<isScalarRegister>}, {1}, kWarning,
   "a memory instruction still reads {}, which a scalar one overwrites", "L",
   {waitsForNothingInFlight, 0xffe3}},
  {ScalarLoadThenWrite, "scalar-load-then-write",
   Gfx1010, Gfx1010, {kSmem, reads<isSgpr>}, kValuWritesSgpr, {1}, kWarning,
   "a scalar load still reads {}, which a VALU instruction overwrites", "L",
   {followsScalarLoad, 0, "s_mov_b32 null, 0", false}},
  {ExecReadThenWrite, "exec-read-then-write",
   Gfx1010, Gfx1010, {either<kSalu, kSmem>, reads<isExec>}, kValuWritesExec, {1}, kWarning,
   "a scalar instruction still reads {}, which a VALU instruction overwrites", "L",
   {writesSgprInValu, 0xfffe, {}, false}},
  {LdsBranchMemory, "lds-branch-memory",
   Gfx1010, Gfx1010, {either<kVmem, kLds>}, {either<kVmem, kLds>},
   {1, acrossBranch}, kStrict,
   "a branch lies between an access to LDS and one to memory", "L",
   {drainsMemory, 0, "s_waitcnt_vscnt null, 0", false}},
  {CompareThenPermute, "compare-then-permute",
   Gfx1010, Gfx1200, kValuWritesExec, {with<Trait::PermutesLanes>},
   {1, beforePermute}, kWarning,
   "a compare writes {} before lanes are permuted", "LA",
   {nullptr, 0, "v_mov_b32 v0, v0"}},
  {TranscendentalUse, "transcendental-use",
   Gfx1100, Gfx1100, {kTranscendental, writes<isVgpr>}, {isValu, reads<isVgpr>},
   {6}, kWarning,
   "the transcendental result in {} is read", "LA", {drainsValu, 0x0fff}},
  {PartialForwarding, "partial-forwarding",
   Gfx1100, Gfx1150, kValuWritesVector, {isValu, reads<isVgpr>},
   {8, acrossExecWrite}, kWarning,
   "{} is read with a VGPR that was written under another EXEC", "LA",
   {drainsValu, 0x0fff}},
  {MaskWriteThenRead, "mask-write-then-read",
   Gfx1100, Gfx1150, {either<scalarArithmetic, kValu>, writes<isSgpr>},
   {either<kSalu, isValu>, reads<isSgpr>}, {1, afterSgprRewrite}, kWarning,
   "{} was a lane mask, is overwritten, and is read again", "LA",
   {drainsScalarWrites, 0xf1fc, {}, false}, {usesAsMask, evictsMask}},
  {WmmaThenFactor, "wmma-then-factor",
   Gfx1100, Gfx1250, kMatrixResult, {kMatrix, factor}, {1}, kWarning,
   "the result in {} is a factor of the next product", "L"},
  {SgprRewriteThenRead, "sgpr-rewrite-then-read",
   Gfx1200, Gfx1200, {either<scalarArithmetic, kValu>, writes<isSgpr>},
   {either<kSalu, isValu>, reads<isSgpr>}, {1, afterSgprRewrite}, kWarningIfPaddedElsewhere,
   "a VALU instruction has read {}, which is overwritten and read again", "LA",
   {drainsScalarWrites, 0xf1fc, {}, false}, {readsPairInValu, nullptr, true}},
  {WmmaCoexecution, "wmma-coexecution",
   Gfx1250, Gfx1250, {xdl, touches<isVgpr>}, {isValu, touches<isVgpr>},
   {17, afterWmma}, kWarning,
   "both use {} while they run side by side", "L"},
  {TranscendentalCoexecution, "transcendental-coexecution",
   Gfx1250, Gfx1250, {kTranscendental, touches<isVgpr>},
   {except<isValu, kTranscendental>, touches<isVgpr>}, {1, afterTranscendental}, kWarningForSource,
   "the transcendental instruction still uses {}", "L"},
  {HalfVccThenBranch, "half-vcc-then-branch",
   Gfx6, Gfx950, {anything, writes<isHalfOfVcc>}, {vccBranch}, {1}, kWarning,
   "a write of {} alone does not update vccz, which the branch tests", "L",
   {writesWholeVcc, 0, "s_mov_b64 vcc, vcc", false}},
  {ScalarLoadThenVccBranch, "scalar-load-then-vcc-branch",
   Gfx6, Gfx7, {kSmem}, {vccBranch}, {1}, kStrict,
   "a scalar load that returns may corrupt vccz, which the branch tests", "LA",
   {restoresVccz, 0, "s_waitcnt lgkmcnt(0)\ns_mov_b64 vcc, vcc", false}},
  {FloatAtomicThenDenormMode, "float-atomic-then-denorm-mode",
   Gfx1010, Gfx1030, {with<Trait::IsFloatAtomic>}, {with<Trait::SetsDenormMode>},
   {1, beforeDenormMode}, kWarning,
   "the atomic may run under the new mode", "LA", {waitsForAnything}},
  {ValuThenParameterLoad, "valu-then-parameter-load",
   Gfx1100, Gfx1200, {isValu, touches<isVgpr>}, {with<Trait::LoadsParameter>, writes<isVgpr>},
   {15, beforeParameterLoad}, kWarning,
   "a VALU instruction still uses {}, which the load overwrites", "LA", {accessesMemory, 0x0fff}},
  {MemoryThenParameterLoad, "memory-then-parameter-load",
   Gfx1100, Gfx1200, {either<kVmem, kLds>, touches<isVgpr>},
   {with<Trait::LoadsParameter>, writes<isVgpr>}, {1, unlessItWaitsForSources}, kWarning,
   "a memory instruction still uses {}, which the load overwrites", "LA",
   {releasesMemorySources, 0xffe3}},
  {ScratchBaseForwarding, "scratch-base-forwarding",
   Gfx1250, Gfx1250, {either<kSalu, kValu>, writes<isSgpr>},
   {having<Property::ReadsScratchAperture>}, {10, beforeScratchBase}, kWarning,
   "a recent write of s102 or s103 may be taken for the scratch base", "L",
   {nullptr, 0xf1fe, {}, false, writesAnySgpr}},
  {MemoryThenAtomic, "memory-then-atomic",
   Gfx1250, Gfx1250, {replayedAccess}, {replayedAtomic}, {1}, kWarning,
   "a page fault of the first would issue the atomic a second time", "L",
   {endsTranslations, 0, "s_wait_xcnt 0", false}},
});
// clang-format on

static_assert(kRows.size() == static_cast<size_t>(Count));
static_assert(std::ranges::is_sorted(kRows, {}, &HazardRow::hazard));

} // namespace table

const HazardRow& rowOf(Hazard hazard) { return table::kRows[static_cast<size_t>(hazard)]; }

void describeHazards(Form& form, const Hardware& hardware) {
  const Instruction instruction{&form};
  for (const HazardRow& row : table::kRows) {
    if (!isAmong(hardware, row.from, row.to))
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
