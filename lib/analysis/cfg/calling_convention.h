#pragma once

// What is assumed of a call where the callee's code does not tell (AMDGPUUsage, "Non-Kernel
// Functions"). The convention is applied to a callee that is unknown, is recursive, or takes its
// return address in s[30:31]. Any other callee is judged by its instructions alone.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis::convention {

constexpr std::uint16_t kLink = 30; ///< s[30:31] holds the return address.
/// Arguments are passed in s0 to s29, below the return address.
constexpr unsigned kArgumentSgprs = 30;
constexpr unsigned kArgumentVgprs = 32;
/// s32 is the stack pointer. The frame pointer is s33, and the base pointer is s34.
constexpr std::uint16_t kStackPointer = 32;
constexpr std::uint16_t kBasePointer = 34;
/// Without flat scratch, s[0:3] is the buffer resource for scratch memory. Code adds to s[0:1],
/// which hold an address, so the resource is recognised by s2, which stays unchanged.
constexpr std::uint16_t kScratchResourceMark = 2;

/// A mask of the SGPRs in which compiled code passes launch values on to a callee. A compiler adds
/// the wave's offset to s[0:3] even in a kernel without scratch, so those four count only if the
/// kernel has scratch.
constexpr std::uint64_t handedOnSgprs(bool hasScratch) { return hasScratch ? 0x7fff : 0x7ff0; }

inline bool isKeptBy(const Function& function) { return function.key.link == kLink; }

/// The scalar registers that an unknown callee may change. A callee has to preserve s[32:39],
/// s[48:55], s[64:71], s[80:87] and s96 on (CSR_AMDGPU_SGPRs in LLVM's AMDGPUCallingConv.td), and
/// is taken to leave the scratch resource alone.
inline ScalarSet clobberedScalars() {
  ScalarSet clobbered = isa::kAllScalars;
  for (const unsigned first : {32, 48, 64, 80})
    clobbered.assign(first, 8, false);
  clobbered.assign(96, isa::kFirstTtmpSlot - 96, false);
  clobbered.assign(kScratchResourceMark, 1, false);
  return clobbered;
}

/// The scalar registers that a known callee may leave changed. A callee that follows the convention
/// is trusted to restore the callee-saved registers, since it may do so through memory, which the
/// analysis does not follow.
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
