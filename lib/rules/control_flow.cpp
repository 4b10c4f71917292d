#include "isa/encoding.h"
#include "rules/common.h"

#include <fmt/format.h>

namespace gcnregs::rules {

Drafts incompleteAnalysis(const Subject& subject) {
  const std::vector<analysis::Step>& gaps = subject.analysis.gaps;
  if (gaps.empty())
    return {};
  const analysis::Step& first = gaps.front();
  const std::string cause =
      first.instruction->understood
          ? "branches to a place outside its code"
          : fmt::format("reaches the word {:#010x}, which is no {} instruction that LLVM knows",
                        isa::wordsAt(subject.kernel.code->bytes.subspan(first.offset))[0],
                        subject.kernel.processor().name);
  const std::string others =
      gaps.size() == 1 ? "" : fmt::format(" (and {} like it)", counted(gaps.size() - 1, "place"));
  return {{first.offset, fmt::format("{}{}; its counts are a lower bound, and faults may be missed",
                                     cause, others)}};
}

} // namespace gcnregs::rules
