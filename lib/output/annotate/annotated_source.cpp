// Writes annotations into a source as comments, and strips them out again. Each comment has a mark
// that tells it from the user's own comments, so stripping restores the source exactly.
// docs/formats.md gives the form of these comments, which later releases must still strip.

#include "output/annotate/annotated_source.h"

#include "output/annotate/annotation_header.h"
#include "output/annotate/annotation_text.h"
#include "output/terminal.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace gcnregs::output {
namespace {

constexpr llvm::StringRef kHeaderMark = "@regs";
/// With this mark, all blanks before the comment belong to the annotation.
constexpr llvm::StringRef kPaddedMark = "@live ";
/// With this mark, any blanks before the comment belong to the user's line.
constexpr llvm::StringRef kExactMark = "@live=";
constexpr size_t kWidestAligned = 76;
/// This note is added to a header whose line numbers refer to the source without annotations.
constexpr llvm::StringRef kPlainNumbers = "  note        line numbers leave out the @regs lines";

struct Line {
  llvm::StringRef text; ///< The line's text without any annotation.
  llvm::StringRef end;
  bool isAnnotation = false;
};

/// Whether a line ends inside the string of a directive such as `.ascii`, which may have many
/// lines.
bool endsInString(llvm::StringRef line, bool isInString) {
  static const llvm::Regex directive(
      R"(^([^";/#]*:)?[[:space:]]*\.(ascii|asciz|string)[[:space:]]*")");
  if (!isInString && (!line.contains('"') || !directive.match(line)))
    return false;
  for (size_t at = 0;
       at < line.size() && (isInString || !llvm::is_contained({';', '/', '#'}, line[at])); ++at) {
    isInString = isInString != (line[at] == '"');
    at += isInString && line[at] == '\\' ? 1 : 0;
  }
  return isInString;
}

std::vector<Line> splitLines(llvm::StringRef text) {
  std::vector<Line> lines;
  bool isInString = false;
  while (!text.empty()) {
    const llvm::StringRef whole = text.take_front(std::min(text.find('\n'), text.size() - 1) + 1);
    llvm::StringRef body = whole;
    if (body.consume_back("\n"))
      body.consume_back("\r");
    const bool startsInString = std::exchange(isInString, endsInString(body, isInString));
    const std::optional<llvm::StringRef> own =
        startsInString || isInString ? body : withoutAnnotation(body);
    lines.push_back({own.value_or(""), whole.substr(body.size()), !own});
    text = text.substr(whole.size());
  }
  return lines;
}

size_t columnsOf(llvm::StringRef text) {
  size_t columns = 0;
  for (; text.contains('\t'); text = text.split('\t').second)
    columns = ((columns + widthOf(text.split('\t').first)) | 7) + 1;
  return columns + widthOf(text);
}

/// Makes text safe to put in a comment. A name from the source must not end a block comment, or act
/// as a macro's parameter.
std::string inertText(llvm::StringRef text) {
  std::string inert = printable(text);
  std::ranges::replace(inert, '\\', '?');
  for (size_t at = inert.find("*/"); at != std::string::npos; at = inert.find("*/", at))
    inert.insert(at + 1, " ");
  return llvm::StringRef(inert).rtrim().str();
}

class Annotator {
public:
  Annotator(llvm::StringRef text, AnnotationStyle style)
      : lines(splitLines(text)), commentStart(commentStartOf(style.syntax)), withMap(style.withMap),
        isTight(style.isTight),
        countsHeaders(style.isInPlace || (llvm::any_of(lines, std::mem_fn(&Line::isAnnotation)) &&
                                          !text.contains(kPlainNumbers))),
        isInPlace(style.isInPlace) {}

  void add(const Annotation& annotation) {
    if (annotation.rows.empty())
      return;
    MapReader map(annotation);
    std::map<size_t, Mark> own;
    for (unsigned row = 0; row < annotation.rows.size(); ++row) {
      Mark& mark = own[lastLineOf(indexOf(annotation.rows[row]))];
      mark.live.raiseTo(annotation.rows[row].live);
      mark.isPeak |= row == annotation.peakRow;
      if (annotation.rows[row].spill)
        mark.spill = annotation.rows[row].spill;
      merge(mark.lds, annotation.rows[row].lds);
      if (withMap)
        map.addRow(row, mark.touches);
      if (const std::vector<PendingLoad>* loads = loadsAt(annotation, row)) {
        // If one line produces several waits, only the last tells which loads stay in flight.
        std::erase_if(mark.loads, [](const PendingLoad& load) { return !load.isRetired; });
        llvm::append_range(mark.loads, *loads);
        mark.waits = true;
      }
    }
    for (auto& [index, mark] : own) {
      mark.annotation = &annotation;
      const auto [shared, isNew] = marks.try_emplace(index, mark);
      shared->second.live.raiseTo(mark.live);
      shared->second.isPeak |= mark.isPeak;
      const size_t columns = columnsOf(lines[index].text);
      column = std::max(column, (withMap ? columns : std::min(columns, kWidestAligned)) + 2);
    }
    headers[headerLineOf(annotation)].push_back(&annotation);
  }

  std::string write() {
    numberLines();
    std::string text;
    for (size_t index = 0; index < lines.size(); ++index) {
      const Line& line = lines[index];
      for (const std::string& header : headerLines(index))
        text.append(header)
            .append(line.end.empty() ? lines.front().end : line.end)
            .append(lines.front().end.empty() ? "\n" : "");
      if (line.isAnnotation)
        continue;
      text += line.text;
      if (const auto mark = marks.find(index); mark != marks.end())
        text += commentFor(line, mark->second);
      text += line.end;
    }
    return text;
  }

private:
  struct Mark {
    const Annotation* annotation = nullptr; ///< The first kernel that the line is part of.
    Live live;
    bool isPeak = false;
    std::vector<Touch> touches;
    std::optional<Spill> spill;
    std::optional<LdsUse> lds;
    bool waits = false;
    std::vector<PendingLoad> loads;
  };

  [[nodiscard]] size_t indexOf(const Row& row) const {
    return std::clamp<size_t>(row.line, 1, lines.size()) - 1;
  }

  /// CLRX and the C preprocessor join a line that ends in a backslash with the next one.
  [[nodiscard]] bool isContinued(size_t index) const {
    return index + 1 < lines.size() && lines[index].text.ends_with("\\");
  }

  [[nodiscard]] size_t lastLineOf(size_t index) const {
    while (isContinued(index))
      ++index;
    return index;
  }

  /// Returns the line before which a kernel's header goes. That is the kernel's label, if no other
  /// code lies between the label and the first instruction. A compiled kernel with source lines has
  /// its header at the top of the file.
  [[nodiscard]] size_t headerLineOf(const Annotation& annotation) const {
    if (annotation.byCompiler && !annotation.sourceLines.empty()) // A compiler puts callees first.
      return 0;
    const std::string& name = annotation.kernel.name;
    const auto entry = std::ranges::find(annotation.rows, name, &Row::symbol);
    size_t first = indexOf(entry == annotation.rows.end() ? annotation.rows.front() : *entry);
    for (size_t next = first; next > 0 && !marks.contains(next - 1); --next) {
      if (lines[next - 1].text.ltrim().starts_with(name + ":")) {
        first = next - 1;
        break;
      }
    }
    while (first > 0 && isContinued(first - 1))
      --first;
    return first;
  }

  /// Numbers the lines as they will be in the user's file when the command is done.
  void numberLines() {
    numbers.resize(lines.size());
    size_t written = 0;
    for (size_t index = 0; index < lines.size(); ++index) {
      if (isInPlace)
        written += headerLines(index).size();
      written += !lines[index].isAnnotation || (countsHeaders && !isInPlace) ? 1 : 0;
      numbers[index] = written;
    }
  }

  [[nodiscard]] std::vector<std::string> headerLines(size_t index) const {
    std::vector<std::string> texts;
    const auto found = headers.find(index);
    if (found == headers.end())
      return texts;
    for (const Annotation* annotation : found->second) {
      llvm::append_range(texts, headerOf(*annotation, [&](unsigned row) {
                           return "line " + std::to_string(numbers[indexOf(annotation->rows[row])]);
                         }));
      if (!countsHeaders)
        texts.push_back(kPlainNumbers.str());
      for (const std::string& ruler : withMap ? rulerOf(*annotation) : std::vector<std::string>())
        texts.push_back(std::string(column, ' ') + ruler);
    }
    for (std::string& text : texts)
      text = commentStart + kHeaderMark.str() + " " + inertText(text);
    return texts;
  }

  [[nodiscard]] std::string commentFor(const Line& line, const Mark& mark) const {
    std::string text = countsOf(*mark.annotation, mark.live, mark.isPeak);
    if (withMap)
      text += MapReader(*mark.annotation).draw(mark.touches);
    if (mark.waits)
      text += describeWait(mark.loads);
    if (mark.lds)
      text += " " + describe(*mark.lds);
    if (mark.spill)
      text.append(" ").append(describe(*mark.spill));
    text = llvm::StringRef(text).rtrim();
    const size_t columns = columnsOf(line.text);
    const std::string padding(std::max(column, columns + 2) - columns, ' ');
    if (isTight || line.text.ends_with(" "))
      return commentStart + kExactMark.str() + padding + text;
    return padding + commentStart + kPaddedMark.str() + text;
  }

  const std::vector<Line> lines;
  const std::string commentStart;
  const bool withMap;
  const bool isTight;
  const bool countsHeaders; ///< The user's file has headers, or is about to.
  const bool isInPlace;
  std::map<size_t, Mark> marks;
  /// The annotations whose headers go before each line, keyed by the line's index.
  std::map<size_t, std::vector<const Annotation*>> headers;
  std::vector<size_t> numbers; ///< The number by which headers refer to each line.
  size_t column = 0;
};

/// Whether `describeWait` could have written the text. If not, a user has added to the comment.
/// Earlier releases wrote "no load" for an empty list.
bool isListOfLoads(llvm::StringRef text) {
  static const llvm::Regex pattern(
      "^(no load|([0-9]+ loads? to "
      ")?LDS|([vas]|ttmp)[][0-9:]+|[a-z_]+_(lo|hi)|vcc|exec|flat_scratch|xnack_mask|m0|, | "
      "and [0-9]+ more|in flight: )*$");
  return text.empty() || pattern.match(text);
}

llvm::StringRef withoutLdsMark(llvm::StringRef comment) {
  static const llvm::Regex pattern([] {
    std::string words = "bytes [0-9]+-[0-9]+|[0-9]+ cycles?|no bank conflict|[0-9]+ without bank "
                        "conflicts|out of range";
    for (const LdsStatusFacts& status : kLdsStatuses)
      words.append("|not checked ").append(status.words);
    return "^(, |" + words + ")+$";
  }());
  const auto [before, use] = comment.split(kLdsMark);
  return !use.empty() && pattern.match(use) ? before.rtrim(' ') : comment;
}

llvm::StringRef withoutSpillMark(llvm::StringRef comment) {
  for (const auto place : llvm::enum_seq_inclusive(Spill::Place::Scratch, Spill::Place::AgprCopy,
                                                   llvm::force_iteration_on_noniterable_enum))
    for (const bool isReload : {false, true})
      if (comment.consume_back(describe(Spill{place, isReload})))
        return comment.rtrim(' ');
  return comment;
}

/// Splits off a byte order mark, which has to stay first.
std::pair<std::string, llvm::StringRef> splitMark(llvm::StringRef text) {
  const size_t size = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return {text.take_front(size).str(), text.substr(size)};
}

} // namespace

std::optional<llvm::StringRef> withoutAnnotation(llvm::StringRef line) {
  for (const Syntax syntax : {Syntax::Llvm, Syntax::Clrx}) {
    const llvm::StringRef start = commentStartOf(syntax);
    if (llvm::StringRef rest = line;
        rest.consume_front(start) && rest.consume_front(kHeaderMark) && rest.starts_with(" "))
      return std::nullopt;
    for (const llvm::StringRef mark : {kPaddedMark, kExactMark}) {
      auto [before, after] = line.rsplit(mark);
      const llvm::StringRef comment = withoutLdsMark(withoutSpillMark(after));
      const auto [counts, loads] =
          comment.split(comment.contains(kRetiredMark) ? kRetiredMark : kInFlightMark);
      if (counts.ltrim(' ').starts_with("v") &&
          counts.find_first_not_of("0123456789 vaspek|^x:") == llvm::StringRef::npos &&
          isListOfLoads(loads) && before.consume_back(start))
        return mark == kPaddedMark ? before.rtrim(' ') : before;
    }
  }
  return line;
}

std::string annotateSource(llvm::StringRef text, std::span<const Annotation> annotations,
                           AnnotationStyle style) {
  const auto [mark, rest] = splitMark(text);
  Annotator annotator(rest, style);
  for (const Annotation& annotation : annotations)
    annotator.add(annotation);
  return mark + annotator.write();
}

std::string stripAnnotations(llvm::StringRef text) {
  auto [stripped, rest] = splitMark(text);
  for (const Line& line : splitLines(rest))
    if (!line.isAnnotation)
      stripped.append(line.text).append(line.end);
  return stripped;
}

} // namespace gcnregs::output
