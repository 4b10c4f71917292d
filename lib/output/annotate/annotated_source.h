#pragma once

#include "model/annotation.h"
#include "model/syntax.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::output {

struct AnnotationStyle {
  Syntax syntax = Syntax::Llvm;
  bool withMap = false;
  bool isInPlace = false; ///< The result takes the place of the text, so headers name its lines.
  /// No blank stands before a comment. A macro's last argument would take such blanks in.
  bool isTight = false;
};

/// The source with the annotations as comments, in place of any that it has. The rows' lines are
/// those of `text`.
std::string annotateSource(llvm::StringRef text, std::span<const Annotation> annotations,
                           AnnotationStyle style);

/// The source as it was before it was annotated.
std::string stripAnnotations(llvm::StringRef text);

/// One line of it, without its line end. Nothing if the whole line is an annotation.
std::optional<llvm::StringRef> withoutAnnotation(llvm::StringRef line);

} // namespace gcnregs::output
