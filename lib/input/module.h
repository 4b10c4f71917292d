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
  /// The macro calls and includes that lead to the location, innermost first.
  std::vector<Note> context;
  /// Whether the queried field is written at the location, rather than left to its default.
  bool isSetting = false;
  std::optional<Location> source = {}; ///< This has the same meaning as `Finding::source`.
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

/// The kernels of one code object, read from any format, with the means to locate their code in the
/// input. A module cannot be copied or moved, because its kernels point into it.
class Module {
public:
  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  virtual ~Module() = default;

  /// Returns the place of each query. All queries are answered in one call, because locating them
  /// in a source may need a second run of the assembler. By default, an instruction is identified
  /// by its offset and its disassembly.
  virtual std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool& decoders);

  /// Returns the line that produced each instruction. For a source, this is a line of the main
  /// file: the outermost macro call or include. For a binary, it is the file and line that DWARF
  /// gives.
  virtual std::vector<Location> linesOf(std::span<const Offset> offsets) {
    return std::vector<Location>(offsets.size());
  }

  /// Returns the module's DWARF, or null if no compiler has recorded source lines in the module.
  virtual DebugInfo* debugInfo() { return nullptr; }

  /// Whether `debugInfo` would return anything. Unlike `debugInfo`, this does not open the DWARF.
  [[nodiscard]] virtual bool hasDebugInfo() const { return false; }

  /// The labels that the author wrote in the code, as far as the input has kept them.
  [[nodiscard]] virtual std::multimap<Offset, std::string> labels() const { return {}; }

  /// Returns the bytes that a source assembles to.
  [[nodiscard]] virtual Bytes contents() const { return code.bytes; }

  /// Where each statement of a source starts in the code, in order. Alignment and data count too.
  [[nodiscard]] virtual std::vector<Offset> statementStarts() const { return {}; }
  /// Whether the statement at this place in the code is a kernel's header or descriptor.
  [[nodiscard]] virtual bool isDescriptorAt(Offset offset) const;
  /// The bytes that a source puts outside its code, apart from descriptors and metadata.
  [[nodiscard]] virtual std::string constantData() const { return ""; }

  /// Assembles a source again, for the same target, with some edits applied. The result is null if
  /// the edited source does not assemble. Fixes and advice are tried out in this way before the
  /// user sees them.
  std::function<std::shared_ptr<Module>(std::span<const Edit>)> withEdits;

  std::optional<Syntax> syntax; ///< This is set only if the module was read from text.
  /// For a source, the main file followed by all the files that it includes.
  std::vector<SourceText> texts;
  /// The index in `texts` of the one file that fixes may change. It is the source itself, unless an
  /// editor has an included file open.
  size_t editedText = 0;
  Code code;
  std::vector<Kernel> kernels;
  /// The other functions and exported labels of the code, in order, as kernels with no descriptor.
  /// A function that no kernel reaches is checked on its own.
  std::vector<Kernel> functions;
  /// A message for each part that could not be read. The rest of the module is still valid.
  std::vector<std::string> problems;
  std::vector<std::string> assumptions;
};

/// Names an instruction by its function and its distance from that function's start.
Location codeLocation(const Code& code, Offset offset);

} // namespace gcnregs::input
