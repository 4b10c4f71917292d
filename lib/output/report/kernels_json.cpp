// Writes the kernels of a report as JSON. project/saved_report.cpp reads this form back, so the two
// files must agree on the keys.

#include "output/report/kernels_json.h"

#include "output/findings/lds_coverage.h"
#include "output/report/kernels.h"
#include "output/report/targets.h"
#include "support/json_writer.h"

namespace gcnregs::output {
namespace {

void writeTarget(JsonWriter& json, const TargetSummary& summary) {
  json.text("target", summary.target);
  json.attribute("kernels", summary.kernels);
  json.attribute("most_vgprs", summary.mostVgprs);
  json.attribute("most_sgprs", summary.mostSgprs);
  json.attribute("fewest_waves", summary.fewestWaves);
  json.attribute("with_scratch", summary.withScratch);
  json.attribute("with_spills", summary.withSpills);
}

} // namespace

void writeLive(JsonWriter& json, const Live& live) {
  json.attribute("vgprs", live.vgprs);
  json.attribute("agprs", live.agprs);
  json.attribute("sgprs", live.sgprs);
}

void writeKernel(JsonWriter& json, const KernelReport& kernel) {
  auto counts = [&](const RegisterCounts& counts) {
    json.attribute("vgprs", counts.vgprs);
    json.attribute("sgprs", counts.sgprs);
  };
  json.text("file", kernel.file);
  json.textOrNull("member", kernel.member);
  json.text("name", kernel.name);
  json.text("target", kernel.target);
  json.attribute("wave_size", kernel.waveSize);
  json.attribute("instructions", kernel.instructions);
  json.attribute("incomplete", kernel.incomplete);
  json.attributeObject("referenced", [&] {
    json.attribute("vgprs", kernel.referenced.vgprs);
    json.attribute("agprs", kernel.referenced.agprs);
    json.attribute("sgprs", kernel.referenced.sgprs);
    json.attribute("vcc", kernel.referenced.vcc);
    json.attribute("exact", kernel.referenced.exact);
  });
  json.objects("lower_bounds", kernel.lowerBounds, [&](const LowerBound& bound) {
    json.text("reason", bound.reason);
    json.text("message", bound.message);
    json.attribute("count", bound.count);
    writeLocation(json, bound.location);
  });
  json.objectOrNull("declared", kernel.declared, [&](const RegisterCounts& declared) {
    counts(declared);
    json.attribute("exact", kernel.declaredIsExact);
  });
  json.objectOrNull("allocated", kernel.allocated, counts);
  json.attribute("accum_offset", kernel.accumOffset);
  json.objectOrNull("live", kernel.live, [&](const Live& live) { writeLive(json, live); });
  json.attribute("lds_bytes", kernel.ldsBytes);
  json.attribute("needs_launch_lds", kernel.needsLaunchLds);
  json.attribute("scratch_bytes", kernel.scratchBytes);
  json.attribute("dynamic_stack", kernel.hasDynamicStack);
  json.objectOrNull("resources", kernel.resources, [&](const Resources& resources) {
    counts({resources.vgprs, resources.sgprs});
    json.attribute("workgroup_size", resources.workgroupSize);
    json.attribute("workgroup_size_required", kernel.requiresWorkgroupSize);
    json.attribute("cu_mode", resources.cuMode);
  });
  json.attributeObject("launch_config", [&] {
    json.attribute("lds_bytes", kernel.launch.ldsBytes);
    json.attribute("workgroup_size", kernel.launch.workgroupSize);
  });
  json.objectOrNull("occupancy", kernel.occupancy, [&](const Occupancy& occupancy) {
    json.attribute("waves_per_simd", occupancy.wavesPerSimd);
    json.text("limited_by", nameOf(occupancy.limitedBy));
    json.attribute("exact", !kernel.hasUnknownLds());
  });
  json.objectOrNull("next_wave", kernel.nextWave, [&](const NextWave& next) {
    json.attribute("waves_per_simd", next.wavesPerSimd);
    json.attribute("shed_vgprs", next.shed.vgprs);
    json.attribute("shed_sgprs", next.shed.sgprs);
    json.attribute("shed_lds_bytes", next.shed.ldsBytes);
    json.attribute("already_spills", spillsBeforeNextWave(kernel));
  });
  json.objectOrNull("spills", kernel.spills, counts);
  json.attribute("callee_spills", kernel.calleeSpills);
  json.attribute("compiled", kernel.isCompiled);
  writeLdsCoverage(json, kernel.ldsCoverage);
}

void writeKernelsJson(llvm::raw_ostream& out, const Result& result,
                      std::span<const KernelReport> shown) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    json.objects("kernels", shown, [&](const KernelReport& kernel) { writeKernel(json, kernel); });
    json.objects("targets", summarizeTargets(result.kernels),
                 [&](const TargetSummary& summary) { writeTarget(json, summary); });
    writeOutcome(json, result);
  });
}

} // namespace gcnregs::output
