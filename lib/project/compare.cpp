// Compares the kernels of two builds. `Pairing` finds each new kernel's partner in the old build,
// by ever looser keys. A pair is worse if a figure that costs time has worsened, if the kernel has
// a new finding, or if its LDS no longer fits the device.

#include "project/compare.h"

#include "gcnregs/device/target.h"
#include "project/first_release.h"
#include "project/new_findings.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <map>

namespace gcnregs::project {
namespace {

struct Compared {
  std::string_view figure;
  /// This is 1 if a higher figure is worse, -1 if it is better, and 0 if it costs nothing by
  /// itself.
  int costOfGrowth = 0;
  bool describesKernel = false; ///< The figure is also shown for a new or a removed kernel.
};

constexpr auto kCompared = std::to_array<Compared>({
    {"waves_per_simd", -1, true},
    {"spills", 1, true},
    {"scratch_bytes", 1, true},
    {"vgprs", 0, true},
    {"agprs", 0, true},
    {"sgprs", 0, true},
    {"allocated_vgprs"},
    {"lds_bytes", 0, true},
    {"wave_size"},
    {"instructions"},
});

llvm::StringRef processorOf(const KernelReport& kernel) {
  return llvm::StringRef(kernel.target).split(':').first;
}

bool isOfFirstRelease(const KernelReport& kernel) { return kernel.occupancy && !kernel.resources; }

/// A kernel from a report of the first release, as today's release would have saved it. That report
/// lacks the workgroup size and the launch, so they are taken from the kernel's partner. If they do
/// not explain the saved occupancy, the workgroup size has changed, and the saved figure stays.
KernelReport modernized(KernelReport old, const KernelReport& partner) {
  const Processor* processor = findProcessor(processorOf(old));
  if (!isOfFirstRelease(old) || !partner.resources || !old.allocated || processor == nullptr ||
      !processor->supportsWaveSize(old.waveSize))
    return old;
  old.needsLaunchLds = partner.needsLaunchLds;
  old.hasDynamicStack = partner.hasDynamicStack;
  old.launch = partner.launch;

  Resources resources = *partner.resources;
  resources.waveSize = old.waveSize;
  resources.ldsBytes = old.ldsBytes.value_or(0);
  if (old.allocated->vgprs != partner.allocated.value_or(RegisterCounts()).vgprs)
    resources.vgprs = old.allocated->vgprs;
  // The old figure rests on the encoded SGPRs, of which the allocation allows two values.
  for (const unsigned sgprs :
       {old.allocated->sgprs, old.allocated->sgprs - (processor->sgprAllocationGranule / 2)}) {
    resources.sgprs = sgprs;
    if (wavesOfFirstRelease(*processor, resources) == old.occupancy->wavesPerSimd)
      old.resources = resources;
  }
  rateOccupancy(old, *processor);
  return old;
}

/// Adjusts a kernel from a report of an earlier release to what today's release would have saved.
/// Earlier releases counted no spills of callees, and gave one wave to a launch that cannot fit.
KernelReport comparableWith(KernelReport old, const KernelReport& partner) {
  old = modernized(std::move(old), partner);
  if (!old.calleeSpills)
    old.calleeSpills = partner.calleeSpills;
  const Processor* processor = findProcessor(processorOf(old));
  const bool isPartnerUnlaunchable = partner.occupancy && partner.occupancy->wavesPerSimd == 0;
  if (isPartnerUnlaunchable && processor != nullptr && processor->supportsWaveSize(old.waveSize)) {
    old.requiresWorkgroupSize |= partner.requiresWorkgroupSize;
    rateOccupancy(old, *processor);
  }
  return old;
}

Trend trendOf(const FigureChange& change, int costOfGrowth) {
  const auto& [name, before, after] = change;
  // Only compilers count spills, and no count means none.
  if (costOfGrowth == 0 || (name != "spills" && (!before.value || !after.value)))
    return Trend::Changed;
  // A bound can hide any cost. So a change from an exact figure to a bound never counts as better,
  // and the reverse change never counts as worse.
  const bool gainsBound = after.bound != Bound::Exact && before.bound == Bound::Exact;
  const bool losesBound = before.bound != Bound::Exact && after.bound == Bound::Exact;
  const auto growth = std::int64_t{after.value.value_or(0)} - before.value.value_or(0);
  if ((growth * costOfGrowth > 0 && !losesBound) || (gainsBound && after.bound == Bound::Lower))
    return Trend::Worse;
  return growth * costOfGrowth < 0 && !gainsBound ? Trend::Better : Trend::Changed;
}

Difference differenceOf(const KernelReport& before, const KernelReport& after) {
  Difference difference{after.name, after.target, after.file};
  if (validUtf8(before.name) != validUtf8(after.name))
    difference.formerName = before.name;
  if (before.target != after.target)
    difference.formerTarget = before.target;
  if (!difference.formerName.empty() || !difference.formerTarget.empty())
    difference.trend = Trend::Changed;

  for (const Compared& compared : kCompared) {
    const FigureColumn& column = figureNamed(compared.figure);
    const FigureChange change{compared.figure, column.of(before), column.of(after)};
    if (change.before.value.value_or(0) == change.after.value.value_or(0) &&
        change.before.bound == change.after.bound)
      continue;
    difference.changes.push_back(change);
    difference.trend = std::min(difference.trend, trendOf(change, compared.costOfGrowth));
  }
  return difference;
}

Difference unpaired(const KernelReport& kernel, Trend trend) {
  Difference difference{kernel.name, kernel.target, kernel.file, trend};
  for (const Compared& compared : kCompared)
    if (const Figure figure = figureNamed(compared.figure).of(kernel);
        compared.describesKernel && (figure.value > 0U || figure.bound != Bound::Exact))
      difference.changes.push_back({compared.figure, trend == Trend::Gone ? figure : Figure(),
                                    trend == Trend::New ? figure : Figure()});
  return difference;
}

/// Returns the device's LDS limit for a workgroup, if the kernel exceeds that limit and also takes
/// more LDS than `before` did.
std::optional<unsigned> ldsLimitPassedBy(const KernelReport& kernel, const KernelReport* before) {
  const FigureColumn& column = figureNamed("lds_bytes");
  const Processor* processor = findProcessor(processorOf(kernel));
  const unsigned old = before != nullptr ? column.of(*before).value.value_or(0) : 0;
  if (processor == nullptr ||
      column.of(kernel).value <= std::max<unsigned>(old, processor->maxLdsPerWorkgroup))
    return std::nullopt;
  return processor->maxLdsPerWorkgroup;
}

/// The demangled name without template arguments and parameters.
std::string templateOf(const KernelReport& kernel) {
  std::string bare;
  int depth = 0;
  for (const char c : demangled(kernel.name)) {
    depth += c == '<' || c == '(' ? 1 : 0;
    if (depth == 0)
      bare += c;
    depth -= c == '>' || c == ')' ? 1 : 0;
  }
  return bare;
}

class Pairing {
public:
  Pairing(std::span<const KernelReport> before, std::span<const KernelReport> after)
      : partners(after.size()), isTaken(before.size()), before(before), after(after) {
    using K = const KernelReport&;
    using Key = std::array<std::string, 3>;
    pairBy(
        [](K k) { return Key{validUtf8(k.name), k.target, llvm::sys::path::stem(k.file).str()}; },
        &Pairing::pairInOrder);
    pairBy([](K k) { return Key{validUtf8(k.name), k.target}; }, &Pairing::pairInOrder);
    pairBy([](K k) { return Key{validUtf8(k.name), processorOf(k).str()}; }, &Pairing::pairInOrder);
    pairBy([](K k) { return Key{templateOf(k), k.target}; }, &Pairing::pairNearest);
    pairBy([](K k) { return Key{templateOf(k), processorOf(k).str()}; }, &Pairing::pairNearest);
  }

  /// The partner of each kernel of the new build, or null if it has none.
  std::vector<const KernelReport*> partners;
  std::vector<bool> isTaken; ///< Whether each kernel of the old build has a partner.

private:
  /// Kernels of the two builds that have the same key, and no partner yet.
  struct Group {
    std::vector<size_t> before;
    std::vector<size_t> after;
  };

  void pairBy(std::array<std::string, 3> (*keyOf)(const KernelReport&),
              void (Pairing::*pairGroup)(const Group&)) {
    std::map<std::array<std::string, 3>, Group> groups;
    for (size_t index = 0; index < before.size(); ++index)
      if (!isTaken[index])
        groups[keyOf(before[index])].before.push_back(index);
    for (size_t index = 0; index < after.size() && !groups.empty(); ++index)
      if (partners[index] == nullptr)
        groups[keyOf(after[index])].after.push_back(index);
    for (const auto& [key, group] : groups)
      (this->*pairGroup)(group);
  }

  void pair(size_t old, size_t fresh) {
    partners[fresh] = &before[old];
    isTaken[old] = true;
  }

  void pairInOrder(const Group& group) {
    for (const auto [old, fresh] : llvm::zip(group.before, group.after))
      pair(old, fresh);
  }

  /// A wrong pair could fail a build, so two kernels are paired only if each name is nearer to the
  /// other than to all the rest.
  void pairNearest(const Group& group) {
    constexpr size_t kMostPairsTried = 1024;
    constexpr size_t kMostCompared = 400;
    if (group.before.size() * group.after.size() > kMostPairsTried)
      return;
    std::map<std::pair<size_t, size_t>, unsigned> distances;
    for (const size_t old : group.before)
      for (const size_t fresh : group.after)
        distances[{old, fresh}] =
            llvm::StringRef(before[old].name)
                .take_front(kMostCompared)
                .edit_distance(llvm::StringRef(after[fresh].name).take_front(kMostCompared));
    for (const auto& candidate : distances)
      if (llvm::none_of(distances, [&](const auto& rival) {
            return (rival.first.first == candidate.first.first) !=
                       (rival.first.second == candidate.first.second) &&
                   rival.second <= candidate.second;
          }))
        pair(candidate.first.first, candidate.first.second);
  }

  std::span<const KernelReport> before;
  std::span<const KernelReport> after;
};

} // namespace

std::vector<Difference> compare(const Result& before, const Result& after) {
  const Pairing pairing(before.kernels, after.kernels);
  const FindingsByKernel oldFindings(before);
  const FindingsByKernel findings(after);
  std::vector<Difference> differences;
  differences.reserve(after.kernels.size());
  for (const auto [kernel, partner] : llvm::zip(after.kernels, pairing.partners)) {
    Difference& difference =
        differences.emplace_back(partner != nullptr ? differenceOf(comparableWith(*partner, kernel),
                                                                   comparableWith(kernel, *partner))
                                                    : unpaired(kernel, Trend::New));
    difference.newFindings =
        newAmong(findings.of(kernel), partner != nullptr ? oldFindings.of(*partner) : Findings());
    difference.exceededLdsLimit = ldsLimitPassedBy(kernel, partner);
    difference.isNew = partner == nullptr;
    if (!difference.newFindings.empty() || difference.exceededLdsLimit)
      difference.trend = Trend::Worse;
  }
  for (const auto& [key, own] : findings.outsideKernels) {
    const auto old = oldFindings.outsideKernels.find(key);
    const std::vector<Finding> added =
        newAmong(own, old == oldFindings.outsideKernels.end() ? Findings() : old->second);
    if (!added.empty())
      differences.push_back({.name = key.first,
                             .target = key.second,
                             .file = added.front().location.file,
                             .trend = Trend::Worse,
                             .newFindings = added});
  }
  for (const auto [kernel, isTaken] : llvm::zip(before.kernels, pairing.isTaken))
    if (!isTaken)
      differences.push_back(unpaired(kernel, Trend::Gone));
  std::ranges::stable_sort(differences, {}, &Difference::trend);
  return differences;
}

} // namespace gcnregs::project
