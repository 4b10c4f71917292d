#pragma once

// Tells which offset of the kernel's arguments a load reads, for `kernarg-overrun` and
// `argument-layout`.

#include "analysis/values/value_query.h"
#include "rules/rule.h"

namespace gcnregs::rules {

/// The offset among the kernel's arguments at which a load starts. It is empty unless the
/// instruction is a scalar load that is known to go through `pointer`, the kernarg pointer of the
/// launch.
inline std::optional<std::uint64_t> argumentOffsetOf(analysis::Site load, isa::Registers pointer) {
  // Offsets are unsigned, so an offset this large is taken to be a negative one that wrapped.
  constexpr std::uint64_t kFarthestArgument = 1 << 24;
  if (!load.instruction->opcode().isScalarLoad() || load.instruction->result().count == 0)
    return std::nullopt;
  const analysis::Value address = analysis::addressOfLoad(load);
  return address.base == analysis::Value::Base::Entry && address.slot == pointer.first &&
                 address.offset < kFarthestArgument
             ? std::optional(address.offset)
             : std::nullopt;
}

} // namespace gcnregs::rules
