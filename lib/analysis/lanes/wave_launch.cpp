// Gives a wave its first registers, and says what its loads from the arguments and from the
// dispatch packet bring. The work-item ids and the size of the workgroup are known. The arguments
// and the workgroup's ids are symbols that all waves share.

#include "analysis/lanes/interpreter.h"
#include "analysis/launch/launch_state.h"

namespace gcnregs::analysis {

Interpreter::Interpreter(const Kernel& kernel, const LdsSlice& slice, const WorkgroupShape& shape,
                         PatternPool& pool)
    : lanes(symbols, pool), kernel(kernel), shape(shape),
      unset{{Uniform::inDoubt()}, {LaneValue()}}, kernargPointer(symbols.unknown(1)),
      dispatchPointer(symbols.unknown(2)) {
  unset.scalars.reserve(1 + slice.registers.count(0, isa::kFirstVectorSlot));
  unset.vectors.reserve(1 + slice.registers.count(isa::kFirstVectorSlot, isa::kSlotCount));
  slice.registers.forEach([&](unsigned slot) {
    if (slot < isa::kFirstVectorSlot) {
      places[slot] = unset.scalars.size();
      unset.scalars.push_back(symbols.unknown(mix(0, slot)));
    } else {
      places[slot] = unset.vectors.size();
      unset.vectors.emplace_back();
    }
  });
  // The unused lanes of a wave of 32 repeat the others, so that they make no pattern uneven.
  LaneWords numbers;
  for (unsigned lane = 0; lane < kLaneCount; ++lane)
    numbers[lane] = lane & (kernel.waveSize - 1);
  laneNumbers = lanes.fromWords(numbers);

  auto set = [&](unsigned slot, Uniform value) {
    if (places[slot] != 0)
      unset.scalars[places[slot]] = value;
  };
  auto launchWordOf = [&](LaunchValue::Kind kind, unsigned first, unsigned index) -> Uniform {
    if (kind == LaunchValue::Kind::WaveValue)
      return Uniform::inDoubt();
    if (kind == LaunchValue::Kind::Argument)
      return load({kernargPointer.symbol, 4 * index}, 4);
    return symbols.unknown(mix(3, first + index),
                           kind == LaunchValue::Kind::WorkgroupId ? Symbols::kFromWorkgroupId : 0);
  };
  for (const LaunchValue& value : launchValues(kernel, *kernel.descriptor)) {
    using enum LaunchValue::Kind;
    if (value.registers.isVector())
      continue;
    const unsigned first = slotOf(value.registers);
    for (unsigned index = 0; index < value.registers.count; ++index)
      set(first + index, launchWordOf(value.kind, first, index));
    if (value.kind == KernargPointer || value.kind == DispatchPointer)
      set(first, value.kind == KernargPointer ? kernargPointer : dispatchPointer);
  }
  if (kernel.processor().workgroupIdInTtmp)
    set(slotOf(kClusterIds), symbols.unknown(4, Symbols::kFromWorkgroupId));
}

WaveRegisters Interpreter::launch(unsigned waveIndex) {
  WaveRegisters registers = unset;
  const unsigned first = waveIndex * kernel.waveSize;
  assert(first < shape.size());
  registers.exec = registers.launched =
      RegisterSet::ones(std::min(shape.size() - first, kernel.waveSize));
  if (const unsigned place = places[slotOf(kWaveIdHolder)];
      place != 0 && kernel.processor().workgroupIdInTtmp)
    registers.scalars[place] = Uniform::of(waveIndex << kWaveIdShift);

  // The work-items fill the waves along X first (AMDGPUUsage, "Initial Kernel Execution State").
  std::array<LaneWords, 3> ids{};
  std::array<unsigned, 3> id{first % shape.extents[0], first / shape.extents[0] % shape.extents[1],
                             first / shape.extents[0] / shape.extents[1]};
  const unsigned enabled = std::min(kernel.descriptor->inputs.workitemIds, 3U);
  const bool isPacked = kernel.processor().packedWorkitemId;
  for (unsigned lane = 0; lane < kernel.waveSize; ++lane) {
    for (unsigned axis = 0; axis < enabled; ++axis)
      ids[isPacked ? 0 : axis][lane] |= id[axis] << (isPacked ? 10 * axis : 0);
    for (unsigned axis = 0; axis < 3 && ++id[axis] == shape.extents[axis]; ++axis)
      id[axis] = 0;
  }
  for (unsigned axis = 0; axis < (isPacked ? 1 : enabled); ++axis) {
    std::copy_n(ids[axis].begin(), kLaneCount - kernel.waveSize,
                ids[axis].begin() + kernel.waveSize);
    if (const unsigned place = places[isa::kFirstVectorSlot + axis]; place != 0)
      registers.vectors[place] = lanes.fromWords(ids[axis]);
  }
  return registers;
}

// The hidden arguments hold the size of a workgroup as three 16-bit numbers, and then that of the
// grid's last workgroup, which is taken to be whole (AMDGPUUsage, "Code Object V5 Metadata"). The
// dispatch packet has the three numbers at byte 4, and then the size of the grid (HSA's
// `hsa_kernel_dispatch_packet_t`). Code reads the latter to find a partial workgroup.
Uniform Interpreter::load(Term address, unsigned bytes) {
  address = symbols.settle(address);
  const bool isInPacket = address.symbol == dispatchPointer.symbol;
  const std::optional<std::uint32_t> start =
      isInPacket ? std::optional<std::uint32_t>(4) : kernel.metadata.groupSizeOffset;
  const std::uint64_t identity = mix(symbols.identityOf(address), bytes);
  if (!start || (!isInPacket && address.symbol != kernargPointer.symbol) ||
      address.offset - *start >= (isInPacket ? 20 : 12))
    return symbols.unknown(identity);
  const unsigned distance = address.offset - *start;
  if (!shape.isWhole || distance % 2 != 0 || bytes < 2 || (isInPacket && distance >= 8))
    return Uniform::inDoubt();
  auto halfAt = [&](unsigned index) {
    return isInPacket && index >= 3 ? 0 : shape.extents[index % 3];
  };
  return Uniform::of(halfAt(distance / 2) | (bytes == 4 ? halfAt((distance / 2) + 1) << 16 : 0));
}

} // namespace gcnregs::analysis
