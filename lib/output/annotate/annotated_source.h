#pragma once

#include "model/annotation.h"
#include "model/syntax.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::output {

struct AnnotationStyle {
  Syntax syntax = Syntax::Llvm;
  bool withMap = false;
  /// The annotated text will replace the source, so line numbers in headers refer to the annotated
  /// text.
  bool isInPlace = false;
  /// Puts no blanks before a comment, because a macro's last argument would include them.
  bool isTight = false;
};

/// Returns the source with the annotations added as comments, replacing any earlier annotations.
/// The line numbers in the rows must refer to `text`.
std::string annotateSource(llvm::StringRef text, std::span<const Annotation> annotations,
                           AnnotationStyle style);

/// The source as it was before it was annotated.
std::string stripAnnotations(llvm::StringRef text);

/// Removes the annotation from one line, which is passed without its line end. Returns nothing if
/// the whole line is an annotation.
std::optional<llvm::StringRef> withoutAnnotation(llvm::StringRef line);

} // namespace gcnregs::output
