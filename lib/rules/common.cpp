#include "rules/common.h"

#include "support/format.h"

#include <fmt/ranges.h>

namespace gcnregs::rules {

using isa::RegisterFile;

std::optional<Reference> findReference(const Subject& subject, RegisterFile file,
                                       llvm::function_ref<bool(unsigned)> matches) {
  for (const analysis::Step& step : subject.analysis.graph.steps) {
    std::optional<unsigned> highest;
    for (const isa::Operand& operand : step.instruction->operands)
      if (operand.registers.file == file)
        for (unsigned index = operand.registers.first; index < operand.registers.end(); ++index)
          if (matches(index))
            highest = std::max(highest.value_or(0), index);
    if (highest)
      return Reference{step.offset, isa::registerName(file, *highest), *highest};
  }
  return std::nullopt;
}

std::optional<Reference> findReferenceFrom(const Subject& subject, RegisterFile file,
                                           unsigned limit) {
  const isa::Footprint& used = subject.analysis.used;
  if ((file == RegisterFile::Vgpr && used.vgprs <= limit) ||
      (file == RegisterFile::Agpr && used.agprs <= limit) ||
      (file == RegisterFile::Sgpr && used.sgprs <= limit))
    return std::nullopt;
  return findReference(subject, file, [&](unsigned index) { return index >= limit; });
}

std::string onlyFirst(RegisterFile file, std::int64_t count) {
  static constexpr std::array kNouns{"VGPRs", "AGPRs", "SGPRs"};
  if (count <= 0)
    return formatted("no {} are", kNouns.at(static_cast<size_t>(file)));
  if (count == 1)
    return formatted("only {} is", isa::registerName(file, 0));
  return formatted("only {}-{} are", isa::registerName(file, 0),
                   isa::registerName(file, static_cast<unsigned>(count - 1)));
}

namespace {

std::string declaredHere(std::int64_t count, std::string_view noun) {
  return formatted("{} {}{} declared here", count, noun, count == 1 ? " is" : "s are");
}

} // namespace

std::string statedVgprs(const Kernel& kernel, const Descriptor& descriptor) {
  return kernel.declared ? declaredHere(kernel.declared->vgprs, "VGPR")
                         : formatted("the descriptor encodes {} VGPRs", descriptor.vgprs);
}

std::string statedSgprs(const Kernel& kernel, const Descriptor& descriptor) {
  return kernel.declared ? declaredHere(kernel.declared->sgprs, "SGPR")
                         : formatted("the descriptor encodes {} SGPRs", descriptor.sgprs);
}

std::string asFieldValue(unsigned count, unsigned granule) {
  return formatted(", which is {} in this field", (std::max(count, 1U) - 1) / granule);
}

void noteStaleCount(Draft& draft, Field field, std::string_view key,
                    std::optional<std::uint64_t> stated, unsigned needed) {
  if (stated && *stated < needed)
    draft.notes.push_back({field, formatted("{} is {}; write {} there too", key, *stated, needed)});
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
