#include "output/table.h"

#include "output/terminal.h"

namespace gcnregs::output {

void writeText(llvm::raw_ostream& out, const Table& table) {
  std::vector<std::string> titles;
  std::vector<size_t> widths;
  for (const Column& column : table.columns) {
    titles.push_back(column.title);
    widths.push_back(widthOf(printable(column.title)));
  }
  for (const auto& row : table.rows)
    for (size_t index = 0; index < row.size(); ++index)
      widths[index] = std::max(widths[index], widthOf(printable(row[index])));

  auto lineOf = [&](const std::vector<std::string>& cells) {
    std::string line;
    for (size_t index = 0; index < cells.size(); ++index) {
      const std::string cell = printable(cells[index]);
      const std::string padding(widths[index] - widthOf(cell), ' ');
      line += (table.columns[index].isNumeric ? padding + cell : cell + padding) + "  ";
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

} // namespace gcnregs::output
