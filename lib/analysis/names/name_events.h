#pragma once

#include "analysis/cfg/function.h"

#include <llvm/ADT/ArrayRef.h>

namespace gcnregs::analysis {

/// What an instruction does to one register under one name.
struct NameEvent {
  enum class Kind : std::uint8_t {
    Read,
    Replace,
    Update, ///< It writes a part, or a value that it makes from the old one.
    Fill,   ///< A scalar load writes it, perhaps with an argument that has another name.
    Reset,  ///< It is written by number, or under a name that means nothing here.
  };

  const Instruction* instruction = nullptr;
  isa::Registers reg;
  NameId name = NameId::None;
  Kind kind = Kind::Read;
};

/// An analysis: the events of each instruction. Those of a call also tell what its callee first
/// reads and last writes in each register.
class NameEvents {
public:
  explicit NameEvents(const Function& function);

  [[nodiscard]] llvm::ArrayRef<NameEvent> of(unsigned index) const {
    return llvm::ArrayRef(all).slice(starts[index], starts[index + 1] - starts[index]);
  }

  std::vector<NameEvent> all;

private:
  void addOwn(const Instruction& instruction, std::span<const Spelling> spellings,
              const Names& names);
  void addCall(const Function& caller, const Function& callee, bool isOnlyCallee);
  void findAliasUpdates(const Names& names);
  void dropCounters(const Names& names);

  std::vector<unsigned> starts;
};

} // namespace gcnregs::analysis
