#include "analysis/dataflow/def_use.h"
#include "analysis/launch/launch_state.h"
#include "rules/support/code_findings.h"
#include "rules/support/common.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Function;
using analysis::KeyValues;
using analysis::Value;
using isa::Instruction;
using isa::Property;

constexpr std::uint64_t kFarthestArgument = 1 << 24;

/// Whether a load's own offset is too high, or the pointer is added to or indexed. Most kernels do
/// neither, and their values need not be followed.
bool mayReachPast(const Function& body, isa::Registers pointer, std::uint64_t size) {
  return std::ranges::any_of(body.instructions, [&](const Instruction& instruction) {
    if (!instruction.is(Property::WritesScalar))
      return false;
    const bool isLoad = instruction.opcode().isScalarLoad();
    if (isLoad &&
        std::cmp_greater_equal(
            instruction.form->displacement + (4 * (instruction.result().count - 1)), size))
      return true;
    return (isLoad || instruction.operation() != isa::Operation::Other) &&
           instruction.source(0).registers.at(0) == pointer.at(0) &&
           instruction.source(1).isConstant != isLoad;
  });
}

/// Where a load starts among the arguments, if it is known to read those.
std::optional<std::uint64_t> argumentOffsetOf(const Function& body, const Instruction& load,
                                              isa::Registers pointer) {
  if (!load.opcode().isScalarLoad() || load.result().count == 0)
    return std::nullopt;
  const Value address = body.cached<KeyValues>().of(load);
  return address.base == Value::Base::Entry && address.slot == pointer.first &&
                 address.offset < kFarthestArgument
             ? std::optional(address.offset)
             : std::nullopt;
}

std::optional<Draft> overrunBy(const Subject& subject, const Instruction& load,
                               std::uint64_t offset, std::uint64_t size) {
  const std::string ending = formatted("but has only {} of arguments", counted(size, "byte"));
  if (offset >= size)
    return Draft{load.offset,
                 {"load-past-end", offset, size},
                 formatted("loads an argument at offset {}, {}", offset, ending)};
  for (unsigned index = (size - offset + 3) / 4; index < load.result().count; ++index) {
    const isa::Registers reg = load.result().at(index);
    if (const Instruction* read =
            analysis::findNextRead({subject.analysis.body.get(), &load}, reg).instruction)
      return Draft{.anchor = load.offset,
                   .cause = {"used-tail", nameOf(reg), offset + (4 * index), size},
                   .message = formatted("loads {} from offset {} and uses it, {}", nameOf(reg),
                                        offset + (4 * index), ending),
                   .notes = {{read->offset, "it is used here"}},
                   .isCompilerHabit = true,
                   .registers = reg};
  }
  return std::nullopt;
}

/// The setting that would put the kernarg pointer where the code looks for it.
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

/// Whether the code may load through the pointer that it is launched with, or a copy of it.
bool isUsedAsPointer(const Function& body, isa::Registers pointer) {
  auto passesItOn = [](const Instruction& instruction, const isa::Operand& operand) {
    using enum isa::Operation;
    return operand.registers.count > 1 ||
           llvm::is_contained({Move, Add, AddCarry, WriteLane}, instruction.operation());
  };
  const Instruction& first = body.instructionsOf(body.blocks[body.entries.front()]).front();
  if (first.operands().overlap(pointer))
    return first.reads().overlap(pointer);
  const analysis::NextRead read =
      analysis::findNextRead({&body, &first}, pointer.at(1), passesItOn);
  return read.instruction != nullptr || read.isUnknown;
}

/// A load at the start whose base is a launch value other than the kernarg pointer.
std::optional<Draft> findWrongBase(const Subject& subject, std::optional<isa::Registers> pointer,
                                   bool hasArguments) {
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
      // Code may well load through another pointer, if it also reads the arguments that it has.
      const bool isPointer = kind != analysis::LaunchValue::Kind::Number;
      if (isPointer && (!hasArguments || (pointer && isUsedAsPointer(body, *pointer))))
        return std::nullopt;
      return Draft{load.offset,
                   {"wrong-base", nameOf(base)},
                   formatted("loads through {}, which holds the {} and not the kernarg pointer",
                             nameOf(base), meaning),
                   {explainShift(kernel, pointer, base)}};
    }
  }
  return std::nullopt;
}

Drafts findBadArguments(const Subject& subject) {
  std::vector<Argument> arguments = subject.kernel.metadata.arguments;
  std::ranges::stable_sort(arguments, {}, &Argument::offset);
  Drafts places;
  const Argument* previous = nullptr;
  for (const Argument& argument : arguments) {
    if (argument.isPointer && argument.size == 8 && argument.offset % 8 != 0)
      places.push_back(
          {Field::MetadataArguments,
           {"misaligned-pointer", argument.offset},
           formatted("has a pointer argument at offset {}; a host puts it at a multiple of 8",
                     argument.offset)});
    else if (previous != nullptr && argument.size != 0 &&
             argument.offset - previous->offset < previous->size)
      places.push_back(
          {Field::MetadataArguments,
           {"overlap", argument.offset, previous->size, previous->offset},
           formatted("has an argument at offset {}, inside the one of {} at offset {}; "
                     "correct one of the two",
                     argument.offset, counted(previous->size, "byte"), previous->offset)});
    previous = &argument;
  }
  return places;
}

/// Whether eight bytes have one half of a pointer, and something else.
bool splitsPointer(std::span<const Argument> arguments, std::uint64_t offset) {
  return std::ranges::any_of(arguments, [&](const Argument& argument) {
    return argument.isPointer && argument.size == 8 &&
           (argument.offset + 4 == offset || argument.offset == offset + 4);
  });
}

Drafts findSplitAddresses(const Subject& subject, isa::Registers pointer) {
  Drafts places;
  const Function& body = *subject.analysis.body;
  for (const Instruction& load : body.instructions) {
    // An SGPR pair starts at an even register, and a pointer at a multiple of 8.
    if (!load.is(Property::WritesScalar) || !load.opcode().isScalarLoad() ||
        load.result().count < 2 || load.form->displacement % 8 == 0)
      continue;
    const std::optional<std::uint64_t> offset = argumentOffsetOf(body, load, pointer);
    for (unsigned index = 0; offset && index + 1 < load.result().count; index += 2) {
      const isa::Registers low = load.result().at(index);
      auto isAddress = [&](const Instruction&, const isa::Operand& operand) {
        return operand.role == isa::Role::Address && operand.registers.count > 1 &&
               operand.registers.first == low.first;
      };
      if (!splitsPointer(subject.kernel.metadata.arguments, *offset + (4 * index)))
        continue;
      if (const Instruction* use =
              analysis::findNextRead({&body, &load}, low, isAddress).instruction)
        places.push_back({load.offset,
                          {"half-pointer", *offset + (4 * index)},
                          formatted("loads an address from offset {}, where it has only half of a "
                                    "pointer argument; correct the offset",
                                    *offset + (4 * index)),
                          {{use->offset, "it is used as an address here"},
                           {Field::MetadataArguments, "the arguments are listed here"}}});
    }
  }
  return places;
}

} // namespace

Drafts kernargOverrun(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState())
    return {};
  const std::uint64_t inMetadata = kernel.metadata.kernargBytes.value_or(0);
  const std::uint64_t size = std::max<std::uint64_t>(kernel.descriptor->kernargBytes, inMetadata);
  const std::optional<isa::Registers> pointer =
      analysis::kernargPointerOf(kernel, *kernel.descriptor);
  if (std::optional<Draft> draft = findWrongBase(subject, pointer, size != 0))
    return {*draft};
  const Function& body = *subject.analysis.body;
  if (size == 0 || !pointer || !mayReachPast(body, *pointer, size))
    return {};
  Drafts pastEnd;
  Drafts tails;
  for (const Instruction& load : body.instructions) {
    const std::optional<std::uint64_t> offset = argumentOffsetOf(body, load, *pointer);
    std::optional<Draft> draft = offset ? overrunBy(subject, load, *offset, size) : std::nullopt;
    if (!draft)
      continue;
    const std::uint64_t needed = *offset + (4 * load.result().count);
    if (kernel.descriptor->kernargBytes != 0)
      draft->notes.push_back(
          {Field::KernargBytes, formatted("this load needs a size of {}", needed)});
    if (inMetadata != 0)
      draft->notes.push_back(
          {Field::MetadataKernargBytes,
           formatted("the metadata needs {}, and the argument in .args", needed)});
    (*offset >= size ? pastEnd : tails).push_back(std::move(*draft));
  }
  // A load that starts past the end is the clearer sign of the one fault, so it goes before a tail.
  return asOneFault(pastEnd.empty() ? std::move(tails) : std::move(pastEnd));
}

Drafts argumentLayout(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState() || kernel.metadata.arguments.empty())
    return {};
  Drafts places = findBadArguments(subject);
  if (const auto pointer = analysis::kernargPointerOf(kernel, *kernel.descriptor);
      places.empty() && pointer)
    places = findSplitAddresses(subject, *pointer);

  return asOneFault(std::move(places));
}

} // namespace gcnregs::rules
