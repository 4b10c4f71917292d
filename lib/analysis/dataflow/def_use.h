#pragma once

// Def-use queries for rules: which instructions wrote the value in a register, and which
// instruction reads it next.

#include "analysis/cfg/analysis.h"
#include "analysis/dataflow/walker.h"

namespace gcnregs::analysis {

/// The instructions that a search has found, the nearest first.
struct FoundSites {
  llvm::SmallVector<Site, 2> sites;
  /// True if some path left the code that the search could see, so that `sites` may be incomplete.
  /// In a backward search, reaching the start of the function counts as leaving.
  bool isOpen = false;

  [[nodiscard]] Site first() const { return sites.empty() ? Site() : sites.front(); }
  [[nodiscard]] bool isSurelyNone() const { return sites.empty() && !isOpen; }
};

/// Which writes end a value, for a search that looks for its next read.
enum class Overwrites : std::uint8_t {
  Whole, ///< Only a write of all the register's bits, in all the lanes that may hold the value.
  Any,
  None,
};

using ReadFilter = llvm::function_ref<bool(Site reader, const isa::Operand&)>;

/// Finds where a register's value comes from, and where it goes.
class DefUse {
public:
  /// Makes searches that stay in one function and spend that function's budget, as a rule needs.
  explicit DefUse(Calls calls = Calls::Stop) : calls(calls) {}
  /// Makes searches that go through all the calls and returns of a kernel. Such a search enters a
  /// block only once for each register, so it needs no budget.
  explicit DefUse(const Analysis& analysis);

  /// Up to `most` of the writes whose value the register may hold at a point. With a `boundary`, no
  /// path goes back past the start of that block.
  [[nodiscard]] FoundSites lastWrites(Point point, isa::Registers reg, size_t most,
                                      std::optional<BlockId> boundary = {}) const;
  /// The nearest write whose value the register may hold at a point. If there is no such write, the
  /// site's instruction is null.
  [[nodiscard]] Site lastWrite(Point point, isa::Registers reg) const {
    return lastWrites(point, reg, 1).first();
  }

  /// Finds the nearest read of a value that any of `registers` holds at a point. If there is a
  /// `filter`, only the operands that the filter accepts count as reads.
  [[nodiscard]] FoundSites nextRead(Point point, const RegisterSet& registers,
                                    Overwrites overwrites = Overwrites::Whole,
                                    ReadFilter filter = {}) const;
  [[nodiscard]] FoundSites nextRead(Point point, isa::Registers registers,
                                    Overwrites overwrites = Overwrites::Whole,
                                    ReadFilter filter = {}) const;
  /// Finds the read that explains why the register is live at a point. If every path overwrites the
  /// register first, the value lives on in lanes that are off, and the result is the nearest read
  /// beyond those writes.
  [[nodiscard]] Site readOfLiveValue(Point point, isa::Registers reg) const;

private:
  template <typename Search>
  FoundSites run(Search search, Point point, Search::State state) const;

  Calls calls;
  Callers callers;
};

/// Whether every read of these registers shows as an operand of some instruction. That is not so
/// for M0, EXEC and most other special registers, which the hardware reads implicitly.
bool hasVisibleReaders(isa::Registers registers);

/// Whether an instruction does no more than write registers that nothing reads.
bool isResultUnread(Site site);

/// The last write of any of the registers among the `distance` instructions before a site, in the
/// site's own block. The result is null if there is no such write.
const Instruction* nearbyWriteOf(Site site, isa::Registers registers, unsigned distance);

/// Whether any instruction that a kernel can reach names the register.
bool isMentioned(const Analysis& analysis, isa::Registers reg);

} // namespace gcnregs::analysis
