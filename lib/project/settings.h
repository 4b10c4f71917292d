#pragma once

#include "gcnregs/options.h"

#include <llvm/ADT/StringRef.h>

#include <array>

namespace gcnregs::project {

// The settings that command-line flags and the config file share. The parsers throw `Error` for bad
// text.

struct BudgetLimit {
  std::string_view key; ///< The key in a config. With "--" before it, it is also the flag.
  std::optional<unsigned> Budget::* member;
  std::string_view help;
};

constexpr auto kBudgetLimits = std::to_array<BudgetLimit>({
    {"max-vgprs", &Budget::maxVgprs, "Report a kernel that takes more vector registers than this"},
    {"max-sgprs", &Budget::maxSgprs,
     "Report a kernel that takes more SGPRs than this, not counting VCC and the other extra SGPRs"},
    {"max-lds", &Budget::maxLdsBytes, "Report a kernel that takes more bytes of LDS than this"},
    {"max-scratch", &Budget::maxScratchBytes,
     "Report a kernel that takes more bytes of scratch than this"},
    {"max-spills", &Budget::maxSpills, "Report a kernel that spills more registers than this"},
    {"min-occupancy", &Budget::minWaves,
     "Report a kernel that allows fewer waves per SIMD than this"},
});

/// Parses "NAME=VALUE". A bare "NAME" gets the value 1.
Definition parseDefinition(llvm::StringRef text);
/// Parses "X", "X,Y" or "X,Y,Z".
std::vector<unsigned> parseWorkgroupSize(llvm::StringRef text);
unsigned checkedWaveSize(unsigned size);
Syntax parseSyntax(llvm::StringRef name);
Author parseAuthor(llvm::StringRef name);

/// Merges `upper` into `options`. A value that `upper` sets replaces the one in `options`, except
/// that lists such as include folders, symbols, budgets and ignores are combined.
void overlay(Options& options, const Options& upper);

} // namespace gcnregs::project
