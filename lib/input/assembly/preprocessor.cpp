// Runs the C preprocessor on a source, and maps the lines of its output back to the user's files.
// The markers `# 12 "file" FLAGS` are those of GCC's manual "The C Preprocessor", "Preprocessor
// Output". clang writes the same.
//
// The checked folder supplies the names of symbols, folders and files, and must not be able to
// choose an option through them. GCC's driver hands each of these names to cc1 as a word of its
// own, and cc1 reads a word that starts with @ as a file of more options. So every such word is
// made to start with a letter, a digit, an underscore, a dot or a slash, or is kept off the command
// line.

#include "input/assembly/preprocessor.h"

#include "gcnregs/error.h"
#include "input/included_files.h"
#include "support/format.h"
#include "support/process.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace gcnregs::input {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

struct LineMarker {
  unsigned line = 0;
  std::string file;
  bool enters = false;
  bool returns = false;
  bool isSystemHeader = false;
};

std::optional<LineMarker> parseMarker(StringRef line) {
  LineMarker marker;
  if (!line.consume_front("# ") || line.consumeInteger(10, marker.line) ||
      !line.consume_front(" \""))
    return std::nullopt;
  for (; !line.empty() && line.front() != '"'; line = line.drop_front()) {
    unsigned code = 0;
    if (line.size() > 1 && line.consume_front("\\") && !line.take_front(3).getAsInteger(8, code))
      line = line.drop_front(std::min<size_t>(2, line.size() - 1));
    marker.file += code != 0 ? static_cast<char>(code) : line.front();
  }
  marker.enters = line.contains('1');
  marker.returns = line.contains('2');
  marker.isSystemHeader = line.contains('3');
  return marker;
}

/// The path in a form that no program takes for an option or for a file of options.
std::string asOperand(StringRef path) { return (path.starts_with("/") ? "" : "./") + path.str(); }

/// Whether a source may be named on the command line. The driver passes the base name on by itself
/// (GCC's -dumpbase, clang's -main-file-name), so a "./" before the path does not protect it.
bool hasPlainBaseName(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  return !name.starts_with("-") && llvm::all_of(name, [](char c) {
    return llvm::isAlnum(c) || StringRef("_.+-").contains(c);
  });
}

std::string macroFlagFor(const Definition& definition) {
  const std::string& name = definition.name;
  if (name.empty() || (!llvm::isAlpha(name.front()) && name.front() != '_'))
    throw Error(
        formatted("the C preprocessor cannot define '{}'; the name of a macro starts with a "
                  "letter or an underscore",
                  name));
  return formatted("-D{}={}", name, definition.text.value_or(std::to_string(definition.value)));
}

std::vector<std::string> commandFor(const Options& options, const Processor* processor) {
  const std::string name = options.preprocessor.empty() ? "cc" : options.preprocessor;
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  if (!program || !fs::can_execute(*program))
    throw Error(formatted("it needs the C preprocessor, but there is no program '{}'; install a C "
                          "compiler, or name one with --cpp PROGRAM",
                          name));
  std::vector<std::string> command{*program, "-E", "-x", "assembler-with-cpp"};
  if (processor != nullptr) { // These are what clang defines (clang/lib/Basic/Targets/AMDGPU.cpp).
    std::string macro(processor->name);
    std::ranges::replace(macro, '-', '_');
    command.insert(command.end(), {"-D__AMDGPU__", "-D__AMDGCN__", "-D__" + macro + "__",
                                   formatted("-D__GFX{}__", processor->generation)});
  }
  for (const Definition& definition : options.definitions)
    command.push_back(macroFlagFor(definition));
  for (const std::string& folder : options.includeDirectories)
    command.push_back("-I" + asOperand(folder));
  return command;
}

std::string firstErrorIn(StringRef errors) {
  for (const StringRef line : llvm::split(errors, '\n'))
    if (line.contains("error"))
      return line.take_front(kLongestQuotedLine).str();
  return errors.trim().split('\n').first.take_front(kLongestQuotedLine).str();
}

bool isOnDisk(const std::string& name, StringRef text) {
  const auto file = includedFiles()->getBufferForFile(name);
  return file && (*file)->getBuffer() == text;
}

} // namespace

bool needsPreprocessor(StringRef name, StringRef text, const Options& options) {
  auto isForPreprocessor = [](StringRef line) {
    line = line.trim();
    return line.ends_with("\\") ||
           (line.consume_front("#") &&
            llvm::is_contained({"include", "define", "undef", "if", "ifdef", "ifndef", "error"},
                               line.ltrim().take_while(llvm::isAlpha)));
  };
  text.consume_front(kByteOrderMark);
  return name.ends_with(".S") &&
         (!options.preprocessor.empty() ||
          llvm::any_of(options.definitions, [](const auto& one) { return one.text.has_value(); }) ||
          llvm::any_of(llvm::split(text, '\n'), isForPreprocessor));
}

Preprocessed::Preprocessed(const std::string& name, StringRef original, const Options& options,
                           const Processor* processor)
    : files{{name, original}} {
  std::vector<std::string> command = commandFor(options, processor);
  // A text that is not saved, such as a fix on trial, or whose name is unsafe, comes through
  // standard input. Its path then lies in a folder with no headers. Given as "-", it would have
  // headers looked for in the working folder first.
  const bool isGivenByName = hasPlainBaseName(name) && isOnDisk(name, original);
  const std::string path = isGivenByName ? asOperand(name) : "/dev/fd/0";
  if (!isGivenByName)
    command.insert(command.end(), {"-iquote", asOperand(llvm::sys::path::parent_path(name))});
  command.push_back(path);

  constexpr std::uint64_t kBytesPerStatement = 64;
  const std::uint64_t forStatements = (options.maxStatements * kBytesPerStatement) + (1 << 20);
  const std::uint64_t limit = std::min(options.maxExpandedBytes, forStatements);
  const ProgramOutput result = runProgram(command, isGivenByName ? "" : original, limit);
  if (result.isCutOff)
    throw Error(formatted("the C preprocessor makes more than {} MiB of it; {} raises the limit",
                          limit >> 20, limit == forStatements ? "--max-statements" : "--max-size"));
  if (!result.succeeded)
    throw Error(
        formatted("the C preprocessor ({}) failed: {}", command.front(),
                  result.errors.empty() ? "it gave no reason" : firstErrorIn(result.errors)));
  readOutput(result.output, path);
}

Preprocessed::Preprocessed(const std::string& name, StringRef original, StringRef output,
                           StringRef givenAs)
    : files{{name, original}} {
  readOutput(output, givenAs);
}

unsigned Preprocessed::addFile(const std::string& name) {
  auto buffer = includedFiles()->getBufferForFile(name);
  if (!buffer) // The name is "<built-in>", or was made up by a #line directive.
    return 0;
  files.push_back({llvm::sys::path::remove_leading_dotslash(name).str(), (*buffer)->getBuffer()});
  buffers.push_back(std::move(*buffer));
  return files.size() - 1;
}

void Preprocessed::readOutput(StringRef output, StringRef givenAs) {
  llvm::StringMap<unsigned> fileByName{{givenAs, 0}};
  Origin next{0, 1};
  for (const StringRef line : llvm::split(output, '\n')) {
    origins.push_back(next);
    const std::optional<LineMarker> marker = parseMarker(line);
    text.append(marker ? "" : line).push_back('\n');
    if (!marker) {
      ++next.line;
      continue;
    }
    if (marker->enters) {
      includes.push_back(next);
      next.includer = includes.size() - 1;
    } else if (marker->returns && next.includer) {
      // Only the line after an #include is sure to get a marker, so derive the line of the #include
      // from that marker.
      Origin& include = includes[*next.includer];
      include.line = marker->line - 1;
      next.includer = include.includer;
    }
    const auto [entry, isNew] = fileByName.try_emplace(marker->file);
    if (isNew && !(marker->isSystemHeader && StringRef(marker->file).ends_with("/stdc-predef.h")))
      entry->second = addFile(marker->file);
    next.file = entry->second;
    next.line = marker->line;
  }
  for (const SourceText& file : files)
    file.text.split(lines.emplace_back(), '\n');
}

Location Preprocessed::locationOf(const Origin& origin) const {
  Location location;
  location.file = files[origin.file].name;
  location.line = std::clamp<size_t>(origin.line, 1, lines[origin.file].size());
  const StringRef line = lines[origin.file][location.line - 1].rtrim('\r');
  location.column = line.size() - line.ltrim().size() + 1;
  location.text = line.take_front(kLongestQuotedLine);
  return location;
}

bool Preprocessed::restore(Location& location) const {
  if (location.file != files.front().name || location.line - 1 >= origins.size())
    return true;
  const Location seen = std::exchange(location, locationOf(origins[location.line - 1]));
  location.symbol = seen.symbol;
  location.offset = seen.offset;
  // The preprocessor changes white space. Find the column in the user's line by matching all the
  // other characters before it.
  StringRef made = StringRef(seen.text).ltrim();
  StringRef written = StringRef(location.text).ltrim();
  while (seen.text.size() - made.size() + 1 < seen.column) {
    if (made.empty() || !written.consume_front(made.take_front(1)))
      return false;
    made = made.drop_front().ltrim();
    written = written.ltrim();
  }
  location.column = location.text.size() - written.size() + 1;
  return written.starts_with(llvm::getToken(made).first);
}

void Preprocessed::restore(Place& place) const {
  const Location& outermost =
      place.context.empty() ? place.location : place.context.back().location;
  std::optional<unsigned> includer;
  if (outermost.file == files.front().name && outermost.line - 1 < origins.size())
    includer = origins[outermost.line - 1].includer;
  place.isSetting &= restore(place.location);
  for (Note& note : place.context)
    restore(note.location);
  for (; includer; includer = includes[*includer].includer)
    place.context.push_back(
        {"in the file included here", locationOf(includes[*includer]), Note::Kind::Include});
}

unsigned Preprocessed::lineInMainFile(unsigned line) const {
  if (line - 1 >= origins.size())
    return 0;
  Origin origin = origins[line - 1];
  while (origin.includer)
    origin = includes[*origin.includer];
  return origin.line;
}

} // namespace gcnregs::input
