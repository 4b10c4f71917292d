// Chooses the shape of the workgroup. Whether two waves meet depends on how many there are, and a
// wrong guess makes arrays overlap that never do. So the size has to come from the user or from the
// kernel. A compiler's default maximum says nothing, and such a kernel is not judged.

#include "analysis/lds/lds_check.h"

#include "analysis/launch/allocation.h"
#include "analysis/lds/bank_conflicts.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

using isa::Property;

struct StatedSize {
  SizeSource source = SizeSource::None;
  llvm::SmallVector<std::uint64_t, 3> extents = {}; ///< One number is the size of an unknown shape.

  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t product = 1;
    for (const std::uint64_t extent : extents)
      product = llvm::SaturatingMultiply(product, extent);
    return product;
  }
};

StatedSize statedSizeOf(const Kernel& kernel, const Function& body) {
  const Metadata& metadata = kernel.metadata;
  if (const std::vector<unsigned>& given = kernel.launch.workgroupSize; !given.empty())
    return {SizeSource::Given, {given.begin(), given.end()}};
  if (metadata.requiredWorkgroupSize && metadata.requiredWorkgroupShape.empty())
    return {SizeSource::Required, {*metadata.requiredWorkgroupSize}};
  if (const auto& shape = metadata.requiredWorkgroupShape; metadata.requiredWorkgroupSize)
    return {SizeSource::Required, {shape.begin(), shape.end()}};
  if (const std::uint64_t most = metadata.maxWorkgroupSize.value_or(0);
      most != 0 && most < kernel.processor().maxWorkgroupSize)
    return {SizeSource::Maximum, {most}};
  if (!kernel.byCompiler && body.has(Property::IsBarrier))
    return {SizeSource::Barrier, {2 * kernel.waveSize}};
  return {SizeSource::None, {kernel.waveSize}};
}

/// The shapes that a size may stand for, the likeliest first.
llvm::SmallVector<WorkgroupShape, 4> shapesOf(const StatedSize& stated, const Kernel& kernel) {
  const std::uint64_t size = stated.size();
  if (size == 0 || size > kernel.processor().maxWorkgroupSize || stated.extents.size() > 3)
    return {};
  WorkgroupShape shape{.isWhole = stated.source <= SizeSource::Maximum};
  std::ranges::copy(stated.extents, shape.extents.begin());
  if (stated.extents.size() > 1 || kernel.descriptor->inputs.workitemIds == 1)
    return {shape};
  llvm::SmallVector<WorkgroupShape, 4> shapes;
  // Hand-written code often enables the id Y, and has no use for it.
  for (const unsigned width : {kernel.byCompiler ? kernel.waveSize : shape.size(), 64U, 32U, 16U,
                               shape.size(), 8U, 4U, 2U})
    if (size % width == 0 && llvm::none_of(shapes, [&](const WorkgroupShape& other) {
          return other.extents[0] == width;
        }))
      shapes.push_back({{width, shape.size() / width, 1}, shape.isWhole});
  return shapes;
}

/// Drops the races of `run` that have neither of their instructions in a race of `other`.
void keepCommonRaces(WorkgroupRun& run, const WorkgroupRun& other) {
  llvm::DenseSet<const Instruction*> racing;
  for (const Race& race : other.races)
    racing.insert_range(std::array{race.first.instruction, race.second.instruction});
  std::erase_if(run.races, [&](const Race& race) {
    return !racing.contains(race.first.instruction) && !racing.contains(race.second.instruction);
  });
}

/// Whether a run shows that the kernel is meant for fewer waves: they write past its LDS, or in one
/// series of writes they overwrite each other's bytes before anything can have read those.
bool showsTooManyWaves(const WorkgroupRun& run, const LdsSlice& slice, const Kernel& kernel) {
  const std::uint64_t size =
      kernel.descriptor->ldsBytes + std::uint64_t{kernel.launch.ldsBytes.value_or(0)};
  for (const auto& [access, seen] : llvm::zip(slice.accesses, run.accesses))
    // LDS that the launch adds starts past the size, where no access from inside runs on to.
    if (access.writes && seen.low < size && seen.high > size)
      return true;
  return llvm::any_of(run.races, [&](const Race& race) {
    const auto [first, last] = std::minmax(
        {slice.indexOf(*race.first.instruction), slice.indexOf(*race.second.instruction)});
    return !race.wait && race.first.visit == race.second.visit &&
           std::ranges::all_of(std::span(slice.accesses).subspan(first, last + 1 - first),
                               &LdsSlice::Access::writes);
  });
}

/// Whether the kernel copies between memory and LDS. Only then can a wave race with itself.
bool hasCopies(const Function& body) {
  return llvm::any_of(body.memoryAccesses, [](const Instruction* access) {
    return access->is(Property::TouchesLds) && access->opcode().space != isa::Space::Lds;
  });
}

} // namespace

LdsCheck::LdsCheck(const Function& body, const Kernel* kernel) {
  if (!kernel->hasLaunchState() || kernel->descriptor->isGraphics || kernel->isFunction)
    return;
  statusWithoutRun = LdsStatus::UnknownSize;
  const StatedSize stated = statedSizeOf(*kernel, body);
  sizeSource = stated.source;
  if (sizeSource == SizeSource::None && kernel->byCompiler && !hasCopies(body))
    return;
  slice = &body.cached<LdsSlice>();
  // If the shape is not known, a race has to show in every shape.
  for (const WorkgroupShape& shape : shapesOf(stated, *kernel)) {
    WorkgroupRun tried = runWorkgroup(*kernel, *slice, shape, kernel->ldsEffort);
    if (!run || tried.races.empty())
      run = std::move(tried);
    else
      keepCommonRaces(*run, tried);
    if (run->races.empty())
      break;
  }
  // The launch bound of a compiled kernel may lie above the size that its code assumes.
  if (run && !run->races.empty() && sizeSource == SizeSource::Maximum && kernel->byCompiler &&
      showsTooManyWaves(*run, *slice, *kernel))
    run.reset();
  // A run of one wave shows its bytes and its own races, but none with other waves.
  if (run && sizeSource == SizeSource::None)
    for (SeenAccess& access : run->accesses)
      access.status = LdsStatus::UnknownSize;
}

bool canRace(const Kernel& kernel, const Function& body) {
  const StatedSize stated = statedSizeOf(kernel, body);
  return stated.source == SizeSource::None || stated.size() > kernel.waveSize || hasCopies(body);
}

const LdsCheck& ldsCheckOf(const Kernel& kernel, const Analysis& analysis) {
  assert(analysis.body->has(Property::TouchesLds));
  return analysis.body->cached<LdsCheck>(&kernel);
}

std::span<const Race> racesOf(const Kernel& kernel, const Analysis& analysis) {
  if (!analysis.body->has(Property::TouchesLds) || !canRace(kernel, *analysis.body))
    return {};
  const LdsCheck& check = ldsCheckOf(kernel, analysis);
  return check.run ? check.run->races : std::span<const Race>();
}

LdsUse ldsUseOf(const Kernel& kernel, const Analysis& analysis, const Instruction& instruction) {
  const LdsCheck& check = ldsCheckOf(kernel, analysis);
  if (!check.run)
    return {check.statusWithoutRun};
  const size_t index = check.slice->indexOf(instruction);
  const SeenAccess& seen = check.run->accesses[index];
  return {seen.status, seen.low, seen.high, bankCyclesOf(kernel, check, index)};
}

LdsCoverage ldsCoverageOf(const Kernel& kernel, const Analysis& analysis) {
  LdsCoverage coverage;
  for (const Function* function : analysis.functions)
    if (function != analysis.body.get())
      coverage.inFunctions += function->ldsAccesses;
  if (!analysis.body->has(Property::TouchesLds))
    return coverage;
  if (!canRace(kernel, *analysis.body)) {
    coverage.judged = analysis.body->ldsAccesses;
    return coverage;
  }
  const LdsCheck& check = ldsCheckOf(kernel, analysis);
  if (!check.run) {
    coverage.*factsOf(check.statusWithoutRun).count = analysis.body->ldsAccesses;
    return coverage;
  }
  for (const SeenAccess& access : check.run->accesses)
    ++(coverage.*factsOf(access.status).count);
  return coverage;
}

} // namespace gcnregs::analysis
