#pragma once

#include "gcnregs/options.h"
#include "input/module.h"
#include "input/skipped_comments.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <deque>
#include <map>

namespace gcnregs::input::clrx {

struct Context;

/// Where a statement was written, and which macro calls, repetitions and includes led to it.
struct Origin {
  unsigned file = 0;
  unsigned line = 0; ///< The line number, or 0 if the origin is unset.
  unsigned column = 0;
  const Context* context = nullptr;
};

struct Context {
  using Kind = Note::Kind;

  Kind kind = Kind::Include;
  Origin call;
  std::string name = {}; ///< The name of the macro, or of the repetition's directive.
  std::uint64_t round = 0;
};

/// One statement of a source, with its comments removed and its continuation lines joined.
struct Statement {
  std::string text;
  Origin origin;
};

/// The text of a placeholder statement that marks a comment for gcnregs. No real statement starts
/// with `#`.
constexpr llvm::StringRef kCommentStatement = "#";

/// Owns the files of one source, and maps the origins of statements to places in those files.
class Sources {
public:
  Sources(const std::string& name, llvm::StringRef text, const Options& options);

  /// Opens an included file and returns its index in `texts`. Throws `Error` if none of the include
  /// folders has the file.
  unsigned open(const std::string& name);
  /// Splits a file into statements. Throws `Error` if the file is damaged, if a block comment does
  /// not end, or if a line comment runs on past a bare CR.
  std::vector<Statement> statementsOf(unsigned file);
  void noteReached(Origin comment) { comments[{comment.file, comment.line}] = true; }
  [[nodiscard]] SkippedComments skippedComments() const;
  const Context* keep(Context context) { return &contexts.emplace_back(std::move(context)); }

  [[nodiscard]] Place placeOf(Origin origin) const;
  /// Returns the line of the main file that leads to the origin, which is the outermost macro call
  /// or include. A line in the body of a repetition maps to itself, not to the directive.
  static unsigned lineInMainFile(Origin origin);

  std::vector<SourceText> texts;

private:
  unsigned add(const std::string& name, llvm::StringRef text);
  [[nodiscard]] Location locationOf(Origin origin) const;

  std::vector<std::string> folders;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  /// The lines of each element of `texts`.
  std::vector<llvm::SmallVector<llvm::StringRef, 0>> lines;
  std::deque<Context> contexts;
  /// Whether the assembler reached each comment for gcnregs. The key is the file and the line.
  std::map<std::pair<unsigned, unsigned>, bool> comments;
};

} // namespace gcnregs::input::clrx
