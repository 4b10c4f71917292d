// A write that nothing reads is common in sound code. lost-value asks for a sign that the value was
// still wanted.

#include "analysis/dataflow/def_use.h"
#include "analysis/names/clobbers.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Registers;

struct Loss {
  enum class Kind : std::uint8_t { Compare, Operand, Load, ReturnAddress };

  Kind kind;
  Registers registers;
  const Instruction* lost; ///< What made the value. Null for a return address.
  const Instruction* write;
  const Instruction* reader;
  std::optional<Offset> call = {}; ///< One that leads to its function.
};

/// What a compare writes, unless that is EXEC as well.
Registers flagOf(const Instruction& instruction) {
  const isa::Opcode& opcode = instruction.opcode();
  const bool isCompare = opcode.relation != isa::Relation::None ||
                         opcode.has(isa::Trait::Compares) || opcode.format == isa::Format::Sopc;
  return isCompare && instruction.form->writesEnd == 1 &&
                 instruction.form->execChange == isa::ExecChange::None
             ? instruction.operandAt(0).registers
             : Registers();
}

/// `rest` follows the compare in its block.
std::optional<Loss> findLostCompare(const Instruction& compare, Registers flag,
                                    analysis::Instructions rest) {
  constexpr size_t kReach = 64;
  const Instruction* write = nullptr;
  for (const Instruction& next : rest.first(std::min(rest.size(), kReach))) {
    const bool isRead = next.reads().overlap(flag);
    const bool isWritten = next.writes().overlap(flag);
    // An addition that takes the carry and leaves its own is part of what overwrote the compare.
    if (isRead && (write == nullptr || !isWritten)) {
      const bool decides =
          next.flow() == isa::Flow::ConditionalBranch || next.operation() == isa::Operation::Select;
      return write != nullptr && decides
                 ? std::optional(Loss{Loss::Kind::Compare, flag, &compare, write, &next})
                 : std::nullopt;
    }
    if (isWritten && flagOf(next).count != 0)
      break;
    write = isWritten && write == nullptr ? &next : write;
  }
  return std::nullopt;
}

/// The register that two sources of an instruction name, if any.
Registers doubledSourceOf(const Instruction& instruction) {
  const Registers second = instruction.source(1).registers;
  const Registers third = instruction.source(2).registers;
  if (second.count != 0 && (second == third || second == instruction.source(0).registers))
    return second;
  return third == instruction.source(0).registers ? third : Registers();
}

/// The instruction whose whole result `write` replaces, before anything has read it.
const Instruction* unreadBefore(Site write, Registers registers) {
  const Instruction* lost = lastWriteInBlock(write, registers);
  if (lost == nullptr || write.instruction->operandAt(0).access != isa::Access::Write)
    return nullptr;
  const bool isUsed = std::any_of(lost + 1, write.instruction + 1, [&](const Instruction& between) {
    return between.reads().overlap(registers) || between.form->execChange != isa::ExecChange::None;
  });
  return isUsed ? nullptr : lost;
}

std::optional<Loss> findLostOperand(Site reader, Registers doubled) {
  const Instruction* write = lastWriteInBlock(reader, doubled);
  if (write == nullptr || write->result() != doubled || reader.instruction->opcode().isDpp ||
      reader.instruction->opcode().isSdwa ||
      reader.instruction->opcode().format == isa::Format::Vop3p)
    return std::nullopt;
  const Instruction* lost = unreadBefore({reader.function, write}, doubled);
  const bool isZeroing = lost != nullptr && lost->operation() == isa::Operation::Move &&
                         lost->source(0).isConstant && lost->source(0).constant == 0;
  if (lost == nullptr || lost->result() != doubled || isZeroing)
    return std::nullopt;
  return Loss{Loss::Kind::Operand, doubled, lost, write, reader.instruction};
}

/// Two loads in a row whose registers overlap at one end, and the first of which is wanted.
std::optional<Loss> findOverlappingLoad(Site earlier, const Instruction& later) {
  const Registers first = earlier.instruction->result();
  const Registers common = first.common(later.result());
  if (common.count == 0 || common == first || common == later.result() ||
      unreadBefore({earlier.function, &later}, common) != earlier.instruction)
    return std::nullopt;
  const Registers rest = first.at(common.first == first.first ? first.count - 1 : 0);
  const Instruction* reader = analysis::findNextRead({earlier.function, &later}, rest).instruction;
  return reader != nullptr
             ? std::optional(Loss{Loss::Kind::Load, common, earlier.instruction, &later, reader})
             : std::nullopt;
}

/// The function does not save a register of its link, and yet writes it before a return.
std::optional<Loss> findLostReturnAddress(const Function& function, Registers reg) {
  auto isReturn = [&](const Instruction& instruction, const isa::Operand& operand) {
    return instruction.flow() == isa::Flow::IndirectJump &&
           operand.registers.first == function.key.link;
  };
  const Site entry{&function,
                   &function.instructionsOf(function.blocks[function.entries.front()]).front()};
  if (entry.instruction->reads().overlap(reg) ||
      (!entry.instruction->writes().overlap(reg) &&
       analysis::findNextRead(entry, reg, std::not_fn(isReturn)).instruction != nullptr))
    return std::nullopt;
  // A load or a copy may bring the address back, or another to go on to.
  const Instruction* write = nullptr;
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.is(isa::Property::WritesScalar) || !instruction.writes().overlap(reg))
      continue;
    const isa::Operation operation = instruction.operation();
    if (instruction.opcode().loads || operation == isa::Operation::ReadLane ||
        operation == isa::Operation::GetPc ||
        (operation == isa::Operation::Move && !instruction.source(0).isConstant))
      return std::nullopt;
    write = write == nullptr ? &instruction : write;
  }
  const auto exit = std::ranges::find_if(function.blocks, [&](const analysis::Block& block) {
    const Instruction& last = function.lastOf(block);
    return write != nullptr && block.returns && last.offset > write->offset &&
           last.reads().overlap(reg);
  });
  if (exit == function.blocks.end())
    return std::nullopt;
  return Loss{Loss::Kind::ReturnAddress, function.lastOf(*exit).source(0).registers, nullptr, write,
              &function.lastOf(*exit)};
}

/// An analysis.
struct Losses : std::vector<Loss> {
  explicit Losses(const Function& function) {
    if (function.has(isa::Property::IndexesRegisters) || function.entries.empty())
      return;
    for (const analysis::Block& block : function.blocks)
      search(function, function.instructionsOf(block));
    const size_t others = size();
    for (const std::uint16_t half : {0, 1})
      if (function.key.link && size() == others && function.writtenSgprs[*function.key.link + half])
        add(findLostReturnAddress(
            function, Registers{isa::RegisterFile::Sgpr, 2, *function.key.link}.at(half)));
  }

  void add(const std::optional<Loss>& loss) {
    if (loss)
      push_back(*loss);
  }

  void search(const Function& function, analysis::Instructions block) {
    const Instruction* load = nullptr;
    for (const Instruction& instruction : block) {
      const isa::Form& form = *instruction.form;
      if (form.queues != 0) {
        if (load != nullptr && form.hasResult)
          add(findOverlappingLoad({&function, load}, instruction));
        load = form.hasResult ? &instruction : nullptr;
      } else if (const Registers flag = flagOf(instruction); flag.count != 0) {
        add(findLostCompare(instruction, flag, {&instruction + 1, block.data() + block.size()}));
      } else if (const Registers doubled = doubledSourceOf(instruction); doubled.count != 0) {
        add(findLostOperand({&function, &instruction}, doubled));
      }
    }
  }
};

/// Where the source has names for the two values, clobbered-name tells the same fault better.
bool isClobberedName(const Function& function, const Loss& loss) {
  return !function.code->names.spellings.empty() &&
         llvm::any_of(function.cached<analysis::Clobbers>(), [&](const analysis::Clobber& clobber) {
           return clobber.read.reg.overlaps(loss.registers);
         });
}

/// For each callee, the first call of it.
llvm::DenseMap<const Function*, Offset> callsIn(const analysis::Analysis& analysis) {
  llvm::DenseMap<const Function*, Offset> calls;
  for (const Function* caller : analysis.functions)
    for (const analysis::BlockId id : caller->calls)
      for (const Function* callee : caller->blocks[id].callees)
        calls.try_emplace(callee, caller->lastOf(caller->blocks[id]).offset);
  return calls;
}

Draft draftLoss(const Subject& subject, const Loss& loss) {
  const std::string name = spelledName(subject, loss.write->offset, loss.registers);
  const std::string write = mnemonicOf(subject, *loss.write);
  const std::string reader = mnemonicOf(subject, *loss.reader);
  const std::string registers = nameOf(loss.registers);
  if (loss.kind == Loss::Kind::ReturnAddress) {
    Draft draft{
        loss.write->offset,
        {"return-address", registers, write},
        formatted(
            "overwrites the return address in {} with {}; save it first, or use other registers",
            name, write)};
    if (loss.call)
      draft.notes.push_back({*loss.call, "this call leaves the return address there"});
    draft.notes.push_back({loss.reader->offset, "the function returns through it here"});
    return draft;
  }
  std::string message;
  Cause cause("load", registers);
  switch (loss.kind) {
  case Loss::Kind::Compare:
    cause = {"compare", write, registers, reader};
    message = formatted(
        "loses this compare, since {} overwrites {} before {} reads it; compare after that", write,
        name, reader);
    break;
  case Loss::Kind::Operand:
    cause = {"operand", write, registers, reader};
    message = formatted("loses this value, since {} overwrites {} unread, and {} reads the new "
                        "value twice; give one of the two another register",
                        write, name, reader);
    break;
  default:
    message = formatted(
        "loses a part of this load, since the next one overwrites {} unread; move one of the two",
        name);
  }
  return {.anchor = loss.lost->offset,
          .cause = cause,
          .message = message,
          .notes = {{loss.write->offset, "it is overwritten here"},
                    {loss.reader->offset,
                     loss.kind == Loss::Kind::Load ? "the rest is read here" : "it is read here"}},
          .isCompilerHabit = loss.lost->opcode().loads};
}

} // namespace

Drafts lostValue(const Subject& subject) {
  std::vector<Loss> losses;
  llvm::DenseMap<const Function*, Offset> calls;
  for (const Function* function : subject.analysis.functions) {
    for (Loss loss : function->cached<Losses>()) {
      if (isClobberedName(*function, loss))
        continue;
      if (calls.empty())
        calls = callsIn(subject.analysis);
      if (const auto call = calls.find(function); call != calls.end())
        loss.call = call->second;
      losses.push_back(loss);
    }
  }
  return draftByCause(
      subject, losses,
      [](const Loss& loss) {
        return std::tuple(loss.kind, &loss.write->opcode(),
                          loss.lost != nullptr && loss.lost->opcode().loads);
      },
      [&](const Loss& loss) { return draftLoss(subject, loss); });
}

Drafts deadWrite(const Subject& subject) {
  std::vector<const Instruction*> dead;
  for (const Function* function : subject.analysis.functions)
    for (const Instruction& instruction : function->instructions)
      if (analysis::isResultUnread({function, &instruction}))
        dead.push_back(&instruction);
  return draftByCause(
      subject, dead, [](const Instruction* instruction) { return &instruction->opcode(); },
      [&](const Instruction* instruction) {
        const Registers result = instruction->operandAt(0).registers;
        return Draft{.anchor = instruction->offset,
                     .cause = {"unread", nameOf(result), mnemonicOf(subject, *instruction)},
                     .message = formatted("writes {} with {}, but nothing reads it",
                                          spelledName(subject, instruction->offset, result),
                                          mnemonicOf(subject, *instruction)),
                     .registers = result};
      });
}

} // namespace gcnregs::rules
