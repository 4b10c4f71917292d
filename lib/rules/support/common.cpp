// Finds the instructions that name a register beyond some limit, by scanning the operands of each
// function that uses such a register. It also words register counts and ranges, so that all rules
// on the allocation phrase them alike.

#include "rules/support/common.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/launch/allocation.h"
#include "rules/support/code_findings.h"
#include "support/format.h"
#include "support/text.h"

#include <fmt/ranges.h>

namespace gcnregs::rules {

using isa::RegisterFile;

namespace {

constexpr std::array kFileNouns{"VGPRs", "AGPRs", "SGPRs"};

/// Spells the first `count` registers of a file as a range: "v0-v7", or "v0" for a single register.
std::string rangeOfFirst(RegisterFile file, unsigned count) {
  return isa::registerName(file, 0) + (count == 1 ? "" : "-" + isa::registerName(file, count - 1));
}

/// How many registers of a file the compiler knows of, going by the metadata that it wrote.
unsigned countOfCompiler(const Kernel& kernel, RegisterFile file) {
  constexpr std::uint64_t kAll = 1024;
  const Metadata& metadata = kernel.metadata;
  std::uint64_t count = metadata.agprs.value_or(0);
  if (file == RegisterFile::Sgpr)
    count = kernel.declared ? kernel.declared->sgprs : metadata.sgprs.value_or(kAll);
  else if (file == RegisterFile::Vgpr)
    count = std::min<std::uint64_t>(metadata.vgprs.value_or(kAll),
                                    kernel.descriptor->accumOffset.value_or(kAll));
  return static_cast<unsigned>(std::min(count, kAll));
}

std::optional<unsigned> highestMatch(const isa::Instruction& instruction, RegisterFile file,
                                     unsigned lowest, llvm::function_ref<bool(unsigned)> matches) {
  std::optional<unsigned> highest;
  for (const isa::Operand operand : instruction.operands())
    if (operand.registers.file == file)
      for (unsigned index = std::max<unsigned>(operand.registers.first, lowest);
           index < operand.registers.end(); ++index)
        if (matches(index))
          highest = std::max(highest.value_or(0), index);
  return highest;
}

} // namespace

std::vector<Reference> findReferences(const Subject& subject, RegisterFile file, unsigned lowest,
                                      llvm::function_ref<bool(unsigned)> matches, bool listsAll) {
  std::vector<Reference> found;
  for (const analysis::Function* function : subject.analysis.functions) {
    if (function->used.of(file) <= lowest)
      continue;
    for (const isa::Instruction& instruction : function->instructions) {
      const std::optional<unsigned> highest = highestMatch(instruction, file, lowest, matches);
      if (highest)
        found.push_back({instruction.offset, isa::registerName(file, *highest), *highest, file});
      if (highest && !listsAll)
        break;
    }
  }
  std::ranges::stable_sort(found, {}, &Reference::offset);
  found.erase(std::ranges::unique(found, {}, &Reference::offset).begin(), found.end());
  if (!listsAll && !found.empty())
    found.resize(1);
  return found;
}

std::vector<Reference> findReferencesFrom(const Subject& subject, RegisterFile file,
                                          unsigned limit) {
  const unsigned count = subject.analysis.used.of(file);
  if (count <= limit)
    return {};
  std::vector<Reference> found =
      findReferences(subject, file, limit, [](unsigned) { return true; }, subject.hasLineComments);
  for (Reference& reference : found)
    if (reference.index + 1 < count)
      reference.name += formatted(" (and elsewhere {})", isa::registerName(file, count - 1));
  return found;
}

Cause beyondLimit(const Subject& subject, const Reference& reference, unsigned limit) {
  const RegisterFile file = reference.file;
  Cause cause("reference", nameOf(reference.reg()));
  if (const unsigned highest = subject.analysis.used.of(file) - 1; highest > reference.index)
    cause.figures.push_back(isa::registerName(file, highest));
  if (limit != 0)
    cause.figures.push_back(rangeOfFirst(file, limit));
  return cause;
}

std::optional<Remark> adviseClobbers(const Subject& subject, RegisterFile file) {
  const Kernel& kernel = subject.kernel;
  const unsigned counted = countOfCompiler(kernel, file);
  const std::vector<Reference> first = findReferencesFrom(subject, file, counted);
  if (first.empty() || !mayBeInlineAssembly(kernel, first.front().offset))
    return std::nullopt;
  std::vector<std::string> runs;
  auto isNamed = [&](unsigned index) {
    return analysis::isMentioned(subject.analysis, {file, 1, static_cast<std::uint16_t>(index)});
  };
  for (unsigned start = counted, end = 0; start < subject.analysis.used.of(file); start = end + 1) {
    for (end = start; end < subject.analysis.used.of(file) && isNamed(end);)
      ++end;
    if (end != start)
      runs.push_back(isa::registerName(file, start) +
                     (end == start + 1 ? "" : "-" + isa::registerName(file, end - 1)));
  }
  return Remark{
      first.front().offset,
      formatted("{}add {} to the clobbers of the asm statement, so that the compiler counts them",
                caveatOnInlineAssembly(kernel), fmt::join(runs, ", "))};
}

Diagnostics reportReferencesFrom(const Subject& subject, RegisterFile file, unsigned limit,
                                 std::string_view predicate, llvm::function_ref<Remark()> advice) {
  Diagnostics places;
  for (const Reference& reference : findReferencesFrom(subject, file, limit))
    places.push_back(
        measured({.anchor = reference.offset,
                  .cause = beyondLimit(subject, reference, limit),
                  .message = formatted("references {}, but {} {}", reference.name,
                                       onlyFirst(file, limit), predicate),
                  .notes = {advice()},
                  .registers = reference.reg()},
                 formatted("{} beyond the count", kFileNouns.at(static_cast<size_t>(file))),
                 subject.analysis.used.of(file) - limit));
  if (const std::optional<Remark> clobbers =
          places.empty() ? std::nullopt : adviseClobbers(subject, file))
    for (Diagnostic& place : places) {
      // A binary may also stem from a compiler's output that was edited, so its note on the count
      // stays.
      if (subject.kernel.code->marksInlineAssembly)
        place.notes.clear();
      place.notes.insert(place.notes.begin(), {place.anchor, clobbers->message});
    }
  return asOneFault(std::move(places));
}

std::string onlyFirst(RegisterFile file, std::int64_t count) {
  if (count <= 0)
    return formatted("no {} are", kFileNouns.at(static_cast<size_t>(file)));
  return formatted("only {} {}", rangeOfFirst(file, static_cast<unsigned>(count)),
                   count == 1 ? "is" : "are");
}

namespace {

std::string declaredHere(std::int64_t count, std::string_view noun, std::string_view lacking) {
  if (!lacking.empty())
    return formatted("with no {}, clrxasm counts the {} up to the last that is written", lacking,
                     counted(count, noun));
  return formatted("{} {}{} declared here", count, noun, count == 1 ? " is" : "s are");
}

} // namespace

std::string statedVgprs(const Kernel& kernel, const Descriptor& descriptor) {
  std::string encoded = formatted("the descriptor encodes {} VGPRs", descriptor.vgprs);
  if (!kernel.declared)
    return encoded;
  return declaredHere(kernel.declared->vgprs, "VGPR",
                      kernel.declared->countsVgprs ? ".vgprsnum" : "") +
         (kernel.declared->vgprs > descriptor.vgprs ? ", but " + encoded : "");
}

std::string statedSgprs(const Kernel& kernel, const Descriptor& descriptor) {
  const std::optional<Declared>& declared = kernel.declared;
  if (!declared)
    return formatted("the descriptor encodes {} SGPRs", descriptor.sgprs);
  return declaredHere(declared->sgprs + declared->includedSgprs, "SGPR",
                      declared->countsSgprs ? ".sgprsnum" : "") +
         (declared->includedSgprs == 0 ? ""
                                       : formatted(", {} of them for {}", declared->includedSgprs,
                                                   namesOf(declared->reserved)));
}

unsigned writtenSgprs(const Subject& subject, unsigned numbered) {
  const Kernel& kernel = subject.kernel;
  const unsigned extras =
      occupiedSgprs(kernel.processor(), analysis::neededExtras(kernel, subject.analysis.used));
  if (!kernel.declared)
    return numbered + extras;
  const unsigned included = kernel.declared->includedSgprs;
  return numbered + (included == 0 ? 0 : std::max(included, extras));
}

std::string asFieldValue(unsigned count, unsigned granule) {
  return formatted(", which is {} in this field", (std::max(count, 1U) - 1) / granule);
}

void noteStaleCount(const Kernel& kernel, Diagnostic& diagnostic, Field field, std::string_view key,
                    std::optional<std::uint64_t> stated, unsigned needed) {
  // A compiler writes the metadata, so there the cure is to tell the compiler of the registers.
  const Offset* instruction = std::get_if<Offset>(&diagnostic.anchor);
  if (stated && *stated < needed &&
      (instruction == nullptr || !mayBeInlineAssembly(kernel, *instruction)))
    diagnostic.notes.push_back(
        {field, formatted("{} is {}; write {} there too", key, *stated, needed)});
}

std::string namesOf(ExtraRegisters extras) {
  std::vector<std::string_view> names;
  if (extras.vcc)
    names.emplace_back("VCC");
  if (extras.xnackMask)
    names.emplace_back("XNACK_MASK");
  if (extras.flatScratch)
    names.emplace_back("FLAT_SCRATCH");
  if (names.size() == 3)
    return formatted("{}, {} and {}", names[0], names[1], names[2]);
  return formatted("{}", fmt::join(names, " and "));
}

} // namespace gcnregs::rules
