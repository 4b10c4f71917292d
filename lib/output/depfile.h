#pragma once

#include "gcnregs/model/finding.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <span>
#include <string>

namespace gcnregs::output {

/// Returns a dependency rule for Make or Ninja. Each dependency also gets an empty rule, so that
/// deleting the file does not break the build. Throws `Error` if Make cannot name the target.
std::string depfileOf(const std::string& target, std::span<const std::string> dependencies,
                      bool isForMake);
/// Whether the text looks like the output of `depfileOf`.
bool isDepfile(llvm::StringRef text);

struct BudgetUse {
  Finding ifUnused;
  bool isUsed = false;
};

/// Returns JSON that says for each budget whether it was used. A build that checks one file at a
/// time joins these lists to find the unused budgets.
std::string budgetUsesOf(std::span<const BudgetUse> uses);
/// Whether the text looks like the output of `budgetUsesOf`.
bool isBudgetUses(llvm::StringRef text);

} // namespace gcnregs::output
