// Maps positions in the assembler's buffers back to the user's files. LLVM expands a macro by
// copying its body into a new buffer. Substitution keeps the line breaks, so line N of that buffer
// is line N of the body. The buffer of a repetition holds the body once for each round.

#include "input/assembly/source_map.h"

#include "isa/llvm_target.h"
#include "support/format.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCParser/AsmLexer.h>

namespace gcnregs::input {
namespace {

using llvm::AsmToken;

} // namespace

SourceMap::SourceMap() : sources(std::make_unique<llvm::SourceMgr>()) {}

// Buffers are indexed by address here, because SourceMgr's own search is linear in the number of
// buffers, and each expansion adds a buffer.
Position SourceMap::positionOf(const char* pointer) {
  auto within = [&](unsigned buffer) -> Position {
    const llvm::MemoryBuffer& text = *sources->getMemoryBuffer(buffer);
    if (std::less<>()(pointer, text.getBufferStart()) ||
        std::less<>()(text.getBufferEnd(), pointer))
      return {};
    lastHit = buffer;
    return {buffer, static_cast<unsigned>(pointer - text.getBufferStart())};
  };
  if (const Position hit = lastHit != 0 ? within(lastHit) : Position())
    return hit;
  while (buffersByStart.size() < sources->getNumBuffers()) {
    const auto buffer = static_cast<unsigned>(buffersByStart.size() + 1);
    buffersByStart[sources->getMemoryBuffer(buffer)->getBufferStart()] = buffer;
  }
  const auto next = buffersByStart.upper_bound(pointer);
  return next == buffersByStart.begin() ? Position() : within(std::prev(next)->second);
}

llvm::StringRef SourceMap::textFrom(Position position) const {
  return sources->getMemoryBuffer(position.buffer)->getBuffer().substr(position.offset);
}

llvm::StringRef SourceMap::textBeforeLine(Position position) const {
  const llvm::StringRef before = textFrom({position.buffer, 0}).take_front(position.offset);
  return before.take_front(before.rfind('\n') + 1);
}

llvm::StringRef SourceMap::lineAt(Position position) const {
  const auto start = static_cast<unsigned>(textBeforeLine(position).size());
  return textFrom({position.buffer, start}).split('\n').first.rtrim('\r');
}

bool SourceMap::isExpanded(unsigned buffer) const {
  return sources->getMemoryBuffer(buffer)->getBufferIdentifier() == "<instantiation>";
}

std::vector<SourceText> SourceMap::files() const {
  std::vector<SourceText> files;
  llvm::StringSet<> seen;
  for (unsigned buffer = 1; buffer <= sources->getNumBuffers(); ++buffer)
    if (const llvm::MemoryBuffer& text = *sources->getMemoryBuffer(buffer);
        !isExpanded(buffer) && seen.insert(text.getBufferIdentifier()).second)
      files.push_back({text.getBufferIdentifier().str(), text.getBuffer()});
  return files;
}

unsigned SourceMap::enclosingExpansion(Position position) {
  while (position && !isExpanded(position.buffer))
    position = positionOf(sources->getParentIncludeLoc(position.buffer));
  return position.buffer;
}

unsigned SourceMap::lineIndex(Position position) const {
  const auto loc = llvm::SMLoc::getFromPointer(textFrom(position).data());
  return sources->FindLineNumber(loc, position.buffer) - 1;
}

/// The start of the body after a `.rept`, `.irp` or `.irpc`, and its length in lines. This is
/// the scan of LLVM's AsmParser::parseMacroLikeBody.
std::pair<Position, unsigned> SourceMap::repeatedBody(const Expansion& expansion) {
  if (const auto known = repeatedBodies.find(expansion.call); known != repeatedBodies.end())
    return known->second;
  const llvm::StringRef text = textFrom(expansion.call);
  llvm::AsmLexer lexer(isa::LlvmTarget::get().syntax());
  lexer.setBuffer(text);
  auto nextStatement = [&] {
    while (lexer.isNot(AsmToken::EndOfStatement) && lexer.isNot(AsmToken::Eof))
      lexer.Lex();
    while (lexer.isNot(AsmToken::Eof) && lexer.Lex().is(AsmToken::Comment)) {
    }
  };
  auto here = [&] {
    return static_cast<unsigned>(lexer.getTok().getString().data() - text.data());
  };
  lexer.Lex();
  nextStatement();
  const unsigned start = here();
  for (unsigned depth = 0; lexer.isNot(AsmToken::Eof); nextStatement()) {
    const llvm::StringRef word = lexer.getTok().getString();
    if (llvm::is_contained({".rep", ".rept", ".irp", ".irpc"}, word))
      ++depth;
    else if (word == ".endr" && depth-- == 0)
      break;
  }
  const auto lines = static_cast<unsigned>(text.slice(start, here()).count('\n'));
  return repeatedBodies[expansion.call] = {{expansion.call.buffer, expansion.call.offset + start},
                                           std::max(lines, 1U)};
}

Position SourceMap::writtenAt(Position position) {
  while (position && isExpanded(position.buffer)) {
    const auto found = expansions.find(position.buffer);
    if (found == expansions.end())
      return {};
    unsigned line = lineIndex(position);
    Position body = found->second.body;
    if (!body) {
      const auto [start, lines] = repeatedBody(found->second);
      body = start;
      line %= lines;
    }
    llvm::StringRef rest = textFrom(body);
    if (const char* start =
            line == 0 ? nullptr
                      : sources->FindLocForLineAndColumn(body.buffer, lineIndex(body) + line + 1, 1)
                            .getPointer())
      rest = rest.substr(start - rest.data());

    // Keep the column if substitution left the text before it unchanged. Otherwise, point at the
    // start of the statement.
    const llvm::StringRef expanded = lineAt(position);
    const llvm::StringRef before =
        expanded.take_front(textFrom(position).data() - expanded.data()).ltrim(" \t");
    rest = rest.ltrim(" \t");
    rest.consume_front(before);
    position = positionOf(rest.data());
  }
  return position;
}

Location SourceMap::locationOf(Position position) {
  position = writtenAt(position);
  Location location;
  if (!position)
    return location;
  const llvm::StringRef line = lineAt(position);
  location.file = sources->getMemoryBuffer(position.buffer)->getBufferIdentifier();
  location.line = lineIndex(position) + 1;
  location.column = static_cast<unsigned>(textFrom(position).data() - line.data()) + 1;
  location.text = line.take_front(kLongestQuotedLine);
  return location;
}

Note SourceMap::noteFor(Position inside, const Expansion& expansion) {
  if (expansion.body)
    return {formatted("in the macro '{}', called here", expansion.macroName),
            locationOf(expansion.call), Note::Kind::MacroCall};
  return {formatted("in round {} of this {}",
                    (lineIndex(inside) / repeatedBody(expansion).second) + 1, expansion.macroName),
          locationOf(expansion.call), Note::Kind::Repetition};
}

Position SourceMap::includerOf(unsigned buffer) {
  Position position = positionOf(sources->getParentIncludeLoc(buffer));
  if (!position)
    return position;
  // LLVM records the end of the directive, which may be the start of the next line.
  const llvm::StringRef before = textFrom({position.buffer, 0}).take_front(position.offset);
  position.offset = static_cast<unsigned>(
      std::min<size_t>(before.rfind_insensitive(".include"), position.offset));
  return position;
}

SourceMap::MainLines SourceMap::mainLinesOf(unsigned buffer) {
  if (buffer <= 1)
    return {1, ~0U};
  if (const auto known = mainLines.find(buffer); known != mainLines.end())
    return known->second;
  const auto found = expansions.find(buffer);
  if (found == expansions.end())
    return mainLines[buffer] = {lineInMainFile(includerOf(buffer))};
  const Expansion& expansion = found->second;
  if (expansion.body || mainLinesOf(expansion.call.buffer).period == 0)
    return mainLines[buffer] = {lineInMainFile(expansion.call)};
  const auto [start, lines] = repeatedBody(expansion);
  return mainLines[buffer] = {lineInMainFile(start), lines};
}

unsigned SourceMap::lineInMainFile(Position position) {
  if (!position)
    return 0;
  const auto [first, period] = mainLinesOf(position.buffer);
  return period == 0 ? first : first + (lineIndex(position) % period);
}

Place SourceMap::placeOf(Position position) {
  Place place{locationOf(position), {}};
  while (position) {
    if (const auto found = expansions.find(position.buffer); found != expansions.end()) {
      place.context.push_back(noteFor(position, found->second));
      position = found->second.call;
      continue;
    }
    position = includerOf(position.buffer);
    if (position)
      place.context.push_back(
          {"in the file included here", locationOf(position), Note::Kind::Include});
  }
  return place;
}

} // namespace gcnregs::input
