#pragma once

#include "input/module.h"

#include <llvm/Support/MemoryBuffer.h>

#include <deque>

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
  enum class Kind : std::uint8_t { Macro, Round, Include };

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

/// The files of one source, and the way from a statement back to them.
class Sources {
public:
  Sources(const std::string& name, llvm::StringRef text,
          std::vector<std::string> includeDirectories);

  /// Throws `Error` if no folder has it.
  unsigned open(const std::string& name);
  /// Throws `Error` for a block comment that does not end.
  [[nodiscard]] std::vector<Statement> statementsOf(unsigned file) const;
  const Context* keep(Context context) { return &contexts.emplace_back(std::move(context)); }

  [[nodiscard]] Place placeOf(Origin origin) const;
  /// The outermost macro call or include. The lines of a repetition stand for themselves.
  static unsigned lineInMainFile(Origin origin);

  std::vector<SourceText> texts;

private:
  unsigned add(const std::string& name, llvm::StringRef text);
  [[nodiscard]] Location locationOf(Origin origin) const;

  std::vector<std::string> folders;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<llvm::SmallVector<llvm::StringRef, 0>> lines; ///< By file.
  std::deque<Context> contexts;
};

} // namespace gcnregs::input::clrx
