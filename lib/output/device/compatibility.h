#pragma once

#include "model/package.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// What `compat` says of one package.
struct PackageView {
  std::span<const TargetCode> targets;
  size_t parts = 0;
  bool listsAll = false; ///< No list of kernels or findings is cut short.
  size_t spirvParts = 0; ///< The parts that also have SPIR-V, or only that.
};

/// A row for each target that the package has.
void writeTargets(llvm::raw_ostream& out, const PackageView& package);

/// Writes the answer for one device: yes, no or in part.
void writeVerdict(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer);

/// The values of HSA_OVERRIDE_GFX_VERSION, each with what is known against it.
void writeOverrides(llvm::raw_ostream& out, const PackageView& package,
                    const Compatibility& answer);

/// Says which kernels are missing, or why none of the code loads. It writes nothing for a yes.
void writeReasons(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer);

void writeCompatibilityJson(llvm::raw_ostream& out, const PackageView& package,
                            std::span<const Compatibility> answers);

} // namespace gcnregs::output
