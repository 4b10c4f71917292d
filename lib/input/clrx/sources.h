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

/// Where a statement was written, and what brought it to be assembled.
struct Origin {
  unsigned file = 0;
  unsigned line = 0; ///< 0 for no place.
  unsigned column = 0;
  const Context* context = nullptr;
};

struct Context {
  using Kind = Note::Kind;

  Kind kind = Kind::Include;
  Origin call;
  std::string name = {}; ///< Of the macro or the repeating directive.
  std::uint64_t round = 0;
};

/// With no comment in it, and its continuation lines joined.
struct Statement {
  std::string text;
  Origin origin;
};

/// This stands among the statements for a comment that speaks to gcnregs. No other has a # first.
constexpr llvm::StringRef kCommentStatement = "#";

/// The files of one source, and the way from a statement back to them.
class Sources {
public:
  Sources(const std::string& name, llvm::StringRef text, const Options& options);

  /// Throws `Error` if no folder has it.
  unsigned open(const std::string& name);
  /// Throws `Error` if the file is damaged, or has a comment that does not end where it seems to.
  std::vector<Statement> statementsOf(unsigned file);
  void noteReached(Origin comment) { comments[{comment.file, comment.line}] = true; }
  [[nodiscard]] SkippedComments skippedComments() const;
  const Context* keep(Context context) { return &contexts.emplace_back(std::move(context)); }

  [[nodiscard]] Place placeOf(Origin origin) const;
  /// The outermost macro call or include. The lines of a repetition stand for themselves.
  static unsigned lineInMainFile(Origin origin);

  std::vector<SourceText> texts;

private:
  unsigned add(const std::string& name, llvm::StringRef text);
  [[nodiscard]] Location locationOf(Origin origin) const;

  std::vector<std::string> folders;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<llvm::SmallVector<llvm::StringRef, 0>> lines; ///< By file.
  std::deque<Context> contexts;
  /// Whether a comment was reached, by its file and line.
  std::map<std::pair<unsigned, unsigned>, bool> comments;
};

} // namespace gcnregs::input::clrx
