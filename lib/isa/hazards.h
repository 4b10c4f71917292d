#pragma once

// A hazard is a pair of instructions that the hardware does not interlock, so the code must keep
// them apart. This header defines the rows of the constant table in hazard_table.cpp, each of which
// describes one such pair and the distance it needs. It also has helpers that count wait states and
// spell the `s_nop` instructions that supply them.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

#include <llvm/ADT/ArrayRef.h>

namespace gcnregs::isa {

/// The rows of hazard_table.cpp, named after what the first and the second instruction do.
enum class Hazard : std::uint8_t {
  SgprThenVectorMemory,
  SgprThenScalarLoad,
  SgprThenLaneSelect,
  VccThenDivide,
  MaskThenZeroFlag,
  ExecThenDpp,
  VgprThenDpp,
  VgprThenDppOperand,
  ExecThenVectorMemory,
  WideStoreThenWrite,
  OffsetStoreThenWrite,
  M0ThenMessage,
  M0ThenIndex,
  M0ThenLoadToLds,
  SetregThenGetreg,
  SgprThenValue,
  SgprThenMask,
  ExecThenLaneAccess,
  VgprThenReadLane,
  TranscendentalThenRead,
  MovedResultThenRead,
  VgprThenSwap,
  DotThenUse,
  ExecThenValue,
  SgprThenScalarBufferLoad,

  VgprThenMatrix,
  ExecThenMatrix,
  MatrixThenSameSum,
  MatrixThenOtherShape,
  MatrixThenOverlappingSum,
  MatrixThenFactor,
  MatrixThenRead,
  MatrixThenWrite,
  SumThenWrite,
  MatrixThenLoad,
  AgprWriteThenRead,
  AgprReadThenMemory,
  DoubleMatrixThenFma,
  VgprAcrossDoubleMatrix,

  MemoryThenScalarWrite,
  ScalarLoadThenWrite,
  ExecReadThenWrite,
  LdsBranchMemory,
  CompareThenPermute,
  TranscendentalUse,
  PartialForwarding,
  MaskWriteThenRead,
  WmmaThenFactor,
  SgprRewriteThenRead,
  WmmaCoexecution,
  TranscendentalCoexecution,
  HalfVccThenBranch,
  ScalarLoadThenVccBranch,
  FloatAtomicThenDenormMode,
  ValuThenParameterLoad,
  MemoryThenParameterLoad,
  ScratchBaseForwarding,
  MemoryThenAtomic,
  Count,
};

using Hazards = std::uint64_t;
static_assert(static_cast<unsigned>(Hazard::Count) <= 64);

constexpr Hazards maskOf(Hazard hazard) { return Hazards{1} << static_cast<unsigned>(hazard); }

/// The mask of the hazards whose distance is measured in wait states. RDNA's hazards count VALU
/// instructions instead.
constexpr Hazards kCountedInWaitStates = maskOf(Hazard::MemoryThenScalarWrite) - 1;

/// The hazards that arise between the two halves of a wave of 64, which RDNA runs one after the
/// other.
constexpr Hazards kOnlyInWavesOf64 =
    maskOf(Hazard::PartialForwarding) | maskOf(Hazard::MaskWriteThenRead);

/// Two instructions on one path, with the operands that make them a candidate for a row.
struct Pair {
  const Hardware& hardware;
  unsigned waveSize;
  const Instruction& first;
  const Instruction& second;
  Operand firstOperand;
  Operand secondOperand;
  llvm::ArrayRef<const Instruction*> between;
};

/// How a hazard is reported. The levels come from shipped kernels, and docs/performance.md has the
/// counts. A hazard is an error if none of those kernels breaks it, a warning if few do, and left
/// to `strict-hazard` if many do.
enum class HazardLevel : std::uint8_t { Strict, Warning, Error };

/// What the level of a pair that stands too close may depend on.
struct Closeness {
  const Hardware& hardware;
  const Instruction& first;
  const Instruction& second;
  unsigned distance; ///< The distance between the two, with the stalls between matrix instructions.
  unsigned needed;
  bool readsValuResult; ///< A scalar instruction between the two reads a result of the VALU.
};

struct HazardRow {
  /// The level of the row. If `of` is null, the level is `most`. Otherwise `of` computes it, `most`
  /// is the highest that it gives, and `exception` says in words when it gives less.
  struct Grade {
    HazardLevel most;
    HazardLevel (*of)(const Closeness&) = nullptr;
    std::string_view exception = {};
    /// The row is strict in a function that nowhere pads for it. Many shipped kernels ignore the
    /// row altogether, but in a function that pads elsewhere, a missing pad is a slip.
    bool needsPrecedent = false;
  };

  /// Matches one of the hazard's two instructions. `is` tests the instruction, and `takes` picks
  /// the operands involved. If `takes` is null, the operands do not matter.
  struct Side {
    bool (*is)(const Instruction&);
    bool (*takes)(const Instruction&, const Operand&) = nullptr;
  };

  /// The distance needed between the two instructions. If `of` is null, the distance is `most`.
  /// Otherwise `of` computes it and `most` is the upper bound. A distance of 0 means no hazard.
  struct Distance {
    unsigned most;
    unsigned (*of)(const Pair&) = nullptr;
  };

  /// The ways to end an RDNA hazard, other than putting enough VALU instructions between the pair.
  struct Cure {
    /// Whether an instruction ends the hazard. Each candidate is passed as the pair's `second`.
    bool (*ends)(const Pair&) = nullptr;
    /// The `s_waitcnt_depctr` immediate that ends the hazard, or 0 if there is none.
    std::uint16_t depctr = 0;
    /// The instruction to insert if neither `s_waitcnt_depctr` nor `v_nop` ends the hazard.
    std::string_view instruction = {};
    bool countsValu = true;
    /// For a hazard that other instructions than those of the VALU count down, whether one does.
    bool (*counts)(const Instruction&) = nullptr;
  };

  /// Some RDNA hazards start only if an earlier instruction has armed them. Both functions are
  /// called for each earlier instruction, nearest first, with that instruction as the pair's
  /// `second`.
  struct Arming {
    bool (*arms)(const Pair&) = nullptr;
    /// Whether an instruction disarms the hazard, so that no instruction before it can arm the
    /// hazard.
    bool (*disarms)(const Pair&) = nullptr;
    bool includesFirst = false; ///< The first instruction can arm the hazard itself.
  };

  Hazard hazard;
  /// The name that findings of this hazard give as their cause. Baselines store the name, so it
  /// must not change.
  std::string_view name;
  HazardFamily from;
  HazardFamily to;
  Side first;
  /// If both sides have `takes`, the hazard needs an operand of `first` to overlap one of `second`.
  Side second;
  Distance needs;
  Grade level;
  std::string_view description; ///< The text for a finding. {} stands for the registers.
  /// Where the hazard is documented: M for AMD's ISA manuals, L for LLVM's hazard passes, and A for
  /// Mesa's ACO.
  std::string_view sources;
  Cure cure = {};
  Arming arming = {};
};

const HazardRow& rowOf(Hazard hazard);

/// Whether a processor belongs to the families from `from` to `to`.
constexpr bool isAmong(const Hardware& hardware, HazardFamily from, HazardFamily to) {
  return hardware.hazardFamily >= from && hardware.hazardFamily <= to;
}

/// Whether the table has the hazards of the processor. No source describes those of gfx13 yet.
constexpr bool hasKnownHazards(const Hardware& hardware) {
  return hardware.hazardFamily != HazardFamily::Gfx1310;
}

/// Records in `form` the hazards in which it can be the first or the second instruction.
void describeHazards(Form& form, const Hardware& hardware);

/// The highest count that the immediate of `s_nop` can encode.
constexpr unsigned longestNop(const Hardware& hardware) {
  if (hardware.generation >= 12)
    return 127;
  return hardware.generation >= 8 ? 15 : 7;
}

inline unsigned waitStatesOf(const Instruction& instruction, const Hardware& hardware) {
  return 1 + (instruction.opcode().waitKind == WaitKind::Nop
                  ? instruction.immediate & longestNop(hardware)
                  : 0);
}

/// The shortest sequence of `s_nop` instructions that supplies `waitStates` wait states.
inline std::vector<std::string> spellNops(unsigned waitStates, const Hardware& hardware) {
  std::vector<std::string> nops;
  for (unsigned step = 0; waitStates != 0; waitStates -= step) {
    step = std::min(waitStates, longestNop(hardware) + 1);
    nops.push_back("s_nop " + std::to_string(step - 1));
  }
  return nops;
}

} // namespace gcnregs::isa
