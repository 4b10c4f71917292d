#pragma once

// Tells which bytes of LDS an instruction reads or writes, given the value of its address register.

#include "isa/counters.h"

namespace gcnregs::isa {

struct LdsAccess {
  enum class Addressing : std::uint8_t {
    Other,  ///< The addresses are not modelled.
    Vector, ///< Each lane has its address in the VGPR `address`.
    Lanes,  ///< The first lane's address is in M0, and each next one is `laneStride` higher.
    /// `address` is the first group of a tensor's descriptor. Its first word is 0 if the copy is
    /// switched off, and its second word is the tile's address. The tile's layout is not
    /// modelled, so the access stands only for the tile's first byte.
    Tensor,
  };

  Addressing addressing = Addressing::Other;
  Registers address = {};
  /// The word of a tensor's descriptor whose high half is the width of the tile, which may be 0.
  Registers tileShape = {};
  std::uint8_t laneStride = 0;
  std::uint8_t bytes = 0; ///< What one lane accesses at one offset.
  /// The constants that are added to the address. `ds_read2` and its like have two.
  llvm::SmallVector<std::int32_t, 2> offsets = {};
  /// The bytes that one step of an offset stands for, as the instruction is written.
  std::int32_t offsetUnit = 1;
  Queue queue = Queue::Lds; ///< The queue that counts the access until it is done.
  bool writes = false;
  bool isAtomic = false;
};

/// Describes an instruction that has `Property::TouchesLds`.
LdsAccess ldsAccessOf(const Instruction& instruction);

} // namespace gcnregs::isa
