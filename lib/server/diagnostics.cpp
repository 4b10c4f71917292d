// Turns a document's findings into diagnostics and quick fixes. A finding in another file is shown
// at the line of this document that leads to it. The quick fixes apply a finding's own fix, or add
// a `gcnregs-ignore` comment.

#include "server/diagnostics.h"

#include "model/fix_text.h"
#include "rules/registry.h"
#include "support/files.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::server {
namespace {

/// A finding, at the place where one document shows it.
struct Shown {
  const Finding* finding = nullptr;
  const Location* place = nullptr;
};

/// A document shows each finding that lies in it, or that one of its lines leads to through a macro
/// or an include.
std::vector<Shown> findingsIn(const Document& document) {
  static const Location kStart;
  auto isHere = [&](const Location& place) { return absolutePath(place.file) == document.path; };
  std::vector<Shown> shown;
  std::set<std::tuple<unsigned, unsigned, std::string_view>> seen;
  for (const Finding& finding : document.result.findings) {
    const auto step = llvm::find_if(finding.notes, [&](const Note& note) {
      return isHere(note.location) && (note.kind != Note::Kind::Remark || document.isOwnSource());
    });
    const Location* place = document.isOwnSource() ? &kStart : nullptr;
    if (isHere(finding.location))
      place = &finding.location;
    else if (step != finding.notes.end())
      place = &step->location;
    if (place != nullptr && seen.emplace(place->line, place->column, finding.message).second)
      shown.push_back({&finding, place});
  }
  return shown;
}

class DiagnosticWriter {
public:
  DiagnosticWriter(const Document& document, const Documents& documents)
      : lines(document.lines()), documents(documents) {}

  /// Converts a diagnostic to JSON and adds its code, for which LLVM's `Diagnostic` has no field.
  static llvm::json::Value write(lsp::Diagnostic diagnostic, std::string_view code) {
    diagnostic.source = "gcnregs";
    diagnostic.message = validUtf8(diagnostic.message);
    llvm::json::Value value = toJSON(diagnostic);
    (*value.getAsObject())["code"] = std::string(code);
    return value;
  }

  llvm::json::Value write(const Shown& shown) {
    const Finding& finding = *shown.finding;
    lsp::Diagnostic diagnostic;
    diagnostic.range = lines.rangeOf(*shown.place);
    diagnostic.severity = finding.severity == Severity::Error ? lsp::DiagnosticSeverity::Error
                                                              : lsp::DiagnosticSeverity::Warning;
    diagnostic.message =
        finding.message +
        (finding.targets.empty() ? "" : " (on " + llvm::join(finding.targets, ", ") + ")");
    llvm::json::Array related;
    auto relate = [&](const Location& place, const std::string& message) {
      related.push_back(
          llvm::json::Object{{"location", locationOf(place)}, {"message", validUtf8(message)}});
    };
    if (shown.place != &finding.location)
      relate(finding.location, "it is here");
    for (const Note& note : finding.notes)
      relate(note.location, note.message);
    llvm::json::Value value = write(std::move(diagnostic), finding.rule);
    (*value.getAsObject())["relatedInformation"] = std::move(related);
    return value;
  }

  const Lines lines;

private:
  llvm::json::Value locationOf(const Location& place) {
    const auto [text, isNew] = texts.try_emplace(place.file);
    if (isNew)
      text->second = documents.textOf(place.file);
    const Lines& own = linesByFile.try_emplace(place.file, text->second).first->second;
    return documents.locationOf(place.file, own.rangeOf(place));
  }

  const Documents& documents;
  std::map<std::string, std::string> texts;
  std::map<std::string, Lines> linesByFile;
};

llvm::json::Value actionOf(std::string title, bool isPreferred, const Document& document,
                           std::vector<lsp::TextEdit> edits, llvm::json::Value diagnostic) {
  lsp::CodeAction action;
  action.title = std::move(title);
  action.kind = lsp::CodeAction::kQuickFix.str();
  action.isPreferred = isPreferred;
  action.edit.emplace().changes[document.uri.uri().str()] = std::move(edits);
  llvm::json::Value value = toJSON(action);
  (*value.getAsObject())["diagnostics"] = llvm::json::Array{std::move(diagnostic)};
  return value;
}

llvm::json::Value fixOf(const Finding& finding, const Document& document, const Lines& lines,
                        llvm::json::Value diagnostic) {
  std::vector<lsp::TextEdit> edits;
  for (const auto& [place, size, replacement] : finding.fix->edits)
    edits.push_back(
        {lines.rangeOf(place.line - 1, place.column - 1, size), validUtf8(replacement)});
  // Other sources may include the same file, and what they need is not known.
  const bool isSafe = finding.fix->isSafe && document.isOwnSource();
  return actionOf(validUtf8(formatted("Fix {}: {}{}", finding.rule, describe(*finding.fix),
                                      isSafe ? "" : " (unsafe)")),
                  isSafe, document, std::move(edits), std::move(diagnostic));
}

} // namespace

llvm::json::Array diagnosticsOf(const Document& document, const Documents& documents) {
  DiagnosticWriter writer(document, documents);
  llvm::json::Array all;
  for (const Shown& shown : findingsIn(document))
    all.push_back(writer.write(shown));
  auto addAtStart = [&](std::span<const Unchecked> inputs, lsp::DiagnosticSeverity severity,
                        std::string_view code) {
    for (const Unchecked& input : inputs) {
      lsp::Diagnostic diagnostic;
      diagnostic.range = writer.lines.rangeOf({});
      diagnostic.severity = severity;
      diagnostic.message = input.reason;
      all.push_back(DiagnosticWriter::write(std::move(diagnostic), code));
    }
  };
  if (!document.isOwnSource()) {
    auto inform = [&](std::string text, std::string_view code) {
      addAtStart(std::array{Unchecked{"", "", std::move(text)}},
                 lsp::DiagnosticSeverity::Information, code);
    };
    if (!document.isAssembled && all.empty() && !document.sources.empty())
      inform(formatted("{} includes this file, but cannot be checked; open it to see why",
                       document.sources.size() == 1
                           ? document.sources.front()
                           : "one of " + llvm::join(document.sources, ", ")),
             "not-checked");
    if (document.sources.size() == kMostIncludersOnDisk && document.includersOnDisk &&
        document.includersOnDisk->size() > kMostIncludersOnDisk)
      inform(formatted("{} sources include this file, and it is checked through the first {}; open "
                       "another to use that one",
                       document.includersOnDisk->size(), kMostIncludersOnDisk),
             "assumed");
    return all;
  }
  addAtStart(document.result.failures, lsp::DiagnosticSeverity::Error, "not-checked");
  addAtStart(document.result.assumed, lsp::DiagnosticSeverity::Information, "assumed");
  return all;
}

llvm::json::Array actionsAt(const Document& document, lsp::Range range, Documents& documents) {
  DiagnosticWriter writer(document, documents);
  const Lines& lines = writer.lines;
  const std::string lineEnd = llvm::StringRef(document.text).contains("\r\n") ? "\r\n" : "\n";
  llvm::json::Array actions;
  for (const Shown& shown : findingsIn(document)) {
    const Finding& finding = *shown.finding;
    const int line = lines.rangeOf(*shown.place).start.line;
    if (line < range.start.line || line > range.end.line || finding.rule == rules::kAssemblerRule)
      continue;
    if (finding.fix && absolutePath(finding.fix->edits.front().location.file) == document.path &&
        (finding.fix->isSafe || documents.allowsUnsafeFixes(document)))
      actions.push_back(fixOf(finding, document, lines, writer.write(shown)));
    if (finding.kernel.empty())
      continue;
    // A comment on a line of its own cannot become a part of a macro's argument.
    auto ignore = [&](std::string_view where, std::string_view suffix, size_t above) {
      while (above > 0 && lines[above - 1].ends_with("\\"))
        --above;
      actions.push_back(actionOf(
          formatted("Ignore {} {}", finding.rule, where), false, document,
          {{lsp::Position(static_cast<int>(above)),
            formatted("{}{} gcnregs-ignore{}: {}{}", lines[above].take_while(llvm::isSpace).str(),
                      commentStartOf(document.syntax), suffix, finding.rule, lineEnd)}},
          writer.write(shown)));
    };
    if (shown.place->line != 0)
      ignore("here", "", line);
    // A fault is reported only at its first place, so ignoring that line may bring up the next
    // place. Offer a wider scope too.
    if (const std::optional<size_t> start = lines.findKernel(finding.kernel, lines.size()))
      ignore("in this kernel", "-kernel", *start);
    else
      ignore("in this file", "-file", 0);
  }
  return actions;
}

} // namespace gcnregs::server
