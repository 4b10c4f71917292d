#pragma once

#include "analysis/analysis.h"
#include "model/kernel.h"

#include <string>
#include <vector>

namespace gcnregs::rules {

struct Remark {
  Anchor anchor;
  std::string message;
};

/// A finding before it has been located. Its message continues "kernel 'name' ".
struct Draft {
  Anchor anchor;
  std::string message;
  std::vector<Remark> notes = {};
};

using Drafts = std::vector<Draft>;

/// What a rule looks at.
struct Subject {
  const Kernel& kernel;
  const analysis::Analysis& analysis;
};

// vector_registers.cpp
Drafts vgprOverflow(const Subject& subject);
Drafts agprOverflow(const Subject& subject);
Drafts agprOverlap(const Subject& subject);
Drafts undeclaredVectorRegisters(const Subject& subject);

// scalar_registers.cpp
Drafts sgprOverflow(const Subject& subject);
Drafts undeclaredScalarRegisters(const Subject& subject);

// device_limits.cpp
Drafts deviceLimit(const Subject& subject);

// workgroups.cpp
Drafts launchLimit(const Subject& subject);
Drafts oversizedWorkgroup(const Subject& subject);
Drafts overDeclared(const Subject& subject);

// metadata.cpp
Drafts metadataMismatch(const Subject& subject);
Drafts staleCount(const Subject& subject);

// control_flow.cpp
Drafts incompleteAnalysis(const Subject& subject);
Drafts missingEndpgm(const Subject& subject);
Drafts waveSizeMismatch(const Subject& subject);

// memory.cpp
Drafts kernargOverrun(const Subject& subject);
Drafts scratchDisabled(const Subject& subject);

// unset_registers.cpp
Drafts uninitializedRead(const Subject& subject);
Drafts maybeUninitialized(const Subject& subject);

} // namespace gcnregs::rules
