#pragma once

// A lone hazard is a fault of the hardware that one instruction triggers, by itself or with its
// direct neighbours. Unlike the pairs of hazards.h, it needs no search along paths. This header
// defines the rows of the constant table in lone_hazards.cpp.

#include "gcnregs/device/target.h"
#include "isa/hazards.h"

namespace gcnregs::isa {

/// An instruction, and all that a row may ask about it.
struct Surroundings {
  const Target& target;
  Bytes code;
  /// The instructions that lie directly before it in the code, and those directly after it. Each
  /// list ends where the code has a gap.
  std::span<const Instruction> before;
  const Instruction& instruction;
  std::span<const Instruction> after;
  unsigned allocatedVgprs;  ///< 0 if the kernel has no descriptor.
  unsigned tensorsInFlight; ///< The most tensor operations that may be in flight before it.
};

struct LoneHazardRow {
  /// The name that findings of this hazard give as their cause. Baselines store the name, so it
  /// must not change.
  std::string_view name;
  HazardFamily from;
  HazardFamily to;
  bool (*is)(const Instruction&); ///< Whether an instruction's form can trigger the hazard.
  bool (*isBroken)(const Surroundings&);
  HazardLevel level;
  /// The text for a finding, which follows the mnemonic. {} stands for the instruction's first
  /// source.
  std::string_view description;
  /// The instructions that cure the hazard if they are put before the one at fault, separated by
  /// line ends. It is empty if no insertion does.
  std::string_view cure;
  std::string_view sources; ///< As in `HazardRow`.
  /// The hazard needs XNACK. A target that may run with or without it has the level `Strict`.
  bool needsXnack = false;
};

std::span<const LoneHazardRow> loneHazardRows();

/// The level of a row on a target. It is empty if the target does not have the hazard.
std::optional<HazardLevel> levelOn(const Target& target, const LoneHazardRow& row);

/// Records in `form` the rows that it can break.
void describeLoneHazards(Form& form, const Hardware& hardware);

/// More tensor operations in flight than this can hang gfx1250
/// (https://github.com/llvm/llvm-project/pull/214885).
constexpr unsigned kMostTensorsInFlight = 11;

} // namespace gcnregs::isa
