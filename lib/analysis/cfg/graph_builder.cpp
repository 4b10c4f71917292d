// Finds a function's basic blocks by decoding only what its branches reach, so that data between
// the instructions is never taken for code. The builder keeps a list of the blocks by offset, and
// always takes the first that is not decoded yet. It decodes that block up to a branch or the next
// known block, adds the successors to the list, and at the end renumbers the blocks by offset.

#include "analysis/cfg/graph_builder.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {

using isa::Flow;

size_t GraphBuilder::firstStartAfter(Offset offset) const {
  // The search gallops from the end, where the answer usually lies.
  size_t end = starts.size();
  size_t step = 1;
  for (; step <= end && starts[end - step].offset > offset; step *= 2)
    end -= step;
  const std::span range = std::span(starts).first(end).last(std::min(step - 1, end));
  return end - (range.end() - std::ranges::upper_bound(range, offset, {}, &Start::offset));
}

std::optional<BlockId> GraphBuilder::blockAt(std::int64_t offset) {
  if (offset < 0 || std::cmp_greater_equal(offset, program.code.bytes.size()))
    return std::nullopt;
  const auto start = static_cast<Offset>(offset);
  const size_t index = firstStartAfter(start);
  if (index != 0 && starts[index - 1].offset == start)
    return starts[index - 1].id;
  if (!program.startsInstruction(start))
    return std::nullopt;

  const auto id = static_cast<BlockId>(function.blocks.size());
  function.blocks.emplace_back().start = start;
  starts.insert(starts.begin() + index, {start, id});
  if (index != 0 && function.blocks[starts[index - 1].id].end != 0)
    split(starts[index - 1].id, id);
  if (function.blocks[id].end == 0) {
    firstPending = pendingCount == 0 ? index : std::min(firstPending, index);
    ++pendingCount;
  }
  return id;
}

/// Moves the instructions of `head` from the start of `tail` onward into `tail`. Nothing happens if
/// no instruction of `head` starts at that offset.
void GraphBuilder::split(BlockId head, BlockId tail) {
  const Offset start = function.blocks[tail].start;
  const Instructions instructions = function.instructionsOf(function.blocks[head]);
  if (instructions.back().offset < start)
    return;
  const auto found = std::ranges::lower_bound(instructions, start, {}, &Instruction::offset);
  if (found->offset != start)
    return;
  const unsigned middle = function.indexOf(*found);
  Block& whole = function.blocks[head];
  function.blocks[tail] = std::exchange(
      whole, {.start = whole.start, .first = whole.first, .end = middle, .successors = {tail}});
  function.blocks[tail].start = start;
  function.blocks[tail].first = middle;
  splitBlocks.push_back(head);
}

std::optional<BlockId> GraphBuilder::blockAfter(BlockId id) {
  const Instruction& last = function.lastOf(function.blocks[id]);
  const FunctionSymbol& symbol = *program.extentAt(last.offset).symbol;
  return last.end() < symbol.limit || symbol.fallsThrough ? blockAt(last.end()) : std::nullopt;
}

void GraphBuilder::leadsNowhere(BlockId id, std::int64_t target) {
  if (program.isCode(target) || program.isCode(target - 4))
    function.blocks[id].runsOffTheEnd = true;
  else
    function.blocks[id].imprecision = Imprecision::BranchesOut;
}

void GraphBuilder::addEdge(BlockId from, BlockId to) {
  if (!llvm::is_contained(function.blocks[from].successors, to))
    function.blocks[from].successors.push_back(to);
}

void GraphBuilder::explore() {
  while (pendingCount != 0) {
    const size_t index = firstPending++;
    if (const BlockId id = starts[index].id; function.blocks[id].end == 0) {
      --pendingCount;
      decode(index);
      link(id);
    }
  }
}

void GraphBuilder::decode(size_t index) {
  const auto [start, id] = starts[index];
  const Program::Extent extent = program.extentAt(start);
  const Offset next = index + 1 < starts.size() ? starts[index + 1].offset : extent.end;
  std::vector<Instruction>& instructions = function.instructions;
  function.blocks[id].first = static_cast<unsigned>(instructions.size());
  program.decoder.decodeRun(program.code.bytes.first(extent.symbol->limit), start,
                            std::min(extent.end, next), instructions);
  if (instructions.back().flow() == Flow::Padding)
    instructions.pop_back();
  function.blocks[id].end = static_cast<unsigned>(instructions.size());
}

void GraphBuilder::link(BlockId id) {
  const Instruction last = function.lastOf(function.blocks[id]);
  const Flow flow = last.flow();
  function.blocks[id].isCall = flow == Flow::Call || flow == Flow::IndirectCall;
  if (last.form->size == 0) {
    function.blocks[id].imprecision = Imprecision::NotUnderstood;
    return;
  }
  if (flow == Flow::Next || flow == Flow::ConditionalBranch) {
    if (const std::optional<BlockId> next = blockAfter(id))
      addEdge(id, *next);
    else
      function.blocks[id].runsOffTheEnd = true;
  }
  if (flow != Flow::Branch && flow != Flow::ConditionalBranch)
    return;
  const unsigned end = function.blocks[id].end;
  const std::optional<BlockId> target = blockAt(last.target());
  if (!target)
    leadsNowhere(id, last.target());
  else // A branch back into its own block has split that block, and then the branch ends `target`.
    addEdge(function.blocks[id].end == end ? id : *target, *target);
}

const Instruction* GraphBuilder::lastWriteBefore(Offset offset, isa::Registers registers) const {
  for (size_t index = firstStartAfter(offset); index-- > 0;)
    for (const Instruction& instruction :
         llvm::reverse(function.instructionsOf(function.blocks[starts[index].id])))
      if (instruction.offset < offset && instruction.result().count != 0 &&
          instruction.result().at(0) == registers.at(0))
        return &instruction;
  return nullptr;
}

void GraphBuilder::sort() {
  assert(pendingCount == 0);
  BlockList<BlockId> newIds(function.blocks.size());
  std::vector<Block> blocks;
  blocks.reserve(newIds.size());
  bool isInOrder = true;
  for (const auto& [start, id] : starts) {
    isInOrder &= function.blocks[id].first == (blocks.empty() ? 0 : blocks.back().end);
    newIds[id] = static_cast<BlockId>(blocks.size());
    blocks.push_back(std::move(function.blocks[id]));
  }
  auto renumber = [&](auto& ids) {
    for (BlockId& id : ids)
      id = newIds[id];
  };
  renumber(function.entries);
  renumber(function.presumed);
  for (Block& block : blocks)
    renumber(block.successors);
  function.blocks = std::move(blocks);
  if (isInOrder)
    return;

  std::vector<Instruction> instructions;
  instructions.reserve(function.instructions.size());
  for (Block& block : function.blocks) {
    const Instructions own = function.instructionsOf(block);
    block.first = static_cast<unsigned>(instructions.size());
    instructions.insert(instructions.end(), own.begin(), own.end());
    block.end = static_cast<unsigned>(instructions.size());
  }
  function.instructions = std::move(instructions);
}

} // namespace gcnregs::analysis
