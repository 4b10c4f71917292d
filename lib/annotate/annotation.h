#pragma once

#include "analysis/cfg/analysis.h"
#include "analysis/liveness/spills.h"
#include "annotate/name_moves.h"
#include "model/annotation.h"

#include <llvm/ADT/DenseMap.h>

namespace gcnregs::annotate {

/// An annotation, with the code behind it.
struct AnnotatedCode {
  Annotation annotation;
  std::vector<Site> sites; ///< The instruction of each row.
  Peak peak;
  std::map<const Function*, std::vector<analysis::SpillSite>> spills;
  llvm::DenseMap<Offset, unsigned> rows; ///< Maps the offset of an instruction to its row.
};

/// Builds a kernel's annotation, with a row for each instruction. The kernel's report, and the
/// fields that only a reader can fill, such as lines, are left empty. With `abridges`, a callee
/// that an earlier kernel has listed with the same figures gets only the rows that the header
/// refers to.
AnnotatedCode annotationOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble,
                           bool abridges);

/// Builds an abridged annotation with only the live counts and LDS uses of the rows, the peak's row
/// and the headroom. An editor needs these after each keystroke.
AnnotatedCode figuresOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble);

} // namespace gcnregs::annotate
