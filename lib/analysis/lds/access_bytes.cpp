// Every kind of addressing becomes a pattern of lanes plus an offset. An address that still has a
// symbol after its tests have been settled is unknown.

#include "analysis/lds/access_bytes.h"

namespace gcnregs::analysis {
namespace {

using Addressing = isa::LdsAccess::Addressing;

constexpr auto kStridedLanes = [] {
  std::array<LanePattern, 3> patterns{};
  for (const unsigned stride : {4, 16}) {
    LanePattern& pattern = patterns.at((stride / 16) + 1);
    for (unsigned lane = 0; lane < kLaneCount; ++lane)
      pattern.highest = static_cast<std::int32_t>(pattern.words.at(lane) = stride * lane);
  }
  return patterns;
}();

/// The addresses of lanes that are 0, 4 or 16 bytes apart.
const LanePattern& patternOfStride(unsigned stride) {
  return kStridedLanes.at(stride == 0 ? 0 : (stride / 16) + 1);
}

/// Whether a tensor copy moves some bytes. Code also switches one off by giving it an empty tile.
bool isTensorCopyOn(Interpreter& interpreter, const WaveRegisters& wave,
                    const isa::LdsAccess& access) {
  auto valueOf = [&](isa::Registers reg) {
    return interpreter.symbols.settle(interpreter.scalarAt(wave, slotOf(reg)));
  };
  const Uniform shape = valueOf(access.tileShape);
  return valueOf(access.address).is(1) && (shape.hasSymbol() || shape.offset >> 16 != 0);
}

} // namespace

LdsBytes LdsBytes::movedBy(std::int32_t distance, std::uint32_t limit) const {
  LdsBytes moved{pattern, offset + distance, width, lanes};
  const std::int64_t start = static_cast<std::int32_t>(moved.offset);
  const auto [lowest, highest] = extremesOf(*pattern, lanes);
  std::int64_t first = start + lowest;
  std::int64_t end = start + highest + width;
  if (first < 0 || end > limit) {
    first = limit;
    end = 0;
    for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
      const std::int64_t address = moved.addressOf(std::countr_zero(rest));
      if (address + width > limit) {
        moved.lanes &= ~(rest & -rest);
        continue;
      }
      first = std::min(first, address);
      end = std::max(end, address + width);
    }
  }
  moved.low = first;
  moved.high = end;
  return moved;
}

LdsBytes bytesOf(Interpreter& interpreter, const WaveRegisters& wave,
                 const isa::LdsAccess& access) {
  const unsigned slot = slotOf(access.address);
  auto startingAt = [&](unsigned scalarSlot, const LanePattern* pattern) {
    LaneValue start = LaneValue::of(interpreter.scalarAt(wave, scalarSlot));
    start.pattern = pattern;
    return start;
  };
  LaneValue address;
  if (access.addressing == Addressing::Vector)
    address = interpreter.vectorAt(wave, slot);
  else if (access.addressing == Addressing::Lanes)
    address = startingAt(slot, &patternOfStride(access.laneStride));
  else if (access.addressing == Addressing::Tensor && isTensorCopyOn(interpreter, wave, access))
    address = startingAt(slot + 1, nullptr);
  address.shared = interpreter.symbols.settle(address.shared);
  if (!address.shared.isSure())
    return {};
  return {address.pattern != nullptr ? address.pattern : &patternOfStride(0), address.shared.offset,
          access.bytes, address.known & (access.addressing == Addressing::Tensor ? 1 : wave.exec)};
}

std::uint32_t addressLimitOf(Interpreter& interpreter, const WaveRegisters& wave,
                             const isa::LdsAccess& access, const Hardware& hardware) {
  if (hardware.generation >= 9 || access.addressing != Addressing::Vector)
    return hardware.maxLdsPerWorkgroup;
  const Uniform bound =
      interpreter.symbols.resolve(interpreter.scalarAt(wave, slotOf(isa::Special::M0)));
  return bound.isSure() ? std::min(bound.offset, hardware.maxLdsPerWorkgroup)
                        : hardware.maxLdsPerWorkgroup;
}

} // namespace gcnregs::analysis
