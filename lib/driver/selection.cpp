#include "driver/selection.h"

#include "gcnregs/error.h"
#include "support/text.h"

#include <algorithm>

namespace gcnregs::driver {

Selection::Selection(const Options& options) : measuresLiveness(options.measureLiveness) {
  for (const auto* names : {&options.enabledRules, &options.disabledRules})
    for (const std::string& name : *names)
      rules::ruleNamed(name);
  for (const rules::Rule& rule : rules::allRules())
    if ((rule.onByDefault || std::ranges::count(options.enabledRules, rule.name) != 0) &&
        std::ranges::count(options.disabledRules, rule.name) == 0)
      rules.push_back(rule);
  if (options.kernelPattern.empty())
    return;
  if (std::string reason; !kernelPattern.emplace(options.kernelPattern).isValid(reason))
    throw Error("the kernel pattern '" + options.kernelPattern + "' is malformed: " + reason);
}

bool Selection::includesKernel(std::string_view symbol) const {
  return !kernelPattern || kernelPattern->match(symbol) || kernelPattern->match(demangled(symbol));
}

bool Selection::includesRule(std::string_view name) const {
  return std::ranges::count(rules, name, &rules::Rule::name) != 0;
}

} // namespace gcnregs::driver
