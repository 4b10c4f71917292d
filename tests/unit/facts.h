#pragma once

#include <doctest/doctest.h>

#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace gcnregs::test {

struct Row {
  std::map<std::string, std::string> cells;
  std::string line;

  const std::string& operator[](const std::string& column) const { return cells.at(column); }
  [[nodiscard]] unsigned number(const std::string& column) const {
    return cells.at(column) == "-" ? 0 : std::stoul(cells.at(column));
  }
};

/// The rows of a table in tests/data/facts.
inline std::vector<Row> facts(const std::string& name) {
  std::ifstream file(TEST_DATA "/facts/" + name + ".tsv");
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (std::string line; std::getline(file, line);) {
    Row& row = rows.emplace_back(Row{{}, line});
    std::istringstream columns(header);
    std::istringstream values(line);
    for (std::string column; std::getline(columns, column, '\t');)
      std::getline(values, row.cells[column], '\t');
  }
  REQUIRE(!rows.empty());
  return rows;
}

} // namespace gcnregs::test
