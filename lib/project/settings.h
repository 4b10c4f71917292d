#pragma once

#include "gcnregs/options.h"

#include <llvm/ADT/StringRef.h>

#include <array>

namespace gcnregs::project {

// What flags and the config file have in common. The parsers throw `Error`.

struct BudgetLimit {
  std::string_view key; ///< Also its flag, after "--".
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

/// "NAME=VALUE", or "NAME" for 1.
Definition parseDefinition(llvm::StringRef text);
/// "X[,Y[,Z]]".
std::vector<unsigned> parseWorkgroupSize(llvm::StringRef text);
unsigned checkedWaveSize(unsigned size);
Syntax parseSyntax(llvm::StringRef name);
Author parseAuthor(llvm::StringRef name);

/// Lays `upper` over `options`. What it sets wins; folders, symbols, budgets and ignores add up.
void overlay(Options& options, const Options& upper);

} // namespace gcnregs::project
