// Groups the registers that are live at a kernel's peak, so that the header can say what they hold.
// Each register is traced to its last write and its next read, which give it a variable, a symbol
// or at least an opcode to be grouped by.

#include "annotate/value_groups.h"

#include "analysis/names/name_events.h"
#include "annotate/variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::annotate {
namespace {

class Groups {
public:
  /// Registers join a group if they agree in their file, their name, their line and `kind`.
  ValueGroup& add(isa::Registers reg, const std::string& name, std::optional<unsigned> sourceLine,
                  size_t kind = 0) {
    auto& [group, registers] = byKey[{reg.file, name, sourceLine, kind}];
    group.file = letterOf(reg.file);
    group.name = name;
    group.sourceLine = sourceLine;
    ++group.count;
    registers.push_back(reg);
    return group;
  }

  ValueGroup& add(isa::Registers reg, const input::Variable& variable, SourceView& view) {
    const input::SourcePoint place = variable.declaration;
    return add(reg, variable.name.str(),
               place.line == 0 ? std::nullopt : std::optional(view.indexOf(place)));
  }

  /// Returns the groups. Those of vector registers come before those of SGPRs.
  std::vector<ValueGroup> take(bool isLargestFirst) {
    std::vector<ValueGroup> groups;
    for (auto& [key, entry] : byKey) {
      auto& [group, registers] = entry;
      std::ranges::sort(registers, {}, &isa::Registers::first);
      registers.erase(llvm::unique(registers), registers.end());
      group.registers = llvm::join(isa::namesOfRuns(registers), ", ");
      groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, {}, [&](const ValueGroup& group) {
      return std::pair(group.file == 's', isLargestFirst ? ~group.count : 0);
    });
    return groups;
  }

private:
  using Key = std::tuple<isa::RegisterFile, std::string, std::optional<unsigned>, size_t>;
  llvm::MapVector<Key, std::pair<ValueGroup, std::vector<isa::Registers>>, std::map<Key, unsigned>>
      byKey;
};

/// Returns the symbol through which an instruction reads the register, or writes it if `isRead` is
/// false.
std::string symbolOf(analysis::Site site, isa::Registers reg, bool isRead) {
  if (site.instruction == nullptr || site.function->code->names.spellings.empty())
    return "";
  for (const analysis::NameEvent& event :
       site.function->summarized<analysis::NameEvents>().of(site.index()))
    if (event.reg == reg && event.name != NameId::None &&
        (event.kind == analysis::NameEvent::Kind::Read) == isRead)
      return site.function->code->names[event.name].text;
  return "";
}

void widen(ValueGroup& group, const AnnotatedCode& code, analysis::Site write,
           analysis::Site read) {
  if (write.instruction != nullptr) {
    const unsigned row = code.rows.at(write.instruction->offset);
    group.writtenAt = std::min(group.writtenAt.value_or(row), row);
    group.lastWrittenAt = std::max(group.lastWrittenAt.value_or(row), row);
  }
  // The rows before the peak are reached only in a loop's next round.
  auto distanceTo = [&](unsigned row) { return row - code.annotation.peakRow; };
  if (read.instruction != nullptr) {
    const unsigned row = code.rows.at(read.instruction->offset);
    group.readAt = std::ranges::min(group.readAt.value_or(row), row, {}, distanceTo);
  }
}

std::vector<ValueGroup> groupSpilled(const AnnotatedCode& code, VariableFinder& variables,
                                     SourceView& view) {
  using Slot = std::tuple<const analysis::Function*, Spill::Place, std::int64_t>;
  std::vector<std::tuple<Slot, isa::Registers, input::Variable>> saved;
  std::map<Slot, input::Variable> named;
  for (const analysis::Site site : code.sites) {
    const analysis::SpillSite* save = variables.spillAt(site);
    if (save == nullptr || save->spill.isReload || save->spill.place == Spill::Place::AgprCopy ||
        save->registers.file > isa::RegisterFile::Sgpr)
      continue;
    for (unsigned index = 0; index < save->registers.count; ++index) {
      const isa::Registers reg = save->registers.at(index);
      const Slot slot{site.function, save->spill.place, save->slot + index};
      const input::Variable variable = variables.variableAt({site}, reg);
      saved.emplace_back(slot, reg, variable);
      if (!variable.name.empty())
        named.try_emplace(slot, variable);
    }
  }
  // A value that no line computed, such as an array's first zero, is taken for the variable that
  // its slot holds at other times.
  Groups groups;
  for (const auto& [slot, reg, variable] : saved)
    groups.add(reg,
               variable.declaration.line == 0 && named.contains(slot) ? named.at(slot) : variable,
               view);
  return groups.take(true);
}

} // namespace

void groupValues(const analysis::Analysis& analysis, AnnotatedCode& code, SourceView* view) {
  const analysis::Peak& peak = code.peak;
  if (peak.instruction == nullptr)
    return;
  const analysis::DefUse history(analysis);
  const analysis::Point point{{peak.function, peak.instruction}, peak.isAfter};
  std::optional<VariableFinder> variables;
  if (view != nullptr)
    variables.emplace(code, history, *view);
  const analysis::Slots slots(*peak.function->hardware);
  const bool byCompiler = code.annotation.byCompiler;
  Groups groups;
  // Unnamed registers that the same opcode wrote are taken for one value. In hand-written code they
  // must also be adjacent.
  std::map<std::pair<const isa::Opcode*, size_t>, size_t> kinds;
  std::pair<isa::Registers, const isa::Opcode*> previous;
  size_t run = 0;
  peak.registers.forEach([&](unsigned slot) {
    const isa::Registers reg = slots.registerAt(slot);
    if (reg.file > isa::RegisterFile::Sgpr || reg.first >= analysis.used.of(reg.file))
      return;
    const analysis::Site write = history.lastWrite(point, reg);
    const analysis::Site read = history.readOfLiveValue(point, reg);
    if (variables)
      return widen(groups.add(reg, variables->variableAt(point, reg), *view), code, write, read);
    std::string name = symbolOf(read, reg, true);
    name = name.empty() ? symbolOf(write, reg, false) : name;
    const isa::Opcode* opcode =
        write.instruction != nullptr ? &write.instruction->opcode() : nullptr;
    run += !byCompiler && previous != std::pair(reg, opcode) ? 1 : 0;
    previous = {reg.at(1), opcode};
    const size_t kind =
        name.empty() ? kinds.try_emplace({opcode, run}, kinds.size()).first->second : 0;
    widen(groups.add(reg, name, std::nullopt, kind), code, write, read);
  });
  code.annotation.peakGroups = groups.take(byCompiler || view != nullptr);
  if (variables)
    code.annotation.spilledGroups = groupSpilled(code, *variables, *view);
}

} // namespace gcnregs::annotate
