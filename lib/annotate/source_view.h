#pragma once

#include "annotate/annotation.h"
#include "input/elf/source_texts.h"

namespace gcnregs::annotate {

/// Charges a compiled kernel's instructions to the lines of its source. Inlined code is charged to
/// the line of its call, unless that one call makes up nearly all of the kernel.
class SourceView {
public:
  SourceView(AnnotatedCode& code, input::DebugInfo& debugInfo, input::SourceTexts& texts);

  /// Whether DWARF has no line for any of the kernel's instructions.
  [[nodiscard]] bool isEmpty() const { return code.annotation.sourceLines.empty(); }
  /// Returns an instruction's source lines, from the innermost inlined line out to the line that
  /// the instruction is charged to.
  std::vector<input::SourcePoint> framesOf(const isa::Instruction& instruction);
  /// Returns the line that an instruction is charged to. The line is 0 if the compiler attributed
  /// the instruction to no line.
  input::SourcePoint pointOf(const isa::Instruction& instruction);
  /// Returns the index of a line in `Annotation::sourceLines`, and adds the line if it is not there
  /// yet.
  unsigned indexOf(input::SourcePoint point);
  /// Adds the source lines that fill short gaps between listed lines, and sorts the list.
  void finish();

  input::DebugInfo& debugInfo;
  input::SourceTexts& texts;

private:
  using Key = std::pair<const input::CompiledFile*, unsigned>;

  void findWrappers();
  void chargeRows();

  AnnotatedCode& code;
  /// The inlined calls that make up nearly all of the kernel, outermost first. Code is charged to
  /// the lines inside them.
  std::vector<Key> wrappers;
  std::map<Key, unsigned> indices;
};

} // namespace gcnregs::annotate
