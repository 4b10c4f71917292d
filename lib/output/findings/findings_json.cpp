// Writes findings, failures and the summary of a run as JSON. The other JSON writers call these
// functions, so that a finding has the same keys everywhere.

#include "output/findings/findings_json.h"

#include "output/findings/lds_coverage.h"
#include "output/findings/statistics.h"
#include "output/findings/verdicts.h"
#include "support/json_writer.h"

namespace gcnregs::output {
namespace {

std::optional<unsigned> unlessZero(unsigned value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

} // namespace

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
    json.attributeArray("not_checked", [&] {
      for (const std::string& subject : result.notChecked)
        json.value(subject);
    });
    writeLdsCoverage(json, sumOfLdsCoverage(result.kernels));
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

void writeFindingsJson(llvm::raw_ostream& out, const Result& result) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    writeOutcome(json, result);
  });
}

} // namespace gcnregs::output
