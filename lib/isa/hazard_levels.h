#pragma once

// The levels that the rows of hazard_table.cpp are given. Most rows have one level. In the others,
// shipped kernels break only a part of the row, such as its last wait state, and that part gets a
// lower level.

#include "isa/hazards.h"

namespace gcnregs::isa::levels {

using Grade = HazardRow::Grade;

constexpr Grade kStrict{HazardLevel::Strict};
constexpr Grade kWarning{HazardLevel::Warning};
constexpr Grade kError{HazardLevel::Error};

constexpr HazardLevel errorIf(bool holds) {
  return holds ? HazardLevel::Error : HazardLevel::Warning;
}
constexpr HazardLevel warningIf(bool holds) {
  return holds ? HazardLevel::Warning : HazardLevel::Strict;
}

// A scalar instruction between the two waits for the VALU, which takes time. The waterfall loops of
// AMD's OpenCL compiler have no more than that.
constexpr Grade kErrorUnlessScalarWaits{
    HazardLevel::Error, [](const Closeness& pair) { return errorIf(!pair.readsValuResult); },
    "warning if a scalar instruction between them reads a VALU result"};

constexpr Grade kOfSgprValue{HazardLevel::Warning,
                             [](const Closeness& pair) {
                               return warningIf(pair.first.operation() != Operation::ReadLane ||
                                                pair.distance == 0);
                             },
                             "strict with one wait state after `v_readlane_b32`"};

// Of the instructions that read one lane, the manuals name only v_readlane_b32.
constexpr Grade kOfReadLane{
    HazardLevel::Error,
    [](const Closeness& pair) { return errorIf(pair.second.operation() == Operation::ReadLane); },
    "warning for `v_readfirstlane_b32`"};

constexpr Grade kErrorOnGfx908{
    HazardLevel::Error,
    [](const Closeness& pair) { return errorIf(!pair.hardware.unifiedRegisterFile); },
    "warning from gfx90a on"};

constexpr Grade kWarningIfPaddedElsewhere{.most = HazardLevel::Warning,
                                          .exception =
                                              "strict unless the function pads for it elsewhere",
                                          .needsPrecedent = true};

constexpr Grade kWarningForSource{HazardLevel::Warning,
                                  [](const Closeness& pair) {
                                    return warningIf(
                                        !pair.second.reads().overlap(pair.first.result()));
                                  },
                                  "strict if the result is read"};

// Shipped kernels use a result as early as one state before the last pass. A packed f32 instruction
// cannot issue beside a matrix one (https://github.com/llvm/llvm-project/pull/157968), and shipped
// kernels have such a use after only two states.
constexpr Grade kOfMatrixResult{
    HazardLevel::Error,
    [](const Closeness& pair) {
      const unsigned lastPass = pair.first.form->matrixPasses - 1U;
      return errorIf(
          pair.distance <
          (pair.second.opcode().has(Trait::PackedF32) ? std::min(2U, lastPass) : lastPass));
    },
    "warning from the last pass on, and for `v_pk_*_f32` from 2 states on"};

} // namespace gcnregs::isa::levels
