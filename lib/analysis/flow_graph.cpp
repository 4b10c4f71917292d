// Finds the code that a kernel can reach. Direct edges are followed first. Jumps and calls
// through registers are then resolved on the graph so far, which may uncover more code, until
// nothing changes. If a target stays unknown, the rest of its function is counted as well.

#include "analysis/flow_graph.h"

#include "analysis/indirect_targets.h"
#include "analysis/vgpr_banks.h"
#include "isa/encoding.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <queue>
#include <utility>

namespace gcnregs::analysis {
namespace {

using isa::Flow;

/// Firmware that preloads arguments skips this much (AMDGPUUsage, "Preloaded Kernel Arguments").
constexpr Offset kPreloadEntry = 256;

bool continuesAfter(const isa::Instruction& instruction) {
  return instruction.size != 0 &&
         (instruction.flow == Flow::Next || instruction.flow == Flow::ConditionalBranch);
}

bool isDirect(Flow flow) {
  return flow == Flow::Branch || flow == Flow::ConditionalBranch || flow == Flow::Call;
}

std::int64_t directTarget(const Step& step) {
  return static_cast<std::int64_t>(std::uint64_t{step.end()} + step.instruction->displacement);
}

class Builder {
public:
  Builder(const Kernel& kernel, isa::Decoder& decoder)
      : kernel(kernel), code(*kernel.code), decoder(decoder) {}

  FlowGraph build() {
    entries.push_back(kernel.entry);
    if (kernel.hasLateEntry() &&
        code.functionAt(kernel.entry + kPreloadEntry) == code.functionAt(kernel.entry))
      entries.push_back(kernel.entry + kPreloadEntry);
    for (const Offset entry : entries)
      enqueue(entry);
    do {
      explore();
      formBlocks();
    } while (hasIndirectFlow && (followIndirectTargets() || presumeSkippedCode()));
    if (kernel.processor().addressableVgprs > 256)
      applyVgprBanks(graph, decoder);
    return std::move(graph);
  }

private:
  /// What is known about one function's words.
  struct Region {
    const Function* function = nullptr;
    Offset end = 0; ///< No instruction starts at or after it.
    llvm::BitVector decoded;

    [[nodiscard]] unsigned word(Offset offset) const { return (offset - function->start) / 4; }
  };

  Region& regionOf(const Function& function) {
    Region& region = regions[function.start];
    if (region.function == nullptr) {
      const Bytes bytes = code.bytes.subspan(function.start, function.limit - function.start);
      const size_t size = function.fallsThrough ? bytes.size() : isa::sizeWithoutPadding(bytes);
      region = {&function, static_cast<Offset>(function.start + size),
                llvm::BitVector((bytes.size() + 3) / 4)};
    }
    return region;
  }

  [[nodiscard]] bool isCode(std::int64_t offset) const {
    const Function* function = code.functionAt(offset);
    return function != nullptr && (offset - function->start) % 4 == 0;
  }

  /// Returns whether the place is new.
  bool enqueue(std::int64_t offset) {
    if (!isCode(offset) || !leaders.insert(static_cast<Offset>(offset)).second)
      return false;
    pending.push(static_cast<Offset>(offset));
    return true;
  }

  const isa::Instruction& decodeAt(const Region& region, Offset offset) {
    return decoder.decode(code.bytes.subspan(offset, region.function->limit - offset));
  }

  void explore() {
    while (!pending.empty()) {
      const Offset start = pending.top();
      pending.pop();
      decodeRun(start);
      // `s_call` also serves to jump over data, so nothing follows a call until code can return.
      if (hasIndirectFlow)
        for (const Offset site : std::exchange(returnSites, {}))
          enqueue(site);
    }
  }

  void decodeRun(Offset offset) {
    Region& region = regionOf(*code.functionAt(offset));
    for (; offset < region.end; offset = graph.steps.back().end()) {
      if (region.decoded.test(region.word(offset))) {
        leaders.insert(offset);
        return;
      }
      const isa::Instruction& instruction = decodeAt(region, offset);
      if (instruction.flow == Flow::Padding)
        return;
      region.decoded.set(region.word(offset));
      graph.steps.push_back({offset, &instruction});
      if (instruction.flow != Flow::Next)
        noteTransfer(graph.steps.back());
      if (!continuesAfter(instruction))
        return;
    }
    if (region.function->fallsThrough)
      enqueue(offset);
  }

  void noteTransfer(const Step& step) {
    const Flow flow = step.instruction->flow;
    if (isDirect(flow))
      enqueue(directTarget(step));
    else if (flow != Flow::End)
      hasIndirectFlow = true;
    if ((flow == Flow::Call || flow == Flow::IndirectCall) && staysInFunction(step))
      returnSites.push_back(step.end());
  }

  [[nodiscard]] bool staysInFunction(const Step& step) const {
    const Function& function = *code.functionAt(step.offset);
    return step.end() < function.limit || function.fallsThrough;
  }

  void formBlocks() {
    if (!std::ranges::is_sorted(graph.steps, {}, &Step::offset))
      std::ranges::stable_sort(graph.steps, {}, &Step::offset); // It gains from the sorted runs.
    std::vector<Offset> starts(leaders.begin(), leaders.end());
    std::ranges::sort(starts);
    auto nextLeader = starts.begin();
    graph.blocks.clear();
    blockStarts.clear();
    for (unsigned index = 0; index < graph.steps.size(); ++index) {
      const Offset offset = graph.steps[index].offset;
      while (nextLeader != starts.end() && *nextLeader < offset)
        ++nextLeader;
      if (index == 0 || (nextLeader != starts.end() && *nextLeader == offset) ||
          graph.steps[index - 1].instruction->flow != Flow::Next ||
          graph.steps[index - 1].end() != offset) {
        graph.blocks.emplace_back().firstStep = index;
        blockStarts.push_back(offset);
      }
      graph.blocks.back().endStep = index + 1;
    }
    for (Block& block : graph.blocks)
      link(block);
    graph.entries.clear();
    for (const Offset entry : entries)
      if (const auto block = blockAt(entry))
        graph.entries.push_back(*block);
    graph.presumed.clear();
    for (const Offset start : presumed)
      if (const auto block = blockAt(start))
        graph.presumed.push_back(*block);
  }

  [[nodiscard]] std::optional<BlockId> blockAt(std::int64_t offset) const {
    const auto found = std::ranges::lower_bound(blockStarts, offset);
    if (found == blockStarts.end() || *found != offset)
      return std::nullopt;
    return static_cast<BlockId>(found - blockStarts.begin());
  }

  void link(Block& block) const {
    const Step& last = graph.lastStepOf(block);
    const auto next = staysInFunction(last) ? blockAt(last.end()) : std::nullopt;
    const Flow flow = last.instruction->flow;
    if (last.instruction->size == 0) {
      block.exit = Exit::Lost;
      return;
    }
    if (next &&
        (continuesAfter(*last.instruction) || flow == Flow::Call || flow == Flow::IndirectCall))
      block.successors.push_back(*next);
    else if (continuesAfter(*last.instruction))
      block.exit = Exit::OffTheEnd;
    if (flow == Flow::Next || flow == Flow::End)
      return;

    const IndirectTarget target = isDirect(flow)
                                      ? IndirectTarget{TargetKind::Known, directTarget(last)}
                                      : indirectTargets.lookup(last.offset);
    linkTarget(block, target, flow == Flow::Call || flow == Flow::IndirectCall);
  }

  void linkTarget(Block& block, const IndirectTarget& target, bool isCall) const {
    const auto destination = blockAt(target.offset);
    if (target.kind == TargetKind::Return) {
      block.exit = Exit::Return;
    } else if (target.kind == TargetKind::Unknown) {
      block.exit = isCall ? Exit::UnknownCall : Exit::UnknownJump;
    } else if (!destination) {
      const bool isJustPastCode = isCode(target.offset) || isCode(target.offset - 4);
      block.exit = isJustPastCode ? Exit::OffTheEnd : Exit::Lost;
    } else if (isCall) {
      block.exit = Exit::Call;
      block.callee = *destination;
    } else {
      block.successors.push_back(*destination);
    }
  }

  /// Returns whether the graph has to be formed again.
  bool followIndirectTargets() {
    bool changed = false;
    for (auto [offset, target] : resolveIndirectTargets(kernel, graph)) {
      for (const std::int64_t candidate : std::exchange(target.candidates, {})) {
        if (enqueue(candidate)) {
          presumed.push_back(static_cast<Offset>(candidate));
          changed = true;
        }
      }
      if (target.kind == TargetKind::Known && !isCode(target.offset)) {
        leavingCode.insert(offset);
        target = {};
      } else {
        leavingCode.erase(offset);
      }
      auto [known, isNew] = indirectTargets.try_emplace(offset, target);
      // A transfer that has had two answers has more than one target, and stays unknown.
      if (!isNew && (known->second == target || known->second.kind == TargetKind::Unknown))
        continue;
      if (!isNew && known->second.kind == TargetKind::Known)
        presumed.push_back(static_cast<Offset>(known->second.offset));
      if (!isNew)
        known->second = {};
      else if (target.kind == TargetKind::Known)
        enqueue(target.offset);
      changed = true;
    }
    return changed;
  }

  /// Adds the unvisited code of every function with an unknown jump or call.
  bool presumeSkippedCode() {
    const size_t before = presumed.size();
    for (const Block& block : graph.blocks) {
      if (block.exit != Exit::UnknownJump && block.exit != Exit::UnknownCall)
        continue;
      const Offset offset = graph.lastStepOf(block).offset;
      const Function& function = *code.functionAt(offset);
      // A call to another object comes back to where it left.
      if (block.exit == Exit::UnknownCall && leavingCode.contains(offset))
        continue;
      if (swept.insert(function.start).second)
        sweep(regionOf(function));
    }
    return presumed.size() != before;
  }

  /// A stretch is taken for code if it decodes cleanly up to a jump, an end or known code.
  void sweep(const Region& region) {
    const Function& function = *region.function;
    const Offset end =
        function.size != 0 ? std::min(region.end, function.start + function.size) : region.end;
    std::optional<Offset> stretch;
    auto accept = [&] {
      if (stretch && enqueue(*stretch))
        presumed.push_back(*stretch);
      stretch.reset();
    };
    for (Offset offset = function.start; offset < end;) {
      const isa::Instruction& instruction = decodeAt(region, offset);
      if (region.decoded.test(region.word(offset))) {
        accept();
      } else if (!instruction.understood || isa::wordsAt(code.bytes.subspan(offset))[0] == 0) {
        stretch.reset();
      } else {
        if (!stretch && isa::sizeWithoutPadding(code.bytes.subspan(offset, 4)) != 0)
          stretch = offset;
        if (!continuesAfter(instruction))
          accept();
      }
      offset += std::max<Offset>(instruction.size, 4);
    }
  }

  const Kernel& kernel;
  const Code& code;
  isa::Decoder& decoder;
  FlowGraph graph;
  std::map<Offset, Region> regions;
  llvm::SmallVector<Offset, 2> entries;
  llvm::DenseSet<Offset> leaders;
  /// Lowest first, which mostly leaves the steps in order.
  std::priority_queue<Offset, std::vector<Offset>, std::greater<>> pending;
  std::vector<Offset> returnSites;
  std::vector<Offset> blockStarts;
  std::vector<Offset> presumed;
  llvm::DenseSet<Offset> swept;
  llvm::DenseSet<Offset> leavingCode; ///< Transfers whose target is known to lie outside.
  llvm::DenseMap<Offset, IndirectTarget> indirectTargets;
  bool hasIndirectFlow = false;
};

} // namespace

std::vector<BlockId> FlowGraph::blocksFrom(BlockId entry, bool withCallees) const {
  std::vector<BlockId> found{entry};
  llvm::DenseSet<BlockId> seen{entry};
  auto visit = [&](BlockId id) {
    if (seen.insert(id).second)
      found.push_back(id);
  };
  for (size_t next = 0; next < found.size(); ++next) { // NOLINT(modernize-loop-convert): it grows
    const Block& block = blocks[found[next]];
    std::ranges::for_each(block.successors, visit);
    if (withCallees && block.exit == Exit::Call)
      visit(block.callee);
  }
  return found;
}

FlowGraph::Edges FlowGraph::edgesThroughCalls() const {
  Edges edges;
  edges.reserve(blocks.size());
  std::map<BlockId, std::vector<BlockId>> sitesByCallee;
  for (const Block& block : blocks) {
    edges.push_back(block.successors);
    if (block.exit == Exit::Call) {
      llvm::append_range(sitesByCallee[block.callee], block.successors);
      edges.back() = {block.callee};
    }
  }
  for (const auto& [callee, sites] : sitesByCallee)
    for (const BlockId id : blocksFrom(callee, false))
      if (blocks[id].exit == Exit::Return)
        llvm::append_range(edges[id], sites);
  return edges;
}

FlowGraph::Edges FlowGraph::reversed(const Edges& edges) {
  Edges result(edges.size());
  for (BlockId id = 0; id < edges.size(); ++id)
    for (const BlockId next : edges[id])
      result[next].push_back(id);
  return result;
}

FlowGraph buildFlowGraph(const Kernel& kernel, isa::Decoder& decoder) {
  return Builder(kernel, decoder).build();
}

} // namespace gcnregs::analysis
