#pragma once

// Tells what is wrong with the last word of a buffer resource, which has another layout on each
// generation.

#include "gcnregs/device/processor.h"
#include "isa/instruction.h"

#include <optional>

namespace gcnregs::isa {

enum class ResourceFault : std::uint8_t {
  Type,   ///< The resource is not a buffer, so the instruction is ignored.
  Format, ///< The format is 0, so loads give zeros and stores are dropped.
  Level,  ///< gfx10's resource level is 0.
  /// Each offset is checked against the stride. That is a fault only if the stride is 0.
  BoundsMode,
};

/// The bits of a resource's second word that hold its stride.
constexpr std::uint32_t kStrideBits = 0x3fff0000;

/// The resource of a vector buffer instruction, or no registers for any other instruction.
Registers bufferResourceOf(const Instruction& instruction);

/// The fault of `word` as the last word of a resource. With no `access`, the result is the fault
/// that some access could have.
std::optional<ResourceFault> faultOfResource(std::uint32_t word, const Opcode* access,
                                             const Hardware& hardware);

/// The last word of a resource for plain words at byte offsets.
std::uint32_t usualResourceWord(const Hardware& hardware);

} // namespace gcnregs::isa
