// Compares the SGPRs that the code names with the allocation, which matters up to gfx9. VCC,
// XNACK_MASK and FLAT_SCRATCH are the top of that allocation, so a numbered SGPR that reaches them
// overwrites them.

#include "rules/support/scalar_allocation.h"

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "rules/support/count_fix.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using isa::RegisterFile;

Remark adviseSgprCount(const Subject& subject, const SgprRoom& room) {
  const unsigned extras = subject.kernel.declared ? 0 : room.extraSgprs;
  const unsigned needed = writtenSgprs(subject, neededSgprs(subject));
  return {
      Field::Sgprs,
      formatted("{}; the kernel needs {}{}{}", statedSgprs(subject.kernel, room.descriptor), needed,
                extras == 0 ? "" : " with " + namesOf(room.extras),
                subject.kernel.declaresBlocks ? asFieldValue(needed, kSgprEncodingGranule) : "")};
}

} // namespace

std::optional<SgprRoom> sgprRoomOf(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor || !kernel.processor().allocatesSgprs() || exceedsScalarLimit(subject))
    return std::nullopt;
  const ExtraRegisters extras = analysis::neededExtras(kernel, subject.analysis.used);
  return SgprRoom{*kernel.descriptor, analysis::allocationOf(kernel, *kernel.descriptor).sgprs,
                  extras, occupiedSgprs(kernel.processor(), extras)};
}

std::vector<Unreserved> unreservedPairs(const Subject& subject) {
  std::vector<Unreserved> pairs;
  const std::optional<Declared>& declared = subject.kernel.declared;
  if (!declared)
    return pairs;
  auto check = [&](std::string_view name, bool isReserved, isa::Property use, Field field) {
    if (const isa::Instruction* first = subject.analysis.first(use);
        first != nullptr && !isReserved)
      pairs.push_back(
          {name, first->offset, {field, formatted("{} is not reserved; set this to 1", name)}});
  };
  check("FLAT_SCRATCH", declared->reserved.flatScratch, isa::Property::NamesFlatScratch,
        Field::ReserveFlatScratch);
  check("VCC", declared->reserved.vcc, isa::Property::NamesVcc, Field::ReserveVcc);
  return pairs;
}

Diagnostics reportSgprsBeyond(const Subject& subject, const SgprRoom& room, unsigned count,
                              std::string_view predicate) {
  return reportReferencesFrom(subject, RegisterFile::Sgpr, count, predicate,
                              [&] { return adviseSgprCount(subject, room); });
}

} // namespace gcnregs::rules
