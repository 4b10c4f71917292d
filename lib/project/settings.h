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
    {"max-vgprs", &Budget::maxVgprs, "The most vector registers that a kernel may take"},
    {"max-sgprs", &Budget::maxSgprs, "The most numbered SGPRs"},
    {"max-lds", &Budget::maxLdsBytes, "The most bytes of LDS"},
    {"max-scratch", &Budget::maxScratchBytes, "The most bytes of scratch"},
    {"max-spills", &Budget::maxSpills, "The most spilled registers"},
    {"min-occupancy", &Budget::minWaves, "The fewest waves per SIMD"},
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
