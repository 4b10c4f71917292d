// lds-overrun: an access to LDS lies past the kernel's LDS, or before gfx9 past the bound in M0.
// The address is the instruction's offset plus a VGPR. If the VGPR holds a constant, the address is
// exact. Otherwise the offset alone is a lower bound, unless the VGPR may hold a negative number.
// The access that reaches farthest is reported.

#include "analysis/dataflow/def_use.h"
#include "analysis/values/constant_bounds.h"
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

/// Returns a lower bound for the address of the last word that the LDS access at `site` reaches.
/// The result is empty unless that bound is known to be `limit` or more.
std::optional<std::int64_t> addressFrom(std::int64_t limit, Site site) {
  const Instruction& access = *site.instruction;
  const std::int64_t offset = lastWordOf(access);
  if (offset + constantBoundOf(site) < limit)
    return std::nullopt;
  const Registers base = addressOf(access);
  auto ifFarEnough = [&](std::int64_t address) {
    return address >= limit ? std::optional(address) : std::nullopt;
  };
  if (base.count == 0)
    return ifFarEnough(offset);
  const Value value = valueOf(site, base.at(0));
  if (!value.isConstant())
    return offset >= limit && !mayBeNegative(site, base.at(0)) ? std::optional(offset)
                                                               : std::nullopt;
  // A read past the end of LDS gives 0 (CDNA3 ISA manual, "Out-of-Range behavior"). Tensile clears
  // registers in that way, at an address that no size could cover.
  const auto start = static_cast<std::int32_t>(value.offset);
  if (!access.opcode().stores &&
      std::cmp_greater_equal(start, site.function->hardware->maxLdsPerWorkgroup))
    return std::nullopt;
  return ifFarEnough(start + offset);
}

/// Reports the first LDS access that goes past the constant bound which `write` puts into M0. An
/// access counts only if no other write of M0 reaches it.
std::optional<Diagnostic> beyondBoundOf(Site write, const DefUse& defUse) {
  constexpr Registers kM0 = isa::registersOf(isa::Special::M0);
  const auto bound = static_cast<std::uint32_t>(write.instruction->source(0).constant);
  auto goesPast = [&](Site access, const isa::Operand&) {
    if (!access.instruction->is(Property::AccessesLds) || !addressFrom(bound, access))
      return false;
    const analysis::FoundSites writes = defUse.lastWrites({access}, kM0, 2);
    return !writes.isOpen && writes.sites.size() == 1;
  };
  const Site access =
      defUse.nextRead({write, true}, kM0, analysis::Overwrites::Any, goesPast).first();
  if (access.instruction == nullptr)
    return std::nullopt;
  return Diagnostic{
      access.instruction->offset,
      {"past-m0", bound},
      formatted("accesses LDS past the bound of {} bytes in M0; set M0 to -1 first", bound),
      {{write.instruction->offset, "M0 is set here"}}};
}

// Reports an LDS access past the bound in M0. Before gfx9, an address that is at least the value of
// M0 is out of range (GCN3 ISA manual, "Out-of-Range behavior").
std::optional<Diagnostic> beyondM0(const Subject& subject) {
  const DefUse defUse(subject.analysis);
  for (const Function* function : subject.analysis.functions) {
    if (!function->has(Property::BoundsLds))
      continue;
    for (const Instruction& write : function->instructions)
      if (write.is(Property::BoundsLds))
        if (std::optional<Diagnostic> diagnostic = beyondBoundOf({function, &write}, defUse))
          return diagnostic;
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
    for (const Instruction* access : function->memoryAccesses) {
      if (!access->is(Property::AccessesLds))
        continue;
      if (const std::optional<std::int64_t> address =
              addressFrom(highest + 1, {function, access})) {
        worst = {function, access};
        highest = *address;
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
  // The size of LDS is known only if the user says what the launch adds, or if the kernel has fixed
  // LDS and takes no dynamic LDS. A kernel that declares no LDS must get some at launch.
  if (!diagnostic && kernel.hasLaunchState() &&
      (kernel.launch.ldsBytes ||
       (kernel.descriptor->ldsBytes != 0 && !kernel.metadata.takesDynamicLds)))
    diagnostic = beyondSize(subject);
  return diagnostic ? Diagnostics{*diagnostic} : Diagnostics();
}

} // namespace gcnregs::rules
