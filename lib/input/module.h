#pragma once

#include "gcnregs/model/finding.h"
#include "gcnregs/options.h"
#include "isa/decoder.h"
#include "model/kernel.h"

#include <llvm/ADT/StringRef.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace gcnregs::input {

constexpr size_t kLongestQuotedLine = 400;

/// Something in a kernel whose location is wanted.
struct Query {
  const Kernel* kernel = nullptr;
  Anchor anchor;
};

struct Place {
  Location location;
  std::vector<Note> context; ///< The macro calls and includes that lead there, innermost first.
  bool isSetting = false;    ///< The asked-for field is written right there, and not left out.
  std::optional<Location> source = {}; ///< As in `Finding`.
  /// The line that a compiler made the instruction from, and then each call that it was inlined at.
  std::vector<Note> compiledFrom = {};

  /// Whether the place is in a macro or a repetition, so that its text may be used more than once.
  [[nodiscard]] bool isExpanded() const {
    return std::ranges::any_of(context,
                               [](const Note& step) { return step.kind != Note::Kind::Include; });
  }
};

/// A file that the reader opened.
struct SourceText {
  std::string name;
  llvm::StringRef text;
};

class DebugInfo;

/// The kernels of one code object, from whichever format, and the way back to the input.
/// Kernels point into their module, so it does not move.
class Module {
public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// Answers all queries at once, because for a source that may take a second assembly.
  /// Unless a reader knows better, an instruction is given by its offset and its disassembly.
  virtual std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool& decoders);

  /// For each instruction, the line that makes it. In a source that is a line of the file itself:
  /// the outermost macro call or include. In a binary it is what DWARF says, with the file.
  virtual std::vector<Location> linesOf(std::span<const Offset> offsets) {
    return std::vector<Location>(offsets.size());
  }

  /// Null unless a compiler has left the lines of its own source in it.
  virtual DebugInfo* debugInfo() { return nullptr; }

  /// Whether `debugInfo` would return anything. This question costs no time.
  [[nodiscard]] virtual bool hasDebugInfo() const { return false; }

  /// The labels that the author wrote in the code, as far as the input has kept them.
  [[nodiscard]] virtual std::multimap<Offset, std::string> labels() const { return {}; }

  /// What a source assembles to.
  [[nodiscard]] virtual Bytes contents() const { return code.bytes; }

  /// Where each statement of a source starts in the code, in order. Alignment and data count too.
  [[nodiscard]] virtual std::vector<Offset> statementStarts() const { return {}; }
  /// Whether the statement at this place in the code is a kernel's header or descriptor.
  [[nodiscard]] virtual bool isDescriptorAt(Offset offset) const;
  /// The bytes that a source puts outside its code, apart from descriptors and metadata.
  [[nodiscard]] virtual std::string constantData() const { return ""; }

  /// Assembles a source again, for the same target, as it would be after some edits. It gives null
  /// if that fails. This is how fixes and advice are tried out before the user sees them.
  std::function<std::shared_ptr<Module>(std::span<const Edit>)> withEdits;

  std::optional<Syntax> syntax;  ///< If it is a source.
  std::vector<SourceText> texts; ///< Of a source: itself, and then all that it includes.
  /// The index in `texts` of the one file that fixes may change. It is the source itself, unless an
  /// editor has an included file open.
  size_t editedText = 0;
  Code code;
  std::vector<Kernel> kernels;
  /// The other functions and exported labels of the code, in order, as kernels with no descriptor.
  /// Those that no kernel reaches are checked alone.
  std::vector<Kernel> functions;
  std::vector<std::string> problems; ///< Parts that could not be read; the rest is sound.
  std::vector<std::string> assumptions;
};

/// Names an instruction by its function and its distance from that function's start.
Location codeLocation(const Code& code, Offset offset);

} // namespace gcnregs::input
