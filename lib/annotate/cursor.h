#pragma once

#include "analysis/cfg/analysis.h"
#include "input/module.h"
#include "model/cursor.h"

namespace gcnregs::annotate {

/// Adds what one kernel of a source tells of the word under a cursor. Where the line makes several
/// instructions, as in a macro, that is of the first one that has the word.
void describeCursor(const Cursor& cursor, const Kernel& kernel, const analysis::Analysis& analysis,
                    input::Module& module, isa::DecoderPool& decoders, CursorFacts& facts);

/// Each range of registers that some operand names through a symbol, once.
std::vector<NamedRegisters> namedRegistersOf(const Names& names);

} // namespace gcnregs::annotate
