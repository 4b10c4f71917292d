// lds-overrun: an access to LDS lies past the kernel's LDS, or before gfx9 past the bound in M0.
// The address is the instruction's offset plus a VGPR. If the VGPR holds a constant, the address is
// exact. Otherwise the offset alone is a lower bound, unless the VGPR may hold a negative number.
// The access that reaches farthest is reported.

#include "analysis/dataflow/def_use.h"
#include "analysis/values/value_query.h"
#include "rules/support/code_findings.h"
#include "support/format.h"

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Function;
using analysis::Site;
using analysis::Value;
using isa::Instruction;
using isa::Property;
using isa::Registers;

isa::Registers addressOf(const Instruction& access) {
  for (const isa::Operand operand : access.reads())
    if (operand.role == isa::Role::Address && operand.registers.isVector())
      return operand.registers;
  return {};
}

/// The offset of the last word that an access reaches, from the address in its VGPR.
std::int64_t lastWordOf(const Instruction& access) {
  const unsigned bytes = access.form->accessBytes;
  std::int64_t offset = access.memoryOffset();
  if (access.opcode().has(isa::Trait::HasTwoOffsets))
    offset = std::max(offset & 0xff, offset >> 8) * bytes *
             (access.opcode().has(isa::Trait::HasStride64) ? 64 : 1);
  return offset + std::max(bytes, 4U) - 4;
}

/// An access to LDS, and the least that the address of its last word can be.
struct LdsAccess {
  Site site;
  std::int64_t lowest = 0;
  bool isExact = false;

  /// Whether the access surely reaches `limit` or goes past it.
  [[nodiscard]] bool reaches(std::int64_t limit) const {
    const Registers base = addressOf(*site.instruction);
    return lowest >= limit && (isExact || base.count == 0 || !mayBeNegative(site, base.at(0)));
  }
};

/// An analysis: the accesses of a function to LDS.
struct LdsAccesses : std::vector<LdsAccess> {
  explicit LdsAccesses(const Function& function) {
    if (!function.has(Property::AccessesLds))
      return;
    isa::RegisterSet
        moved; // Only these VGPRs can hold a constant, which spares most accesses a search.
    for (const Instruction& instruction : function.instructions)
      if (instruction.operation() == isa::Operation::Move && instruction.result().isVector() &&
          !instruction.source(0).registers.isVector())
        moved.insert(instruction.result());
    for (const Instruction* access : function.memoryAccesses) {
      if (!access->is(Property::AccessesLds))
        continue;
      const Site site{&function, access};
      const Registers base = addressOf(*access);
      const Value value = moved.overlaps(base) ? valueOf(site, base.at(0)) : Value();
      const std::int64_t start = value.isConstant() ? static_cast<std::int32_t>(value.offset) : 0;
      // A read past the end of LDS gives 0 (CDNA3 ISA manual, "Out-of-Range behavior"). Tensile
      // clears registers in that way, at an address that no size could cover.
      if (access->opcode().stores || start < function.hardware->maxLdsPerWorkgroup)
        push_back({site, start + lastWordOf(*access), value.isConstant()});
    }
  }
};

// Before gfx9, an address from M0 up is out of range (GCN3 ISA manual, "Out-of-Range behavior").
std::optional<Diagnostic> beyondM0(const Subject& subject) {
  const DefUse defUse(subject.analysis);
  for (const Function* function : subject.analysis.functions) {
    for (const LdsAccess& access : function->cached<LdsAccesses>()) {
      const analysis::FoundSites writes =
          defUse.lastWrites({access.site}, isa::registersOf(isa::Special::M0), 2);
      if (writes.isOpen || writes.sites.size() != 1 ||
          !writes.first().instruction->is(Property::BoundsLds))
        continue;
      const Instruction& write = *writes.first().instruction;
      if (const auto bound = static_cast<std::uint32_t>(write.source(0).constant);
          access.reaches(bound))
        return Diagnostic{
            access.site.instruction->offset,
            {"past-m0", bound},
            formatted("accesses LDS past the bound of {} bytes in M0; set M0 to -1 first", bound),
            {{write.offset, "M0 is set here"}}};
    }
  }
  return std::nullopt;
}

std::optional<Diagnostic> beyondSize(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  const std::int64_t size =
      std::int64_t{kernel.descriptor->ldsBytes} + kernel.launch.ldsBytes.value_or(0);
  Site worst;
  std::int64_t highest = size - 1;
  for (const Function* function : subject.analysis.functions) {
    for (const LdsAccess& access : function->cached<LdsAccesses>()) {
      if (access.reaches(highest + 1)) {
        worst = access.site;
        highest = access.lowest;
      }
    }
  }
  if (worst.instruction == nullptr || !isBeyondDoubt(worst, {}))
    return std::nullopt;
  return Diagnostic{.anchor = worst.instruction->offset,
                    .cause = {"past-size", highest, size},
                    .message = formatted("accesses LDS at byte {} or higher, but has only {} bytes",
                                         highest, size),
                    .notes = {{Field::LdsBytes, "raise this size, unless the launch adds LDS"}},
                    .isCompilerHabit = !kernel.launch.ldsBytes};
}

} // namespace

Diagnostics ldsOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!subject.analysis.has(Property::AccessesLds))
    return {};
  std::optional<Diagnostic> diagnostic =
      subject.analysis.has(Property::BoundsLds) ? beyondM0(subject) : std::nullopt;
  // A kernel that declares no LDS must get it at launch, so its size is not known.
  if (!diagnostic && kernel.hasLaunchState() &&
      (kernel.launch.ldsBytes ||
       (kernel.descriptor->ldsBytes != 0 && !kernel.metadata.takesDynamicLds)))
    diagnostic = beyondSize(subject);
  return diagnostic ? Diagnostics{*diagnostic} : Diagnostics();
}

} // namespace gcnregs::rules
