// Resolves the jumps and calls through registers while a function's graph is built. Code calls a
// function by reading the PC, adding a displacement, perhaps loading from the GOT, and jumping
// through the result. So the builder solves the values of the scalar registers, and adds each
// target that it finds to the graph that is being solved. A register's value only ever widens, so
// edges are only ever added: a jump or call that ends up unknown keeps the targets that some paths
// are known to give it.

#include "analysis/cfg/function_builder.h"

#include "analysis/cfg/mode_flow.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {

using isa::Flow;

FunctionBuilder::FunctionBuilder(Program& program, Function& function,
                                 std::span<const Offset> entries, std::span<const Offset> presumed)
    : program(program), function(function), graph(program, function),
      domain(function, program.targetSets) {
  function.code = &program.code;
  function.hardware = &program.hardware;
  function.waveSize = program.waveSize;
  if (const FunctionSymbol* symbol = program.code.functionAt(function.key.entry);
      symbol != nullptr && symbol->start == function.key.entry) {
    function.instructions.reserve((symbol->limit - symbol->start) / 5);
    function.blocks.reserve(function.instructions.capacity() / 8);
  }
  for (const Offset entry : entries)
    if (const std::optional<BlockId> id = graph.blockAt(entry))
      function.entries.push_back(*id);
  for (const Offset start : presumed)
    if (const std::optional<BlockId> id = graph.blockAt(start))
      function.presumed.push_back(*id);
  graph.explore();
  if (settleWithoutValues())
    return;

  Values values = Values::atEntry();
  for (const auto& [slot, value] : function.key.passedTargets) {
    values.set(slot, value);
    values.set(slot + 1, {Value::Base::CodeHigh});
  }
  solver.emplace(function, domain).start(values, {});
  graph.splitBlocks.clear();
}

std::optional<FunctionKey> FunctionBuilder::advance() {
  if (std::optional<FunctionKey> missing = solver ? followValues() : std::nullopt)
    return missing;
  solver.reset();
  std::vector<Offset> unknownBanks;
  if (program.hardware.generation >= 12)
    if (std::optional<FunctionKey> missing = applyWaveModes(program, function, unknownBanks))
      return missing;
  graph.sort();
  summarize(function);
  if (unknownBanks.empty())
    return std::nullopt;
  for (const Instruction& instruction : function.instructions)
    if (std::ranges::binary_search(unknownBanks, instruction.offset))
      function.imprecisions.at(static_cast<size_t>(Imprecision::UnknownBanks))
          .add({&instruction, 1});
  return std::nullopt;
}

bool FunctionBuilder::isLink(isa::Registers registers) const {
  return function.key.link && valueSlotOf(registers) == function.key.link;
}

/// Whether a block that ends with a jump through the link register first loads that register from a
/// lane of a VGPR, and only one instruction writes that lane: a save of the return address in the
/// function's first block.
bool FunctionBuilder::reloadsReturnAddress(const Block& block) const {
  const Instruction& jump = function.lastOf(block);
  const isa::Registers link = jump.source(0).registers;
  const Instruction* reload = graph.lastWriteBefore(jump.offset, link);
  if (reload == nullptr || reload->offset < block.start ||
      reload->operation() != isa::Operation::ReadLane || !reload->source(1).isConstant)
    return false;
  auto mayWriteLane = [&](const Instruction& save) {
    return save.operation() == isa::Operation::WriteLane &&
           save.result() == reload->source(0).registers &&
           (!save.source(1).isConstant ||
            (save.source(1).constant - reload->source(1).constant) % 64 == 0);
  };
  auto saves = llvm::make_filter_range(function.instructions, mayWriteLane);
  if (!llvm::hasSingleElement(saves))
    return false;
  const Instruction& save = *saves.begin();
  const Block& entry = function.blocks[function.entries.front()];
  return save.offset >= entry.start && save.offset <= function.lastOf(entry).offset &&
         isLink(save.source(0).registers) && graph.lastWriteBefore(save.offset, link) == nullptr;
}

/// Marks the function's returns without following values, and returns true if that finishes the
/// graph. This works for most functions: they call nothing, and jump through no register but a
/// return address that they either never write, or save and reload as compilers do.
bool FunctionBuilder::settleWithoutValues() {
  std::vector<Block*> jumps;
  for (Block& block : function.blocks) {
    const Instruction& last = function.lastOf(block);
    if (last.flow() == Flow::IndirectJump && isLink(last.source(0).registers))
      jumps.push_back(&block);
    else if (block.isCall || last.flow() == Flow::IndirectJump || last.flow() == Flow::ComputedJump)
      return false;
  }
  const bool isLinkWritten =
      !jumps.empty() &&
      graph.lastWriteBefore(~Offset{0}, function.lastOf(*jumps.front()).source(0).registers) !=
          nullptr;
  // A compiled function has one return. The test reads all of the code, so it is made only once.
  if (isLinkWritten && (jumps.size() != 1 || !reloadsReturnAddress(*jumps.front())))
    return false;
  for (Block* block : jumps)
    block->returns = true;
  return true;
}

std::optional<FunctionKey> FunctionBuilder::followValues() {
  assert(solver);
  while (const std::optional<BlockId> id = solver->take()) {
    Values values = solver->run(*id);
    const unsigned end = function.blocks[*id].end;
    const Flow flow = function.lastOf(function.blocks[*id]).flow();
    std::optional<FunctionKey> missing;
    if (flow == Flow::Call || flow == Flow::IndirectCall)
      missing = resolveCall(*id, values);
    else if (flow == Flow::IndirectJump || flow == Flow::ComputedJump)
      resolveJump(*id, values);
    graph.explore();
    for (const BlockId head : std::exchange(graph.splitBlocks, {}))
      solver->revisit(head);
    if (missing) {
      solver->revisit(*id);
      return missing;
    }
    if (function.blocks[*id].end == end)
      solver->leave(*id, values);
  }
  return std::nullopt;
}

void FunctionBuilder::needTargetIn(Value value) {
  if (value == Value::atEntry(value.slot) && !llvm::is_contained(function.targetSlots, value.slot))
    function.targetSlots.push_back(value.slot);
}

/// Returns the known targets of the jump or call that ends a block. If the instruction may also
/// return, or go to an unknown place, that is recorded in the block.
llvm::SmallVector<std::int64_t, 4> FunctionBuilder::targetsOf(BlockId id, const Values& values) {
  Block& block = function.blocks[id];
  const Instruction& last = function.lastOf(block);
  if (last.flow() == Flow::Call)
    return {last.target()};
  const isa::Source address = last.flow() == Flow::ComputedJump ? isa::Source() : last.source(0);
  const Value value = values.get(address);
  llvm::SmallVector<std::int64_t, 4> targets;
  if (value.isCode()) {
    const bool isNear = values.get(address, 1).base == Value::Base::CodeHigh;
    for (const std::int32_t offset : program.targetSets.offsetsOf(value))
      if (isNear && program.isCode(offset))
        targets.push_back(offset);
      else if (!block.imprecision)
        block.imprecision = block.isCall ? Imprecision::ExternalCall : Imprecision::UnknownJump;
    return targets;
  }

  // The analysis loses a return address that is saved to memory and reloaded. So a jump through the
  // link register with an unknown value counts as a return, unless arithmetic produced that value.
  auto isComputed = [&] {
    using enum isa::Operation;
    const Instruction* write = graph.lastWriteBefore(last.offset, address.registers);
    return write != nullptr && llvm::is_contained({Add, AddSigned, Subtract}, write->operation());
  };
  if (!block.isCall && function.key.link &&
      (value == Value::atEntry(*function.key.link) ||
       (value == Value() && isLink(address.registers) && !isComputed()))) {
    block.returns = true;
  } else {
    block.imprecision = block.isCall ? Imprecision::UnknownCall : Imprecision::UnknownJump;
    needTargetIn(value);
  }
  return targets;
}

void FunctionBuilder::resolveJump(BlockId id, const Values& values) {
  const unsigned end = function.blocks[id].end;
  for (const std::int64_t target : targetsOf(id, values)) {
    const std::optional<BlockId> next = graph.blockAt(target);
    if (function.blocks[id].end != end)
      // The block was split, so the jump ends a new block, which the solver will visit later.
      return;
    if (next)
      graph.addEdge(id, *next);
    else
      graph.leadsNowhere(id, target);
  }
}

FunctionKey FunctionBuilder::withPassedTargets(const Function& callee, const Values& values) {
  FunctionKey key = callee.key;
  if (function.recursesInto(callee))
    return key;
  for (const std::uint16_t slot : callee.targetSlots) {
    if (const Value value = values.get(slot); value.isCode())
      key.passedTargets.emplace_back(slot, value);
    else
      needTargetIn(value);
  }
  return key;
}

std::optional<FunctionKey> FunctionBuilder::resolveCall(BlockId id, const Values& values) {
  const std::optional<std::uint16_t> link =
      valueSlotOf(function.lastOf(function.blocks[id]).result());
  // `s_call` also serves to jump over data, so the bytes after a call are decoded only if a callee
  // can return.
  bool mayReturn = false;
  for (const std::int64_t target : targetsOf(id, values)) {
    if (!program.isCode(target) || !program.startsInstruction(static_cast<Offset>(target))) {
      graph.leadsNowhere(id, target);
      mayReturn = true;
      continue;
    }
    FunctionKey key{static_cast<Offset>(target), link};
    const Function* callee = program.find(key);
    if (callee != nullptr && !callee->targetSlots.empty())
      callee = program.find(key = withPassedTargets(*callee, values));
    if (callee == nullptr)
      return key;
    if (!llvm::is_contained(function.blocks[id].callees, callee))
      function.blocks[id].callees.push_back(callee);
    mayReturn |= callee->mayReturn || function.recursesInto(*callee);
  }
  if (mayReturn || function.blocks[id].imprecision)
    if (const std::optional<BlockId> next = graph.blockAfter(id))
      graph.addEdge(id, *next);
  return std::nullopt;
}

} // namespace gcnregs::analysis
