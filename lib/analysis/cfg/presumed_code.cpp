// When a jump's target is unknown, the register counts have to include the code that the jump may
// reach. This file decodes the unvisited bytes of the jump's symbol from start to end, and takes
// each stretch that decodes cleanly for code. It keeps no state.

#include "analysis/cfg/presumed_code.h"

#include "analysis/cfg/edges.h"
#include "isa/encoding.h"

#include <llvm/ADT/BitVector.h>

namespace gcnregs::analysis {
namespace {

/// Adds to `starts` the start of each stretch of code between `offset` and `end`. A stretch counts
/// as code if it decodes cleanly up to a jump, the end of the program, or known code. `endsAtCode`
/// says that known code starts at `end`.
void sweepGap(Program& program, const FunctionSymbol& symbol, Offset offset, Offset end,
              bool endsAtCode, std::vector<Offset>& starts) {
  const Bytes bytes = program.code.bytes.first(symbol.limit);
  std::optional<Offset> stretch;
  while (offset < end) {
    const Instruction instruction = program.decoder.decode(bytes, offset);
    if (!instruction.isUnderstood() || isa::wordsAt(bytes.subspan(offset))[0] == 0) {
      stretch.reset();
    } else {
      if (!stretch && isa::sizeWithoutPadding(bytes.subspan(offset, 4)) != 0)
        stretch = offset;
      if (stretch && instruction.flow() != isa::Flow::Next &&
          instruction.flow() != isa::Flow::ConditionalBranch)
        starts.push_back(*std::exchange(stretch, std::nullopt));
    }
    offset += std::max<Offset>(instruction.form->size, 4);
  }
  if (stretch && endsAtCode)
    starts.push_back(*stretch);
}

} // namespace

std::vector<Offset> findSkippedCode(Program& program,
                                    std::span<const FunctionSymbol* const> symbols,
                                    std::span<const Instructions> covered) {
  auto endOf = [](Instructions range) {
    return std::max(range.back().end(), range.back().offset + 4);
  };
  std::vector<Offset> starts;
  for (const FunctionSymbol* symbol : symbols) {
    Offset end = program.extentAt(symbol->start).end;
    if (symbol->size != 0)
      end = std::min(end, symbol->start + symbol->size);
    Offset offset = symbol->start;
    for (auto range = std::ranges::upper_bound(covered, offset, {}, endOf);
         range != covered.end() && range->front().offset < end; ++range) {
      sweepGap(program, *symbol, offset, range->front().offset, true, starts);
      offset = endOf(*range);
    }
    sweepGap(program, *symbol, offset, end, false, starts);
  }
  return starts;
}

// A presumed block belongs to the function if it lies in a symbol that states its size, or if it
// leads into code that the function's entries reach.
std::vector<Offset> presumedStartsBeyondDoubt(const Function& function) {
  llvm::BitVector isOwn(function.blocks.size());
  for (const BlockId id : function.entries)
    isOwn.set(id);
  markReachable(function, Direction::Forward, isOwn);
  markReachable(function, Direction::Backward, isOwn);
  std::vector<Offset> starts;
  for (const BlockId id : function.presumed)
    if (const Offset start = function.blocks[id].start;
        isOwn[id] || function.code->functionAt(start)->size != 0)
      starts.push_back(start);
  return starts;
}

} // namespace gcnregs::analysis
