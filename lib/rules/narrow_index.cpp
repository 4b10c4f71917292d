// narrow-index: an index from memory is scaled by a 24-bit multiplication, and becomes a 32-bit
// offset. Whether other products overflow depends on the sizes at launch, so only this shape is
// judged: the index is a whole loaded word, the other factor is no constant, and the product
// reaches an address through additions alone.

#include "analysis/dataflow/def_use.h"
#include "analysis/values/value_query.h"
#include "isa/addends.h"
#include "rules/support/code_findings.h"

namespace gcnregs::rules {
namespace {

using analysis::DefUse;
using analysis::Site;
using isa::Instruction;
using isa::Registers;

/// The load of whole words from memory that has written a VGPR, or null.
const Instruction* wordLoadOf(Site reader, Registers reg) {
  const Instruction* load =
      reg.isVector() ? DefUse().lastWrite({reader}, reg).instruction : nullptr;
  return load != nullptr && load->opcode().unit == isa::Unit::VectorMemory &&
                 load->form->accessBytes >= 4
             ? load
             : nullptr;
}

/// The access to memory that has the result of an instruction in its 32-bit offset, or null.
const Instruction* accessAtOffsetFrom(Site write) {
  constexpr unsigned kMostAdditions = 4;
  for (unsigned step = 0; step <= kMostAdditions && write.instruction != nullptr; ++step) {
    const Registers value = write.instruction->result();
    auto passesItOn = [&](Site reader, const isa::Operand& operand) {
      const Instruction& next = *reader.instruction;
      if (next.opcode().unit == isa::Unit::VectorMemory)
        return operand.role == isa::Role::Address && operand.registers.count == 1;
      return next.result().count == 1 && llvm::is_contained(addendsOf(next, next.result()), value);
    };
    write = DefUse().nextRead({write, true}, value, analysis::Overwrites::Any, passesItOn).first();
    if (write.instruction != nullptr && write.instruction->opcode().unit == isa::Unit::VectorMemory)
      return write.instruction;
  }
  return nullptr;
}

std::optional<Diagnostic> checkProduct(const Subject& subject, Site product) {
  Registers index = product.instruction->source(0).registers;
  Registers factor = product.instruction->source(1).registers;
  if (factor.isVector())
    std::swap(index, factor);
  if (factor.count == 0 || factor.isVector() || index.count == 0)
    return std::nullopt;
  const Instruction* load = wordLoadOf(product, index);
  const Instruction* access = load != nullptr && !valueOf(product, factor).isConstant()
                                  ? accessAtOffsetFrom(product)
                                  : nullptr;
  if (access == nullptr)
    return std::nullopt;
  const std::string name = mnemonicOf(subject, *product.instruction);
  return Diagnostic{
      product.instruction->offset,
      {"loaded-index", name},
      formatted("scales an index from memory with {}, which keeps 24 bits of each factor and 32 of "
                "the product; for buffers past 4 GiB, compute a 64-bit address",
                name),
      {{load->offset, "the index is loaded here"},
       {access->offset, "the product is an offset here"}}};
}

} // namespace

Diagnostics narrowIndex(const Subject& subject) {
  Diagnostics places;
  for (const analysis::Function* function : subject.analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (instruction.opcode().has(isa::Trait::Multiplies24))
        if (std::optional<Diagnostic> place = checkProduct(subject, {function, &instruction}))
          places.push_back(std::move(*place));
  return asOneFault(std::move(places));
}

} // namespace gcnregs::rules
