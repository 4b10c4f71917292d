// lost-value: a value is overwritten before its use. A write that nothing reads is common in sound
// code, so the rule asks for a sign that the value was still wanted. It knows six: a branch or a
// select follows a compare whose flag was overwritten; an instruction reads one register twice
// after that register's earlier value was lost; two loads in a row overlap at one end; two 16-bit
// loads are meant to fill one register, where the hardware cannot do that; a function
// overwrites its return address; and compiled code reads an SCC that inline assembly has written.
// One pass over each block looks for the first four.

#include "analysis/dataflow/def_use.h"
#include "analysis/names/clobbers.h"
#include "rules/support/code_findings.h"
#include "rules/support/spelling.h"
#include "support/format.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace gcnregs::rules {
namespace {

using analysis::BlockId;
using analysis::DefUse;
using analysis::Function;
using analysis::Site;
using isa::Instruction;
using isa::Registers;

/// The signs of a wanted value are patterns of neighbouring instructions, which are at most this
/// far apart.
constexpr unsigned kPatternReach = 64;

/// A value that is overwritten before its use, with the instructions that show the loss.
struct Loss {
  enum class Kind : std::uint8_t { Compare, Operand, Load, Half, ReturnAddress, Clobber };

  Kind kind;
  Registers registers;
  const Instruction* lost; ///< The instruction that made the value. Null for a return address.
  const Instruction* write;
  const Instruction* reader;
  /// A call of the function that loses the value, if that function is a callee.
  std::optional<Offset> call = {};
};

/// Looks for a branch or a select that reads `flag` after an instruction other than a compare has
/// overwritten the result of `compare`. `rest` holds the instructions after `compare` in its block.
std::optional<Loss> findLostCompare(const Instruction& compare, Registers flag,
                                    analysis::Instructions rest) {
  const Instruction* write = nullptr;
  for (const Instruction& next : rest.first(std::min<size_t>(rest.size(), kPatternReach))) {
    const bool isRead = next.reads().overlap(flag);
    const bool isWritten = next.writes().overlap(flag);
    // Once the flag is overwritten, an instruction that both reads and writes it, such as an
    // addition with carry, continues the overwriting computation. The search goes on past such a
    // reader.
    if (isRead && (write == nullptr || !isWritten)) {
      const bool decides =
          next.flow() == isa::Flow::ConditionalBranch || next.operation() == isa::Operation::Select;
      return write != nullptr && decides
                 ? std::optional(Loss{Loss::Kind::Compare, flag, &compare, write, &next})
                 : std::nullopt;
    }
    if (isWritten && comparedFlagOf(next).count != 0)
      break;
    write = isWritten && write == nullptr ? &next : write;
  }
  return std::nullopt;
}

/// The registers that an instruction names in two of its sources. Empty if all sources differ.
Registers doubledSourceOf(const Instruction& instruction) {
  if (!instruction.mayRepeatSource())
    return {};
  const Registers second = instruction.source(1).registers;
  const Registers third = instruction.source(2).registers;
  if (second.count != 0 && (second == third || second == instruction.source(0).registers))
    return second;
  return third == instruction.source(0).registers ? third : Registers();
}

/// Returns the nearby earlier instruction whose value in `registers` is replaced by `write` before
/// anything has read it. Returns null if there is none, or if EXEC changes between the two.
const Instruction* unreadBefore(Site write, Registers registers) {
  const Instruction* lost = nearbyWriteOf(write, registers, kPatternReach);
  if (lost == nullptr || write.instruction->operandAt(0).access != isa::Access::Write)
    return nullptr;
  const bool isUsed = std::any_of(lost + 1, write.instruction + 1, [&](const Instruction& between) {
    return between.reads().overlap(registers) || between.form->execChange != isa::ExecChange::None;
  });
  return isUsed ? nullptr : lost;
}

std::optional<Loss> findLostOperand(Site reader, Registers doubled) {
  const Instruction* write = nearbyWriteOf(reader, doubled, kPatternReach);
  if (write == nullptr || write->result() != doubled || reader.instruction->opcode().isDpp ||
      reader.instruction->opcode().isSdwa ||
      reader.instruction->opcode().has(isa::Trait::ReadsTwice) ||
      reader.instruction->opcode().format == isa::Format::Vop3p)
    return std::nullopt;
  const Instruction* lost = unreadBefore({reader.function, write}, doubled);
  const bool isZeroing = lost != nullptr && lost->operation() == isa::Operation::Move &&
                         lost->source(0).isConstant && lost->source(0).constant == 0;
  if (lost == nullptr || lost->result() != doubled || isZeroing)
    return std::nullopt;
  // The overwritten instruction may be there for another of its results, as an s_and_b32 can be for
  // SCC. Nothing is lost if the code reads such a result.
  for (const isa::Operand other : lost->writes())
    if (other.registers != doubled &&
        !DefUse().nextRead({{reader.function, lost}, true}, other.registers).sites.empty())
      return std::nullopt;
  return Loss{Loss::Kind::Operand, doubled, lost, write, reader.instruction};
}

/// Reports a loss if `later` overwrites one end of the result of the load `earlier` unread. The
/// code must read the other end of that result, which shows that the earlier load is wanted.
std::optional<Loss> findOverlappingLoad(Site earlier, const Instruction& later) {
  const Registers first = earlier.instruction->result();
  const Registers common = first.common(later.result());
  if (common.count == 0 || common == first || common == later.result() ||
      unreadBefore({earlier.function, &later}, common) != earlier.instruction)
    return std::nullopt;
  const Registers rest = first.at(common.first == first.first ? first.count - 1 : 0);
  const Instruction* reader =
      DefUse().nextRead({{earlier.function, &later}, true}, rest).first().instruction;
  return reader != nullptr
             ? std::optional(Loss{Loss::Kind::Load, common, earlier.instruction, &later, reader})
             : std::nullopt;
}

/// The registers into whose low half and into whose high half a function loads 16 bits, cached for
/// each function.
struct LoadedHalves {
  explicit LoadedHalves(const Function& function) {
    for (const Instruction* access : function.memoryAccesses)
      if (access->opcode().loadsHalf() && access->form->hasResult)
        (access->opcode().has(isa::Trait::MovesHighHalf) ? high : low).insert(access->result());
  }

  [[nodiscard]] bool hasBoth(Registers reg) const {
    return low.overlaps(reg) && high.overlaps(reg);
  }

  isa::RegisterSet low;
  isa::RegisterSet high;
};

/// With SRAM ECC, a 16-bit load writes the whole register
/// (https://github.com/llvm/llvm-project/pull/161256). This finds an earlier load into the other
/// half that nothing has read by then.
std::optional<Loss> findLostHalf(Site load) {
  const isa::Opcode& opcode = load.instruction->opcode();
  const Registers result = load.instruction->result();
  if (!opcode.loadsHalf() || !load.function->cached<LoadedHalves>().hasBoth(result))
    return std::nullopt;
  const Site lost = DefUse().lastWrite({load}, result);
  if (lost.instruction == nullptr || !lost.instruction->opcode().loadsHalf() ||
      lost.instruction->opcode().has(isa::Trait::MovesHighHalf) ==
          opcode.has(isa::Trait::MovesHighHalf) ||
      !DefUse().nextRead({lost, true}, result, analysis::Overwrites::Any).sites.empty())
    return std::nullopt;
  const Instruction* reader = DefUse().nextRead({load, true}, result).first().instruction;
  return reader != nullptr ? std::optional(Loss{Loss::Kind::Half, result, lost.instruction,
                                                load.instruction, reader})
                           : std::nullopt;
}

/// Finds the next indirect jump after `site` that takes its target from `reg`.
Site nextJumpThrough(Site site, Registers reg, analysis::Overwrites overwrites) {
  auto isJump = [](Site reader, const isa::Operand&) {
    return reader.instruction->flow() == isa::Flow::IndirectJump;
  };
  return DefUse().nextRead({site, true}, reg, overwrites, isJump).first();
}

/// Finds a long branch, started by `getPc`, that computes its target in the registers of the return
/// address. The function's return then jumps to the branch's target instead of to the caller.
std::optional<Loss> findLossToLongBranch(Site getPc, Registers reg) {
  const Site branch = nextJumpThrough(getPc, reg, analysis::Overwrites::None);
  const Instruction* exit =
      branch.instruction != nullptr
          ? nextJumpThrough(branch, reg, analysis::Overwrites::Any).instruction
          : nullptr;
  if (exit == nullptr)
    return std::nullopt;
  return Loss{Loss::Kind::ReturnAddress, exit->source(0).registers, nullptr, getPc.instruction,
              exit};
}

/// Finds a write to `reg`, one half of the function's return address, that comes before a return
/// although the function never saves that half.
std::optional<Loss> findLostReturnAddress(const Function& function, Registers reg) {
  auto isSave = [&](Site reader, const isa::Operand& operand) {
    return reader.instruction->flow() != isa::Flow::IndirectJump ||
           operand.registers.first != function.key.link;
  };
  const Site entry{&function,
                   &function.instructionsOf(function.blocks[function.entries.front()]).front()};
  if (!DefUse().nextRead({entry}, reg, analysis::Overwrites::Whole, isSave).sites.empty())
    return std::nullopt;
  const Instruction* write = nullptr;
  for (const Instruction& instruction : function.instructions) {
    if (!instruction.is(isa::Property::WritesScalar) || !instruction.writes().overlap(reg))
      continue;
    const isa::Operation operation = instruction.operation();
    if (operation == isa::Operation::GetPc)
      return findLossToLongBranch({&function, &instruction}, reg);
    // A load or a copy may bring the address back, or another one that the function means to go to.
    if (instruction.opcode().loads || operation == isa::Operation::ReadLane ||
        (operation == isa::Operation::Move && !instruction.source(0).isConstant))
      return std::nullopt;
    write = write == nullptr ? &instruction : write;
  }
  if (write == nullptr)
    return std::nullopt;
  for (const BlockId id : function.returningBlocks)
    if (const Instruction& last = function.lastOf(function.blocks[id]);
        last.offset > write->offset && last.reads().overlap(reg))
      return Loss{Loss::Kind::ReturnAddress, last.source(0).registers, nullptr, write, &last};
  return std::nullopt;
}

/// Finds compiled code that reads the SCC of `write`, an instruction in inline assembly. A compiler
/// does that only if it takes SCC to be still its own.
std::optional<Loss> findUndeclaredClobber(Site write) {
  constexpr Registers kScc = isa::registersOf(isa::Special::Scc);
  auto isInline = [&](Site site) {
    return write.function->code->inlineAssembly.contains(site.instruction->offset);
  };
  auto isCompiled = [&](Site reader, const isa::Operand&) { return !isInline(reader); };
  const Site reader =
      DefUse().nextRead({write, true}, kScc, analysis::Overwrites::Any, isCompiled).first();
  Site lost = write;
  for (unsigned step = 0; step < kPatternReach && lost.instruction != nullptr && isInline(lost);
       ++step)
    lost = DefUse().lastWrite({lost}, kScc);
  if (reader.instruction == nullptr || lost.instruction == nullptr)
    return std::nullopt;
  return Loss{Loss::Kind::Clobber, kScc, lost.instruction, write.instruction, reader.instruction};
}

/// The values that a function overwrites before their use. `Function::cached` computes the list
/// once per function.
struct Losses : std::vector<Loss> {
  explicit Losses(const Function& function) {
    if (function.has(isa::Property::IndexesRegisters) || function.entries.empty())
      return;
    for (const analysis::Block& block : function.blocks)
      search(function, function.instructionsOf(block));
    for (const Instruction& instruction :
         function.code->inlineAssembly.empty() ? analysis::Instructions() : function.instructions)
      if (instruction.writes().overlap(isa::registersOf(isa::Special::Scc)) &&
          function.code->inlineAssembly.contains(instruction.offset) &&
          !llvm::is_contained(llvm::map_range(*this, [](const Loss& loss) { return loss.write; }),
                              &instruction))
        add(findUndeclaredClobber({&function, &instruction}));
    const size_t others = size();
    for (const std::uint16_t half : {0, 1})
      if (function.key.link && size() == others &&
          function.writtenScalars.contains(*function.key.link + half))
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
        if (function.hardware->sramecc != Support::No)
          add(findLostHalf({&function, &instruction}));
        load = form.hasResult ? &instruction : nullptr;
      } else if (const Registers flag = instruction.is(isa::Property::WritesScalar)
                                            ? comparedFlagOf(instruction)
                                            : Registers();
                 flag.count != 0) {
        add(findLostCompare(instruction, flag, {&instruction + 1, block.data() + block.size()}));
      } else if (const Registers doubled = doubledSourceOf(instruction); doubled.count != 0) {
        add(findLostOperand({&function, &instruction}, doubled));
      }
    }
  }
};

/// Whether clobbered-name finds a clobber of the registers of this loss. That rule explains the
/// fault better, since it gives the source's names for the two values.
bool isClobberedName(const Function& function, const Loss& loss) {
  return !function.code->names.spellings.empty() &&
         llvm::any_of(function.cached<analysis::Clobbers>(), [&](const analysis::Clobber& clobber) {
           return clobber.read.reg.overlaps(loss.registers);
         });
}

/// Maps each function that is called to the offset of the first call to it.
llvm::DenseMap<const Function*, Offset> callsIn(const analysis::Analysis& analysis) {
  llvm::DenseMap<const Function*, Offset> calls;
  for (const Function* caller : analysis.functions)
    for (const analysis::BlockId id : caller->calls)
      for (const Function* callee : caller->blocks[id].callees)
        calls.try_emplace(callee, caller->lastOf(caller->blocks[id]).offset);
  return calls;
}

/// The cure for an operand that is overwritten. In inline assembly, an output has taken the
/// register of a value that the compiler had prepared as an input.
std::string cureOfLostOperand(const Kernel& kernel, const Loss& loss) {
  if (!mayBeInlineAssembly(kernel, loss.write->offset) ||
      kernel.code->inlineAssembly.contains(loss.lost->offset))
    return "give one of the two another register";
  return formatted("{}make this output of the asm statement \"=&{}\"",
                   caveatOnInlineAssembly(kernel), letterOf(loss.registers.file));
}

Diagnostic reportLoss(const Subject& subject, const Loss& loss) {
  const std::string name = spelledName(subject, loss.write->offset, loss.registers);
  const std::string write = mnemonicOf(subject, *loss.write);
  const std::string reader = mnemonicOf(subject, *loss.reader);
  const std::string registers = nameOf(loss.registers);
  if (loss.kind == Loss::Kind::ReturnAddress) {
    Diagnostic diagnostic{
        loss.write->offset,
        {"return-address", registers, write},
        formatted(
            "overwrites the return address in {} with {}; save it first, or use other registers",
            name, write)};
    if (loss.call)
      diagnostic.notes.push_back({*loss.call, "this call leaves the return address there"});
    diagnostic.notes.push_back({loss.reader->offset, "the function returns through it here"});
    return diagnostic;
  }
  if (loss.kind == Loss::Kind::Clobber)
    return {loss.write->offset,
            {"undeclared-scc", write},
            formatted("overwrites SCC with {} in inline assembly, and the compiler's {} then reads "
                      "it; add \"scc\" to the clobbers",
                      write, reader),
            {{loss.lost->offset, "the compiler sets SCC here"},
             {loss.reader->offset, "it is read here"}}};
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
                        "value twice; {}",
                        write, name, reader, cureOfLostOperand(subject.kernel, loss));
    break;
  case Loss::Kind::Half:
    cause = {"half", registers, write};
    message =
        formatted("loses this load, since with SRAM ECC {} writes all of {}, and not only its own "
                  "half; load the halves into two registers, and join them with v_or_b32",
                  write, name);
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
          .isCompilerHabit = loss.lost->opcode().loads && loss.kind != Loss::Kind::Half};
}

} // namespace

Diagnostics lostValue(const Subject& subject) {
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
  return reportByCause(
      subject, losses,
      [](const Loss& loss) {
        return std::tuple(loss.kind, &loss.write->opcode(),
                          loss.lost != nullptr && loss.lost->opcode().loads);
      },
      [&](const Loss& loss) { return reportLoss(subject, loss); });
}

} // namespace gcnregs::rules
