// kernarg-overrun: a scalar load reads past the end of the kernel's arguments, or looks for them
// behind another launch value than the kernarg pointer. The analysis of values gives the offset of
// each load. A load that only ends past the last argument counts if the code reads that part of its
// result.

#include "analysis/dataflow/def_use.h"
#include "analysis/launch/argument_loads.h"
#include "analysis/launch/launch_state.h"
#include "rules/support/code_findings.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Function;
using isa::Instruction;

std::optional<Diagnostic> overrunBy(const Subject& subject, const Instruction& load,
                                    std::uint64_t offset, std::uint64_t size) {
  const std::string ending = formatted("but has only {} of arguments", counted(size, "byte"));
  if (offset >= size)
    return Diagnostic{load.offset,
                      {"load-past-end", offset, size},
                      formatted("loads an argument at offset {}, {}", offset, ending)};
  for (unsigned index = (size - offset + 3) / 4; index < load.result().count; ++index) {
    const isa::Registers reg = load.result().at(index);
    if (const Instruction* read = DefUse()
                                      .nextRead({{subject.analysis.body.get(), &load}, true}, reg)
                                      .first()
                                      .instruction)
      return Diagnostic{.anchor = load.offset,
                        .cause = {"used-tail", nameOf(reg), offset + (4 * index), size},
                        .message = formatted("loads {} from offset {} and uses it, {}", nameOf(reg),
                                             offset + (4 * index), ending),
                        .notes = {{read->offset, "it is used here"}},
                        .isCompilerHabit = true,
                        .registers = reg};
  }
  return std::nullopt;
}

/// Returns a note on the descriptor setting that explains why the kernarg pointer is not in `base`,
/// the registers where the code looks for it.
Remark explainShift(const Kernel& kernel, std::optional<isa::Registers> pointer,
                    isa::Registers base) {
  const LaunchInputs& inputs = kernel.descriptor->inputs;
  if (!pointer)
    return {Field::KernargPointer, "the kernarg pointer is not enabled; set this to 1"};
  if (pointer->first < base.first)
    return {Field::KernargPointer, formatted("the kernarg pointer is in {}", nameOf(*pointer))};
  Field field = inputs.queuePointer ? Field::QueuePointer : Field::ScratchResource;
  if (inputs.dispatchPointer && (!inputs.privateSegmentBuffer || pointer->first - base.first < 4))
    field = Field::DispatchPointer;
  return {field,
          formatted("this input moves the kernarg pointer to {}; turn it off, or load from there",
                    nameOf(*pointer))};
}

/// Whether the code may load through the value that the launch puts into `pointer`, either directly
/// or through a copy of that value.
bool isUsedAsPointer(const Function& body, isa::Registers pointer) {
  auto passesItOn = [](analysis::Site reader, const isa::Operand& operand) {
    using enum isa::Operation;
    return operand.registers.count > 1 ||
           llvm::is_contained({Move, Add, AddCarry, WriteLane}, reader.instruction->operation());
  };
  const Instruction& first = body.instructionsOf(body.blocks[body.entries.front()]).front();
  return !DefUse()
              .nextRead({{&body, &first}}, pointer.at(1), analysis::Overwrites::Whole, passesItOn)
              .isSurelyNone();
}

/// Whether the code does nothing with the kernarg pointer but to load from constant offsets within
/// the arguments. Most kernels are like that, and their values need not be followed.
bool onlyLoadsWithin(const Function& body, isa::Registers pointer, std::uint64_t size) {
  auto mayLeadOutside = [&](analysis::Site reader, const isa::Operand&) {
    const Instruction& load = *reader.instruction;
    return !load.opcode().isScalarLoad() || load.source(1).registers.count != 0 ||
           std::cmp_greater(load.memoryOffset() + load.form->accessBytes, size);
  };
  return llvm::all_of(body.entries, [&](analysis::BlockId id) {
    const analysis::Point entry{{&body, &body.instructions[body.blocks[id].first]}};
    return DefUse(analysis::Calls::StepOver)
        .nextRead(entry, pointer.at(0), analysis::Overwrites::Any, mayLeadOutside)
        .sites.empty();
  });
}

/// Reports a scalar load in the kernel's first block that seems to look for the arguments in the
/// wrong place: its base registers hold a launch value other than the kernarg pointer.
std::optional<Diagnostic> findWrongBase(const Subject& subject,
                                        std::optional<isa::Registers> pointer, bool hasArguments) {
  const Kernel& kernel = subject.kernel;
  const Function& body = *subject.analysis.body;
  if (!kernel.descriptor->inputs.listsUserSgprs || body.entries.size() != 1)
    return std::nullopt;
  const analysis::Instructions start = body.instructionsOf(body.blocks[body.entries.front()]);
  for (const Instruction& load : start) {
    const isa::Registers base = load.source(0).registers;
    auto setsBase = [&](const Instruction& earlier) { return earlier.writes().overlap(base); };
    if (!load.opcode().isScalarLoad() || base == pointer ||
        std::any_of(start.data(), &load, setsBase))
      continue;
    for (const auto& [registers, meaning, kind] :
         analysis::launchValues(kernel, *kernel.descriptor)) {
      if (!registers.overlaps(base.at(0)) || kind == analysis::LaunchValue::Kind::Argument)
        continue;
      // A load through another pointer of the launch is plausible if the kernel has no arguments,
      // or if the code uses the kernarg pointer as well.
      const bool isPointer = kind >= analysis::LaunchValue::Kind::Address;
      if (isPointer && (!hasArguments || (pointer && isUsedAsPointer(body, *pointer))))
        return std::nullopt;
      return Diagnostic{
          load.offset,
          {"wrong-base", nameOf(base)},
          formatted("loads through {}, which holds the {} and not the kernarg pointer",
                    nameOf(base), meaning),
          {explainShift(kernel, pointer, base)}};
    }
  }
  return std::nullopt;
}

} // namespace

Diagnostics kernargOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const std::uint64_t inMetadata = kernel.metadata.kernargBytes.value_or(0);
  const std::uint64_t size = std::max<std::uint64_t>(kernel.descriptor->kernargBytes, inMetadata);
  const std::optional<isa::Registers> pointer =
      analysis::kernargPointerOf(kernel, *kernel.descriptor);
  if (std::optional<Diagnostic> diagnostic = findWrongBase(subject, pointer, size != 0))
    return {*diagnostic};
  const Function& body = *subject.analysis.body;
  if (size == 0 || !pointer)
    return {};
  // Finding a load's address is cheap in the first block, but a later load needs the values of the
  // whole kernel. So a kernel with a later load gets the cheaper test of `onlyLoadsWithin` first.
  auto isLateLoad = [&](const Instruction* access) {
    return access->opcode().isScalarLoad() && body.indexOf(*access) >= body.blocks.front().end;
  };
  if (llvm::any_of(body.memoryAccesses, isLateLoad) && onlyLoadsWithin(body, *pointer, size))
    return {};
  Diagnostics pastEnd;
  Diagnostics tails;
  for (const Instruction* access : body.memoryAccesses) {
    const Instruction& load = *access;
    const std::optional<std::uint64_t> offset =
        analysis::argumentOffsetOf({&body, access}, *pointer);
    std::optional<Diagnostic> diagnostic =
        offset ? overrunBy(subject, load, *offset, size) : std::nullopt;
    if (!diagnostic)
      continue;
    const std::uint64_t needed = *offset + (4 * load.result().count);
    if (kernel.descriptor->kernargBytes != 0)
      diagnostic->notes.push_back(
          {Field::KernargBytes, formatted("this load needs a size of {}", needed)});
    if (inMetadata != 0)
      diagnostic->notes.push_back(
          {Field::MetadataKernargBytes,
           formatted("the metadata needs {}, and the argument in .args", needed)});
    (*offset >= size ? pastEnd : tails).push_back(std::move(*diagnostic));
  }
  // Loads that start past the end are the clearer sign that the size is too small. Loads that only
  // end past it are reported if there is no load of the first kind.
  return asOneFault(pastEnd.empty() ? std::move(tails) : std::move(pastEnd));
}

} // namespace gcnregs::rules
