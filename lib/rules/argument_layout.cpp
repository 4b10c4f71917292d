// argument-layout: the list of arguments in the metadata is not what a host would lay out, or the
// code does not agree with it. The list is checked first, for arguments that overlap or are
// misaligned. If it is sound, the rule looks for an address that the code loads from only half of a
// pointer argument.

#include "analysis/dataflow/def_use.h"
#include "analysis/launch/argument_loads.h"
#include "analysis/launch/launch_state.h"
#include "rules/support/code_findings.h"
#include "support/format.h"
#include "support/text.h"

#include <bit>

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Function;
using isa::Instruction;

Diagnostics findBadArguments(const Subject& subject) {
  std::vector<Argument> arguments = subject.kernel.metadata.arguments;
  std::ranges::stable_sort(arguments, {}, &Argument::offset);
  Diagnostics places;
  const Argument* previous = nullptr; // Of the arguments so far, the one that ends last.
  for (const Argument& argument : arguments) {
    if (argument.isPointer && argument.size == 8 && argument.offset % 8 != 0)
      places.push_back(
          {Field::MetadataArguments,
           {"misaligned-pointer", argument.offset},
           formatted("has a pointer argument at offset {}; a host puts it at a multiple of 8",
                     argument.offset)});
    else if (argument.isHidden && std::has_single_bit(argument.size) &&
             argument.offset % argument.size != 0)
      places.push_back(
          {Field::MetadataArguments,
           {"misaligned-hidden", argument.offset},
           formatted("has a hidden argument of {} at offset {}; put it at a multiple of its size",
                     counted(argument.size, "byte"), argument.offset)});
    else if (previous != nullptr && argument.size != 0 &&
             argument.offset - previous->offset < previous->size)
      places.push_back(
          {Field::MetadataArguments,
           {"overlap", argument.offset, previous->size, previous->offset},
           formatted("has an argument at offset {}, inside the one of {} at offset {}; "
                     "correct one of the two",
                     argument.offset, counted(previous->size, "byte"), previous->offset)});
    if (previous == nullptr || std::uint64_t{argument.offset} + argument.size >=
                                   std::uint64_t{previous->offset} + previous->size)
      previous = &argument;
  }
  return places;
}

/// Whether the eight bytes at `offset` cover only one half of a pointer argument.
bool splitsPointer(std::span<const Argument> arguments, std::uint64_t offset) {
  return std::ranges::any_of(arguments, [&](const Argument& argument) {
    return argument.isPointer && argument.size == 8 &&
           (argument.offset + 4 == offset || argument.offset == offset + 4);
  });
}

Diagnostics findSplitAddresses(const Subject& subject, isa::Registers pointer) {
  Diagnostics places;
  const Function& body = *subject.analysis.body;
  for (const Instruction* access : body.memoryAccesses) {
    const Instruction& load = *access;
    // An address in SGPRs starts at an even register, and a pointer argument at a multiple of 8. So
    // only a load whose offset is no multiple of 8 is suspected of splitting a pointer.
    if (!load.opcode().isScalarLoad() || load.result().count < 2 ||
        load.form->displacement % 8 == 0)
      continue;
    const std::optional<std::uint64_t> offset =
        analysis::argumentOffsetOf({&body, access}, pointer);
    for (unsigned index = 0; offset && index + 1 < load.result().count; index += 2) {
      const isa::Registers low = load.result().at(index);
      auto isAddress = [&](analysis::Site, const isa::Operand& operand) {
        return operand.role == isa::Role::Address && operand.registers.count > 1 &&
               operand.registers.first == low.first;
      };
      if (!splitsPointer(subject.kernel.metadata.arguments, *offset + (4 * index)))
        continue;
      if (const Instruction* use =
              DefUse()
                  .nextRead({{&body, access}, true}, low, analysis::Overwrites::Whole, isAddress)
                  .first()
                  .instruction)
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

Diagnostics argumentLayout(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.hasLaunchState() || kernel.metadata.arguments.empty())
    return {};
  Diagnostics places = findBadArguments(subject);
  if (const auto pointer = analysis::kernargPointerOf(kernel, *kernel.descriptor);
      places.empty() && pointer)
    places = findSplitAddresses(subject, *pointer);

  return asOneFault(std::move(places));
}

} // namespace gcnregs::rules
