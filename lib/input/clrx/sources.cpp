// Opens the files of a CLRX source and splits them into statements with a small state machine. Each
// statement keeps its `Origin`, from which a report can show the line and the macro calls,
// repetitions and includes that led to it.

#include "input/clrx/sources.h"

#include "gcnregs/error.h"
#include "input/format.h"
#include "input/included_files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace gcnregs::input::clrx {
namespace {

/// Splits lines into statements. `#` and `/* */` are comments, `;` ends a statement, and a
/// backslash at the end of a line joins it to the next.
class Splitter {
public:
  void addLine(llvm::StringRef line, Origin start) {
    line.consume_back("\r");
    if (line.contains(kCommentPrefix))
      statements.push_back({kCommentStatement.str(), start});
    const bool continues = line.consume_back("\\");
    for (size_t at = 0; at < line.size() && state != State::LineComment; ++at) {
      start.column = static_cast<unsigned>(at + 1);
      at += read(line.substr(at), start);
    }
    // An editor shows the text after a bare CR as a new line, so the author cannot see that the
    // comment hides that text.
    if (state == State::LineComment && swallowingLine == 0 &&
        line.substr(start.column).rtrim().contains('\r'))
      swallowingLine = start.line;
    if (!continues)
      endLine();
  }

  void endLine() {
    endStatement();
    if (state != State::BlockComment)
      state = State::Code;
  }

  std::vector<Statement> statements;
  unsigned openComment = 0;    ///< The line of a block comment that has not ended.
  unsigned swallowingLine = 0; ///< The first line whose comment runs on past a bare CR.

private:
  enum class State : std::uint8_t { Code, Quoted, LineComment, BlockComment };

  /// Reads the next character, or two that belong together. Returns the number of characters that
  /// it consumed beyond the first.
  size_t read(llvm::StringRef rest, Origin origin) {
    const char c = rest.front();
    if (state == State::Quoted) {
      const llvm::StringRef taken = rest.take_front(c == '\\' ? 2 : 1);
      current.text += taken;
      state = c == quote ? State::Code : state;
      return taken.size() - 1;
    }
    if (rest.starts_with(state == State::Code ? "/*" : "*/")) {
      state = state == State::Code ? State::BlockComment : State::Code;
      openComment = state == State::Code ? 0 : origin.line;
      current.text += current.text.empty() ? "" : " ";
      return 1;
    }
    if (state == State::Code)
      readCode(c, origin);
    return 0;
  }

  void readCode(char c, Origin origin) {
    if (c == '#') {
      state = State::LineComment;
    } else if (c == ';') {
      endStatement();
    } else if (!current.text.empty() || (c != ' ' && c != '\t')) {
      if (current.text.empty())
        current.origin = origin;
      current.text += c;
      if (c == '"' || c == '\'') {
        state = State::Quoted;
        quote = c;
      }
    }
  }

  void endStatement() {
    if (!current.text.empty())
      statements.push_back(std::exchange(current, {}));
  }

  State state = State::Code;
  char quote = 0;
  Statement current;
};

std::string describe(const Context& context) {
  if (context.kind == Context::Kind::MacroCall)
    return formatted("in the macro '{}', called here", context.name);
  if (context.kind == Context::Kind::Repetition)
    return formatted("in round {} of this {}", context.round + 1, context.name);
  return "in the file included here";
}

} // namespace

Sources::Sources(const std::string& name, llvm::StringRef text, const Options& options)
    : folders(options.includeDirectories), files(includedFiles(options.unsavedFiles)) {
  folders.insert(folders.begin(), {"", llvm::sys::path::parent_path(name).str()});
  add(name, text);
}

unsigned Sources::add(const std::string& name, llvm::StringRef text) {
  text.consume_front(kByteOrderMark);
  texts.push_back({name, text});
  text.split(lines.emplace_back(), '\n');
  return static_cast<unsigned>(texts.size() - 1);
}

unsigned Sources::open(const std::string& name) {
  for (const std::string& folder : folders) {
    llvm::SmallString<128> path(llvm::sys::path::is_absolute(name) ? "" : folder);
    llvm::sys::path::append(path, name);
    if (const auto known = std::ranges::find(texts, std::string(path), &SourceText::name);
        known != texts.end())
      return static_cast<unsigned>(known - texts.begin());
    auto buffer = files->getBufferForFile(path);
    if (buffer.getError() == std::errc::no_such_file_or_directory)
      continue;
    if (!buffer)
      throw Error(formatted("'{}' cannot be read: {}", name, buffer.getError().message()));
    return add(std::string(path), buffers.emplace_back(std::move(*buffer))->getBuffer());
  }
  throw Error(formatted("cannot find the file '{}'; pass its folder with -I DIR", name));
}

std::vector<Statement> Sources::statementsOf(unsigned file) {
  requireIntactInclude(texts[file].name, texts[file].text);
  Splitter splitter;
  for (unsigned index = 0; index < lines[file].size(); ++index)
    splitter.addLine(lines[file][index], {file, index + 1});
  splitter.endLine();
  if (splitter.openComment != 0)
    throw Error(formatted("the comment at line {} of {} does not end", splitter.openComment,
                          texts[file].name));
  if (splitter.swallowingLine != 0)
    throw Error(
        formatted("line {} of {} ends in a bare CR, so its comment hides the lines after it; "
                  "save the file with LF or CRLF",
                  splitter.swallowingLine, texts[file].name));
  for (const Statement& statement : splitter.statements)
    if (statement.text == kCommentStatement)
      comments.try_emplace({file, statement.origin.line}, false);
  return std::move(splitter.statements);
}

SkippedComments Sources::skippedComments() const {
  SkippedComments skipped;
  for (const auto& [place, isReached] : comments)
    if (!isReached)
      skipped.emplace(texts[place.first].name, place.second);
  return skipped;
}

Location Sources::locationOf(Origin origin) const {
  Location location;
  if (origin.line == 0)
    return location;
  location.file = texts[origin.file].name;
  location.line = origin.line;
  location.column = origin.column;
  location.text = lines[origin.file][origin.line - 1].rtrim('\r').take_front(kLongestQuotedLine);
  return location;
}

Place Sources::placeOf(Origin origin) const {
  Place place{locationOf(origin), {}};
  for (const Context* context = origin.context; context != nullptr; context = context->call.context)
    place.context.push_back({describe(*context), locationOf(context->call), context->kind});
  return place;
}

unsigned Sources::lineInMainFile(Origin origin) {
  for (const Context* context = origin.context; context != nullptr; context = context->call.context)
    if (context->kind != Context::Kind::Repetition)
      origin = context->call;
  return origin.line;
}

} // namespace gcnregs::input::clrx
