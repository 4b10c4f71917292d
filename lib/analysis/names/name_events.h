#pragma once

// Lists the reads and writes of each register together with the symbol, or name, by which the
// assembly source refers to the register.

#include "analysis/cfg/function.h"

#include <llvm/ADT/ArrayRef.h>

namespace gcnregs::analysis {

/// What an instruction does to one register under one name.
struct NameEvent {
  enum class Kind : std::uint8_t {
    Read,
    Replace,
    /// The instruction writes part of the register, or a value made from the register's old value.
    Update,
    /// A scalar load writes the register. One such load often fetches several kernel arguments,
    /// which
    /// the source then reads under their own `.set` names.
    Fill,
    /// The register is written by number, or under a name that says nothing about whose value it
    /// is.
    Reset,
  };

  const Instruction* instruction = nullptr;
  isa::Registers reg;
  NameId name = NameId::None;
  Kind kind = Kind::Read;
};

/// The name events of each instruction of a function. The events of a call also tell what the
/// callee first reads and last writes in each register. Get the result with `Function::summarized`.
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
