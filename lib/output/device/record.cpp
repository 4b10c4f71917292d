// Looks up the keys of a `Record`, and writes records as aligned text, as bare values or as JSON.

#include "output/device/record.h"

#include "gcnregs/error.h"
#include "output/report/kernels_json.h"
#include "output/table.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/text.h"

#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::output {
namespace {

void writeEntries(JsonWriter& json, const Record& record) {
  const auto toJson = llvm::makeVisitor([](std::monostate) { return llvm::json::Value(nullptr); },
                                        [](const auto& other) { return llvm::json::Value(other); });
  for (const auto& [key, value] : record)
    json.attribute(key, std::visit(toJson, value));
}

} // namespace

std::string bareValue(const Value& value) {
  return std::visit(llvm::makeVisitor([](std::monostate) { return std::string(); },
                                      []<typename Item>(const std::vector<Item>& items) {
                                        return formatted("{}", fmt::join(items, ","));
                                      },
                                      [](const auto& other) { return formatted("{}", other); }),
                    value);
}

const Value& valueOf(const Record& record, std::string_view key) {
  std::vector<std::string_view> keys;
  for (const Entry& entry : record) {
    if (entry.key == key)
      return entry.value;
    keys.push_back(entry.key);
  }
  throw Error(formatted("unknown field '{}'; the nearest is '{}', and --format json shows all", key,
                        nearestName(key, keys)));
}

void writeText(llvm::raw_ostream& out, const Record& record) {
  Table table{{{""}, {""}}};
  for (const auto& [key, value] : record)
    if (std::string text = bareValue(value); !text.empty())
      table.rows.push_back({std::string(key), std::move(text)});
  writeAligned(out, table);
}

void writeJson(llvm::raw_ostream& out, const Record& record) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    writeEntries(json, record);
  });
}

void writeJson(llvm::raw_ostream& out, std::string_view key, std::span<const Record> records) {
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    json.objects(key, records, [&](const Record& record) { writeEntries(json, record); });
  });
}

} // namespace gcnregs::output
