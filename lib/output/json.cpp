#include "output/json.h"

#include "output/statistics.h"
#include "output/targets.h"
#include "output/verdicts.h"
#include "support/json_writer.h"

namespace gcnregs::output {
namespace {

std::optional<unsigned> unlessZero(unsigned value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

void writeLocation(JsonWriter& json, const Location& location) {
  json.attributeObject("location", [&] {
    json.text("file", location.file);
    json.textOrNull("member", location.member);
    json.attribute("line", unlessZero(location.line));
    json.attribute("column", unlessZero(location.column));
    json.textOrNull("symbol", location.symbol);
    json.attribute("offset", location.offset);
    json.textOrNull("text", location.text);
  });
}

void writeTarget(JsonWriter& json, const TargetSummary& summary) {
  json.text("target", summary.target);
  json.attribute("kernels", summary.kernels);
  json.attribute("most_vgprs", summary.mostVgprs);
  json.attribute("most_sgprs", summary.mostSgprs);
  json.attribute("fewest_waves", summary.fewestWaves);
  json.attribute("with_scratch", summary.withScratch);
  json.attribute("with_spills", summary.withSpills);
}

/// All but the kernels.
void writeOutcome(JsonWriter& json, const Result& result) {
  auto unchecked = [&](const Unchecked& input) {
    json.text("file", input.file);
    json.textOrNull("member", input.member);
    json.text("reason", input.reason);
  };
  json.objects("findings", result.findings,
               [&](const Finding& finding) { writeFinding(json, finding); });
  json.objects("failures", result.failures, unchecked);
  json.objects("skipped", result.skipped, unchecked);
  json.objects("assumed", result.assumed, unchecked);
  json.objects("grid", result.verdicts, [&](const Verdict& verdict) {
    json.text("file", verdict.file);
    json.text("device", verdict.device);
    json.text("status", nameOf(verdict.status));
    json.textOrNull("reason", verdict.reason);
  });
  json.attributeObject("summary", [&] {
    json.attribute("files", result.files);
    json.attribute("code_objects", result.codeObjects);
    json.attribute("kernels", result.kernels.size());
    json.attribute("incomplete",
                   std::ranges::count(result.kernels, true, &KernelReport::incomplete));
    json.attribute("errors", result.count(Severity::Error));
    json.attribute("warnings", result.count(Severity::Warning));
    json.attribute("failures", result.failures.size());
    json.attribute("skipped", result.skipped.size());
    json.attribute("ignored", result.ignored);
    json.attribute("functions", result.functions);
    json.attributeObject("exempted", [&] {
      for (const auto& [rule, count] : result.exempted)
        json.attribute(rule, count);
    });
    json.attributeObject("rules", [&] {
      for (const RuleCount& count : countByRule(result.findings))
        json.attribute(count.rule, count.errors + count.warnings);
    });
  });
}

} // namespace

void writeFinding(JsonWriter& json, const Finding& finding) {
  json.text("rule", finding.rule);
  json.text("severity", nameOf(finding.severity));
  json.text("message", finding.message);
  json.textOrNull("kernel", finding.kernel);
  json.textOrNull("target", finding.target);
  json.textOrNull("cause", finding.cause);
  json.textOrNull("registers", finding.registers);
  json.attributeArray("figures", [&] {
    for (const std::string& figure : finding.figures)
      json.value(validUtf8(figure));
  });
  json.attribute("certain", finding.isCertain);
  json.attribute("places", finding.places);
  writeLocation(json, finding.location);
  json.objects("notes", finding.notes, [&](const Note& note) {
    json.text("message", note.message);
    writeLocation(json, note.location);
  });
  json.objectOrNull("source", finding.source, [&](const Location& source) {
    json.text("file", source.file);
    json.attribute("line", source.line);
  });
  json.attribute("targets", finding.targets.empty() && !finding.target.empty()
                                ? std::vector{finding.target}
                                : finding.targets);
  json.objectOrNull("fix", finding.fix, [&](const Fix& fix) {
    json.attribute("safe", fix.isSafe);
    json.objects("edits", fix.edits, [&](const Edit& edit) {
      writeLocation(json, edit.location);
      json.attribute("length", edit.size);
      json.text("replacement", edit.replacement);
    });
  });
}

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
  });
  json.objectOrNull("spills", kernel.spills, counts);
  json.attribute("callee_spills", kernel.calleeSpills);
  json.attribute("compiled", kernel.isCompiled);
}

void writeFindingsJson(llvm::raw_ostream& out, const Result& result) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    writeOutcome(json, result);
  });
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
