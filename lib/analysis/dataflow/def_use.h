#pragma once

#include "analysis/cfg/analysis.h"
#include "analysis/dataflow/walker.h"

namespace gcnregs::analysis {

/// The instructions that a search has found, the nearest first.
struct FoundSites {
  llvm::SmallVector<Site, 2> sites;
  /// Some path left the code that the search could see, so there may be others. Going backward, the
  /// start of the function counts as well.
  bool isOpen = false;

  [[nodiscard]] Site first() const { return sites.empty() ? Site() : sites.front(); }
  [[nodiscard]] bool isSurelyNone() const { return sites.empty() && !isOpen; }
};

/// Which writes end a value, for a search that looks for its next read.
enum class Overwrites : std::uint8_t {
  Whole, ///< Only a write of all its bits, in all the lanes that may hold it.
  Any,
  None,
};

using ReadFilter = llvm::function_ref<bool(Site reader, const isa::Operand&)>;

/// Finds where a register's value comes from, and where it goes.
class DefUse {
public:
  /// For a rule. The searches stay in one function, and use its budget.
  explicit DefUse(Calls calls = Calls::Stop) : calls(calls) {}
  /// The searches go through all the calls and returns of a kernel. Each enters a block only once
  /// for each register, so they need no budget.
  explicit DefUse(const Analysis& analysis);

  /// Up to `most` of the writes whose value the register may hold at a point. With a `boundary`, no
  /// path goes back past the start of that block.
  [[nodiscard]] FoundSites lastWrites(Point point, isa::Registers reg, size_t most,
                                      std::optional<BlockId> boundary = {}) const;
  /// The nearest such write. The site has no instruction if there is none.
  [[nodiscard]] Site lastWrite(Point point, isa::Registers reg) const {
    return lastWrites(point, reg, 1).first();
  }

  /// The nearest read of a value that one of the registers has at a point. If there is a `filter`,
  /// only the operands that it accepts count.
  [[nodiscard]] FoundSites nextRead(Point point, const RegisterSet& registers,
                                    Overwrites overwrites = Overwrites::Whole,
                                    ReadFilter filter = {}) const;
  [[nodiscard]] FoundSites nextRead(Point point, isa::Registers registers,
                                    Overwrites overwrites = Overwrites::Whole,
                                    ReadFilter filter = {}) const;
  /// The read that keeps a live value alive. If every path overwrites the register first, the value
  /// lives on in lanes that are off, and the nearest read beyond those writes is given.
  [[nodiscard]] Site readOfLiveValue(Point point, isa::Registers reg) const;

private:
  template <typename Search>
  FoundSites run(Search search, Point point, Search::State state) const;

  Calls calls;
  Callers callers;
};

/// Whether every read of these registers shows as an operand. The hardware reads M0, EXEC and the
/// other special registers by itself.
bool hasVisibleReaders(isa::Registers registers);

/// Whether an instruction does no more than write registers that nothing reads.
bool isResultUnread(Site site);

/// The last write of any of the registers among the `distance` instructions before a site, in the
/// site's own block. It is null if there is none.
const Instruction* nearbyWriteOf(Site site, isa::Registers registers, unsigned distance);

/// Whether any instruction that a kernel can reach names the register.
bool isMentioned(const Analysis& analysis, isa::Registers reg);

} // namespace gcnregs::analysis
