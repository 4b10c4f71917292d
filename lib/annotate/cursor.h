#pragma once

#include "analysis/cfg/analysis.h"
#include "input/module.h"
#include "model/cursor.h"

namespace gcnregs::annotate {

/// Adds to `facts` what one kernel tells about the word under the cursor. If the line produces
/// several instructions, as a macro does, the first instruction that contains the word is
/// described.
void describeCursor(const Cursor& cursor, const Kernel& kernel, const analysis::Analysis& analysis,
                    input::Module& module, isa::DecoderPool& decoders, CursorFacts& facts);

/// Returns each range of registers that some operand names through a symbol, without duplicates.
std::vector<NamedRegisters> namedRegistersOf(const Names& names);

} // namespace gcnregs::annotate
