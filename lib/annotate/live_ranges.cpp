// Builds the live ranges that name_moves.cpp plans with. A walk over each block gives a segment for
// each live value, and segments that meet across an edge of the control-flow graph are joined into
// webs. Further segments cover loads in flight and hazard distances.

#include "annotate/live_ranges.h"

#include "analysis/dataflow/nearby.h"
#include "analysis/timing/in_flight.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace gcnregs::annotate {

LiveRanges::LiveRanges(const Kernel& kernel, const FunctionLiveness& liveness,
                       isa::RegisterFile file)
    : function(liveness.function), file(file) {
  assert(function.calls.empty());
  addValues(liveness);
  addLoadsInFlight();
  for (const Instruction& instruction : function.instructions)
    addHazardDistance(instruction, kernel.target.mayUseXnack());
  webs.compress();
}

unsigned LiveRanges::add(Segment segment) {
  segments.push_back(segment);
  webs.grow(static_cast<unsigned>(segments.size()));
  return static_cast<unsigned>(segments.size() - 1);
}

void LiveRanges::advance(std::vector<unsigned>& current, unsigned index, const RegisterSet& live) {
  const unsigned start = firstSlotOf(file);
  for (unsigned reg = 0; reg < current.size(); ++reg) {
    if (!live.contains(start + reg))
      current[reg] = kNone;
    else if (current[reg] == kNone)
      current[reg] = add({reg, index, index + 1});
    else
      segments[current[reg]].end = index + 1;
  }
  // A write to a register that is still live keeps some lanes or bits, so it continues the same
  // segment.
  for (const isa::Operand operand : function.instructions[index].operands())
    for (unsigned reg = operand.registers.first;
         operand.registers.file == file && reg < operand.registers.end(); ++reg) {
      if (current[reg] == kNone)
        current[reg] = add({reg, index, index + 1});
      named[{index, reg}] = current[reg];
    }
}

void LiveRanges::addValues(const FunctionLiveness& liveness) {
  const unsigned count = function.used.of(file);
  const unsigned start = firstSlotOf(file);
  std::vector<RegisterSet> liveBefore(function.instructions.size());
  liveness.forEach([&](const LiveAround& live) {
    liveBefore[function.indexOf(live.instruction)].unite(live.before);
  });

  // For each block and register, the segment of the value at the block's entry.
  std::vector<std::vector<unsigned>> atEntry;
  for (const Block& block : function.blocks)
    for (unsigned reg = 0; unsigned& segment : atEntry.emplace_back(count, kNone)) {
      if (liveBefore[block.first].contains(start + reg))
        segment = add({reg, block.first, block.first});
      ++reg;
    }
  for (const BlockId id : function.entries)
    llvm::copy_if(atEntry[id], std::back_inserter(atLaunch),
                  [](unsigned segment) { return segment != kNone; });

  std::vector<std::vector<unsigned>> atExit = atEntry;
  for (auto [block, current] : llvm::zip(function.blocks, atExit))
    for (unsigned index = block.first; index < block.end; ++index)
      advance(current, index, liveBefore[index]);
  forEachEdge(function, [&](BlockId from, BlockId to) {
    for (const auto [own, its] : llvm::zip(atExit[from], atEntry[to]))
      if (own != kNone && its != kNone)
        webs.join(own, its);
  });
}

void LiveRanges::extend(const Instruction& instruction, isa::Registers registers, unsigned first,
                        unsigned end) {
  for (unsigned reg = registers.first; registers.file == file && reg < registers.end(); ++reg)
    webs.join(named.at({function.indexOf(instruction), reg}), add({reg, first, end}));
}

void LiveRanges::addLoadsInFlight() {
  std::map<analysis::QueuedOperation, std::vector<std::pair<unsigned, unsigned>>> stretches;
  analysis::forEachInFlight(
      function, [](const Instruction&) { return true; },
      [&](const Instruction& instruction, std::span<const analysis::AgedOperation> operations) {
        const unsigned index = function.indexOf(instruction);
        for (const analysis::AgedOperation& operation : operations) {
          auto& own = stretches[operation];
          if (own.empty() || own.back().second != index)
            own.emplace_back(index, index);
          ++own.back().second;
        }
      });
  for (const auto& [operation, own] : stretches)
    for (const isa::Guard& guard : guardsOf(*operation.instruction, operation.queue))
      for (const auto& [first, end] : own)
        extend(*operation.instruction, guard.registers, first, end);
}

// After a page fault, XNACK runs a whole clause of memory instructions again. So no instruction of
// the clause may overwrite what an earlier one reads.
void LiveRanges::addHazardDistance(const Instruction& instruction, bool mayReplay) {
  const unsigned start = function.indexOf(instruction) + 1;
  unsigned distance = instruction.form->hazardReach;
  auto isInClause = [&](unsigned index) {
    return mayReplay && index < function.instructions.size() &&
           function.instructions[index].opcode().unit == instruction.opcode().unit &&
           llvm::is_contained({isa::Unit::VectorMemory, isa::Unit::ScalarMemory},
                              instruction.opcode().unit);
  };
  constexpr unsigned kLongestClause = 64;
  for (unsigned length = 0; length < kLongestClause && isInClause(start + length); ++length)
    distance = std::max(distance, length + 1);

  if (distance == 0)
    return;
  analysis::forEachRunWithin({{&function, &instruction}, true}, distance,
                             [&](analysis::Instructions run) {
                               const unsigned first = function.indexOf(run.front());
                               for (const isa::Operand operand : instruction.operands())
                                 extend(instruction, operand.registers, first, first + run.size());
                               return true;
                             });
}

} // namespace gcnregs::annotate
