#include "server/documents.h"

#include "gcnregs/error.h"
#include "input/format.h"
#include "rules/registry.h"
#include "support/files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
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
    document.hasKernels = !result.kernels.empty();
    document.hints = Hints(outcome.annotations, Lines(document.text));
    document.dependencies.clear();
  }
  // A source that does not assemble tells what it includes only by the places of its errors.
  for (const Finding& finding : result.findings) {
    outcome.dependencies.push_back(finding.location.file);
    for (const Note& note : finding.notes)
      outcome.dependencies.push_back(note.location.file);
  }
  for (const std::string& path : outcome.dependencies)
    document.dependencies.insert(absolutePath(path));
}

} // namespace

bool isConfig(const std::string& path) { return path.ends_with(".yaml") || path.ends_with(".yml"); }

void Documents::update(const lsp::URIForFile& uri, std::string text, std::int64_t version) {
  const std::string path = absolutePath(uri.file().str());
  Document& document = byPath.try_emplace(path, Document{uri, path}).first->second;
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

// A file with kernels of its own is seldom included. Without that guess, a source that hangs would
// be checked again at each key that is typed in another.
bool Documents::mayDependOn(const Document& source, const std::string& path) const {
  if (!input::hasSourceExtension(source.path))
    return false;
  const auto other = byPath.find(path);
  return source.path == path || source.dependencies.contains(path) || isConfig(path) ||
         (!source.isAssembled && (other == byPath.end() || !other->second.hasKernels));
}

void Documents::markDependents(const std::string& path) {
  for (Document& source : llvm::make_second_range(byPath))
    if (mayDependOn(source, path))
      source.staleSince = ++changes;
}

void Documents::markAllStale() {
  for (auto& [path, document] : byPath)
    if (input::hasSourceExtension(path))
      document.staleSince = ++changes;
}

const Document* Documents::find(const lsp::URIForFile& uri) const {
  const auto found = byPath.find(absolutePath(uri.file().str()));
  return found == byPath.end() ? nullptr : &found->second;
}

const Document& Documents::sourceOf(const Document& document) const {
  const Document* outermost = &document;
  for (const auto& [path, source] : byPath)
    if (source.dependencies.contains(outermost->path) && !outermost->dependencies.contains(path))
      outermost = &source;
  return *outermost;
}

const Document* Documents::awaitedBy(const Document& document) const {
  if (document.staleSince != 0)
    return &document;
  // A source that has failed may hang again, so only what it is known to include waits for it.
  for (const Document& source : llvm::make_second_range(byPath))
    if (source.staleSince != 0 && mayDependOn(source, document.path) &&
        (source.result.failures.empty() || source.dependencies.contains(document.path)))
      return &source;
  return nullptr;
}

std::string Documents::textOf(const std::string& path) const {
  if (const auto open = byPath.find(absolutePath(path)); open != byPath.end())
    return open->second.text;
  if (!llvm::sys::fs::is_regular_file(path))
    return "";
  // A file that is mapped, and then cut short by an editor, would end the server.
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                /*RequiresNullTerminator=*/true,
                                                /*IsVolatile=*/true);
  return file ? (*file)->getBuffer().str() : "";
}

llvm::json::Value Documents::locationOf(const std::string& path, lsp::Range range) const {
  const auto open = byPath.find(absolutePath(path));
  const lsp::URIForFile uri = open != byPath.end()
                                  ? open->second.uri
                                  : llvm::cantFail(lsp::URIForFile::fromFile(absolutePath(path)));
  return llvm::json::Object{{"uri", ownedUri(uri)}, {"range", range}};
}

void Documents::check(const std::string& path, const driver::Progress& progress) {
  const std::uint64_t change = byPath.at(path).staleSince;
  driver::Outcome outcome;
  try {
    driver::Baselines baselines(driver::Baselines::Use::Filter);
    // An editor sends any assembly, so a source that is for a CPU is passed over as in a folder.
    outcome = workspace.read(
        {.paths = {path},
         .jobOptions = {.annotations = true, .onlyFigures = true, .dependencies = true},
         .excludesNamedFiles = true,
         .allowsHostOnlyFiles = true,
         .allowsNoKernel = true,
         .baselines = &baselines,
         .progress = progress});
  } catch (const Error& error) {
    outcome.result.failures.push_back({path, "", error.what()});
  }
  if (const auto open = byPath.find(path);
      open != byPath.end() && open->second.staleSince == change)
    takeOutcome(open->second, std::move(outcome));
}

CursorFacts Documents::factsAt(const Document& document, Cursor cursor) {
  const Document& source = sourceOf(document);
  if (source.result.kernels.empty())
    return {};
  cursor.file = document.path;
  Options& options = workspace.settings.options;
  const llvm::SaveAndRestore levels(options.levels);
  const llvm::SaveAndRestore liveness(options.measureLiveness, false);
  driver::keepOnlyMeasuringRules(options);
  return workspace.read({.paths = {source.path}, .jobOptions = {.cursor = std::move(cursor)}})
      .atCursor;
}

bool Documents::allowsUnsafeFixes(const Document& source) {
  std::optional<bool>& known = byPath.at(source.path).allowsUnsafeFixes;
  if (!known) {
    const driver::Outcome fixed = workspace.read(
        {.paths = {source.path}, .jobOptions = {.fixes = driver::JobOptions::Fixes::All}});
    known = fixed.result.failures.size() <= source.result.failures.size() && !fixed.hasHarmfulFixes;
  }
  return *known;
}

} // namespace gcnregs::server
