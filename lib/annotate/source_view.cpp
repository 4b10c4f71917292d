// Maps a compiled kernel's rows to source lines, using DWARF's stacks of inlined calls. A call that
// holds at least four fifths of the kernel's instructions is a wrapper, and code is charged to the
// lines inside it. Rows without a line take that of a neighbour.

#include "annotate/source_view.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gcnregs::annotate {

SourceView::SourceView(AnnotatedCode& code, input::DebugInfo& debugInfo, input::SourceTexts& texts)
    : debugInfo(debugInfo), texts(texts), code(code) {
  findWrappers();
  chargeRows();
}

void SourceView::findWrappers() {
  std::vector<std::vector<input::SourcePoint>> stacks;
  for (const analysis::Site site : code.sites)
    if (site.function == code.sites.front().function)
      if (auto frames = debugInfo.framesAt(site.instruction->offset);
          !frames.empty() && frames.back().line != 0)
        stacks.push_back(std::move(frames));
  for (const size_t total = stacks.size(); !stacks.empty();) {
    std::map<Key, size_t> calls;
    for (const auto& frames : stacks)
      if (frames.size() > 1)
        ++calls[{frames.back().file, frames.back().line}];
    const auto most =
        std::ranges::max_element(calls, {}, [](const auto& call) { return call.second; });
    if (most == calls.end() || 5 * most->second < 4 * total)
      return;
    wrappers.push_back(most->first);
    std::erase_if(stacks, [&](const auto& frames) {
      return frames.size() < 2 || Key(frames.back().file, frames.back().line) != most->first;
    });
    for (auto& frames : stacks)
      frames.pop_back();
  }
}

std::vector<input::SourcePoint> SourceView::framesOf(const isa::Instruction& instruction) {
  std::vector<input::SourcePoint> frames = debugInfo.framesAt(instruction.offset);
  for (const Key& wrapper : wrappers) {
    if (frames.size() < 2 || Key(frames.back().file, frames.back().line) != wrapper)
      break;
    frames.pop_back();
  }
  return frames;
}

input::SourcePoint SourceView::pointOf(const isa::Instruction& instruction) {
  const std::vector<input::SourcePoint> frames = framesOf(instruction);
  return frames.empty() ? input::SourcePoint() : frames.back();
}

unsigned SourceView::indexOf(input::SourcePoint point) {
  assert(point.line != 0);
  std::vector<SourceLine>& lines = code.annotation.sourceLines;
  const auto [entry, isNew] = indices.try_emplace({point.file, point.line}, lines.size());
  if (isNew)
    lines.push_back({point.file->path, point.line, texts.lineAt(point).str()});
  return entry->second;
}

// An instruction without a line mostly prepares for the next one that has a line, as a reload does.
// A spill follows the instruction that made its value.
void SourceView::chargeRows() {
  std::vector<Row>& rows = code.annotation.rows;
  for (auto [row, site] : llvm::zip(rows, code.sites))
    if (const input::SourcePoint point = pointOf(*site.instruction); point.line != 0)
      row.sourceLine = indexOf(point);
  auto inherit = [&](size_t to, size_t from, bool withinBlock) {
    const analysis::Site own = code.sites[to];
    const analysis::Site other = code.sites[from];
    if (!rows[to].sourceLine && own.function == other.function &&
        (!withinBlock || own.block() == other.block()))
      rows[to].sourceLine = rows[from].sourceLine;
  };
  for (size_t index = 1; index < rows.size(); ++index)
    if (rows[index].spill && !rows[index].spill->isReload)
      inherit(index, index - 1, true);
  for (const bool withinBlock : {true, false}) {
    for (size_t index = rows.size(); index > 1; --index)
      inherit(index - 2, index - 1, withinBlock);
    for (size_t index = 1; index < rows.size(); ++index)
      inherit(index, index - 1, withinBlock);
  }

  for (const Row& row : rows) {
    if (!row.sourceLine)
      continue;
    SourceLine& line = code.annotation.sourceLines[*row.sourceLine];
    ++line.instructions;
    line.live.raiseTo(row.live);
    line.loopDepth = std::max(line.loopDepth, row.loopDepth);
    if (row.spill && row.spill->place != Spill::Place::AgprCopy)
      (row.spill->isReload ? line.reloads : line.spills) += row.spill->registers;
  }
}

void SourceView::finish() {
  constexpr unsigned kLongestGap = 4;
  Annotation& annotation = code.annotation;
  std::vector<SourceLine>& lines = annotation.sourceLines;
  std::map<std::string, unsigned> ranks; // Files stand in the order of their first instruction.
  for (const SourceLine& line : lines)
    ranks.try_emplace(line.file, ranks.size());
  Key previous;
  for (const auto& [key, index] : std::map(indices)) {
    const std::string& problem = texts.of(*key.first).problem;
    if (key.first != previous.first && !problem.empty())
      annotation.remarks.push_back(key.first->path + " " + problem + ", so its text is not shown");
    if (key.first == previous.first && problem.empty() &&
        key.second - previous.second <= kLongestGap + 1)
      for (unsigned line = previous.second + 1; line < key.second; ++line)
        indexOf({key.first, line});
    previous = key;
  }
  std::ranges::sort(annotation.remarks);

  std::vector<unsigned> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](unsigned index) {
    return std::pair(ranks[lines[index].file], lines[index].line);
  });
  std::vector<SourceLine> sorted;
  std::vector<unsigned> newIndices(lines.size());
  for (const unsigned index : order) {
    newIndices[index] = static_cast<unsigned>(sorted.size());
    sorted.push_back(std::move(lines[index]));
  }
  lines = std::move(sorted);
  auto renumber = [&](auto& items) {
    for (auto& item : items)
      if (item.sourceLine)
        item.sourceLine = newIndices[*item.sourceLine];
  };
  renumber(annotation.rows);
  renumber(annotation.peakGroups);
  renumber(annotation.spilledGroups);
}

} // namespace gcnregs::annotate
