#pragma once

// What is assumed of a call where the callee's code does not tell (AMDGPUUsage, "Non-Kernel
// Functions"). It holds for a callee that is unknown, for a recursive one, and for one that takes
// its return address in the standard place. Any other is judged by its instructions alone.

#include "analysis/cfg/function.h"

namespace gcnregs::analysis::convention {

constexpr std::uint16_t kLink = 30;     ///< s[30:31] holds the return address.
constexpr unsigned kArgumentSgprs = 30; ///< Those below the link.
constexpr unsigned kArgumentVgprs = 32;
constexpr unsigned kFirstCalleeSavedSgpr = 32;
constexpr std::uint16_t kStackPointer = 32; ///< The frame pointer and the base pointer follow it.
constexpr std::uint16_t kBasePointer = 34;
/// Without flat scratch, s[0:3] is the scratch resource. Code adds to its first half, which is an
/// address, so it is told by this register.
constexpr std::uint16_t kScratchResourceMark = 2;

/// The SGPRs in which a compiler hands launch values on to a function. It adds the wave's offset to
/// s[0:3] even where there is no scratch, so those count only with scratch.
constexpr std::uint64_t handedOnSgprs(bool hasScratch) { return hasScratch ? 0x7fff : 0x7ff0; }

inline bool isKeptBy(const Function& function) { return function.key.link == kLink; }

/// What a callee that cannot be seen may change.
inline Sgprs clobberedSgprs() {
  return Sgprs((std::uint64_t{1} << kFirstCalleeSavedSgpr) - 1).reset(kScratchResourceMark);
}

/// A callee saves and restores registers through memory, where values are not followed.
inline Sgprs clobberedBy(const Function& callee) {
  return isKeptBy(callee) ? callee.writtenSgprs & clobberedSgprs().set(kScratchResourceMark)
                          : callee.writtenSgprs;
}

} // namespace gcnregs::analysis::convention
