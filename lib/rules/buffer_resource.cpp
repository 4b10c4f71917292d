// buffer-resource: the last word of a buffer resource is a constant that is invalid on this
// generation. The rule starts at each move of such a constant into a register that some resource
// ends in, and asks whether an access has that value on every path.

#include "isa/buffer_resource.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/values/value_query.h"
#include "rules/support/code_findings.h"

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Registers;
using isa::ResourceFault;

struct BadResource {
  ResourceFault fault;
  std::uint32_t word;
  const Instruction* write;
  const Instruction* access;
};

/// A pointer has no bits in the stride, so code that wants a stride has to put one in.
bool mayHaveStride(Site access, Registers second) {
  const analysis::Value value = valueOf(access, second);
  if (value.isConstant())
    return (value.offset & isa::kStrideBits) != 0;
  return llvm::any_of(DefUse().lastWrites({access}, second, 4).sites, [](Site write) {
    using enum isa::Operation;
    return !write.instruction->opcode().loads &&
           !llvm::is_contained({Move, And, AddCarry, SubtractBorrow},
                               write.instruction->operation());
  });
}

/// The buffer access that is the next to read a register, as the last word of its resource. The
/// site has no instruction if anything else reads the register first.
Site accessAfter(Site write, Registers last) {
  const Site reader = DefUse().nextRead({write, true}, last, analysis::Overwrites::Any).first();
  const Registers resource =
      reader.instruction != nullptr ? bufferResourceOf(*reader.instruction) : Registers();
  return resource.count != 0 && resource.at(3) == last ? reader : Site();
}

/// Code that selects the last word of a resource switches its accesses on and off in that way.
bool isSwitched(const Function& function, Registers last) {
  return llvm::any_of(function.instructions, [&](const Instruction& instruction) {
    return instruction.operation() == isa::Operation::Select &&
           instruction.result().overlaps(last) &&
           accessAfter({&function, &instruction}, last).instruction != nullptr;
  });
}

/// The bad resources of a function. `Function::cached` computes the list once per function.
struct BadResources : std::vector<BadResource> {
  explicit BadResources(const Function& function) {
    if (!function.has(isa::Property::AccessesBuffer))
      return;
    isa::RegisterSet lastWords;
    for (const Instruction* access : function.memoryAccesses)
      if (const Registers resource = bufferResourceOf(*access); resource.count != 0)
        lastWords.insert(resource.at(3));
    for (const Instruction& instruction : function.instructions)
      if (instruction.operation() == isa::Operation::Move &&
          instruction.is(isa::Property::WritesScalar) && lastWords.overlaps(instruction.result()))
        checkMove({&function, &instruction});
  }

  void checkMove(Site move) {
    const Hardware& hardware = *move.function->hardware;
    const Registers result = move.instruction->result();
    const Registers last = result.at(result.count - 1);
    const isa::Source source = move.instruction->source(0);
    if (source.isConstant &&
        !isa::faultOfResource(source.constant >> (32 * (result.count - 1)), nullptr, hardware))
      return;
    const Site access = accessAfter(move, last);
    if (access.instruction == nullptr)
      return;
    const Registers resource = bufferResourceOf(*access.instruction);
    const analysis::Value word = valueOf(access, last);
    const std::optional<ResourceFault> fault =
        word.isConstant() ? faultOfResource(word.offset, &access.instruction->opcode(), hardware)
                          : std::nullopt;
    // A resource with no records is meant to reach nothing.
    if (fault && (word.offset != 0 || !isSwitched(*move.function, last)) &&
        valueOf(access, resource.at(2)) != analysis::Value::constant(0) &&
        (fault != ResourceFault::BoundsMode || !mayHaveStride(access, resource.at(1))))
      push_back({*fault, word.offset, move.instruction, access.instruction});
  }
};

Diagnostic reportResource(const Subject& subject, const BadResource& bad) {
  constexpr auto kWords = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"type", "its type is not that of a buffer, so the access is ignored"},
      {"format", "its format is 0, so loads give zeros and stores are dropped"},
      {"level", "its resource level, bit 24, has to be 1"},
      {"bounds-mode",
       "it checks each offset against a stride of 0, so loads give zeros and stores are dropped"},
  });
  const auto [cause, effect] = kWords.at(static_cast<size_t>(bad.fault));
  const std::string word = formatted("{:#x}", bad.word);
  return {.anchor = bad.write->offset,
          .cause = {std::string(cause), word},
          .message = formatted("sets the last word of the buffer resource {} to {}, which is "
                               "invalid on this device: {}; the usual value is {:#x}",
                               nameOf(bufferResourceOf(*bad.access)), word, effect,
                               isa::usualResourceWord(subject.kernel.processor())),
          .notes = {{bad.access->offset, "the resource is used here"}},
          .isCertain = bad.fault <= ResourceFault::Format};
}

} // namespace

Diagnostics bufferResource(const Subject& subject) {
  return reportByCause(
      subject, faultsOf<BadResources>(subject), [](const BadResource& bad) { return bad.word; },
      [&](const BadResource& bad) { return reportResource(subject, bad); });
}

} // namespace gcnregs::rules
