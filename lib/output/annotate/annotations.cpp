// Writes annotations as JSON and as an HTML page. The page is a fixed template, built from the
// files in page/, into which the same JSON is inserted.

#include "output/annotate/annotations.h"

#include "output/annotate/annotated_source.h"
#include "output/annotate/annotation_header.h"
#include "output/annotate/annotation_text.h"
#include "output/annotate/disassembly.h"
#include "output/report/kernels_json.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace gcnregs::output {
namespace {

constexpr std::string_view kPage =
#include "annotation_page.inc"
    ;

void writeTexts(JsonWriter& json, llvm::StringRef key, const std::vector<std::string>& texts) {
  json.attributeArray(key, [&] {
    for (const std::string& text : texts)
      json.value(validUtf8(text));
  });
}

void writeLdsUse(JsonWriter& json, const LdsUse& use) {
  auto ifTouched = [&](std::uint32_t byte) {
    return use.low < use.high ? std::optional(byte) : std::nullopt;
  };
  json.text("status", factsOf(use.status).key);
  json.attribute("first_byte", ifTouched(use.low));
  json.attribute("last_byte", ifTouched(use.high - 1));
  json.objectOrNull("cycles", use.cycles, [&](const BankCycles& cycles) {
    json.attribute("taken", cycles.taken);
    json.attribute("fewest", cycles.fewest);
  });
  json.text("text", describe(use));
}

void writeRow(JsonWriter& json, const Annotation& annotation, const Row& row,
              llvm::ArrayRef<llvm::StringRef> lines) {
  if (!row.symbol.empty())
    json.text("symbol", row.symbol);
  json.attribute("offset", row.offset);
  json.text("text", row.text);
  json.attribute("line", row.line == 0 ? std::nullopt : std::optional(row.line));
  if (!row.compiledFrom.empty())
    json.text("file", row.compiledFrom);
  else if (row.line != 0 && row.line <= lines.size())
    json.text(
        "source",
        withoutAnnotation(lines[row.line - 1].rtrim('\r')).value_or("").trim().take_front(400));
  json.attributeObject("live", [&] { writeLive(json, row.live); });
  // Keys that most rows do not need are left out when empty, since a kernel may have very many
  // rows.
  if (!row.label.empty())
    json.text("label", row.label);
  if (!row.ownLabels.empty())
    writeTexts(json, "own_labels", row.ownLabels);
  if (row.target)
    json.attribute("target", *row.target);
  if (row.namesTarget)
    json.text("labelled_text", labelledText(annotation, row));
  if (row.loopDepth != 0)
    json.attribute("loop_depth", row.loopDepth);
  if (row.sourceLine)
    json.attribute("source_line", *row.sourceLine);
  if (row.lds)
    json.attributeObject("lds", [&] { writeLdsUse(json, *row.lds); });
  if (row.spill)
    json.attributeObject("spill", [&] {
      static constexpr std::array kPlaces{"scratch", "lane", "agpr", "agpr-copy"};
      json.text("place", kPlaces.at(static_cast<size_t>(row.spill->place)));
      json.attribute("reload", row.spill->isReload);
      json.attribute("registers", row.spill->registers);
      json.text("text", describe(*row.spill));
    });
}

void writeGroups(JsonWriter& json, llvm::StringRef key, const std::vector<ValueGroup>& groups) {
  json.objects(key, groups, [&](const ValueGroup& group) {
    json.text("file", std::string(1, group.file));
    json.attribute("count", group.count);
    json.text("registers", group.registers);
    json.textOrNull("name", group.name);
    json.attribute("source_line", group.sourceLine);
    json.attribute("written_at", group.writtenAt);
    json.attribute("last_written_at", group.lastWrittenAt);
    json.attribute("read_at", group.readAt);
  });
}

void writeSourceLine(JsonWriter& json, const SourceLine& line) {
  json.text("file", line.file);
  json.attribute("line", line.line);
  json.text("text", line.text);
  json.attribute("instructions", line.instructions);
  json.attributeObject("live", [&] { writeLive(json, line.live); });
  json.attribute("spills", line.spills);
  json.attribute("reloads", line.reloads);
  json.attribute("loop_depth", line.loopDepth);
}

void writeHeadroom(JsonWriter& json, const Annotation& annotation, const Headroom& headroom) {
  json.attribute("waves_at_peak", headroom.wavesAtPeak);
  json.attribute("waves_per_simd", headroom.nextWaves);
  json.attribute("max_vector_registers", headroom.vectorTotal);
  json.attribute("max_vgprs", headroom.vgprs);
  json.attribute("max_sgprs", headroom.sgprs);
  writeTexts(json, "idle", headroom.idle);
  json.objects("moves", headroom.moves, [&](const Move& move) {
    json.text("name", move.name);
    json.text("file", std::string(1, move.file));
    json.attribute("from", move.from);
    json.attribute("to", move.to);
  });
  writeTexts(json, "obstacles", headroom.obstacles);
  writeTexts(json, "text", adviceOf(annotation));
}

/// Writes the findings, each with the row of its instruction if it has one.
void writeFindingsAtRows(JsonWriter& json, const Annotation& annotation,
                         llvm::ArrayRef<const Finding*> findings) {
  std::map<std::pair<std::string_view, std::uint64_t>, unsigned> rows;
  std::string_view symbol;
  for (unsigned index = 0; !findings.empty() && index < annotation.rows.size(); ++index) {
    const Row& row = annotation.rows[index];
    symbol = row.symbol.empty() ? symbol : row.symbol;
    rows[{symbol, row.offset}] = index;
  }
  json.objects("findings", findings, [&](const Finding* finding) {
    writeFinding(json, *finding);
    const Location& place = finding->location;
    const auto row = place.offset ? rows.find({place.symbol, *place.offset}) : rows.end();
    json.attribute("row", row == rows.end() ? std::nullopt : std::optional(row->second));
  });
}

void writeTrack(JsonWriter& json, const Track& track) {
  json.text("name", track.name);
  std::string marks;
  json.attributeArray("rows", [&] {
    for (const Track::Run& run : track.runs) {
      json.value(run.firstRow);
      marks += symbolOf(run.touch);
    }
  });
  json.text("marks", marks);
}

void writeAnnotation(JsonWriter& json, const Annotation& annotation,
                     llvm::ArrayRef<llvm::StringRef> lines) {
  writeKernel(json, annotation.kernel);
  json.text("demangled", demangled(annotation.kernel.name));
  json.attribute("shared_vector_file", annotation.sharesVectorFile);
  json.objects("occupancy_steps", annotation.steps, [&](const OccupancyStep& step) {
    json.attribute("waves_per_simd", step.wavesPerSimd);
    json.attribute("vgprs", step.vgprs);
  });
  json.objects("launch", annotation.atLaunch, [&](const LaunchRegisters& value) {
    json.text("registers", value.registers);
    json.text("meaning", value.meaning);
  });
  json.attributeObject("peak", [&] {
    json.attribute("row", annotation.peakRow);
    writeGroups(json, "groups", annotation.peakGroups);
    json.objects("values", annotation.atPeak, [&](const HeldValue& value) {
      json.text("registers", value.registers);
      json.attribute("written_at", value.writtenAt);
      json.attribute("read_at", value.readAt);
    });
  });
  json.attribute("unreferenced", annotation.unreferenced);
  json.attribute("max_waves_per_simd", annotation.maxWavesPerSimd);
  json.attribute("lower_bound_rows", annotation.lowerBoundRows);
  writeGroups(json, "spilled", annotation.spilledGroups);
  json.objectOrNull("advice", annotation.headroom,
                    [&](const Headroom& headroom) { writeHeadroom(json, annotation, headroom); });
  writeTexts(json, "remarks", annotation.remarks);
  json.textOrNull("scratch_text", describeScratch(annotation));
  json.attribute("private_access_row", annotation.privateAccessRow);
  json.objects("source_lines", annotation.sourceLines,
               [&](const SourceLine& line) { writeSourceLine(json, line); });
  json.objects("rows", annotation.rows,
               [&](const Row& row) { writeRow(json, annotation, row, lines); });
  json.objects("waits", annotation.waits, [&](const WaitRow& wait) {
    json.attribute("row", wait.row);
    json.text("text", llvm::StringRef(describeWait(wait.loads)).ltrim());
    json.objects("loads", wait.loads, [&](const PendingLoad& load) {
      json.text("registers", load.registers);
      json.attribute("row", load.row);
      json.attribute("retired", load.isRetired);
    });
  });
  json.objects("registers", annotation.tracks,
               [&](const Track& track) { writeTrack(json, track); });
}

} // namespace

void writeAnnotationsJson(llvm::raw_ostream& out, const AnnotatedInput& input) {
  llvm::SmallVector<llvm::StringRef> lines;
  input.source.split(lines, '\n');
  std::map<std::array<std::string_view, 3>, std::vector<const Finding*>> findings;
  for (const Finding& finding : input.findings)
    for (const std::string& target :
         finding.targets.empty() ? std::span(&finding.target, 1) : std::span(finding.targets))
      findings[{finding.kernel, target, finding.location.member}].push_back(&finding);
  JsonWriter json(out, 0); // Indentation would make up most of the output.
  json.object([&] {
    json.attribute("schema", kJsonSchema);
    json.objects("kernels", input.annotations, [&](const Annotation& annotation) {
      const KernelReport& kernel = annotation.kernel;
      writeAnnotation(json, annotation, lines);
      writeFindingsAtRows(json, annotation, findings[{kernel.name, kernel.target, kernel.member}]);
    });
  });
  out << '\n';
}

void writeAnnotationsHtml(llvm::raw_ostream& out, const AnnotatedInput& input) {
  std::string data;
  llvm::raw_string_ostream stream(data);
  writeAnnotationsJson(stream, input);
  const auto [before, after] = llvm::StringRef(kPage).split("{DATA}");
  out << before;
  // In JSON a '<' can occur only in a string. Escaping it keeps the data from ending the script
  // element.
  llvm::interleave(llvm::split(data, '<'), out, "\\u003c");
  out << after;
}

} // namespace gcnregs::output
