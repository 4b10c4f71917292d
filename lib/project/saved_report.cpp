// Reads a saved JSON report back into a `Result`. It accepts what `writeKernel` in
// output/report/kernels_json.cpp writes, and what earlier releases wrote, so most keys may be
// missing.

#include "project/saved_report.h"

#include "gcnregs/error.h"
#include "project/json_file.h"
#include "support/json.h"

namespace gcnregs::project {
namespace {

using Object = llvm::json::Object;

unsigned countIn(const Object& object, llvm::StringRef key) {
  return numberIn(&object, key).value_or(0);
}
bool flagIn(const Object& object, llvm::StringRef key) {
  return object.getBoolean(key).value_or(false);
}
std::string textIn(const Object& object, llvm::StringRef key) {
  return object.getString(key).value_or("").str();
}

/// Returns the result of `read` for the object under a key, or nothing if there is no such object.
template <typename Read>
auto partIn(const Object& object, llvm::StringRef key, Read read) {
  const Object* part = object.getObject(key);
  return part != nullptr ? std::optional(read(*part)) : std::nullopt;
}

llvm::ArrayRef<llvm::json::Value> itemsIn(const Object& object, llvm::StringRef key) {
  const llvm::json::Array* items = object.getArray(key);
  return items != nullptr ? llvm::ArrayRef(items->data(), items->size())
                          : llvm::ArrayRef<llvm::json::Value>();
}

RegisterCounts countsIn(const Object& part) {
  return {countIn(part, "vgprs"), countIn(part, "sgprs")};
}
Live liveIn(const Object& part) {
  return {countIn(part, "vgprs"), countIn(part, "agprs"), countIn(part, "sgprs")};
}

Location locationIn(const Object& part) {
  return {textIn(part, "file"),    textIn(part, "member"), countIn(part, "line"),
          countIn(part, "column"), textIn(part, "symbol"), numberIn(&part, "offset"),
          textIn(part, "text")};
}

Occupancy occupancyIn(const Object& part) {
  Occupancy occupancy{countIn(part, "waves_per_simd")};
  for (const Limiter limiter :
       {Limiter::Vgprs, Limiter::Sgprs, Limiter::Lds, Limiter::WorkgroupSize})
    if (nameOf(limiter) == textIn(part, "limited_by"))
      occupancy.limitedBy = limiter;
  return occupancy;
}

Launch savedLaunchIn(const Object& part) {
  Launch launch{numberIn(&part, "lds_bytes"), {}};
  for (const llvm::json::Value& extent : itemsIn(part, "workgroup_size"))
    launch.workgroupSize.push_back(static_cast<unsigned>(extent.getAsUINT64().value_or(1)));
  return launch;
}

KernelReport kernelIn(const Object& saved, const std::string& path) {
  const Object* referenced = saved.getObject("referenced");
  if (!saved.getString("name") || !saved.getString("target") || referenced == nullptr)
    throw Error(path + ": a kernel in it lacks its name, its target or its counts");
  KernelReport kernel;
  kernel.file = textIn(saved, "file");
  kernel.member = textIn(saved, "member");
  kernel.name = textIn(saved, "name");
  kernel.target = textIn(saved, "target");
  kernel.waveSize = countIn(saved, "wave_size");
  kernel.instructions = countIn(saved, "instructions");
  kernel.incomplete = flagIn(saved, "incomplete");
  const Live counts = liveIn(*referenced);
  kernel.referenced = {counts.vgprs, counts.agprs, counts.sgprs, flagIn(*referenced, "vcc"),
                       referenced->getBoolean("exact").value_or(true)};
  for (const llvm::json::Value& item : itemsIn(saved, "lower_bounds"))
    if (const Object* bound = item.getAsObject())
      kernel.lowerBounds.push_back({textIn(*bound, "reason"), textIn(*bound, "message"),
                                    countIn(*bound, "count"),
                                    partIn(*bound, "location", locationIn).value_or(Location())});
  kernel.live = partIn(saved, "live", liveIn);
  kernel.declared = partIn(saved, "declared", countsIn);
  kernel.declaredIsExact = kernel.declared && flagIn(*saved.getObject("declared"), "exact");
  kernel.allocated = partIn(saved, "allocated", countsIn);
  kernel.accumOffset = numberIn(&saved, "accum_offset");
  kernel.ldsBytes = numberIn(&saved, "lds_bytes");
  kernel.scratchBytes = numberIn(&saved, "scratch_bytes");
  kernel.hasDynamicStack = flagIn(saved, "dynamic_stack");
  kernel.needsLaunchLds = flagIn(saved, "needs_launch_lds");
  kernel.spills = partIn(saved, "spills", countsIn);
  kernel.calleeSpills = numberIn(&saved, "callee_spills");
  kernel.isCompiled = flagIn(saved, "compiled");
  kernel.occupancy = partIn(saved, "occupancy", occupancyIn);
  kernel.nextWave = partIn(saved, "next_wave", [](const Object& part) {
    return NextWave{countIn(part, "waves_per_simd"),
                    {countIn(part, "shed_vgprs"), countIn(part, "shed_sgprs"),
                     countIn(part, "shed_lds_bytes")}};
  });
  kernel.resources = partIn(saved, "resources", [&](const Object& part) {
    return Resources{.waveSize = kernel.waveSize,
                     .vgprs = countIn(part, "vgprs"),
                     .sgprs = countIn(part, "sgprs"),
                     .ldsBytes = kernel.ldsBytes.value_or(0),
                     .workgroupSize = countIn(part, "workgroup_size"),
                     .cuMode = flagIn(part, "cu_mode")};
  });
  kernel.requiresWorkgroupSize =
      kernel.resources && flagIn(*saved.getObject("resources"), "workgroup_size_required");
  kernel.launch = partIn(saved, "launch_config", savedLaunchIn).value_or(Launch());
  return kernel;
}

} // namespace

bool mayBeSavedReport(llvm::StringRef text) {
  return text.ltrim("\xEF\xBB\xBF\xFF\xFE \t\r\n").starts_with("{");
}

Result readSavedReport(llvm::StringRef text, const std::string& path) {
  Result result;
  const Object file =
      readSavedFile(text, path, "kernels", "report of 'gcnregs report --format json'",
                    [&](const Object& saved) { result.kernels.push_back(kernelIn(saved, path)); });
  const Object* summary = file.getObject("summary");
  result.files = numberIn(summary, "files").value_or(1);
  result.codeObjects = numberIn(summary, "code_objects").value_or(1);
  if (numberIn(summary, "failures") > 0U || numberIn(summary, "errors") > 0U)
    result.failures.push_back({path, "", "the run that wrote it could not read all of its input"});
  return result;
}

} // namespace gcnregs::project
