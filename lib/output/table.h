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

/// In aligned columns.
void writeText(llvm::raw_ostream& out, const Table& table);

} // namespace gcnregs::output
