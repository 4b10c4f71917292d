#include "annotate/cursor.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/timing/in_flight.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::annotate {
namespace {

/// An instruction that has the word, and what the word stands for there.
struct Occurrence {
  analysis::Site site;
  isa::Registers registers;
  NameId name = NameId::None;
};

class CursorReader {
public:
  CursorReader(const Cursor& cursor, const Kernel& kernel, const analysis::Analysis& analysis,
               input::Module& module, isa::DecoderPool& decoders)
      : cursor(cursor), kernel(kernel), analysis(analysis), module(module), decoders(decoders) {}

  void describe(CursorFacts& facts) {
    const Names& names = module.code.names;
    const std::optional<Occurrence> found = findOccurrence();
    NameId id = found ? found->name : NameId::None;
    if (id == NameId::None)
      id = findDefinition();
    if (id != NameId::None) {
      // For a name that a macro defines, the call says more than the macro's body.
      input::Place place = placeOf(id);
      const auto call = llvm::find_if(place.context, [&](const Note& note) {
        return llvm::StringRef(note.location.text).contains(cursor.word);
      });
      const bool isSpelledOut = llvm::StringRef(place.location.text).contains(cursor.word);
      facts.definition =
          isSpelledOut || call == place.context.end() ? place.location : call->location;
      if (names[id].isUsed || names[id].value != 0)
        facts.value = names[id].value;
    }
    if (found && found->registers.count != 0)
      facts.operand = describeOperand(found->site, found->registers);
  }

private:
  static constexpr size_t kMostLocated = 2000;

  /// For a word that no operand has: the only definition, or else the nearest one above it.
  NameId findDefinition() {
    std::vector<input::Query> queries;
    for (const auto [index, name] : llvm::enumerate(module.code.names.definitions))
      if (name.text == cursor.word)
        queries.push_back({&kernel, static_cast<NameId>(index)});
    if (queries.size() == 1)
      return std::get<NameId>(queries.front().anchor);
    NameId nearest = NameId::None;
    if (queries.empty() || queries.size() > kMostLocated)
      return nearest;
    unsigned nearestLine = 0;
    for (auto [query, place] : llvm::zip(queries, module.locate(queries, decoders))) {
      place.context.insert(place.context.begin(), {"", place.location});
      for (const auto& [message, location] : place.context)
        if (location.line > nearestLine && location.line <= cursor.line &&
            absolutePath(location.file) == cursor.file) {
          nearest = std::get<NameId>(query.anchor);
          nearestLine = location.line;
        }
    }
    return nearest;
  }

  input::Place placeOf(Anchor anchor) {
    const input::Query query{&kernel, anchor};
    return std::move(module.locate({&query, 1}, decoders).front());
  }

  [[nodiscard]] std::optional<Occurrence> occurrenceIn(analysis::Site site) const {
    const Names& names = module.code.names;
    std::optional<Occurrence> found;
    unsigned earlier = 0;
    for (const Spelling& spelling : names.spellingsAt(site.instruction->offset)) {
      if (spelling.name == NameId::None || names[spelling.name].text != cursor.word ||
          earlier++ > cursor.occurrence)
        continue;
      found = {site, {}, spelling.name};
      // A VGPR's bank is no part of its spelling.
      for (const isa::Operand operand : site.instruction->operands())
        if (letterOf(operand.registers.file) == spelling.file &&
            operand.registers.first % 256 == spelling.first % 256)
          found->registers = operand.registers;
    }
    for (const isa::Operand operand : site.instruction->operands())
      if (const std::string name = nameOf(operand.registers);
          !found && (name == cursor.word || name + "_lo" == cursor.word))
        found = {site, operand.registers};
    return found;
  }

  std::optional<Occurrence> findOccurrence() {
    std::vector<Occurrence> all;
    std::vector<Offset> offsets;
    for (const analysis::Function* function : analysis.functions)
      for (const isa::Instruction& instruction : function->instructions)
        if (const std::optional<Occurrence> found = occurrenceIn({function, &instruction})) {
          all.push_back(*found);
          offsets.push_back(instruction.offset);
        }
    if (all.empty())
      return std::nullopt;
    auto isAtCursor = [&](const Location& place) {
      return place.line == cursor.line && absolutePath(place.file) == cursor.file;
    };
    unsigned earlier = 0;
    if (absolutePath(module.texts.front().name) == cursor.file)
      for (const auto [found, place] : llvm::zip(all, module.linesOf(offsets)))
        if (place.line == cursor.line && earlier++ == cursor.statement)
          return found;
    // The cursor may be in a macro's body or an included file, which takes longer to find out.
    std::vector<input::Query> queries;
    for (const Offset offset : llvm::ArrayRef(offsets).take_front(kMostLocated))
      queries.push_back({&kernel, offset});
    for (const auto [found, place] : llvm::zip(all, module.locate(queries, decoders)))
      if (isAtCursor(place.location) ||
          llvm::any_of(place.context, [&](const Note& note) { return isAtCursor(note.location); }))
        return found;
    return std::nullopt;
  }

  std::optional<Location> locationOf(const isa::Instruction* instruction) {
    return instruction == nullptr ? std::nullopt
                                  : std::optional(placeOf(instruction->offset).location);
  }

  OperandFacts describeOperand(analysis::Site site, isa::Registers registers) {
    const isa::Instruction& instruction = *site.instruction;
    const analysis::DefUse history(analysis);
    OperandFacts facts{nameOf(registers), instruction.reads().overlap(registers)};
    for (unsigned index = 0; index < registers.count; ++index) {
      if (facts.isRead && !facts.writtenAt)
        facts.writtenAt = locationOf(history.lastWrite({site}, registers.at(index)).instruction);
      if (!facts.readAt)
        facts.readAt = locationOf(
            history.nextRead({site, true}, registers.at(index), analysis::Overwrites::Any)
                .first()
                .instruction);
    }
    const isa::Instruction* load = nullptr;
    forEachInFlight(
        *site.function, [&](const isa::Instruction& other) { return &other == &instruction; },
        [&](const isa::Instruction&, std::span<const analysis::AgedOperation> operations) {
          for (const analysis::AgedOperation& operation : operations)
            if (operation.instruction->writes().overlap(registers))
              load = operation.instruction;
        });
    facts.loadInFlight = locationOf(load);
    return facts;
  }

  const Cursor& cursor;
  const Kernel& kernel;
  const analysis::Analysis& analysis;
  input::Module& module;
  isa::DecoderPool& decoders;
};

} // namespace

void describeCursor(const Cursor& cursor, const Kernel& kernel, const analysis::Analysis& analysis,
                    input::Module& module, isa::DecoderPool& decoders, CursorFacts& facts) {
  CursorReader(cursor, kernel, analysis, module, decoders).describe(facts);
}

} // namespace gcnregs::annotate
