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

/// As a shell script wants it: no quotes, lists joined by commas, nothing for an unknown.
std::string bareValue(const Value& value);

/// Throws an `Error` that gives the nearest key if there is none of this name.
const Value& valueOf(const Record& record, std::string_view key);

/// A line per key.
void writeText(llvm::raw_ostream& out, const Record& record);
void writeJson(llvm::raw_ostream& out, const Record& record);
void writeJson(llvm::raw_ostream& out, std::string_view key, std::span<const Record> records);

} // namespace gcnregs::output
