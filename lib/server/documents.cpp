// Keeps the open documents and the result of each one's latest check. A change marks the documents
// that depend on the changed file as stale, and the server then checks those one by one. A document
// that some source includes is checked by reading that source, with the document as its edited
// file.

#include "server/documents.h"

#include "driver/include_graph.h"
#include "gcnregs/error.h"
#include "input/format.h"
#include "rules/registry.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gcnregs::server {
namespace {

void takeOutcome(Document& document, driver::Outcome outcome) {
  Result& result = document.result = std::move(outcome.result);
  // One file cannot tell whether a budget, a config's ignore or a baseline's entry is unused.
  std::erase_if(result.findings, [](const Finding& finding) {
    return finding.kernel.empty() &&
           (isConfig(finding.location.file) || finding.rule == rules::kUnusedBaselineRule);
  });
  document.staleSince = 0;
  document.checkedVersion = document.version;
  document.allowsUnsafeFixes.reset();
  document.syntax = outcome.syntax.value_or(document.syntax);
  document.isAssembled =
      result.failures.empty() && llvm::none_of(result.findings, [](const Finding& finding) {
        return finding.rule == rules::kAssemblerRule;
      });
  if (document.isAssembled || !result.kernels.empty()) {
    document.hints = Hints(outcome.annotations, document.lines(), document.isOwnSource());
    document.namedRegisters = std::move(outcome.namedRegisters);
    document.dependencies.clear();
  }
  for (const std::string& path :
       llvm::concat<const std::string>(outcome.dependencies, document.sources))
    document.dependencies.insert(absolutePath(path));
  std::set<std::string> targets;
  for (const KernelReport& kernel : result.kernels)
    targets.insert(kernel.target);
  for (const Finding& finding : result.findings)
    if (!finding.target.empty())
      targets.insert(finding.target);
  if (!targets.empty())
    document.targets = std::move(targets);
}

/// Returns the nearest folder above a file that has a config or is a Git repository, or else the
/// file's own folder.
std::string projectFolderOf(const std::string& file) {
  const llvm::StringRef folder = llvm::sys::path::parent_path(file);
  return nearestFolderWith(folder, {".git", ".gcnregs.yaml"}).value_or(folder.str());
}

/// A source that declares a kernel is taken to stand alone, which saves a search of the project.
bool mayBeIncluded(const Document& document) {
  return !input::hasSourceExtension(document.path) || !input::declaresKernel(document.text);
}

/// Replaces the statement at a location by blanks. Any label before it stays.
void blankStatement(std::string& text, const Location& place, Syntax syntax) {
  const Lines lines(text, syntax);
  const llvm::StringRef line = lines[place.line - 1];
  if (line.empty())
    return;
  const size_t start = lines.mnemonicColumnAt(place.line - 1, std::max(place.column, 1U) - 1) - 1;
  const llvm::StringRef statement = firstStatementOf(line.substr(start), lines.dialect);
  std::fill_n(text.begin() + (statement.data() - text.data()), statement.size(), ' ');
}

} // namespace

bool isConfig(const std::string& path) { return path.ends_with(".yaml") || path.ends_with(".yml"); }

void Documents::update(const lsp::URIForFile& uri,
                       std::span<const lsp::TextDocumentContentChangeEvent> edits,
                       std::int64_t version) {
  const std::string path = absolutePath(uri.file().str());
  Document& document = byPath.try_emplace(path, Document{uri, path}).first->second;
  for (const lsp::TextDocumentContentChangeEvent& edit : edits)
    applyChange(document.received, edit);
  std::string text = withoutBareCr(document.received);
  workspace.setBuffer(path, text);
  document.hints.follow(LineMap(Lines(document.text), Lines(text)));
  document.text = std::move(text);
  document.version = version;
  markDependents(path);
}

void Documents::close(const lsp::URIForFile& uri) {
  const std::string path = absolutePath(uri.file().str());
  markDependents(path);
  byPath.erase(path);
  workspace.dropBuffer(path);
}

// A source that does not assemble may depend on any file, except that a file with kernels of its
// own is assumed not to be included. Without that guess, a source that hangs would be checked again
// at each keystroke in another source.
bool Documents::mayDependOn(const Document& document, const std::string& path) const {
  if (isConfig(document.path))
    return false;
  const auto other = byPath.find(path);
  return document.path == path || document.dependencies.contains(path) || isConfig(path) ||
         (document.isOwnSource() && !document.isAssembled &&
          (other == byPath.end() || mayBeIncluded(other->second)));
}

void Documents::markDependents(const std::string& path) {
  for (Document& document : llvm::make_second_range(byPath))
    if (mayDependOn(document, path))
      document.staleSince = ++changes;
}

void Documents::noteChangeOnDisk(const std::string& path) {
  // The file may have gained or lost an include.
  for (Document& document : llvm::make_second_range(byPath))
    if (std::exchange(document.includersOnDisk, std::nullopt) && !document.isOwnSource())
      document.staleSince = ++changes;
  markDependents(path);
}

void Documents::markAllStale() {
  for (auto& [path, document] : byPath) {
    document.includersOnDisk.reset();
    if (!isConfig(path))
      document.staleSince = ++changes;
  }
}

const Document* Documents::find(const lsp::URIForFile& uri) const {
  const auto found = byPath.find(absolutePath(uri.file().str()));
  return found == byPath.end() ? nullptr : &found->second;
}

std::vector<std::string> Documents::sourcesOf(Document& document) const {
  std::vector<std::string> sources;
  for (const auto& [path, other] : byPath)
    if (path != document.path && other.isOwnSource() && other.dependencies.contains(document.path))
      sources.push_back(path);
  const bool standsAlone = !mayBeIncluded(document);
  if (sources.empty() && !standsAlone) {
    if (!document.includersOnDisk)
      document.includersOnDisk = driver::IncludeGraph::below(projectFolderOf(document.path))
                                     .outermostSourcesOf(document.path);
    // What an open file includes is known from its own text, which may differ from the disk.
    for (const std::string& path : *document.includersOnDisk)
      if (!byPath.contains(path) && sources.size() < kMostIncludersOnDisk)
        sources.push_back(path);
  }
  if (standsAlone || (sources.empty() && input::hasSourceExtension(document.path)))
    sources.push_back(document.path);
  return sources;
}

const Document* Documents::awaitedBy(const Document& document) const {
  // Any other source that may include the document goes first, since its check tells whether it
  // does. A source that has failed may hang again, so only what it is known to include waits for
  // it.
  for (const auto& [path, source] : byPath)
    if (path != document.path && source.staleSince != 0 &&
        (source.isOwnSource() || (source.sources.empty() && input::hasSourceExtension(path))) &&
        (source.dependencies.contains(document.path) ||
         (!source.isAssembled && source.result.failures.empty() && mayBeIncluded(document))))
      return &source;
  return document.staleSince != 0 ? &document : nullptr;
}

std::string Documents::textOf(const std::string& path) const {
  if (const auto open = byPath.find(absolutePath(path)); open != byPath.end())
    return open->second.text;
  if (!llvm::sys::fs::is_regular_file(path))
    return "";
  // The file is copied, because the server would crash if an editor truncated a mapped file.
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                /*RequiresNullTerminator=*/true,
                                                /*IsVolatile=*/true);
  return file ? withoutBareCr((*file)->getBuffer()) : "";
}

std::string Documents::uriOf(const std::string& path) const {
  const auto open = byPath.find(absolutePath(path));
  return (open != byPath.end() ? open->second.uri
                               : llvm::cantFail(lsp::URIForFile::fromFile(absolutePath(path))))
      .uri()
      .str();
}

llvm::json::Value Documents::locationOf(const std::string& path, lsp::Range range) const {
  return llvm::json::Object{{"uri", uriOf(path)}, {"range", range}};
}

std::vector<std::string> Documents::filesAround(const Document& document) {
  std::vector paths{document.path};
  llvm::copy_if(document.dependencies, std::back_inserter(paths), [&](const std::string& path) {
    return path != document.path && !isConfig(path) && !path.ends_with(".json");
  });
  return paths;
}

SymbolScope Documents::scopeOf(const Document& document, llvm::StringRef word) const {
  const std::vector<std::string> around = filesAround(document);
  SymbolScope scope{{around.begin(), around.end()},
                    {document.sources.begin(), document.sources.end()}};
  if (around.size() == 1 && !llvm::StringRef(document.text).contains("include"))
    return scope;
  // The graph also has the files that are included only under a condition.
  driver::IncludeGraph graph = driver::IncludeGraph::below(projectFolderOf(document.path));
  for (const std::string& source : document.sources)
    scope.files.merge(graph.filesReadBy(source));
  // An included file ties its symbols to all of its includers, whether it defines or only uses
  // them.
  for (const std::string& path : std::set(scope.files))
    if (findWord(textOf(path), word) != llvm::StringRef::npos)
      for (const std::string& source : graph.outermostSourcesOf(path))
        if (input::hasSourceExtension(source) && source != path) {
          scope.sources.insert(source);
          scope.files.merge(graph.filesReadBy(source));
        }
  return scope;
}

void Documents::check(const std::string& path, const driver::Progress& progress) {
  const std::uint64_t change = byPath.at(path).staleSince;
  const std::vector<std::string> sources = sourcesOf(byPath.at(path));
  driver::Outcome outcome;
  try {
    driver::Baselines baselines(driver::Baselines::Use::Filter);
    // An editor sends every assembly file, so a source for a CPU is skipped, as it would be in a
    // folder.
    outcome = workspace.read({.paths = sources,
                              .jobOptions = {.annotations = true,
                                             .onlyFigures = true,
                                             .dependencies = true,
                                             .editedFile = path},
                              .excludesNamedFiles = true,
                              .allowsHostOnlyFiles = true,
                              .allowsNoKernel = true,
                              .baselines = &baselines,
                              .progress = progress});
  } catch (const Error& error) {
    outcome.result.failures.push_back({path, "", error.what()});
  }
  const auto open = byPath.find(path);
  if (open == byPath.end() || open->second.staleSince != change)
    return;
  open->second.sources = sources;
  takeOutcome(open->second, std::move(outcome));
  // The check may have shown that this source includes another document, or no longer does.
  for (Document& other : llvm::make_second_range(byPath))
    if (other.path != path && other.staleSince == 0 && !isConfig(other.path) &&
        sourcesOf(other) != other.sources)
      other.staleSince = ++changes;
}

driver::Outcome Documents::assembleWith(std::vector<std::string> sources,
                                        const std::map<std::string, std::string>& texts,
                                        driver::JobOptions jobOptions) {
  const llvm::SaveAndRestore restored(workspace.settings.options);
  Options& options = workspace.settings.options;
  options.measureLiveness = false;
  driver::keepOnlyMeasuringRules(options);
  for (const auto& [path, text] : texts)
    options.unsavedFiles[path] = text;
  return workspace.read({.paths = std::move(sources),
                         .jobOptions = std::move(jobOptions),
                         .excludesNamedFiles = true});
}

// A text that does not assemble is read without the statements at fault. Leaving those out can make
// others fail, so this takes a few rounds.
CursorFacts Documents::factsAt(const Document& document, Cursor cursor) {
  constexpr unsigned kMostRounds = 4;
  if (document.result.kernels.empty() &&
      (document.isAssembled || !document.result.failures.empty()))
    return {};
  cursor.file = document.path;
  std::map<std::string, std::string> repaired;
  std::vector<Finding> findings = document.result.findings;
  for (unsigned round = 0; round < kMostRounds; ++round) {
    for (const Finding& error : findings)
      if (const std::string file = absolutePath(error.location.file);
          error.rule == rules::kAssemblerRule && error.location.line != 0)
        blankStatement(repaired.try_emplace(file, textOf(file)).first->second, error.location,
                       document.syntax);
    driver::Outcome outcome = assembleWith(document.sources, repaired, {.cursor = cursor});
    if (!outcome.result.kernels.empty() || !outcome.result.failures.empty())
      return std::move(outcome.atCursor);
    findings = std::move(outcome.result.findings);
  }
  return {};
}

bool Documents::keepsCode(const std::vector<std::string>& sources,
                          const std::map<std::string, std::string>& texts) {
  const driver::JobOptions job{.digests = driver::JobOptions::Digests::Code};
  return assembleWith(sources, {}, job).digests == assembleWith(sources, texts, job).digests;
}

bool Documents::allowsUnsafeFixes(const Document& document) {
  // `check` fixes no included file. Each fix there has been proved on its own, for the sources
  // read.
  if (!document.isOwnSource())
    return true;
  std::optional<bool>& known = byPath.at(document.path).allowsUnsafeFixes;
  if (!known) {
    const driver::Outcome fixed = workspace.read(
        {.paths = {document.path}, .jobOptions = {.fixes = driver::JobOptions::Fixes::All}});
    known =
        fixed.result.failures.size() <= document.result.failures.size() && !fixed.hasHarmfulFixes;
  }
  return *known;
}

} // namespace gcnregs::server
