#pragma once

#include "annotate/annotation.h"
#include "input/elf/source_texts.h"

namespace gcnregs::annotate {

/// Charges a compiled kernel's instructions to the lines of its source. Inlined code is charged to
/// its call, except where the kernel is little more than that one call.
class SourceView {
public:
  SourceView(AnnotatedCode& code, input::DebugInfo& debugInfo, input::SourceTexts& texts);

  /// Whether DWARF has no line for any of the kernel's instructions.
  [[nodiscard]] bool isEmpty() const { return code.annotation.sourceLines.empty(); }
  /// The lines of an instruction, from the innermost inlined one out to the one that it is charged
  /// to.
  std::vector<input::SourcePoint> framesOf(const isa::Instruction& instruction);
  /// The line is 0 for an instruction that the compiler made up.
  input::SourcePoint pointOf(const isa::Instruction& instruction);
  /// Its place among the annotation's source lines, to which it is added if need be.
  unsigned indexOf(input::SourcePoint point);
  /// Adds the lines that fill short gaps, and puts all in order.
  void finish();

  input::DebugInfo& debugInfo;
  input::SourceTexts& texts;

private:
  using Key = std::pair<const input::CompiledFile*, unsigned>;

  void findWrappers();
  void chargeRows();

  AnnotatedCode& code;
  std::vector<Key> wrappers; ///< The calls that are looked into, the outermost first.
  std::map<Key, unsigned> indices;
};

} // namespace gcnregs::annotate
