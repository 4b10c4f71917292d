#pragma once

#include "model/annotation.h"
#include "model/syntax.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace gcnregs::output {

/// The source with the annotations as comments, in place of any that it has. The rows' lines are
/// those of `text`.
std::string annotateSource(llvm::StringRef text, Syntax syntax,
                           std::span<const Annotation> annotations, bool withMap);

/// The source as it was before it was annotated.
std::string stripAnnotations(llvm::StringRef text);

/// One line of it, without its line end. Nothing if the whole line is an annotation.
std::optional<llvm::StringRef> withoutAnnotation(llvm::StringRef line);

} // namespace gcnregs::output
