// Writes findings for people: as clang-style text with excerpts, as a Markdown table, and as
// annotations for GitHub Actions. This file also writes the summary line of a run.

#include "output/findings/findings.h"

#include "output/findings/lds_coverage.h"
#include "output/findings/statistics.h"
#include "output/terminal.h"
#include "rules/registry.h"
#include "support/files.h"
#include "support/format.h"
#include "support/kernel_names.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::output {
namespace {

constexpr size_t kMostTargetsNamed = 8;

constexpr size_t kWidestExcerpt = 160;
constexpr size_t kLongestFirstLine = 300;
/// A longer chain of calls that leads to one place is shown by its first and last steps.
constexpr size_t kLongestChain = 3;

/// Returns the heading for an instruction in a binary. The message already names the kernel, so the
/// symbol is given only if it is another function's.
std::string offsetHeadingOf(const Location& location, std::string_view kernel) {
  if (!location.offset)
    return "";
  return formatted("{}+{:#x}: ", location.symbol == kernel ? "" : shortenedName(location.symbol),
                   *location.offset);
}

std::string headingOf(const Location& location, std::string_view kernel) {
  const std::string path = pathOf(location.file, location.member);
  if (location.line != 0 && location.column != 0)
    return formatted("{}:{}:{}: ", path, location.line, location.column);
  if (location.line != 0)
    return formatted("{}:{}: ", path, location.line);
  return path + ": " + offsetHeadingOf(location, kernel);
}

/// Returns the heading of a note. A note in the same code object as its finding does not repeat the
/// path.
std::string headingOf(const Note& note, const Finding& finding) {
  const Location& place = note.location;
  return place.line == 0 && place.file == finding.location.file &&
                 place.member == finding.location.member
             ? offsetHeadingOf(place, finding.kernel)
             : headingOf(place, finding.kernel);
}

/// The finding's notes, without the middle steps of each long chain of calls.
std::vector<Note> abridgedNotesOf(const Finding& finding) {
  auto isRemark = [](const Note& note) { return note.kind == Note::Kind::Remark; };
  std::vector<Note> notes;
  for (llvm::ArrayRef<Note> rest = finding.notes; !rest.empty();) {
    const llvm::ArrayRef<Note> chain =
        isRemark(rest.front()) ? rest.take_front() : rest.take_until(isRemark);
    rest = rest.drop_front(chain.size());
    if (chain.size() <= kLongestChain) {
      llvm::append_range(notes, chain);
      continue;
    }
    notes.insert(notes.end(), {chain.front(), chain.back()});
    notes.back().message += formatted(", through {} more that --show-all lists", chain.size() - 2);
  }
  return notes;
}

/// Returns blanks as wide as the text. Tabs are kept, since only the terminal knows their width.
std::string blanksUnder(llvm::StringRef text) {
  std::vector<std::string> runs;
  for (const llvm::StringRef run : llvm::split(text, '\t'))
    runs.emplace_back(widthOf(printable(run)), ' ');
  return llvm::join(runs, "\t");
}

/// Writes a location's line with a caret under its column. A long line is cut to the part around
/// the column. The caret is left out if it would only point at the start of the line's text, unless
/// `needsCaret` is set.
void writeExcerpt(llvm::raw_ostream& out, const Location& location, bool needsCaret = true) {
  const llvm::StringRef line = location.text;
  if (line.empty())
    return;
  const bool hasColumn = location.column != 0 && location.column <= line.size() + 1;
  const size_t caret = hasColumn ? location.column - 1 : 0;
  const size_t start = caret < kWidestExcerpt ? 0 : caret - (kWidestExcerpt / 2);
  const std::string before = (start == 0 ? "" : "...") + line.slice(start, caret).str();
  const size_t end = start + kWidestExcerpt;
  const std::string number =
      formatted("{:>5}", location.line == 0 ? "" : llvm::utostr(location.line));
  out << number << " | " << (start == 0 ? "" : "...") << printable(line.slice(start, end))
      << (end < line.size() ? "..." : "") << '\n';
  if (!hasColumn || (!needsCaret && llvm::StringRef(before).trim().empty()))
    return;
  out.indent(number.size()) << " | " << blanksUnder(before);
  writeStyled(out, Style::Good, "^");
  out << '\n';
}

std::string describeFolded(size_t leftOut) {
  return formatted("{} more like this in other kernels; --show-all lists them", leftOut);
}

bool isSamePlace(const Location& left, const Location& right) {
  return left.line == right.line && left.column == right.column && left.text == right.text &&
         left.file == right.file;
}

} // namespace

std::string pathOf(const std::string& file, const std::string& member) {
  return member.empty() ? file : formatted("{}({})", file, member);
}

std::string describe(const Unchecked& input) {
  return (input.file.empty() ? "" : pathOf(input.file, input.member) + ": ") + input.reason;
}

std::string describe(const LowerBound& bound) {
  return bound.message + (bound.count == 1
                              ? ""
                              : formatted(" (and {} like it)", counted(bound.count - 1, "place")));
}

void writeLowerBounds(llvm::raw_ostream& out, const KernelReport& kernel) {
  for (const LowerBound& bound : kernel.lowerBounds) {
    writeStyled(out, Style::Strong, printable(headingOf(bound.location, kernel.name)));
    writeStyled(out, Style::Note, "note: ");
    out << printable(formatted("the counts of kernel '{}' are a lower bound: {}",
                               shortenedName(kernel.name), describe(bound)))
        << '\n';
    writeExcerpt(out, bound.location);
  }
}

void writeFinding(llvm::raw_ostream& out, const Finding& finding, bool showsAll) {
  std::string heading = printable(headingOf(finding.location, finding.kernel));
  // The path into a library can be as long as the message. No editor jumps to such a place, so the
  // path can have a line of its own.
  if (finding.location.line == 0 && heading.size() + finding.message.size() > kLongestFirstLine)
    heading.back() = '\n';
  writeStyled(out, Style::Strong, heading);
  writeStyled(out, finding.severity == Severity::Error ? Style::Error : Style::Warning,
              formatted("{}: ", nameOf(finding.severity)));
  writeStyled(out, Style::Strong, printable(finding.message));
  out << " [" << finding.rule << "]\n";
  writeExcerpt(out, finding.location);
  if (!finding.targets.empty()) {
    writeStyled(out, Style::Strong, printable(headingOf(finding.location, finding.kernel)));
    writeStyled(out, Style::Note, "note: ");
    out << "on " << llvm::join(finding.targets, ", ") << '\n';
  }
  const Location* shown = &finding.location;
  const std::vector<Note> notes = showsAll ? finding.notes : abridgedNotesOf(finding);
  for (const Note& note : notes) {
    writeStyled(out, Style::Strong, printable(headingOf(note, finding)));
    writeStyled(out, Style::Note, "note: ");
    out << printable(note.message) << '\n';
    if (!isSamePlace(*std::exchange(shown, &note.location), note.location))
      writeExcerpt(out, note.location, /*needsCaret=*/false);
  }
}

void writeFindings(llvm::raw_ostream& out, std::span<const Finding> findings, bool showsAll) {
  for (const auto& [finding, leftOut] : fold(findings, showsAll)) {
    writeFinding(out, *finding, showsAll);
    if (leftOut == 0)
      continue;
    writeStyled(out, Style::Note, "note: ");
    out << describeFolded(leftOut) << " [" << finding->rule << "]\n";
  }
}

void writeFindingsMarkdown(llvm::raw_ostream& out, const Result& result, bool showsAll) {
  constexpr size_t kWidestName = 80;
  const RepositoryPaths paths;
  Table table{{{"level"}, {"rule"}, {"place"}, {"target"}, {"kernel"}, {"finding"}}};
  for (const auto& [finding, leftOut] : fold(result.findings, showsAll)) {
    const std::string level(nameOf(finding->severity));
    const Location& place = placeForCodeHost(*finding);
    const std::string path = paths.of(place.file);
    table.rows.push_back(
        {level, finding->rule, place.line == 0 ? path : formatted("{}:{}", path, place.line),
         finding->targets.empty() ? finding->target : llvm::join(finding->targets, ", "),
         shortenedName(finding->kernel, kWidestName), finding->predicate});
    if (leftOut != 0)
      table.rows.push_back({level, finding->rule, "", "", "", describeFolded(leftOut)});
  }
  for (const Unchecked& input : result.failures)
    table.rows.push_back(
        {"not checked", "", pathOf(input.file, input.member), "", "", input.reason});
  if (table.rows.empty())
    return;
  writeMarkdown(out, table);
  out << '\n';
}

RepositoryPaths::RepositoryPaths()
    : root(nearestFolderWith(absolutePath("."), {".git"}).value_or(absolutePath("."))) {
  if (!root.ends_with('/'))
    root += '/';
}

std::string RepositoryPaths::of(const std::string& path) const {
  if (path == "<stdin>")
    return path;
  const std::string absolute = absolutePath(path);
  return absolute.substr(absolute.starts_with(root) ? root.size() : 0);
}

void writeGithubAnnotations(llvm::raw_ostream& out, const Result& result) {
  // The escapes follow GitHub's "Workflow commands for GitHub Actions". In a property, colons and
  // commas must be escaped too.
  auto escaped = [](llvm::StringRef text, llvm::StringRef special) {
    std::string safe;
    for (const char c : printable(text))
      safe += special.contains(c) ? formatted("%{:02X}", static_cast<int>(c)) : std::string(1, c);
    return safe;
  };
  const RepositoryPaths paths;
  for (const Finding& finding : result.findings) {
    const Location& place = placeForCodeHost(finding);
    out << "::" << nameOf(finding.severity) << " title=gcnregs (" << finding.rule
        << "),file=" << escaped(paths.of(place.file), "%:,");
    if (place.line != 0)
      out << ",line=" << place.line;
    if (place.column != 0)
      out << ",col=" << place.column;
    out << "::" << escaped(headingOf(finding.location, finding.kernel) + finding.message, "%");
    if (!finding.targets.empty())
      out << "%0Aon " << llvm::join(finding.targets, ", ");
    for (const Note& note : finding.notes)
      out << "%0A" << escaped(headingOf(note, finding) + "note: " + note.message, "%");
    out << '\n';
  }
  for (const Unchecked& input : result.failures)
    out << "::error title=gcnregs (not checked)"
        << (input.file.empty() ? "" : ",file=" + escaped(paths.of(input.file), "%:,"))
        << "::" << escaped(describe(input), "%") << '\n';
}

std::vector<std::string> describeLdsCoverage(const Result& result) {
  std::vector<std::string> lines;
  for (const KernelReport& kernel : result.kernels)
    if (kernel.ldsCoverage && kernel.ldsCoverage->judged != kernel.ldsCoverage->total())
      lines.push_back(formatted("{}: kernel '{}' ({}): {}", pathOf(kernel.file, kernel.member),
                                shortenedName(kernel.name), kernel.target,
                                describe(*kernel.ldsCoverage)));
  if (const LdsCoverage sum = sumOfLdsCoverage(result.kernels);
      sum.total() != 0 && (lines.empty() || result.kernels.size() > 1))
    lines.push_back(describe(sum));
  return lines;
}

std::vector<std::string> describeExemptions(const Result& result) {
  std::vector<std::string> lines;
  if (const auto compiled = std::ranges::count(result.kernels, true, &KernelReport::isCompiled))
    lines.push_back(
        formatted("a compiler is taken to have written {} of {}; --written-by overrides that",
                  compiled, counted(result.kernels.size(), "kernel")));
  for (const auto& [rule, count] : result.exempted)
    lines.push_back(formatted("left out {} in compiled code, since {}",
                              counted(count, rule + " finding"), rules::ruleNamed(rule).exemption));
  return lines;
}

void writeSummary(llvm::raw_ostream& out, const Result& result) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::Error, Severity::Warning})
    if (const unsigned count = result.count(severity); count != 0)
      counts.push_back(counted(count, nameOf(severity)));
  out << (counts.empty() ? "no findings" : llvm::join(counts, " and ")) << " in ";
  out << (result.kernels.empty() ? counted(result.files, "file")
                                 : counted(result.kernels.size(), "kernel"));
  if (result.functions != 0)
    out << " and " << counted(result.functions, "uncalled function");
  if (!result.kernels.empty() && result.files > 1)
    out << " of " << counted(result.files, "file");

  std::set<std::string_view> targets;
  for (const KernelReport& kernel : result.kernels)
    targets.insert(kernel.target);
  for (const Finding& finding : result.findings)
    if (!finding.target.empty())
      targets.insert(finding.target);
  if (targets.size() > kMostTargetsNamed)
    out << " (" << counted(targets.size(), "target") << ")";
  else if (!targets.empty())
    out << formatted(" ({})", fmt::join(targets, ", "));
  if (const auto bare = llvm::count_if(
          result.kernels, [](const KernelReport& kernel) { return !kernel.allocated; }))
    out << "; no count was compared for " << counted(bare, "kernel") << " without a descriptor";
  if (!result.notChecked.empty())
    out << "; not checked: " << llvm::join(result.notChecked, ", and ");
  if (const LdsCoverage lds = sumOfLdsCoverage(result.kernels); lds.judged != lds.total())
    out << "; " << describeJudgedShare(lds) << " checked for races, "
        << (lds.unknownSize != 0 ? "and --workgroup-size would let more be"
                                 : "and --verbose says why");
  if (result.ignored != 0)
    out << "; " << result.ignored << " ignored";
  if (const unsigned exempted = llvm::sum_of(llvm::make_second_range(result.exempted), 0U))
    out << "; " << exempted << " exempt in compiled code (--verbose says why)";
  if (!result.assumed.empty())
    out << "; " << counted(result.assumed.size(), "assumption") << " (see the notes)";
  if (!result.skipped.empty())
    out << "; " << result.skipped.size() << " skipped (--verbose says why)";
  if (!result.failures.empty())
    out << "; " << counted(result.failures.size(), "input") << " could not be checked";
  out << '\n';
}

} // namespace gcnregs::output
