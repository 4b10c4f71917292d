#pragma once

// Tells which offset of the kernel's arguments a load reads.

#include "analysis/values/value_query.h"

namespace gcnregs::analysis {

/// The offset among the kernel's arguments at which a load starts. It is empty unless the
/// instruction is a scalar load that is known to go through `pointer`, the kernarg pointer of the
/// launch.
inline std::optional<std::uint64_t> argumentOffsetOf(Site load, isa::Registers pointer) {
  // Offsets are unsigned, so an offset this large is taken to be a negative one that wrapped.
  constexpr std::uint64_t kFarthestArgument = 1 << 24;
  if (!load.instruction->opcode().isScalarLoad() || load.instruction->result().count == 0)
    return std::nullopt;
  const Value address = addressOfLoad(load);
  return address.base == Value::Base::Entry && address.slot == pointer.first &&
                 address.offset < kFarthestArgument
             ? std::optional(address.offset)
             : std::nullopt;
}

} // namespace gcnregs::analysis
