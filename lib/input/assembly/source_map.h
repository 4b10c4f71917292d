#pragma once

#include "input/module.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/SourceMgr.h>

#include <map>
#include <set>

namespace gcnregs::input {

/// A place in the text that the assembler read. Buffers are numbered in the order in which they
/// are opened or expanded, so a position holds in every run over the same source.
struct Position {
  unsigned buffer = 0; ///< The number of the buffer, or 0 if the position is unset.
  unsigned offset = 0;

  explicit operator bool() const { return buffer != 0; }
  auto operator<=>(const Position&) const = default;
};

/// Where the text of a buffer came from, if a macro or a repetition made it.
struct Expansion {
  Position call;
  Position body;         ///< The start of the macro's body. Unset for a repetition.
  std::string macroName; ///< The macro's name, or for a repetition the name of its directive.
};

/// Owns the buffers of one run of the assembler, and maps positions in them to the user's files.
class SourceMap {
public:
  SourceMap();

  llvm::SourceMgr& manager() { return *sources; }

  Position positionOf(const char* pointer);
  Position positionOf(llvm::SMLoc loc) { return positionOf(loc.getPointer()); }

  /// Returns the text from the position to the end of its buffer.
  [[nodiscard]] llvm::StringRef textFrom(Position position) const;
  /// The line around the position, as the assembler saw it.
  [[nodiscard]] llvm::StringRef lineAt(Position position) const;
  /// Returns the text of the position's buffer up to the start of the position's line.
  [[nodiscard]] llvm::StringRef textBeforeLine(Position position) const;

  [[nodiscard]] bool isExpanded(unsigned buffer) const;
  /// Returns each file that was read once, starting with the main file.
  [[nodiscard]] std::vector<SourceText> files() const;

  /// Returns the innermost macro or repetition buffer that contains a position, directly or through
  /// includes. Returns 0 if there is none.
  unsigned enclosingExpansion(Position position);

  /// Returns the place in the user's files that a position comes from. A position in a macro or a
  /// repetition can be mapped only if `expansions` has an entry for its buffer.
  Place placeOf(Position position);
  /// Returns the line of the main file that leads to the position, which is the outermost macro
  /// call or include. A line in the body of a repetition maps to itself, not to the directive.
  unsigned lineInMainFile(Position position);

  /// The origin of each expanded buffer, by buffer number. Only traced buffers have an entry.
  std::map<unsigned, Expansion> expansions;

private:
  /// Maps the lines of a buffer to the main file. They cycle through `period` lines, starting at
  /// line `first`.
  struct MainLines {
    unsigned first = 0;
    unsigned period = 0; ///< If this is 0, every line of the buffer maps to `first`.
  };

  MainLines mainLinesOf(unsigned buffer);
  /// The `.include` that a buffer was opened by.
  Position includerOf(unsigned buffer);
  /// The position in a file that an expanded position was copied from.
  Position writtenAt(Position position);
  std::pair<Position, unsigned> repeatedBody(const Expansion& expansion);
  [[nodiscard]] unsigned lineIndex(Position position) const;
  Location locationOf(Position position);
  Note noteFor(Position inside, const Expansion& expansion);

  std::unique_ptr<llvm::SourceMgr> sources;
  std::map<const char*, unsigned> buffersByStart;
  unsigned lastHit = 0;
  std::map<unsigned, MainLines> mainLines;
  /// Caches the results of `repeatedBody`, by the position of the repetition's directive.
  std::map<Position, std::pair<Position, unsigned>> repeatedBodies;
};

} // namespace gcnregs::input
