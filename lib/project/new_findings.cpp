// Finds the findings that are new in a build. Lines, offsets and registers all shift from one build
// to the next, so a finding is identified by its rule and its cause alone. A finding is new if the
// kernel has more such findings than before, or if the finding has become an error or has more
// places.

#include "project/new_findings.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::project {
namespace {

/// Whether a finding belongs to the kernel's file, which matters because kernels in several files
/// may share a name. A finding in an included file leads to its source through its notes.
bool liesInFileOf(const Finding& finding, const KernelReport& kernel) {
  auto isThere = [&](const Location& place) {
    return place.file == kernel.file && place.member == kernel.member;
  };
  return isThere(finding.location) || std::ranges::any_of(finding.notes, isThere, &Note::location);
}

} // namespace

FindingsByKernel::FindingsByKernel(const Result& result) {
  if (result.findings.empty())
    return;
  for (const KernelReport& kernel : result.kernels)
    inKernels.try_emplace({kernel.name, kernel.target});
  for (const Finding& finding : result.findings) {
    if (finding.kernel.empty())
      continue;
    for (const std::string& target :
         finding.targets.empty() ? std::vector{finding.target} : finding.targets) {
      const NameAndTarget key{finding.kernel, target};
      (inKernels.contains(key) ? inKernels : outsideKernels)[key].push_back(&finding);
    }
  }
}

Findings FindingsByKernel::of(const KernelReport& kernel) const {
  Findings own;
  if (const auto found = inKernels.find({kernel.name, kernel.target}); found != inKernels.end())
    llvm::copy_if(found->second, std::back_inserter(own),
                  [&](const Finding* finding) { return liesInFileOf(*finding, kernel); });
  return own;
}

std::vector<Finding> newAmong(const Findings& after, Findings before) {
  Findings unmatched = after;
  // Findings with the same figures are matched first, so that the one left over is the new one.
  for (const bool needsSameFigures : {true, false})
    std::erase_if(unmatched, [&](const Finding* finding) {
      const auto old = llvm::find_if(before, [&](const Finding* other) {
        return other->rule == finding->rule && other->cause == finding->cause &&
               other->severity >= finding->severity && other->places >= finding->places &&
               (!needsSameFigures || other->figures == finding->figures);
      });
      if (old == before.end())
        return false;
      before.erase(old);
      return true;
    });
  const auto added = llvm::make_pointee_range(unmatched);
  return {added.begin(), added.end()};
}

} // namespace gcnregs::project
