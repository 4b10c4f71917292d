// Finds the instruction or operand that an editor's cursor stands on, and asks the analyses about
// it. The cursor gives only a line and a word, so the instructions that have the word are located
// in the source until one lies on that line.

#include "annotate/cursor.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/timing/in_flight.h"
#include "annotate/instruction_facts.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gcnregs::annotate {
namespace {

/// An instruction that has the word, and what the word stands for there.
struct Occurrence {
  analysis::Site site;
  isa::Registers registers;
  NameId name = NameId::None;
};

/// The line of an instruction, or the call of its macro if its operands are the macro's arguments.
Location lineWithOperands(const input::Place& place) {
  Location line = place.location;
  for (const Note& step : place.context)
    if (step.kind == Note::Kind::MacroCall && llvm::StringRef(line.text).contains('\\'))
      line = step.location;
  return line;
}

class CursorReader {
public:
  CursorReader(const Cursor& cursor, const Kernel& kernel, const analysis::Analysis& analysis,
               input::Module& module, isa::DecoderPool& decoders)
      : cursor(cursor), kernel(kernel), analysis(analysis), module(module), decoders(decoders) {}

  void describe(CursorFacts& facts) {
    if (const std::optional<analysis::Site> site =
            cursor.mnemonicColumn != 0 ? findInstruction() : std::nullopt) {
      facts.instruction = describeInstruction(*site, kernel, *analysis.decoder, [&](Offset offset) {
        return lineWithOperands(placeOf(offset));
      });
      return;
    }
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
      for (const Note& step : place.context)
        if (const Location& location = step.location; location.line > nearestLine &&
                                                      location.line <= cursor.line &&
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

  /// The first instruction that the statement at the cursor makes.
  std::optional<analysis::Site> findInstruction() {
    std::vector<analysis::Site> sites;
    std::vector<Offset> offsets;
    for (const analysis::Function* function : analysis.functions)
      for (const isa::Instruction& instruction : function->instructions) {
        sites.push_back({function, &instruction});
        offsets.push_back(instruction.offset);
      }
    // Locating an instruction in a macro or an include is slow, so only likely ones are tried:
    // those that the cursor's line leads to, and those that are spelled with its word.
    const bool isInSource = absolutePath(module.texts.front().name) == cursor.file;
    std::vector<analysis::Site> likely;
    for (const auto [site, place] : llvm::zip(sites, module.linesOf(offsets)))
      if (isInSource && place.line == cursor.line)
        likely.push_back(site);
    if (likely.empty())
      llvm::copy_if(sites, std::back_inserter(likely), [&](analysis::Site site) {
        return llvm::StringRef(
                   analysis.decoder->print(module.code.bytes.subspan(site.instruction->offset)))
            .starts_with_insensitive(cursor.word);
      });
    std::vector<input::Query> queries;
    for (const analysis::Site site : llvm::ArrayRef(likely).take_front(kMostLocated))
      queries.push_back({&kernel, site.instruction->offset});
    for (const auto [site, place] : llvm::zip(likely, module.locate(queries, decoders)))
      if (place.location.line == cursor.line && place.location.column == cursor.mnemonicColumn &&
          absolutePath(place.location.file) == cursor.file)
        return site;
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

std::vector<NamedRegisters> namedRegistersOf(const Names& names) {
  std::set<std::tuple<NameId, char, unsigned, unsigned>> distinct;
  for (const Spelling& spelling : names.spellings)
    if (spelling.name != NameId::None && spelling.file != Spelling::kConstant)
      distinct.emplace(names[spelling.name].first, spelling.file, spelling.first, spelling.count);
  std::vector<NamedRegisters> named;
  named.reserve(distinct.size());
  for (const auto& [name, file, first, count] : distinct)
    named.push_back({names[name].text, file, first, count});
  return named;
}

} // namespace gcnregs::annotate
