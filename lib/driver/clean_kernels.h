#pragma once

// Remembers the kernels in which no rule has found anything, so that a copy of such a kernel is not
// analysed again. A library has many copies, since each source that uses a template gets its own.

#include "analysis/cfg/analysis.h"
#include "driver/job.h"
#include "input/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

namespace gcnregs::driver {

/// A 128-bit hash of everything that the result for a kernel depends on.
using KernelDigest = std::pair<std::uint64_t, std::uint64_t>;

/// Makes the digests of the kernels of one module.
class KernelDigests {
public:
  KernelDigests(const input::Module& module, const Options& options, const JobOptions& jobOptions);

  /// The result is empty if the kernel has to be analysed even if it is a copy.
  [[nodiscard]] std::optional<KernelDigest> of(const Kernel& kernel) const;

private:
  const input::Module& module;
  /// Stands for the options. It is empty if no kernel of the module can have a digest.
  std::string prefix;
};

/// Whether the analysis shows that the kernel would do the same at any address, next to any other
/// code. Only then does its digest cover all that the rules have looked at.
bool isSelfContained(const Kernel& kernel, const analysis::Analysis& analysis);

class CleanKernels {
public:
  [[nodiscard]] bool contains(KernelDigest digest) const { return reports.contains(digest); }
  /// The report of the kernel with this digest, without its name.
  [[nodiscard]] KernelReport reportOf(KernelDigest digest) const;
  void add(KernelDigest digest, KernelReport report);

private:
  /// The reports are kept encoded, which takes a quarter of the memory.
  llvm::DenseMap<KernelDigest, llvm::StringRef> reports;
  llvm::BumpPtrAllocator memory;
};

} // namespace gcnregs::driver
