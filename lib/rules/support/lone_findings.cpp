// Words the lone hazards that analysis/timing finds. The level of each is that of its row on the
// kernel's target, and its fix inserts the row's cure before the instruction.

#include "analysis/launch/allocation.h"
#include "analysis/timing/lone_hazard_search.h"
#include "rules/support/code_findings.h"
#include "rules/support/hazard_findings.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::LoneHazard;

/// The lone hazards of a function. Kernels share a callee's list if they ask for the same rows,
/// have the same number of VGPRs, and call it with as many tensor operations in flight.
struct LoneHazards : std::vector<LoneHazard> {
  struct Key {
    std::uint32_t rows;
    const Processor* processor;
    unsigned vgprs;
    unsigned tensors;

    auto operator<=>(const Key&) const = default;
  };

  LoneHazards(const analysis::Function& function, const Key& key)
      : vector(findLoneHazards(function, key.rows, {key.processor}, key.vgprs, key.tensors)) {}
};

Diagnostic reportLoneHazard(const Subject& subject, const LoneHazard& hazard) {
  const isa::Instruction& instruction = *hazard.site.instruction;
  const std::string mnemonic = mnemonicOf(subject, instruction);
  Diagnostic diagnostic{instruction.offset,
                        {std::string(hazard.row->name), mnemonic},
                        formatted("has {}, which {}", mnemonic,
                                  formatted(fmt::runtime(hazard.row->description),
                                            nameOf(instruction.source(0).registers)))};
  diagnostic.isCertain = hazard.row->level == isa::HazardLevel::Error;
  if (hazard.row->cure.empty())
    return diagnostic;
  const Delay delay{.instructions = linesOf(hazard.row->cure)};
  diagnostic.message += formatted("; put {} before it", llvm::join(delay.instructions, " and "));
  // The cure has to stand directly before the instruction, so the insertion may not move up.
  diagnostic.change =
      CodeFix{{}, delay, instruction.offset, delay, std::max<Offset>(instruction.offset, 1) - 1};
  keepGroupIntact(hazard.site, *diagnostic.change);
  return diagnostic;
}

} // namespace

std::vector<std::string> linesOf(std::string_view cure) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(cure, '\n'))
    lines.push_back(line.str());
  return lines;
}

Diagnostics reportLoneHazards(const Subject& subject, HazardRule rule) {
  const Kernel& kernel = subject.kernel;
  std::uint32_t rows = 0;
  for (const auto [index, row] : llvm::enumerate(isa::loneHazardRows()))
    if (const std::optional<isa::HazardLevel> level = levelOn(kernel.target, row);
        level && (level == isa::HazardLevel::Strict) == (rule == HazardRule::Strict))
      rows |= 1U << index;
  const auto tensors = tensorsAtEntriesOf(subject.analysis);
  std::vector<LoneHazard> hazards;
  for (const analysis::Function* function : subject.analysis.functions) {
    if ((function->loneHazards & rows) == 0)
      continue;
    const unsigned vgprs =
        kernel.descriptor ? analysis::allocationOf(kernel, *kernel.descriptor).vgprs : 0;
    llvm::append_range(hazards, function->cached<LoneHazards>(LoneHazards::Key{
                                    rows, &kernel.processor(), vgprs, tensors.lookup(function)}));
  }
  return reportByCause(
      subject, hazards, [](const LoneHazard& hazard) { return hazard.row; },
      [&](const LoneHazard& hazard) { return reportLoneHazard(subject, hazard); });
}

} // namespace gcnregs::rules
