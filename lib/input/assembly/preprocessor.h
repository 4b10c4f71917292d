#pragma once

#include "input/module.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gcnregs::input {

/// Whether it is a `.S` file that the C preprocessor has something to do for. The others can be
/// checked on a machine without one.
bool needsPreprocessor(llvm::StringRef name, llvm::StringRef text, const Options& options);

/// A source after the C preprocessor, and the way back to the files that it was made from.
class Preprocessed {
public:
  /// Refers to `original`. A `processor` defines its macros, as it does for clang. Throws `Error`
  /// if there is no preprocessor, or if it fails.
  Preprocessed(const std::string& name, llvm::StringRef original, const Options& options,
               const Processor* processor);
  /// Takes the output of a preprocessor that was given `original` under the name `givenAs`.
  Preprocessed(const std::string& name, llvm::StringRef original, llvm::StringRef output,
               llvm::StringRef givenAs);

  /// Turns the lines of `text` in a place into those of the user's files.
  void restore(Place& place) const;
  /// The line of the source itself that leads to a line of `text`.
  [[nodiscard]] unsigned lineInMainFile(unsigned line) const;

  std::string text;
  std::vector<SourceText> files; ///< The source, and then what it includes.

private:
  struct Origin {
    unsigned file = 0;
    unsigned line = 0;
    std::optional<unsigned> includer = {}; ///< An index into `includes`.
  };

  void readOutput(llvm::StringRef output, llvm::StringRef givenAs);
  unsigned addFile(const std::string& name);
  [[nodiscard]] Location locationOf(const Origin& origin) const;
  /// Returns whether the word there stands in the user's file too.
  bool restore(Location& location) const;

  std::vector<Origin> origins; ///< Of each line of `text`.
  std::vector<Origin> includes;
  std::vector<llvm::SmallVector<llvm::StringRef, 0>> lines; ///< Of each file.
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> buffers;
};

} // namespace gcnregs::input
