#pragma once

// A hazard is a pair of instructions that the hardware does not interlock.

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
  Count,
};

using Hazards = std::uint64_t;
static_assert(static_cast<unsigned>(Hazard::Count) <= 64);

constexpr Hazards maskOf(Hazard hazard) { return Hazards{1} << static_cast<unsigned>(hazard); }

/// The rows whose distance is in wait states. Those of RDNA count VALU instructions instead.
constexpr Hazards kCountedInWaitStates = maskOf(Hazard::MemoryThenScalarWrite) - 1;

/// Two instructions on one path, with the operands that make them a candidate for a row.
struct Pair {
  const Hardware& hardware;
  unsigned waveSize;
  const Instruction& first;
  const Instruction& second;
  Operand firstOperand;
  Operand secondOperand;
  llvm::ArrayRef<const Instruction*> between;
  std::span<const Instruction> before; ///< What precedes the first in the text of its function.
};

struct HazardRow {
  /// One of the two instructions. Without `takes`, no operand of it matters.
  struct Side {
    bool (*is)(const Instruction&);
    bool (*takes)(const Instruction&, const Operand&) = nullptr;
  };

  /// A plain number, or the most that a function of the pair gives. 0 means that it is no hazard.
  struct Distance {
    unsigned most;
    unsigned (*of)(const Pair&) = nullptr;
  };

  /// What ends one of RDNA's hazards, besides enough VALU instructions.
  struct Cure {
    bool (*ends)(const Pair&) = nullptr; ///< It is asked with each instruction as the second.
    std::uint16_t depctr = 0;          ///< An immediate for `s_waitcnt_depctr`, or 0 if none does.
    std::string_view instruction = {}; ///< What to write where neither that nor `v_nop` does.
    bool countsValu = true;
  };

  Hazard hazard;
  std::string_view name; ///< The cause of its findings. Baselines store it, so it must not change.
  HazardFamily from;
  HazardFamily to;
  Side first;
  Side second; ///< If both sides take operands, two of those have to overlap.
  Distance needs;
  std::string_view description; ///< With {} for the registers.
  /// M for AMD's ISA manuals, L for LLVM's hazard passes, and A for Mesa's ACO.
  std::string_view sources;
  Cure cure = {};
};

const HazardRow& rowOf(Hazard hazard);

/// Fills in the rows that a form can take part in.
void describeHazards(Form& form, const Hardware& hardware);

/// The highest count that `s_nop` has bits for.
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

/// The fewest `s_nop` instructions that make so many wait states.
inline std::vector<std::string> spellNops(unsigned waitStates, const Hardware& hardware) {
  std::vector<std::string> nops;
  for (unsigned step = 0; waitStates != 0; waitStates -= step) {
    step = std::min(waitStates, longestNop(hardware) + 1);
    nops.push_back("s_nop " + std::to_string(step - 1));
  }
  return nops;
}

inline bool isValu(const Instruction& instruction) {
  const Unit unit = instruction.opcode().unit;
  return unit == Unit::Vector || unit == Unit::Matrix;
}

} // namespace gcnregs::isa
