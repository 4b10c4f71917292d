#pragma once

#include "input/module.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gcnregs::input {

/// Whether the source is a `.S` file in which the C preprocessor has something to do. All other
/// sources can be checked on a machine that has no preprocessor.
bool needsPreprocessor(llvm::StringRef name, llvm::StringRef text, const Options& options);

/// A source after the C preprocessor, and the way back to the files that it was made from.
class Preprocessed {
public:
  /// Runs the preprocessor on `original`, which must outlive this object. If `processor` is given,
  /// its macros are defined as clang defines them. Throws `Error` if there is no preprocessor, or
  /// if the preprocessor fails.
  Preprocessed(const std::string& name, llvm::StringRef original, const Options& options,
               const Processor* processor);
  /// Takes the output of a preprocessor that was given `original` under the name `givenAs`.
  Preprocessed(const std::string& name, llvm::StringRef original, llvm::StringRef output,
               llvm::StringRef givenAs);

  /// Changes the locations in `place` from lines of `text` to lines of the user's files.
  void restore(Place& place) const;
  /// Returns the line of the main file that produced a line of `text`, directly or by an #include.
  [[nodiscard]] unsigned lineInMainFile(unsigned line) const;

  std::string text;
  std::vector<SourceText> files; ///< The main file, followed by the files that it includes.

private:
  struct Origin {
    unsigned file = 0;
    unsigned line = 0;
    std::optional<unsigned> includer = {}; ///< An index into `includes`.
  };

  void readOutput(llvm::StringRef output, llvm::StringRef givenAs);
  unsigned addFile(const std::string& name);
  [[nodiscard]] Location locationOf(const Origin& origin) const;
  /// Changes a location in `text` to one in the user's files. Returns whether the user's file has
  /// the same word at that location, which a macro may have changed.
  bool restore(Location& location) const;

  std::vector<Origin> origins; ///< The origin of each line of `text`.
  std::vector<Origin> includes;
  /// The lines of each element of `files`.
  std::vector<llvm::SmallVector<llvm::StringRef, 0>> lines;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
};

} // namespace gcnregs::input
