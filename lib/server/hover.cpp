// Puts what is known of the word under the cursor into lines of plain text. A macro is described
// from the text of its definition. All else comes from a worker, which assembles and analyses the
// source.

#include "server/hover.h"

#include "server/navigation.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gcnregs::server {
namespace {

class HoverText {
public:
  explicit HoverText(const Document& document) : document(document) {}

  void addMacro(llvm::StringRef name, const WrittenDefinition& macro) {
    const llvm::StringRef parameters =
        llvm::StringRef(macro.text).drop_front(name.size()).ltrim(" \t,");
    lines.push_back(formatted("macro {}, defined at {}", name.str(),
                              placeOf(macro.path, macro.range.start.line + 1)));
    lines.push_back(parameters.empty() ? "no parameters" : "parameters: " + parameters.str());
  }

  void addOperand(const OperandFacts& operand) {
    lines.push_back(operand.registers);
    if (!operand.isRead)
      lines.emplace_back("written here");
    else
      lines.push_back(operand.writtenAt ? "written at " + quote(*operand.writtenAt)
                                        : "not written since the launch");
    lines.push_back(operand.readAt ? "next read at " + quote(*operand.readAt) : "not read again");
    lines.push_back(operand.loadInFlight
                        ? "a load into it is in flight, from " + quote(*operand.loadInFlight)
                        : "no earlier load into it is in flight");
  }

  void addInstruction(const InstructionFacts& instruction) {
    lines.push_back(instruction.text);
    addList("writes", instruction.writes);
    addList("reads", instruction.reads);
    addList("counted by", instruction.counters);
    if (instruction.waitStates != 0)
      lines.push_back("gives " + counted(instruction.waitStates, "wait state"));
    if (instruction.inFlight)
      addWait(*instruction.inFlight);
    if (!instruction.hazards.empty())
      lines.emplace_back("hazards for the instructions after it:");
    for (const std::string& hazard : instruction.hazards)
      lines.push_back("- " + hazard);
  }

  std::vector<std::string> lines;

private:
  [[nodiscard]] std::string placeOf(const std::string& file, unsigned line) const {
    return absolutePath(file) == document.path
               ? formatted("line {}", line)
               : formatted("{}:{}", llvm::sys::path::filename(file).str(), line);
  }

  [[nodiscard]] std::string quote(const Location& place) const {
    return formatted("{}: {}", placeOf(place.file, place.line),
                     llvm::StringRef(place.text).trim().str());
  }

  void addList(std::string_view label, const std::vector<std::string>& items) {
    if (!items.empty())
      lines.push_back(formatted("{} {}", label, llvm::join(items, ", ")));
  }

  void addWait(std::span<const OperationAtWait> operations) {
    if (std::ranges::none_of(operations, &OperationAtWait::isRetired))
      lines.emplace_back("may be needed for stores, or for loads of another function");
    for (const bool isRetired : {true, false})
      for (const auto& [registers, place, retires] : operations)
        if (retires == isRetired)
          lines.push_back(formatted("{} {}{}", isRetired ? "retires" : "leaves in flight",
                                    registers.empty() ? "" : registers + ", from ", quote(place)));
  }

  const Document& document;
};

} // namespace

llvm::json::Value hoverAt(const Document& document, lsp::Position position, Documents& documents) {
  const auto found = document.lines().wordAt(position);
  if (!found)
    return nullptr;
  const auto& [cursor, range] = *found;
  HoverText text(document);
  if (const auto macro = findDefinition(document, cursor.word, documents);
      macro && macro->kind == SymbolKind::Macro) {
    text.addMacro(cursor.word, *macro);
  } else {
    const CursorFacts facts = documents.factsAt(document, cursor);
    if (facts.value)
      text.lines.push_back(formatted("{} is {}", cursor.word, *facts.value));
    if (facts.operand)
      text.addOperand(*facts.operand);
    if (facts.instruction)
      text.addInstruction(*facts.instruction);
  }
  if (text.lines.empty())
    return nullptr;
  lsp::Hover hover(range);
  hover.contents = {lsp::MarkupKind::PlainText, validUtf8(llvm::join(text.lines, "\n"))};
  return hover;
}

} // namespace gcnregs::server
