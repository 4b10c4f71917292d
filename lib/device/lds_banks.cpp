// The table of bank rules. AMD's ISA manuals do not give the phases. Those of the reads were
// measured in nod-ai/amd-shark-ai, docs/empirical-lds/lds_summary.md, and those of gfx942's writes
// are from docs/amdgpu_kernel_optimization_guide.md in the same repository.

#include "device/lds_banks.h"

namespace gcnregs {
namespace {

struct BankRow {
  LdsBanks layout;
  unsigned waveSize;
  unsigned bytes;
  bool writes;
  BankRule rule;
};

/// Returns phases that each serve `width` neighbouring lanes.
std::vector<std::uint64_t> adjacent(unsigned width, unsigned waveSize) {
  std::vector<std::uint64_t> phases;
  for (unsigned first = 0; first < waveSize; first += width)
    phases.push_back(~std::uint64_t{0} >> (64 - width) << first);
  return phases;
}

std::vector<std::uint64_t> inBothHalves(const std::vector<std::uint64_t>& lowHalf) {
  std::vector<std::uint64_t> phases = lowHalf;
  for (const std::uint64_t lanes : lowHalf)
    phases.push_back(lanes << 32);
  return phases;
}

std::vector<BankRow> makeBankRows() {
  using enum LdsBanks;
  // Lanes 0-3 go with 20-23, 4-7 with 16-19, 8-11 with 28-31, and 12-15 with 24-27.
  const std::vector<std::uint64_t> crossed{0x00f0000f, 0x000f00f0, 0xf0000f00, 0x0f00f000};
  return {
      {Gfx942, 64, 4, false, {32, adjacent(32, 64)}},
      {Gfx942, 64, 8, false, {32, adjacent(16, 64)}},
      {Gfx942, 64, 16, false, {32, inBothHalves(crossed)}},
      {Gfx942, 64, 4, true, {32, adjacent(32, 64)}},
      {Gfx942, 64, 16, true, {32, adjacent(8, 64)}},
      {Gfx950, 64, 4, false, {64, adjacent(64, 64)}},
      {Gfx950, 64, 8, false, {64, adjacent(32, 64)}},
      // Lanes 0-3, 12-15 and 20-27 go together, and then the rest.
      {Gfx950, 64, 16, false, {64, inBothHalves({0x0ff0f00f, 0xf00f0ff0})}},
      {Gfx1100, 32, 4, false, {32, adjacent(32, 32)}},
      {Gfx1100, 32, 8, false, {32, adjacent(16, 32)}},
      {Gfx1100, 32, 16, false, {32, crossed}},
      {Gfx1201, 32, 4, false, {32, adjacent(32, 32)}},
      {Gfx1201, 32, 8, false, {32, adjacent(16, 32)}},
      {Gfx1201, 32, 16, false, {32, adjacent(8, 32)}},
  };
}

} // namespace

const BankRule* bankRuleOf(const Hardware& hardware, unsigned waveSize, unsigned bytes,
                           bool writes) {
  static const std::vector<BankRow> rows = makeBankRows();
  for (const BankRow& row : rows)
    if (row.layout == hardware.ldsBanks && row.waveSize == waveSize && row.bytes == bytes &&
        row.writes == writes)
      return &row.rule;
  return nullptr;
}

} // namespace gcnregs
