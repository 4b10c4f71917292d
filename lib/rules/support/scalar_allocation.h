#pragma once

// What the rules on the allocation of SGPRs share.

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

/// It is empty from gfx10 on, where each wave gets all SGPRs, and where `device-limit` has the
/// SGPRs to report.
std::optional<SgprRoom> sgprRoomOf(const Subject& subject);

/// A special pair that the code uses although its source says that it does not.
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
