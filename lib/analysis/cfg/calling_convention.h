#pragma once

// What is assumed of a call where the callee's code does not tell (AMDGPUUsage, "Non-Kernel
// Functions"). It holds for a callee that is unknown, for a recursive one, and for one that takes
// its return address in the standard place. Any other is judged by its instructions alone.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis::convention {

constexpr std::uint16_t kLink = 30;     ///< s[30:31] holds the return address.
constexpr unsigned kArgumentSgprs = 30; ///< Those below the link.
constexpr unsigned kArgumentVgprs = 32;
constexpr std::uint16_t kStackPointer = 32; ///< The frame pointer and the base pointer follow it.
constexpr std::uint16_t kBasePointer = 34;
/// Without flat scratch, s[0:3] is the scratch resource. Code adds to its first half, which is an
/// address, so it is told by this register.
constexpr std::uint16_t kScratchResourceMark = 2;

/// The SGPRs in which a compiler hands launch values on to a function. It adds the wave's offset to
/// s[0:3] even where there is no scratch, so those count only with scratch.
constexpr std::uint64_t handedOnSgprs(bool hasScratch) { return hasScratch ? 0x7fff : 0x7ff0; }

inline bool isKeptBy(const Function& function) { return function.key.link == kLink; }

/// The scalar registers that a callee which cannot be seen may change. It has to keep s[32:39],
/// s[48:55], s[64:71], s[80:87] and s96 on (CSR_AMDGPU_SGPRs in LLVM's AMDGPUCallingConv.td), and
/// it leaves the scratch resource alone.
inline ScalarSet clobberedScalars() {
  ScalarSet clobbered = isa::kAllScalars;
  for (const unsigned first : {32, 48, 64, 80})
    clobbered.assign(first, 8, false);
  clobbered.assign(96, isa::kFirstTtmpSlot - 96, false);
  clobbered.assign(kScratchResourceMark, 1, false);
  return clobbered;
}

/// The scalar registers that a known callee may leave changed. One that follows the convention is
/// trusted to restore what the convention asks for, since it may do so through memory.
inline ScalarSet clobberedBy(const Function& callee) {
  ScalarSet clobbered = callee.writtenScalars;
  if (isKeptBy(callee)) {
    ScalarSet allowed = clobberedScalars();
    allowed.assign(kScratchResourceMark, 1, true);
    clobbered.intersect(allowed);
  }
  return clobbered;
}

} // namespace gcnregs::analysis::convention
