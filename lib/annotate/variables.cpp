// Finds the source variable that a register holds. With optimisation, clang 22 gives DWARF no
// register for an array, a vector or most values that a loop carries, yet those values are what
// fills the registers. So where DWARF is silent, a value is followed back through copies and
// reloads to the line that computed it. If the value outlives that line, it is taken for the
// variable that the line assigns to.

#include "annotate/variables.h"

#include "analysis/cfg/loops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::annotate {
namespace {

using analysis::Site;
using isa::Instruction;

constexpr size_t kMostWritesFollowed = 32;

bool isCopy(const Instruction& instruction) {
  return instruction.operation() == isa::Operation::Move &&
         instruction.source(0).registers.count != 0;
}

/// Whether a line assigns to what a name points to. The name has to lie within the line.
bool storesThrough(llvm::StringRef name, llvm::StringRef line) {
  const size_t start = name.data() - line.data();
  return line.substr(start + name.size()).ltrim().starts_with("[") ||
         line.take_front(start).trim() == "*";
}

} // namespace

llvm::StringRef assignedName(llvm::StringRef line) {
  std::string outside; // The line, with blanks for brackets and all that they hold.
  int depth = 0;
  for (const char c : line.split("//").first) {
    depth += c == '(' || c == '[' ? 1 : 0;
    outside += depth > 0 ? ' ' : c;
    depth -= c == ')' || c == ']' ? 1 : 0;
  }
  auto [left, right] = llvm::StringRef(outside).split('=');
  if (left.size() == outside.size() || right.starts_with("=") || left.ends_with("!") ||
      left.ends_with("<") || left.ends_with(">"))
    return "";
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (left = left.rtrim("+-*/%&|^"); true; left = left.drop_back()) {
    left = left.rtrim();
    const size_t end = left.size();
    while (!left.empty() && isInName(left.back()))
      left = left.drop_back();
    if (!left.ends_with("."))
      return line.slice(left.size(), end);
  }
}

const analysis::SpillSite* VariableFinder::spillAt(Site site) const {
  const auto own = code.spills.find(site.function);
  if (own == code.spills.end())
    return nullptr;
  const auto found = std::ranges::lower_bound(own->second, site.instruction, {},
                                              &analysis::SpillSite::instruction);
  return found != own->second.end() && found->instruction == site.instruction ? &*found : nullptr;
}

/// If a write only passes a value on, as a copy or a reload does, returns the reads that the value
/// comes from.
std::vector<VariableFinder::Access> VariableFinder::sourcesOf(Access write) {
  const Instruction& instruction = *write.site.instruction;
  std::vector<Access> sources;
  if (const analysis::SpillSite* reload = spillAt(write.site);
      reload != nullptr && reload->spill.isReload && reload->spill.place <= Spill::Place::Lane) {
    const std::int64_t slot = reload->slot + write.reg.first - reload->registers.first;
    for (const analysis::SpillSite& save : code.spills.at(write.site.function))
      if (!save.spill.isReload && save.spill.place == reload->spill.place && slot >= save.slot &&
          slot < save.slot + save.registers.count)
        sources.push_back({{write.site.function, save.instruction},
                           save.registers.at(static_cast<unsigned>(slot - save.slot))});
    return sources;
  }
  // An instruction that has no source line and a single input, such as half of a dual instruction,
  // counts as a copy too.
  if (!isCopy(instruction) && spillAt(write.site) == nullptr &&
      (view.pointOf(instruction).line != 0 || instruction.opcode().loads))
    return sources;
  for (const isa::Operand result : instruction.writes())
    for (const isa::Operand input : instruction.reads())
      if (result.registers.overlaps(write.reg) && input.isInSecond == result.isInSecond &&
          !input.isImplicit && input.registers.count == result.registers.count)
        sources.push_back(
            {write.site, input.registers.at(write.reg.first - result.registers.first)});
  return sources.size() == 1 ? sources : std::vector<Access>();
}

/// Returns the writes that a value comes from, followed by the writes behind each copy or reload
/// among them.
std::vector<VariableFinder::Access> VariableFinder::writesBehind(analysis::Point point,
                                                                 isa::Registers reg) {
  std::vector<Access> writes;
  std::set<std::pair<const Instruction*, unsigned>> seen;
  auto add = [&](analysis::Point from, isa::Registers held) {
    for (const Site site : history.lastWrites(from, held, 4).sites)
      if (writes.size() < kMostWritesFollowed &&
          seen.emplace(site.instruction, slotOf(held)).second)
        writes.push_back({site, held});
  };
  add(point, reg);
  for (size_t next = 0; next < writes.size(); ++next) // NOLINT(modernize-loop-convert): it grows.
    for (const Access source : sourcesOf(writes[next]))
      add({source.site}, source.reg);
  return writes;
}

/// Whether a value is its line's result, rather than a step on the way to that.
bool VariableFinder::leavesItsLine(Access write) {
  const input::SourcePoint own = view.pointOf(*write.site.instruction);
  for (size_t step = 0; step < kMostWritesFollowed; ++step) {
    const Site read = history.readOfLiveValue({write.site, true}, write.reg);
    if (read.instruction == nullptr)
      return false;
    const Instruction& reader = *read.instruction;
    const input::SourcePoint next = view.pointOf(reader);
    if (next.file != own.file || next.line != own.line || spillAt(read) != nullptr ||
        isCopy(reader) || reader.offset <= write.site.instruction->offset)
      return true;
    if (!reader.writes().overlap(write.reg) || reader.opcode().loads)
      return false;
    write.site = read; // The reader updates the value in place.
  }
  return true;
}

std::optional<input::Variable> VariableFinder::assignedBy(Access write) {
  const Instruction& writer = *write.site.instruction;
  // Constants and the loads of arguments carry any nearby line, and a call writes a return address.
  if (writer.operation() == isa::Operation::Move || writer.flow() != isa::Flow::Next ||
      (writer.opcode().unit == isa::Unit::ScalarMemory && write.site.block() == 0))
    return std::nullopt;
  // If the call of an inlined function assigns nothing, the function may assign to a reference.
  const std::vector<input::SourcePoint> frames = view.framesOf(writer);
  for (const input::SourcePoint line : llvm::reverse(frames)) {
    const llvm::StringRef text = view.texts.lineAt(line);
    const llvm::StringRef name = assignedName(text);
    if (name.empty())
      continue;
    const input::Variable variable = view.debugInfo.variableNamed(name, line, writer.offset)
                                         .value_or(input::Variable{name, line});
    if ((variable.isPointer && storesThrough(name, text)) || !leavesItsLine(write))
      break;
    return variable;
  }
  return std::nullopt;
}

input::Variable VariableFinder::variableAt(analysis::Point point, isa::Registers reg) {
  input::DebugInfo& debugInfo = view.debugInfo;
  const Instruction& instruction = *point.site.instruction;
  auto endOf = [&](const Instruction& earlier) {
    return code.rows.contains(earlier.end()) ? earlier.end() : earlier.offset;
  };
  if (const auto known =
          debugInfo.variableIn(reg, point.isAfter ? endOf(instruction) : instruction.offset))
    return *known;

  // A value that a loop carries is better known by its update than by its first value.
  std::vector<Access> writes = writesBehind(point, reg);
  std::ranges::stable_sort(writes, std::greater<>(), [](const Access& write) {
    return write.site.function->cached<analysis::Loops>().depthOf(write.site.block());
  });
  input::SourcePoint made;
  for (const Access write : writes) {
    const Instruction& writer = *write.site.instruction;
    if (const auto known = debugInfo.variableIn(write.reg, endOf(writer)))
      return *known;
    const input::SourcePoint line = view.pointOf(writer);
    if (line.line == 0 || !sourcesOf(write).empty())
      continue;
    if (const std::optional<input::Variable> assigned = assignedBy(write))
      return *assigned;
    made = made.line == 0 ? line : made;
  }
  return {"", made};
}

} // namespace gcnregs::annotate
