// Writes findings as a SARIF log. GitHub limits the size of a log, so the log is first written to
// memory, and is written again with fewer findings until it fits.

#include "output/findings/sarif.h"

#include "model/fix_text.h"
#include "output/findings/findings.h"
#include "output/findings/fingerprints.h"
#include "rules/registry.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::output {
namespace {

// GitHub rejects a file beyond these limits; see "SARIF results exceed one or more limits" in its
// manual. The byte limit applies after gzip, and leaves a margin for a compressor that does worse
// than ours.
constexpr size_t kMostSarifResults = 25'000;
constexpr size_t kMostSarifLocations = 1'000;
constexpr size_t kMostSarifBytes = 9'500'000;

struct SarifResult {
  const Finding* finding;
  Fingerprint fingerprint;
  size_t mostNotes;
};

/// Turns a path into a URI. A relative path stays relative, so that a viewer finds the file in its
/// own checkout.
std::string uriOf(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : formatted("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

/// Writes a message object. Brackets are escaped if SARIF would read "[text](target)" as a link
/// (section 3.11.6).
void writeMessage(JsonWriter& json, llvm::StringRef key, llvm::StringRef text) {
  std::string plain;
  const bool looksLikeLink = text.contains("](");
  for (const char c : text)
    plain.append(looksLikeLink && llvm::StringRef("[]\\").contains(c) ? "\\" : "").push_back(c);
  json.attributeObject(key, [&] { json.text("text", plain); });
}

/// Converts a location's column, which counts bytes, to a SARIF column, which counts characters.
unsigned columnOf(const Location& location) {
  const llvm::StringRef before = llvm::StringRef(location.text).take_front(location.column - 1);
  return location.column - llvm::count_if(before, [](char c) { return (c & 0xc0) == 0x80; });
}

void writeArtifact(JsonWriter& json, const RepositoryPaths& paths, const Location& location) {
  json.attributeObject("artifactLocation",
                       [&] { json.text("uri", uriOf(paths.of(location.file))); });
}

void writePhysicalLocation(JsonWriter& json, const RepositoryPaths& paths,
                           const Location& location) {
  json.attributeObject("physicalLocation", [&] {
    writeArtifact(json, paths, location);
    if (location.line != 0)
      json.attributeObject("region", [&] {
        json.attribute("startLine", location.line);
        if (location.column != 0)
          json.attribute("startColumn", columnOf(location));
      });
  });
  if (location.offset)
    json.objects("logicalLocations", std::array{location}, [&](const Location&) {
      json.text("name", location.symbol);
      json.text("fullyQualifiedName",
                formatted("{}{}{}+{:#x}", location.member, location.member.empty() ? "" : "/",
                          demangled(location.symbol), *location.offset));
      json.text("kind", "function");
    });
}

void writeFix(JsonWriter& json, const RepositoryPaths& paths, const Fix& fix) {
  writeMessage(json, "description", describe(fix) + (fix.isSafe ? "" : " (an unsafe fix)"));
  json.objects("artifactChanges", std::array{fix.edits.front().location},
               [&](const Location& file) {
                 writeArtifact(json, paths, file);
                 json.objects("replacements", fix.edits, [&](const Edit& edit) {
                   json.attributeObject("deletedRegion", [&] {
                     json.attribute("startLine", edit.location.line);
                     json.attribute("startColumn", columnOf(edit.location));
                     json.attribute("endColumn", columnOf(edit.location) + edit.size);
                   });
                   writeMessage(json, "insertedContent", edit.replacement);
                 });
               });
}

void writeSarifResult(JsonWriter& json, const RepositoryPaths& paths, const SarifResult& result) {
  const Finding& finding = *result.finding;
  json.text("ruleId", finding.rule);
  json.attribute("ruleIndex", &rules::ruleNamed(finding.rule) - rules::allRules().data());
  json.text("level", nameOf(finding.severity));
  writeMessage(json, "message",
               finding.message + (finding.targets.empty()
                                      ? ""
                                      : " (on " + llvm::join(finding.targets, ", ") + ")"));
  Location place = placeForCodeHost(finding);
  std::tie(place.member, place.symbol, place.offset) =
      std::tie(finding.location.member, finding.location.symbol, finding.location.offset);
  json.objects("locations", std::array{place},
               [&](const Location& location) { writePhysicalLocation(json, paths, location); });
  json.attributeObject("partialFingerprints", [&] {
    json.text("primaryLocationLineHash", result.fingerprint.ofLine);
    json.text("gcnregs/v1", result.fingerprint.ofFinding);
  });
  json.attribute("occurrenceCount", finding.places);
  json.attributeObject("properties", [&] {
    json.text("cause", finding.cause);
    json.attribute("certain", finding.isCertain);
  });
  json.objects("relatedLocations", llvm::ArrayRef(finding.notes).take_front(result.mostNotes),
               [&](const Note& note) {
                 json.attribute("id", &note - finding.notes.data());
                 writeMessage(json, "message", note.message);
                 writePhysicalLocation(json, paths, note.location);
               });
  if (finding.fix)
    json.objects("fixes", std::array{*finding.fix},
                 [&](const Fix& fix) { writeFix(json, paths, fix); });
}

/// Replaces each link to another part of the manual by its text. A rule's help is shown on its own,
/// where such a link would lead nowhere.
std::string withoutLinks(std::string_view page) {
  static const llvm::Regex link(R"(\[([^][]*)\]\((#|[a-z./]*\.md)[^)]*\))");
  std::string text(page);
  while (link.match(text))
    text = link.sub("\\1", text);
  return text;
}

void writeRule(JsonWriter& json, const rules::Rule& rule) {
  json.text("id", rule.name);
  writeMessage(json, "shortDescription", rules::summaryOf(rule));
  writeMessage(json, "fullDescription", rules::summaryOf(rule));
  json.attributeObject("help", [&] {
    const std::string page = withoutLinks(rules::pageOf(rule));
    json.text("text", page);
    json.text("markdown", page);
  });
  json.attributeObject("defaultConfiguration", [&] {
    json.attribute("enabled", rule.onByDefault);
    json.text("level", nameOf(rule.severity));
  });
}

void writeRun(JsonWriter& json, const Result& result, llvm::ArrayRef<SarifResult> shown,
              std::string_view version) {
  json.attributeObject("tool", [&] {
    json.attributeObject("driver", [&] {
      json.text("name", "gcnregs");
      json.text("version", version);
      json.objects("rules", rules::allRules(),
                   [&](const rules::Rule& rule) { writeRule(json, rule); });
    });
  });
  json.attributeArray("invocations", [&] {
    json.object([&] {
      json.attribute("executionSuccessful", result.failures.empty());
      auto notify = [&](llvm::StringRef level, const std::string& text) {
        json.object([&] {
          json.text("level", level);
          writeMessage(json, "message", text);
        });
      };
      json.attributeArray("toolExecutionNotifications", [&] {
        for (const Unchecked& input : result.failures)
          notify("error", describe(input));
        if (shown.size() < result.findings.size())
          notify("warning",
                 formatted("{} of {} findings are left out, to keep within GitHub's limits; "
                           "--show-all lists them",
                           result.findings.size() - shown.size(), result.findings.size()));
      });
    });
  });
  json.text("columnKind", "unicodeCodePoints");
  const RepositoryPaths paths;
  json.objects("results", shown,
               [&](const SarifResult& one) { writeSarifResult(json, paths, one); });
}

void writeLog(llvm::raw_ostream& out, const Result& result, llvm::ArrayRef<SarifResult> shown,
              std::string_view version) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.text("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                         "sarif-schema-2.1.0.json");
    json.text("version", "2.1.0");
    json.attributeArray("runs",
                        [&] { json.object([&] { writeRun(json, result, shown, version); }); });
  });
}

/// Returns the size of the text after compression. A text that is already within the limit is not
/// compressed, and its plain size is returned.
size_t uploadSizeOf(llvm::StringRef text) {
  if (text.size() <= kMostSarifBytes || !llvm::compression::zlib::isAvailable())
    return text.size();
  llvm::SmallVector<std::uint8_t, 0> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(text), compressed);
  return compressed.size();
}

} // namespace

size_t writeSarif(llvm::raw_ostream& out, const Result& result, std::string_view version,
                  bool showsAll) {
  std::vector<SarifResult> all;
  for (auto [finding, fingerprint] : llvm::zip(result.findings, fingerprintsOf(result.findings)))
    all.push_back(
        {&finding, fingerprint, showsAll ? finding.notes.size() : kMostSarifLocations - 1});
  if (showsAll) {
    writeLog(out, result, all, version);
    return 0;
  }
  for (size_t count = std::min(all.size(), kMostSarifResults);;) {
    if (count < all.size())
      std::ranges::stable_partition(
          all, [](const SarifResult& one) { return one.finding->severity == Severity::Error; });
    std::string text;
    llvm::raw_string_ostream stream(text);
    writeLog(stream, result, llvm::ArrayRef(all).take_front(count), version);
    const size_t size = uploadSizeOf(text);
    if (size <= kMostSarifBytes || count == 0) {
      out << text;
      return all.size() - count;
    }
    // Aim 5% below the limit, to avoid further rounds that would each drop only a few findings.
    count = count * (kMostSarifBytes / 20 * 19) / size;
  }
}

} // namespace gcnregs::output
