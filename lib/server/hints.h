#pragma once

#include "model/annotation.h"
#include "server/text.h"

#include <span>

namespace gcnregs::server {

/// What an editor shows between the lines of a source. They follow its edits, so that a text which
/// does not assemble keeps the figures of the latest one that did.
class Hints {
public:
  Hints() = default;
  /// In an included file, a kernel gets a lens only if its label stands there.
  Hints(std::span<const Annotation> annotations, const Lines& lines, bool isSource);

  void follow(const LineMap& map);

  /// The live registers at the end of each line. They are streamed, since there are thousands,
  /// and each `json::Object` is a hash table.
  void writeInlays(const Lines& lines, lsp::Range range, llvm::json::OStream& json) const;
  /// A line above each kernel, with its counts, its waves and the next step.
  [[nodiscard]] llvm::json::Array lenses() const;

private:
  using ByLine = std::vector<std::pair<size_t, std::string>>;

  ByLine labels;
  ByLine titles;
};

} // namespace gcnregs::server
