// Holds the two tables of hazards against the ledger of their sources, and against the manual.

#include "facts.h"
#include "isa/lone_hazards.h"
#include "rules/registry.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gcnregs::test {
namespace {

std::vector<isa::HazardRow> pairRows() {
  std::vector<isa::HazardRow> rows;
  rows.reserve(static_cast<size_t>(isa::Hazard::Count));
  for (unsigned index = 0; index < static_cast<unsigned>(isa::Hazard::Count); ++index)
    rows.push_back(isa::rowOf(static_cast<isa::Hazard>(index)));
  return rows;
}

TEST_CASE("the ledger gives each source a row or a reason, and each row a source") {
  std::set<std::string> rows;
  for (const isa::HazardRow& row : pairRows())
    rows.emplace(row.name);
  for (const isa::LoneHazardRow& row : isa::loneHazardRows())
    rows.emplace(row.name);
  std::set<std::string> unsourced = rows;
  for (const Row& entry : facts("hazard-ledger")) {
    INFO(entry.line);
    if (entry["covered_by"] == "-") {
      CHECK(entry["remark"] != "-");
      continue;
    }
    for (const llvm::StringRef name : llvm::split(entry["covered_by"], ' ')) {
      CHECK(
          (rows.contains(name.str()) ||
           std::ranges::count(rules::allRules(), std::string_view(name), &rules::Rule::name) != 0));
      unsourced.erase(name.str());
    }
  }
  CHECK(llvm::join(unsourced, " ") == "");
}

std::string chipsOf(HazardFamily from, HazardFamily to) {
  constexpr auto kFamilies = std::to_array<const char*>(
      {"gfx6", "gfx7", "gfx8", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx101x",
       "gfx103x", "gfx110x", "gfx115x", "gfx120x", "gfx125x"});
  const std::string first = kFamilies.at(static_cast<size_t>(from));
  return from == to ? first : first + " to " + kFamilies.at(static_cast<size_t>(to));
}

std::string wordFor(isa::HazardLevel level) {
  return std::array{"strict", "warning", "error"}.at(static_cast<size_t>(level));
}

std::string withRegister(std::string_view description) {
  std::string text(description);
  if (const size_t place = text.find("{}"); place != std::string::npos)
    text.replace(place, 2, "*R*");
  return text;
}

std::string inBackticks(llvm::StringRef instructions) {
  return "`" + llvm::join(llvm::to_vector(llvm::split(instructions, '\n')), "`, `") + "`";
}

std::string needsOf(const isa::HazardRow& row) {
  const bool varies = row.needs.of != nullptr && row.needs.most > 1;
  std::string count = (varies ? "up to " : "") + std::to_string(row.needs.most);
  if ((maskOf(row.hazard) & isa::kCountedInWaitStates) != 0)
    return count;
  std::vector<std::string> cures;
  if (row.cure.countsValu)
    cures.push_back(count + " VALU");
  if (row.cure.depctr != 0)
    cures.push_back(inBackticks("s_waitcnt_depctr 0x" + llvm::utohexstr(row.cure.depctr, true)));
  if (!row.cure.instruction.empty())
    cures.push_back(inBackticks(row.cure.instruction));
  return llvm::join(cures, ", or ");
}

std::string tablesOfManual() {
  auto lineOf = [](const auto& row, const std::string& needs, const std::string& level) {
    return "| `" + std::string(row.name) + "` | " + withRegister(row.description) + " | " +
           chipsOf(row.from, row.to) + " | " + needs + " | " + level + " |\n";
  };
  constexpr std::string_view kRule = " | Level |\n|---|---|---|---|---|\n";
  std::string states = "| Cause | The pair | Chips | Wait states" + std::string(kRule);
  std::string cures = "| Cause | The pair | Chips | Cure" + std::string(kRule);
  std::string lone = "| Cause | The instruction | Chips | Before it" + std::string(kRule);
  for (const isa::HazardRow& row : pairRows())
    ((maskOf(row.hazard) & isa::kCountedInWaitStates) != 0 ? states : cures) +=
        lineOf(row, needsOf(row),
               wordFor(row.level.most) + (row.level.exception.empty() ? "" : "; ") +
                   std::string(row.level.exception) +
                   ((maskOf(row.hazard) & isa::kOnlyInWavesOf64) != 0 ? " in waves of 64" : ""));
  for (const isa::LoneHazardRow& row : isa::loneHazardRows())
    lone += lineOf(row, row.cure.empty() ? "" : inBackticks(row.cure),
                   wordFor(row.level) + (row.needsXnack ? "; strict unless XNACK is on" : ""));
  return states + "\n" + cures + "\n" + lone;
}

// Set GCNREGS_UPDATE to write the tables anew.
TEST_CASE("the manual lists the rows as they are") {
  const char* path = TEST_DATA "/../../docs/rules.md";
  std::string manual = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  const size_t start = manual.find("| Cause | The pair |");
  const size_t end = manual.find("\n<!-- End of the generated tables.");
  REQUIRE(start < end);
  REQUIRE(end != std::string::npos);
  const std::string tables = tablesOfManual();
  CHECK(manual.substr(start, end - start) == tables);
  if (std::getenv("GCNREGS_UPDATE") != nullptr)
    std::ofstream(path) << manual.replace(start, end - start, tables);
}

} // namespace
} // namespace gcnregs::test
