#pragma once

// Liveness is a backward data-flow problem. Its state has several sets of registers, called layers,
// because a VGPR write changes only the lanes that are on.
//
// - `kPlain` is liveness as for any processor: each write ends a value.
// - `kActive` holds what the lanes that are on will read. A write of only part of a register does
//   not end a value in this layer.
// - The other layers hold what lanes that are off will read, once EXEC is restored. There is one
//   such layer for each register that EXEC is restored from. At the instruction that saved EXEC in
//   that register, the lanes were last on, so the layer is moved into `kActive`. Masks of unknown
//   origin share the layer `kOff`, in which only a write with all lanes on ends a value.
//
// Outside `kPlain`, a register is live only after something may have written it. Otherwise every
// temporary inside an `if` would be live from the launch. The forward `DefinedDomain` finds which
// registers may have been written.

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

/// The layers `kPlain`, `kActive` and `kOff`, which are all that crosses a call or a return. The
/// layers of individual saved masks are merged into `kOff` there.
using LiveLayers = std::array<RegisterSet, 3>;

class LiveDomain {
public:
  using State = std::vector<Word>; ///< The bits of all layers, one layer after the other.
  static constexpr Direction kDirection = Direction::Backward;
  static constexpr size_t kPlain = 0;
  static constexpr size_t kActive = 1;
  static constexpr size_t kOff = 2;

  /// `words` is the size of each layer. `hasLanesOff` says for each instruction whether lanes may
  /// be off there, and `atReturn` is what is live after the function returns.
  LiveDomain(const Function& function, unsigned words, const llvm::BitVector& hasLanesOff,
             const LiveLayers& atReturn);

  static bool join(State& live, const State& other);
  void transfer(State& live, const Instruction& instruction) const;
  void knownCall(State& live, const Instruction& call, const Function& callee) const;
  // Code that cannot be seen is taken to read nothing, so the counts of live registers are a lower
  // bound.
  static void unknownCall(State&, const Instruction&) {}
  static void unknownJump(State&) {}
  void returns(State& live) const;

  [[nodiscard]] State nothingLive() const { return State(layers * words); }
  [[nodiscard]] LiveLayers layersOf(const State& live) const;
  /// Sets `result` to the registers that are live in any layer. A register that is live only
  /// outside `kPlain` counts only if it is in `written`.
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
  /// The slots of the registers that EXEC is restored from. Each has a layer of its own after
  /// `kOff`.
  llvm::SmallVector<unsigned, 12> masks;
  size_t layers = 0;
};

} // namespace gcnregs::analysis
