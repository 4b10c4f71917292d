#pragma once

#include <llvm/Support/raw_ostream.h>

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gcnregs::output {

/// `std::monostate` stands for what is unknown or does not apply.
using Value = std::variant<std::monostate, bool, unsigned, double, std::string,
                           std::vector<unsigned>, std::vector<std::string>>;

struct Entry {
  std::string_view key;
  Value value;
};

/// The answer to a question about a device. Text, JSON and `--field` all come from it.
using Record = std::vector<Entry>;

/// Formats a value for a shell script. Strings have no quotes, lists are joined by commas, and an
/// unknown value is empty.
std::string bareValue(const Value& value);

/// Returns the value of a key. If the record has no such key, throws an `Error` that suggests the
/// nearest one.
const Value& valueOf(const Record& record, std::string_view key);

/// Writes a line for each key that has a value.
void writeText(llvm::raw_ostream& out, const Record& record);
void writeJson(llvm::raw_ostream& out, const Record& record);
void writeJson(llvm::raw_ostream& out, std::string_view key, std::span<const Record> records);

} // namespace gcnregs::output
