#pragma once

// Remembers the kernels in which no rule has found anything, so that a copy of such a kernel is not
// analysed again. A library has many copies, since each source that uses a template gets its own.
// It also has the same code for processors that are siblings (see device/siblings.h). Such a copy
// is analysed, but skips the rules for which siblings agree.

#include "analysis/cfg/analysis.h"
#include "driver/job.h"
#include "input/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

namespace gcnregs::driver {

using Digest = std::pair<std::uint64_t, std::uint64_t>; ///< A hash of 128 bits.

struct KernelDigests {
  Digest ofCopies;   ///< It covers everything that the result for the kernel depends on.
  Digest ofSiblings; ///< It leaves out what the rules with `Siblings::Agree` do not read.
};

/// Makes the digests of the kernels of one module.
class Digester {
public:
  Digester(const input::Module& module, const Options& options, const JobOptions& jobOptions);

  /// The result is empty if the kernel has to be analysed even if it is a copy.
  [[nodiscard]] std::optional<KernelDigests> digestsOf(const Kernel& kernel) const;

private:
  const input::Module& module;
  /// The digest of the options. It is empty if no kernel of the module can have digests.
  std::optional<Digest> ofOptions;
};

/// Adds to a kernel's digests what only its analysis shows. The result is empty unless the kernel
/// would do the same at any address, next to any other code. Only then do the digests cover all
/// that the rules look at.
std::optional<KernelDigests> completed(KernelDigests digests, const Kernel& kernel,
                                       const analysis::Analysis& analysis);

class CleanKernels {
public:
  [[nodiscard]] bool contains(Digest digest) const { return reports.contains(digest); }
  /// The report of the kernel with this digest, without its name.
  [[nodiscard]] KernelReport reportOf(Digest digest) const;
  /// The digests have to be `completed`.
  void add(const KernelDigests& digests, KernelReport report);

private:
  /// The encoded report of each kernel, under both of its digests.
  llvm::DenseMap<Digest, llvm::StringRef> reports;
  llvm::BumpPtrAllocator memory;
};

} // namespace gcnregs::driver
