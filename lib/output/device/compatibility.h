#pragma once

#include "model/package.h"

#include <llvm/Support/raw_ostream.h>

#include <span>

namespace gcnregs::output {

/// The facts about a package that `compat` shows, whatever the device.
struct PackageView {
  std::span<const TargetCode> targets;
  size_t parts = 0;
  bool listsAll = false; ///< If set, no list of kernels or findings is cut short.
  size_t spirvParts = 0; ///< The number of parts that have SPIR-V, with or without machine code.
};

/// Writes a table with a row for each target that the package has code for.
void writeTargets(llvm::raw_ostream& out, const PackageView& package);

/// Writes the answer for one device: yes, no or in part.
void writeVerdict(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer);

/// Lists the values of HSA_OVERRIDE_GFX_VERSION that would load more code, each with the findings
/// that speak against it.
void writeOverrides(llvm::raw_ostream& out, const PackageView& package,
                    const Compatibility& answer);

/// Says which kernels are missing, or why none of the code loads. Writes nothing if the whole
/// package loads.
void writeReasons(llvm::raw_ostream& out, const PackageView& package, const Compatibility& answer);

void writeCompatibilityJson(llvm::raw_ostream& out, const PackageView& package,
                            std::span<const Compatibility> answers);

} // namespace gcnregs::output
