#pragma once

#include "gcnregs/device/processor.h"

#include <string>
#include <vector>

namespace gcnregs::isa {

/// The mnemonics that LLVM's assembler takes for a processor, in order. Suffixes that only pick an
/// encoding, such as _e64, are left out.
std::vector<std::string> mnemonicsOf(const Processor& processor);

} // namespace gcnregs::isa
