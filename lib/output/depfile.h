#pragma once

#include "gcnregs/model/finding.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <span>
#include <string>

namespace gcnregs::output {

/// A rule for Make or Ninja, with an empty one for each dependency, so that any may be deleted.
/// Throws `Error` if Make cannot name the target.
std::string depfileOf(const std::string& target, std::span<const std::string> dependencies,
                      bool isForMake);
/// Whether `depfileOf` may have written it.
bool isDepfile(llvm::StringRef text);

struct BudgetUse {
  Finding ifUnused;
  bool isUsed = false;
};

/// JSON with an entry for each budget, for a build that checks one file at a time and joins these.
std::string budgetUsesOf(std::span<const BudgetUse> uses);
/// Whether `budgetUsesOf` may have written it.
bool isBudgetUses(llvm::StringRef text);

} // namespace gcnregs::output
