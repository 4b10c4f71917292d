#pragma once

#include "isa/instruction.h"

#include <string_view>

namespace gcnregs::isa {

/// What LLVM's instruction descriptions leave out or get wrong about an opcode.
struct OpcodeFacts {
  Flow flow = Flow::Next;
  Operation operation = Operation::Other;
  bool indexesRegisters = false; ///< It, or code after it, adds a run-time index to registers.
  bool usesFlatScratch = false;
  bool isImage = false;
  bool isPrefix = false;  ///< Its encoding is also the start of a longer instruction.
  bool addsToPc = false;  ///< Its source is a displacement.
  bool hasSimm16 = false; ///< Its constant is a signed 16-bit field.
  bool isCompare = false; ///< A vector compare.
};

/// `name` is LLVM's name for the opcode, such as "S_GETPC_B64_vi".
OpcodeFacts factsOf(std::string_view name);

} // namespace gcnregs::isa
