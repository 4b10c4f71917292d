#pragma once

#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace gcnregs::output {

struct Column {
  std::string title;
  bool isNumeric = false;
};

struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows = {};
};

constexpr size_t kColumnGap = 2;

/// Returns the width that `writeAligned` gives each column, not counting the gaps between columns.
std::vector<size_t> columnWidthsOf(const Table& table);

/// Writes the table as plain text in aligned columns.
void writeAligned(llvm::raw_ostream& out, const Table& table);

void writeMarkdown(llvm::raw_ostream& out, const Table& table);

/// Writes the table as CSV (RFC 4180). Text that a spreadsheet would take for a formula gets an
/// apostrophe before it.
void writeCsv(llvm::raw_ostream& out, const Table& table);

/// Escapes text so that Markdown shows it literally, even inside a table.
std::string escapeMarkdown(llvm::StringRef text);

} // namespace gcnregs::output
