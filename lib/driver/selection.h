#pragma once

#include "gcnregs/check.h"
#include "rules/registry.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace gcnregs::driver {

/// The kernels and rules that the options pick.
class Selection {
public:
  /// Throws `Error` for an unknown rule or a malformed pattern.
  explicit Selection(const Options& options);

  /// The pattern may match the symbol or its demangled form.
  [[nodiscard]] bool includesKernel(std::string_view symbol) const;
  [[nodiscard]] bool includesRule(std::string_view name) const;

  std::vector<rules::Rule> rules;
  bool measuresLiveness;

private:
  std::optional<llvm::Regex> kernelPattern;
};

} // namespace gcnregs::driver
