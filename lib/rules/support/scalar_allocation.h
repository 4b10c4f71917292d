#pragma once

// Offers the size of a kernel's SGPR allocation, and the diagnostics for code that goes beyond it.
// `sgpr-overflow` and `undeclared-register` share them.

#include "rules/rule.h"

namespace gcnregs::rules {

/// A kernel's SGPR allocation, and what has to fit into it.
struct SgprRoom {
  const Descriptor& descriptor;
  unsigned allocated;
  ExtraRegisters extras;
  unsigned extraSgprs;

  [[nodiscard]] unsigned numbered() const { return allocated - extraSgprs; }
};

/// Returns the kernel's SGPR allocation. The result is empty if there is nothing to judge: the
/// kernel has no descriptor, each wave gets all SGPRs (from gfx10 on), or `device-limit` already
/// reports the SGPRs.
std::optional<SgprRoom> sgprRoomOf(const Subject& subject);

/// A special register pair, VCC or FLAT_SCRATCH, that the code uses although the source does not
/// reserve it.
struct Unreserved {
  std::string_view name;
  Offset firstUse;
  Remark advice;
};

std::vector<Unreserved> unreservedPairs(const Subject& subject);

/// Reports the references to SGPRs beyond the first `count`. `predicate` ends the message, after
/// "but only s0-s7 are".
Diagnostics reportSgprsBeyond(const Subject& subject, const SgprRoom& room, unsigned count,
                              std::string_view predicate);

} // namespace gcnregs::rules
