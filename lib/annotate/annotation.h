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
  std::vector<Site> sites; ///< For each row.
  Peak peak;
  std::map<const Function*, std::vector<analysis::SpillSite>> spills;
  llvm::DenseMap<Offset, unsigned> rows; ///< By the offset of their instruction.
};

/// There is a row for each instruction. What only a reader knows of it is left empty, as is the
/// report. With `abridges`, a callee that an earlier kernel has listed with the same figures has
/// only the rows that the header refers to.
AnnotatedCode annotationOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble,
                           bool abridges);

/// An abridged annotation with only the live registers of its rows, its peak's row and its
/// headroom, for an editor that wants them at each key.
AnnotatedCode figuresOf(const Kernel& kernel, const Analysis& analysis, Reassembler reassemble);

} // namespace gcnregs::annotate
