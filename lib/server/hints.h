#pragma once

#include "model/annotation.h"
#include "server/text.h"

#include <span>

namespace gcnregs::server {

/// The inlay hints and code lenses that an editor shows in a source. They move with the source's
/// edits, so a text that does not assemble keeps the figures of the latest text that did.
class Hints {
public:
  Hints() = default;
  /// In an included file, a kernel gets a lens only if its label stands there.
  Hints(std::span<const Annotation> annotations, const Lines& lines, bool isSource);

  void follow(const LineMap& map);

  /// Writes the inlay hints, which show the live registers at the end of each line. They are
  /// streamed because there are thousands, and each `json::Object` would be a hash table.
  void writeInlays(const Lines& lines, lsp::Range range, llvm::json::OStream& json) const;
  /// Returns a code lens for each kernel, with its register counts, its waves, and what it takes to
  /// reach more waves.
  [[nodiscard]] llvm::json::Array lenses() const;

private:
  using ByLine = std::vector<std::pair<size_t, std::string>>;

  ByLine labels;
  ByLine titles;
};

} // namespace gcnregs::server
