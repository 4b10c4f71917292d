// lds-overrun: an access to LDS lies past the kernel's LDS, or before gfx9 past the bound in M0.
// A run of one workgroup (see analysis/lds) gives the addresses of the writes that it can judge.
// For all other accesses, the address is the instruction's offset plus a VGPR. If the VGPR holds a
// constant, the address is exact. Otherwise the offset alone is a lower bound, unless the VGPR may
// hold a negative number. The access that reaches farthest is reported.

#include "analysis/dataflow/def_use.h"
#include "analysis/values/constant_bounds.h"
#include "analysis/values/value_query.h"
#include "rules/support/code_findings.h"
#include "rules/support/race_findings.h"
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

/// The offset of the last word of an access, from the address in its VGPR.
std::int64_t lastWordOf(const isa::LdsAccess& access) {
  return std::ranges::max(access.offsets) + std::max<int>(access.bytes, 4) - 4;
}

/// The highest `lastWordOf` among the accesses of a function, cached for each function.
struct HighestLdsOffset {
  explicit HighestLdsOffset(const Function& function) {
    for (const Instruction* access : function.memoryAccesses)
      if (access->is(Property::AccessesLds))
        value = std::max(value, lastWordOf(ldsAccessOf(*access)));
  }
  std::int64_t value = 0;
};

/// Returns a lower bound for the address of the last word that the LDS access at `site` reaches.
/// The result is empty unless that bound is known to be `limit` or more. Without `addsConstants`,
/// the instruction's offset has to reach the limit alone.
std::optional<std::int64_t> addressFrom(std::int64_t limit, Site site, bool addsConstants = true) {
  const Instruction& access = *site.instruction;
  const isa::LdsAccess place = ldsAccessOf(access);
  const std::int64_t offset = lastWordOf(place);
  if (offset + (addsConstants ? constantBoundOf(site) : 0) < limit)
    return std::nullopt;
  const Registers base = place.address;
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
  return Diagnostic{.anchor = access.instruction->offset,
                    .cause = {"past-m0", bound},
                    .message = formatted(
                        "accesses LDS past the bound of {} bytes in M0; set M0 to -1 first", bound),
                    .notes = {{write.instruction->offset, "M0 is set here"}},
                    .isCertain = false};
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

/// The run of the kernel's workgroup, or null if there is none. A finding that would be exempt is
/// not worth a run of its own.
const analysis::LdsCheck* runOf(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!subject.analysis.body->has(Property::TouchesLds) ||
      (kernel.byCompiler && !kernel.launch.ldsBytes && !canRace(kernel, *subject.analysis.body)))
    return nullptr;
  const analysis::LdsCheck& check = ldsCheckOf(kernel, subject.analysis);
  return check.run ? &check : nullptr;
}

/// Whether the run has seen an access within the size, so that it cannot lie past it on all paths.
bool isSeenWithin(const analysis::LdsCheck* check, Site access, std::int64_t size) {
  if (check == nullptr || access.function != &check->slice->function)
    return false;
  const analysis::SeenAccess& seen =
      check->run->accesses[check->slice->indexOf(*access.instruction)];
  return seen.low < seen.high && seen.high <= size;
}

/// The note that says how to cure an access that ends at byte `end`, past `size`. The two offsets
/// of an instruction such as `ds_write2_b32` count elements. If they look like bytes and would fit
/// as bytes, they are the likely mistake. Otherwise the note is `raiseSize`.
Remark cureOfOverrun(const Instruction& access, std::int64_t end, std::int64_t size,
                     std::string raiseSize) {
  if (access.opcode().has(isa::Trait::HasTwoOffsets)) {
    const isa::LdsAccess place = ldsAccessOf(access);
    const int first = place.offsets[0] / place.offsetUnit;
    const int second = place.offsets[1] / place.offsetUnit;
    if (first % place.offsetUnit == 0 && second % place.offsetUnit == 0 &&
        end - (std::int64_t{std::max(first, second)} * (place.offsetUnit - 1)) <= size)
      return {access.offset,
              formatted("offset0 and offset1 count units of {} bytes; if {} and {} are meant as "
                        "bytes, write offset0:{} offset1:{}",
                        place.offsetUnit, first, second, first / place.offsetUnit,
                        second / place.offsetUnit)};
  }
  return {Field::LdsBytes, std::move(raiseSize)};
}

// Only writes count here. Code reads past its last row on purpose, and then drops what it got.
std::optional<Diagnostic> writtenBeyond(const Subject& subject, const analysis::LdsCheck& check,
                                        std::int64_t size) {
  const Instruction* worst = nullptr;
  analysis::SeenAccess farthest{.high = static_cast<std::uint32_t>(size)};
  for (const auto& [access, seen] : llvm::zip(check.slice->accesses, check.run->accesses))
    if (access.writes && seen.high > farthest.high)
      std::tie(worst, farthest) = std::pair(access.instruction, seen);
  if (worst == nullptr)
    return std::nullopt;
  Diagnostic diagnostic{.anchor = worst->offset,
                        .cause = {"write-past-size", size},
                        .message =
                            formatted("writes LDS up to byte {} in wave {}, but has only {} bytes",
                                      farthest.high - 1, farthest.highestWave, size),
                        .notes = {cureOfOverrun(
                            *worst, farthest.high, size,
                            formatted("raise this size to {} or more, unless the launch adds LDS",
                                      farthest.high - subject.kernel.launch.ldsBytes.value_or(0)))},
                        .isCertain = !subject.kernel.byCompiler &&
                                     (check.isSizeCertain() || farthest.highestWave == 0),
                        .isCompilerHabit = !subject.kernel.launch.ldsBytes};
  if (farthest.highestWave != 0)
    noteAssumedSize(subject, diagnostic);
  return diagnostic;
}

std::optional<Diagnostic> beyondSize(const Subject& subject, const analysis::LdsCheck* check,
                                     std::int64_t size) {
  const Kernel& kernel = subject.kernel;
  // A finding that would be exempt is not worth a search for constants.
  const bool addsConstants = mayBeHandWritten(kernel) || kernel.launch.ldsBytes;
  Site worst;
  std::int64_t highest = size - 1;
  for (const Function* function : subject.analysis.functions) {
    // Many kernels may share a callee, and most callees have no offset that is large enough.
    if (!function->has(Property::AccessesLds) ||
        (!addsConstants && function->cached<HighestLdsOffset>().value <= highest))
      continue;
    for (const Instruction* access : function->memoryAccesses) {
      if (!access->is(Property::AccessesLds) || isSeenWithin(check, {function, access}, size))
        continue;
      if (const std::optional<std::int64_t> address =
              addressFrom(highest + 1, {function, access}, addsConstants)) {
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
                    .notes = {cureOfOverrun(*worst.instruction, highest + 4, size,
                                            "raise this size, unless the launch adds LDS")},
                    .isCertain = false,
                    .isCompilerHabit = !kernel.launch.ldsBytes};
}

} // namespace

Diagnostics ldsOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!subject.analysis.has(Property::TouchesLds))
    return {};
  std::optional<Diagnostic> diagnostic =
      subject.analysis.has(Property::BoundsLds) ? beyondM0(subject) : std::nullopt;
  // The size of LDS is known only if the user says what the launch adds, or if the kernel has fixed
  // LDS and takes no dynamic LDS. A kernel that declares no LDS must get some at launch.
  if (!diagnostic && kernel.hasLaunchState() &&
      (kernel.launch.ldsBytes ||
       (kernel.descriptor->ldsBytes != 0 && !kernel.metadata.takesDynamicLds))) {
    const std::int64_t size =
        std::int64_t{kernel.descriptor->ldsBytes} + kernel.launch.ldsBytes.value_or(0);
    const analysis::LdsCheck* check = runOf(subject);
    if (check != nullptr)
      diagnostic = writtenBeyond(subject, *check, size);
    if (!diagnostic)
      diagnostic = beyondSize(subject, check, size);
  }
  return diagnostic ? Diagnostics{*diagnostic} : Diagnostics();
}

} // namespace gcnregs::rules
