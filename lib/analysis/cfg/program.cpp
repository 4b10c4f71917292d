// Builds the functions of a code object on demand, and keeps them in a map by `FunctionKey`. When a
// function's builder meets a call to a missing callee, it pauses while the callee is built, so
// callees are finished before their callers except in recursion. The program also caches the set of
// all callees for each list of direct callees, and where each symbol's code ends.

#include "analysis/cfg/program.h"

#include "analysis/cfg/function_builder.h"
#include "isa/encoding.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <list>

namespace gcnregs::analysis {

std::vector<Instructions> withoutOverlaps(std::vector<Instructions> ranges) {
  std::ranges::stable_sort(ranges, {}, [](Instructions range) { return range.front().offset; });
  std::vector<Instructions> result;
  for (const Instructions range : ranges) {
    const auto first = result.empty() ? range.begin()
                                      : std::ranges::upper_bound(range, result.back().back().offset,
                                                                 {}, &Instruction::offset);
    if (first != range.end())
      result.emplace_back(first, range.end());
  }
  return result;
}

std::unique_ptr<Function> Program::buildKernel(const FunctionKey& key,
                                               std::span<const Offset> entries,
                                               std::span<const Offset> presumed) {
  auto kernel = std::make_unique<Function>(key);
  // The builders are kept on an explicit stack, because a chain of calls may be too deep for
  // recursion.
  std::vector<Function*> unfinished{kernel.get()};
  std::list<FunctionBuilder> builders;
  builders.emplace_back(*this, *kernel, entries, presumed);
  while (!builders.empty()) {
    if (const std::optional<FunctionKey> missing = builders.back().advance()) {
      assert(find(*missing) == nullptr);
      Function& callee = functions.try_emplace(*missing, *missing).first->second;
      unfinished.push_back(&callee);
      builders.emplace_back(*this, callee, std::span(&missing->entry, 1),
                            std::span<const Offset>());
    } else {
      unfinished.back()->order = finished++;
      unfinished.pop_back();
      builders.pop_back();
    }
  }
  return kernel;
}

const CalleeClosure& Program::calleesOf(const Function& function) {
  std::vector<const Function*> found;
  llvm::DenseSet<const Function*> seen;
  auto addCallees = [&](const Function& caller) {
    for (const BlockId id : caller.calls)
      for (const Function* callee : caller.blocks[id].callees)
        if (seen.insert(callee).second)
          found.push_back(callee);
  };
  addCallees(function);
  const auto [entry, isNew] = closures.try_emplace(found);
  CalleeClosure& closure = entry->second;
  if (!isNew)
    return closure;

  for (size_t next = 0; next < found.size(); ++next) // NOLINT(modernize-loop-convert): it grows
    addCallees(*found[next]);
  std::ranges::sort(found, std::greater<>(), &Function::order);
  for (const Function* callee : found) {
    closure.add(*callee);
    llvm::append_range(closure.ranges, callee->ranges);
    llvm::append_range(closure.openSymbols, callee->openSymbols);
  }
  closure.functions = std::move(found);
  closure.ranges = withoutOverlaps(std::move(closure.ranges));
  for (const Instructions range : closure.ranges)
    closure.instructions += range.size();
  return closure;
}

const Function* Program::find(const FunctionKey& key) const {
  const auto found = functions.find(key);
  return found == functions.end() ? nullptr : &found->second;
}

Program::Extent Program::extentAt(std::int64_t offset) {
  if (latest.symbol != nullptr && offset >= latest.symbol->start && offset < latest.symbol->limit)
    return latest;
  const FunctionSymbol* symbol = code.functionAt(offset);
  if (symbol == nullptr)
    return {};
  std::optional<Offset>& end = codeEnds[symbol - code.functions.data()];
  if (!end) {
    const Bytes bytes = code.bytes.subspan(symbol->start, symbol->limit - symbol->start);
    end = symbol->start + (symbol->fallsThrough ? bytes.size() : isa::sizeWithoutPadding(bytes));
  }
  return latest = {symbol, *end};
}

bool Program::isCode(std::int64_t offset) {
  const FunctionSymbol* symbol = extentAt(offset).symbol;
  return symbol != nullptr && (offset - symbol->start) % 4 == 0;
}

bool Program::startsInstruction(Offset offset) {
  if (!isCode(offset))
    return false;
  const Extent extent = extentAt(offset);
  // Decoding is slow, so only a word that may be padding is decoded.
  const Bytes bytes = code.bytes.first(extent.symbol->limit);
  return offset < extent.end && (isa::sizeWithoutPadding(bytes.subspan(offset).first(
                                     std::min<size_t>(4, bytes.size() - offset))) != 0 ||
                                 decoder.decode(bytes, offset).flow() != isa::Flow::Padding);
}

} // namespace gcnregs::analysis
