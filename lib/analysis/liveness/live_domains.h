#pragma once

// Liveness is backward data flow, in layers, because a VGPR write changes only the lanes that are
// on.
//
// - `kPlain` is liveness as for any processor: each write ends a value.
// - `kActive` is what the lanes that are on will read. A partial write does not end that.
// - The other layers are what lanes that are off will read, once EXEC is restored. There is one for
//   each register that EXEC is restored from. Where that register saved EXEC, its lanes were last
//   on, so its layer joins `kActive`. Masks of unknown origin share `kOff`, which only a write with
//   all lanes on ends.
//
// Outside `kPlain`, a register is live only after something may have written it. Otherwise every
// temporary inside an `if` would be live from the launch. A forward domain finds that out.

#include "analysis/dataflow/solver.h"

#include <llvm/ADT/BitVector.h>

namespace gcnregs::analysis {

/// Follows which registers some path has written.
struct DefinedDomain {
  using State = RegisterSet;
  static constexpr Direction kDirection = Direction::Forward;

  static bool join(RegisterSet& defined, const RegisterSet& other) { return defined.unite(other); }
  static void transfer(RegisterSet& defined, const Instruction& instruction);
  static void knownCall(RegisterSet& defined, const Instruction& call, const Function& callee);
  static void unknownCall(RegisterSet&, const Instruction&) {}
  static void unknownJump(RegisterSet&) {}
  static void returns(RegisterSet&) {}
};

/// The layers that cross a call or a return. Those of single masks count as `kOff` there.
using LiveLayers = std::array<RegisterSet, 3>;

class LiveDomain {
public:
  using State = std::vector<Word>; ///< All layers, one after the other.
  static constexpr Direction kDirection = Direction::Backward;
  static constexpr size_t kPlain = 0;
  static constexpr size_t kActive = 1;
  static constexpr size_t kOff = 2;

  /// Each layer has `words` words. `hasLanesOff` is by instruction.
  LiveDomain(const Function& function, unsigned words, const llvm::BitVector& hasLanesOff,
             const LiveLayers& atReturn);

  static bool join(State& live, const State& other);
  void transfer(State& live, const Instruction& instruction) const;
  void knownCall(State& live, const Instruction& call, const Function& callee) const;
  // Code that cannot be seen is taken to read nothing, so the figures are a lower bound.
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  void returns(State& live) const;

  [[nodiscard]] State nothingLive() const { return State(layers * words); }
  [[nodiscard]] LiveLayers layersOf(const State& live) const;
  /// All that is live in any layer, of which the later ones count only for what is `written`.
  void flatten(const State& live, const RegisterSet& written, RegisterSpan result) const;

private:
  [[nodiscard]] RegisterSpan layer(State& live, size_t index) const {
    return {std::span(live).subspan(index * words, words)};
  }
  [[nodiscard]] size_t layerOfMask(isa::Registers mask) const;
  void leaveMask(State& live, const Instruction& instruction) const;
  void moveVectors(State& live, size_t from, size_t to, bool clears) const;

  const Function& function;
  const unsigned words;
  const llvm::BitVector& hasLanesOff;
  const LiveLayers& atReturn;
  llvm::SmallVector<unsigned, 12> masks; ///< The slots that have a layer.
  size_t layers = 0;
};

} // namespace gcnregs::analysis
