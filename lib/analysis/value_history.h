#pragma once

#include "analysis/liveness.h"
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

/// Finds where the values that are live at a kernel's peak come from and go to. It searches the
/// nearest blocks first, through calls and returns.
class ValueHistory {
public:
  ValueHistory(const Analysis& analysis, const Peak& peak);

  /// Each is null if there is none.
  [[nodiscard]] const Instruction* lastWrite(unsigned slot) const;
  [[nodiscard]] const Instruction* nextRead(unsigned slot) const;

private:
  using Node = std::pair<const Function*, BlockId>;

  /// Finds a mention with a bit of `wanted`. A path ends at one with a bit of `ending`.
  [[nodiscard]] const Instruction* search(unsigned slot, Direction direction, Touch wanted,
                                          Touch ending) const;
  [[nodiscard]] llvm::SmallVector<Node, 4> after(Node node) const;
  [[nodiscard]] llvm::SmallVector<Node, 4> before(Node node) const;

  const Peak& peak;
  llvm::DenseMap<const Function*, std::vector<Node>> callers;
};

} // namespace gcnregs::analysis
