#pragma once

#include "analysis/liveness/liveness.h"
#include "model/annotation.h"

#include <llvm/ADT/DenseMap.h>

namespace gcnregs::analysis {

/// An analysis: for each slot, the instructions that name it, in order.
struct Mentions {
  struct Mention {
    const Instruction* instruction = nullptr;
    Touch touch = Touch::None;
  };

  explicit Mentions(const Function& function);

  std::vector<std::vector<Mention>> bySlot;
};

/// Whether any instruction that a kernel can reach names the register.
bool isMentioned(const Analysis& analysis, isa::Registers reg);

/// The moment just before an instruction, or just after it.
struct Point {
  Site site;
  bool isAfter = false;
};

/// Finds where a register's value comes from and goes to. It searches the nearest blocks first,
/// through calls and returns.
class ValueHistory {
public:
  using Sites = llvm::SmallVector<Site, 4>;

  explicit ValueHistory(const Analysis& analysis);

  /// The nearest few writes whose value a register may hold.
  [[nodiscard]] Sites lastWrites(Point point, isa::Registers reg, size_t most) const;
  /// The site of each of these three has no instruction if there is none.
  [[nodiscard]] Site lastWrite(Point point, isa::Registers reg) const;
  /// For a value that is known to be live. If every path overwrites it, lanes that are off hold it.
  [[nodiscard]] Site nextRead(Point point, isa::Registers reg) const;
  [[nodiscard]] Site nextReadOfLanesOn(Point point, isa::Registers reg) const;

private:
  using Node = std::pair<const Function*, BlockId>;

  /// Finds mentions with a bit of `wanted`. A path ends at each, and at one with a bit of `ending`.
  [[nodiscard]] Sites search(Point point, isa::Registers reg, Direction direction, Touch wanted,
                             Touch ending, size_t most) const;
  [[nodiscard]] llvm::SmallVector<Node, 4> after(Node node) const;
  [[nodiscard]] llvm::SmallVector<Node, 4> before(Node node) const;

  llvm::DenseMap<const Function*, std::vector<Node>> callers;
};

} // namespace gcnregs::analysis
