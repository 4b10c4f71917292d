#pragma once

// Short searches around one instruction, for rules that ask about few of them.

#include "analysis/cfg/function.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace gcnregs::analysis {

struct NextRead {
  const Instruction* instruction = nullptr;
  bool isUnknown = false; ///< The search met a call, a return or its own limit, and found none.
};

/// An instruction that may read the value which one register has after a site, with an operand that
/// `counts`.
NextRead
findNextRead(Site site, isa::Registers reg,
             llvm::function_ref<bool(const Instruction&, const isa::Operand&)> counts = {});

/// Whether an instruction does no more than write registers that nothing reads.
bool isResultUnread(Site site);

/// The last instruction before a site, in its own block, that writes any of the registers.
const Instruction* lastWriteInBlock(Site site, isa::Registers registers);

/// What a register holds at a site, if its block has just set it to a constant.
std::optional<std::uint32_t> constantAt(Site site, isa::Registers reg);

} // namespace gcnregs::analysis
