// Implements the methods of `Result`, which merge the results of several inputs and count findings.

#include "gcnregs/model/report.h"

#include <algorithm>
#include <iterator>

namespace gcnregs {

void Result::append(Result other) {
  files += other.files;
  codeObjects += other.codeObjects;
  std::ranges::move(other.kernels, std::back_inserter(kernels));
  std::ranges::move(other.findings, std::back_inserter(findings));
  std::ranges::move(other.failures, std::back_inserter(failures));
  std::ranges::move(other.skipped, std::back_inserter(skipped));
  std::ranges::move(other.assumed, std::back_inserter(assumed));
  std::ranges::move(other.verdicts, std::back_inserter(verdicts));
  ignored += other.ignored;
  functions += other.functions;
  for (const auto& [rule, count] : other.exempted)
    exempted[rule] += count;
  for (std::string& subject : other.notChecked)
    if (std::ranges::count(notChecked, subject) == 0)
      notChecked.push_back(std::move(subject));
}

unsigned Result::count(Severity severity) const {
  return static_cast<unsigned>(std::ranges::count(findings, severity, &Finding::severity));
}

} // namespace gcnregs
