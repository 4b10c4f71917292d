// Writes a `Table` as aligned text, Markdown or CSV. Cells may hold text from an input, so each
// format escapes them in its own way.

#include "output/table.h"

#include "output/terminal.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::output {

std::vector<size_t> columnWidthsOf(const Table& table) {
  std::vector<size_t> widths;
  widths.reserve(table.columns.size());
  for (const Column& column : table.columns)
    widths.push_back(widthOf(printable(column.title)));
  for (const auto& row : table.rows)
    for (size_t index = 0; index < row.size(); ++index)
      widths[index] = std::max(widths[index], widthOf(printable(row[index])));
  return widths;
}

void writeAligned(llvm::raw_ostream& out, const Table& table) {
  const std::vector<size_t> widths = columnWidthsOf(table);
  std::vector<std::string> titles;
  titles.reserve(table.columns.size());
  for (const Column& column : table.columns)
    titles.push_back(column.title);

  auto lineOf = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (size_t index = 0; index < cells.size(); ++index) {
      const std::string cell = printable(cells[index]);
      const std::string padding(widths[index] - widthOf(cell), ' ');
      line.append(table.columns[index].isNumeric ? padding + cell : cell + padding)
          .append(kColumnGap, ' ');
    }
    return llvm::StringRef(line).rtrim(' ').str();
  };
  if (const std::string header = lineOf(titles); !header.empty()) {
    writeStyled(out, Style::Strong, header);
    out << '\n';
  }
  for (const auto& row : table.rows)
    out << lineOf(row) << '\n';
}

std::string escapeMarkdown(llvm::StringRef text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (llvm::StringRef("\\`*_[]<>|&~$#!@").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

void writeMarkdown(llvm::raw_ostream& out, const Table& table) {
  for (const Column& column : table.columns)
    out << "| " << escapeMarkdown(column.title) << ' ';
  out << "|\n";
  for (const Column& column : table.columns)
    out << (column.isNumeric ? "|--:" : "|---");
  out << "|\n";
  for (const auto& row : table.rows) {
    for (const std::string& cell : row)
      out << "| " << escapeMarkdown(cell) << ' ';
    out << "|\n";
  }
}

void writeCsv(llvm::raw_ostream& out, const Table& table) {
  const bool isDisplayed = out.is_displayed();
  auto writeCell = [&](llvm::StringRef cell, bool isNumeric) {
    std::string text = isDisplayed ? printable(cell) : validUtf8(cell);
    if (!isNumeric && llvm::StringRef(text).ltrim(' ').find_first_of("=+-@\t\r\n") == 0)
      text.insert(text.begin(), '\'');
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos)
      out << text;
    else
      out << '"' << llvm::join(llvm::split(text, '"'), "\"\"") << '"';
  };
  llvm::interleave(
      table.columns, out, [&](const Column& column) { writeCell(column.title, false); }, ",");
  out << "\r\n";
  for (const auto& row : table.rows) {
    for (size_t index = 0; index < row.size(); ++index) {
      out << (index == 0 ? "" : ",");
      writeCell(row[index], table.columns[index].isNumeric);
    }
    out << "\r\n";
  }
}

} // namespace gcnregs::output
