#pragma once

#include "driver/workspace.h"
#include "server/hints.h"

#include <set>

namespace gcnregs::server {

/// A file that is open in the editor.
struct Document {
  lsp::URIForFile uri;
  std::string path;          ///< The file's path, as `absolutePath` returns it.
  std::string received = {}; ///< The text just as the editor has it.
  std::string text = {};     ///< The same text, with LF in place of any bare CR.
  std::int64_t version = 0;
  /// The number of the latest change that the document has yet to be checked for, or 0 if there is
  /// none.
  std::uint64_t staleSince = 0;
  /// The sources on disk that include the document. This is unset until they have been looked for.
  std::optional<std::vector<std::string>> includersOnDisk = {};

  /// The sources that the latest check has read: the document itself, or those that include it.
  std::vector<std::string> sources = {};
  Result result = {};
  std::optional<std::int64_t> checkedVersion = {};
  /// Whether the sources assembled for all of their devices. If not, there may be more
  /// dependencies.
  bool isAssembled = false;
  Syntax syntax = Syntax::Llvm;
  /// The cached answer of `Documents::allowsUnsafeFixes`.
  std::optional<bool> allowsUnsafeFixes = {};
  std::set<std::string> targets = {}; ///< The targets of the latest check that found any.

  // The remaining fields come from the latest text that assembled.
  Hints hints = {};
  std::vector<NamedRegisters> namedRegisters = {};
  std::set<std::string> dependencies = {};

  [[nodiscard]] bool isOwnSource() const { return sources.size() == 1 && sources.front() == path; }
  [[nodiscard]] Lines lines() const { return Lines(text, syntax); }
};

/// The files in which a word means the same symbol, and the sources that those files are a part of.
struct SymbolScope {
  std::set<std::string> files;
  std::set<std::string> sources;
};

/// Each edit of an included file has its includers checked, so only this many are taken from disk.
constexpr size_t kMostIncludersOnDisk = 8;

bool isConfig(const std::string& path);

/// The open files, and the results of their latest checks. An included file is checked as a part of
/// the open sources that include it, or else as a part of the sources on disk.
class Documents {
public:
  explicit Documents(driver::Workspace& workspace) : workspace(workspace) {}

  /// Opens the file if need be, and applies the changes to its text.
  void update(const lsp::URIForFile& uri,
              std::span<const lsp::TextDocumentContentChangeEvent> edits, std::int64_t version);
  void close(const lsp::URIForFile& uri);
  /// Marks as stale the documents that may depend on a file which has changed on disk.
  void noteChangeOnDisk(const std::string& path);
  void markAllStale();

  /// Returns null if the file is not open.
  [[nodiscard]] const Document* find(const lsp::URIForFile& uri) const;
  /// Returns a document that must be checked before requests about `document` can be answered, or
  /// null if there is none. The result may be `document` itself.
  [[nodiscard]] const Document* awaitedBy(const Document& document) const;
  /// Returns the editor's text of an open file, or else the text on disk. The result is empty if
  /// there is neither.
  [[nodiscard]] std::string textOf(const std::string& path) const;
  /// Returns the URI for a path. An open file keeps the editor's URI, since the editor may spell it
  /// in its own way.
  [[nodiscard]] std::string uriOf(const std::string& path) const;
  [[nodiscard]] llvm::json::Value locationOf(const std::string& path, lsp::Range range) const;
  /// The files that are assembled together with the document. The document itself comes first.
  [[nodiscard]] static std::vector<std::string> filesAround(const Document& document);
  [[nodiscard]] SymbolScope scopeOf(const Document& document, llvm::StringRef word) const;

  /// Checks the document at `path`. `progress` may change the documents meanwhile. If that outdates
  /// the check, its result is dropped.
  void check(const std::string& path, const driver::Progress& progress);
  CursorFacts factsAt(const Document& document, Cursor cursor);
  /// Whether `check --unsafe-fixes` would apply all fixes. It leaves out fixes that would do harm
  /// when applied together.
  bool allowsUnsafeFixes(const Document& document);
  /// Whether the sources assemble to the same code if some files get other texts.
  bool keepsCode(const std::vector<std::string>& sources,
                 const std::map<std::string, std::string>& texts);

  std::map<std::string, Document> byPath;

private:
  void markDependents(const std::string& path);
  [[nodiscard]] bool mayDependOn(const Document& document, const std::string& path) const;
  [[nodiscard]] std::vector<std::string> sourcesOf(Document& document) const;
  /// Reads the sources with no rules, and with other texts for some files.
  driver::Outcome assembleWith(std::vector<std::string> sources,
                               const std::map<std::string, std::string>& texts,
                               driver::JobOptions jobOptions);

  driver::Workspace& workspace;
  std::uint64_t changes = 0;
};

} // namespace gcnregs::server
