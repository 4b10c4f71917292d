#pragma once

// Turns the registers of a wave into the bytes of LDS that one of its instructions touches.

#include "analysis/lanes/interpreter.h"

namespace gcnregs::analysis {

/// The bytes that the lanes of a wave touch with one instruction, at one of its offsets.
struct LdsBytes {
  const LanePattern* pattern = nullptr; ///< Null only if there are no lanes.
  std::uint32_t offset = 0;
  std::uint32_t width = 0; ///< The bytes of each lane.
  LaneMask lanes = 0;
  std::uint32_t low = 0; ///< All bytes lie from `low` up to, but not including, `high`.
  std::uint32_t high = 0;

  [[nodiscard]] std::uint32_t addressOf(unsigned lane) const {
    return pattern->words[lane] + offset;
  }

  /// The bytes that lie `distance` higher, with their range. The lanes that would go past `limit`
  /// are dropped, since code switches lanes off by giving them such addresses.
  [[nodiscard]] LdsBytes movedBy(std::int32_t distance, std::uint32_t limit) const;
};

/// The bytes at the address of an access, without the instruction's offsets and without a range.
/// They have only the lanes that are surely on, and whose address is known.
LdsBytes bytesOf(Interpreter& interpreter, const WaveRegisters& wave, const isa::LdsAccess& access);

/// The end of the addresses at which an access does anything. Before gfx9, M0 may lower it.
std::uint32_t addressLimitOf(Interpreter& interpreter, const WaveRegisters& wave,
                             const isa::LdsAccess& access, const Hardware& hardware);

} // namespace gcnregs::analysis
