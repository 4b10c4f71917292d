#include "project/baseline.h"

#include "gcnregs/error.h"
#include "output/json.h"
#include "output/json_writer.h"
#include "project/json_file.h"
#include "rules/registry.h"
#include "support/files.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace gcnregs::project {
namespace {

constexpr std::array kKeyNames{"file", "kernel", "target", "rule", "figures"};

/// The numbers and registers of a message. A finding that gets worse is then a new one.
std::string figuresOf(const Finding& finding) {
  llvm::StringRef message = finding.message;
  message.consume_front("kernel '" + demangled(finding.kernel) + "'");
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(message, words, " ,;()");
  llvm::erase_if(words, [](llvm::StringRef word) { return llvm::none_of(word, llvm::isDigit); });
  return llvm::join(words, " ");
}

} // namespace

Baseline::Baseline(const std::string& path)
    : folder(llvm::sys::path::parent_path(absolutePath(path))) {}

Baseline::Baseline(const std::string& path, llvm::StringRef text) : Baseline(path) {
  const llvm::json::Object file = readSavedFile(text, path, "baseline", "baseline");
  for (const llvm::json::Value& item : *file.getArray("baseline")) {
    const llvm::json::Object& entry = *item.getAsObject();
    Key key;
    for (size_t index = 0; index < key.size(); ++index) {
      const std::optional<llvm::StringRef> value = entry.getString(kKeyNames.at(index));
      if (!value)
        throw Error(path + ": an entry of the baseline lacks '" + kKeyNames.at(index) + "'");
      key.at(index) = *value;
    }
    counts[key] += std::clamp<std::int64_t>(entry.getInteger("count").value_or(1), 0, 1 << 30);
  }
}

Baseline::Key Baseline::keyOf(const Finding& finding) const {
  const auto file =
      std::filesystem::path(absolutePath(finding.location.file)).lexically_relative(folder);
  return {output::validUtf8(file.string()), output::validUtf8(finding.kernel), finding.target,
          finding.rule, output::validUtf8(figuresOf(finding))};
}

void Baseline::add(const Finding& finding) {
  if (finding.rule != rules::kAssemblerRule)
    ++counts[keyOf(finding)];
}

void Baseline::filter(Result& result) {
  result.ignored += std::erase_if(result.findings, [&](const Finding& finding) {
    const auto entry = counts.find(keyOf(finding));
    return entry != counts.end() && finding.rule != rules::kAssemblerRule && entry->second-- > 0;
  });
}

std::string Baseline::text() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  output::writeJsonDocument(out, [&](output::JsonWriter& json) {
    json.attribute("schema", output::kJsonSchema);
    json.objects("baseline", counts, [&](const auto& entry) {
      for (size_t index = 0; index < kKeyNames.size(); ++index)
        json.text(kKeyNames.at(index), entry.first.at(index));
      json.attribute("count", entry.second);
    });
  });
  return text;
}

} // namespace gcnregs::project
