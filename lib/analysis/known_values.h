#pragma once

#include "analysis/flow_graph.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace gcnregs::analysis {

/// The scalar registers whose values are known at one point, and the VGPR lanes that such
/// values have been spilled to.
class KnownValues {
public:
  /// Where the code is taken to be loaded. No plain constant is likely to point into it.
  static constexpr std::uint64_t kLoadAddress = 0x5a5a'4000'0000;

  /// The value of one register or a pair.
  [[nodiscard]] std::optional<std::uint64_t> get(isa::Registers registers) const;
  [[nodiscard]] std::optional<std::uint64_t> valueOf(const isa::Source& source) const;
  void set(isa::Registers registers, std::optional<std::uint64_t> value);

  void execute(const Step& step, const Code& code);

  /// Forgets the scalar registers that `shouldForget` picks.
  void forgetIf(llvm::function_ref<bool(isa::Registers)> shouldForget);

  /// Keeps only what `other` agrees with. Returns whether anything was lost.
  bool keepCommon(const KnownValues& other);

private:
  struct Place {
    isa::RegisterFile file;
    std::uint8_t lane;
    std::uint16_t index;

    auto operator<=>(const Place&) const = default;
  };
  using Entry = std::pair<Place, std::uint32_t>;

  struct Outcome {
    std::optional<std::uint64_t> result;
    std::optional<std::uint64_t> carry = {};
  };

  [[nodiscard]] std::optional<std::uint32_t> find(Place place) const;
  void store(Place place, std::optional<std::uint64_t> value);
  [[nodiscard]] Outcome evaluate(const Step& step, const Code& code) const;
  [[nodiscard]] Outcome addOrSubtract(isa::Operation operation, std::uint32_t left,
                                      std::uint32_t right) const;

  llvm::SmallVector<Entry, 0> entries; ///< In order.
};

/// Calls `visit` for each instruction of the kernel's own code, with what is known before it on
/// every path. A call leaves nothing known.
void forEachStepWithValues(const Kernel& kernel, const FlowGraph& graph, const KnownValues& atEntry,
                           llvm::function_ref<void(const Step&, const KnownValues&)> visit);

} // namespace gcnregs::analysis
