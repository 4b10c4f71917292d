// Proves that a rewrite keeps the meaning of the code, by comparing what the source assembles to
// before and after. How the source is written plays no part, so a distance may be a number, a
// symbol or a macro's argument. The statements are paired first. Then each entry point, branch
// target and address from the PC must lead to the same instruction or data, each `s_clause` and
// `s_delay_alu` must cover the same instructions, and no other byte may differ.

#include "edit/fix_proof.h"

#include "analysis/cfg/analysis.h"
#include "analysis/values/code_addresses.h"
#include "edit/code_pairing.h"
#include "isa/counters.h"
#include "isa/hazards.h"
#include "isa/instruction_group.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::edit {
namespace {

using analysis::AddressUse;
using isa::Instruction;

constexpr std::string_view kOtherCode =
    "the source would then assemble to other code, or not at all";
constexpr std::string_view kOtherValue =
    "a number here rests on the size of the code, and would change";
constexpr std::string_view kBranch =
    "this branch would then lead to another place; branch to a label instead";
constexpr std::string_view kSkipped = "this branch would pass over the new instructions";
constexpr std::string_view kAddress =
    "this address from the PC would then lead to another place; add a difference of labels instead";
constexpr std::string_view kOpenAddress =
    "it is not known what is added to this address from the PC";
constexpr std::string_view kUnknownJump =
    "the target of this jump may rest on the size of the code";
constexpr std::string_view kGroup =
    "this instruction counts those after it, and nothing may come between them";
constexpr std::string_view kEntry =
    "the kernel would then be entered at another place; pad its entries with .p2align 8";

/// A relocatable file's data and undefined symbols get places at least this far from the code.
constexpr std::int64_t kFarFromCode = 1 << 29;

bool isDirectBranch(const Instruction& instruction) {
  using enum isa::Flow;
  return llvm::is_contained({Branch, ConditionalBranch, Call}, instruction.flow());
}

/// Whether two instructions differ only in a way that a fix means them to: in which of SCC and VCC
/// a branch tests, or in that a scalar addition takes the carry.
bool isRespelled(const Instruction& old, const Instruction& changed) {
  const isa::Opcode& from = old.opcode();
  const isa::Opcode& to = changed.opcode();
  if (old.flow() == isa::Flow::ConditionalBranch)
    return from.condition <= isa::Condition::Vccnz && to.condition <= isa::Condition::Vccnz;
  return from.has(isa::Trait::AddsWords) && to.has(isa::Trait::TakesCarry) &&
         to.unit == isa::Unit::Scalar && old.numbers == changed.numbers &&
         old.immediate == changed.immediate;
}

/// What the analysis knows of the code that a module's kernels and functions reach.
struct Survey {
  struct Reached {
    const Kernel* kernel = nullptr;
    /// The last `s_getpc_b64` before the instruction in its function, if there is one.
    std::optional<Offset> readOfPc;
    bool isInBlockWithPc = false;
  };
  struct UnknownJump {
    Offset jump;
    Offset first; ///< The first and the last instruction of its function.
    Offset last;
  };

  Survey(const input::Module& module, isa::DecoderPool& decoders) {
    analysis::Analyzer analyzer(decoders);
    std::set<const analysis::Function*> callees;
    for (const Kernel& kernel : llvm::concat<const Kernel>(module.kernels, module.functions)) {
      if (kernel.isFunction && instructions.contains(kernel.entry))
        continue;
      const analysis::Analysis analysis = analyzer.analyze(kernel);
      for (const analysis::Function* function : analysis.functions)
        if (const bool isCalled = function != analysis.body.get();
            !isCalled || callees.insert(function).second)
          add(kernel, *function, isCalled);
    }
  }

  void add(const Kernel& kernel, const analysis::Function& function, bool isCalled) {
    std::optional<Offset> readOfPc;
    for (const analysis::Block& block : function.blocks) {
      const analysis::Instructions own = function.instructionsOf(block);
      const bool hasPc =
          std::ranges::count(own, isa::Operation::GetPc, &Instruction::operation) != 0;
      for (const Instruction& instruction : own) {
        if (instruction.operation() == isa::Operation::GetPc)
          readOfPc = instruction.offset;
        instructions.try_emplace(instruction.offset, Reached{&kernel, readOfPc, hasPc});
      }
    }
    for (const AddressUse& use : findAddressUses(function, isCalled))
      uses[{use.instruction->offset, use.kind}].insert(use.addresses.begin(), use.addresses.end());
    if (const Instruction* jump = function.imprecision(analysis::Imprecision::UnknownJump).first)
      unknownJumps.push_back({jump->offset, function.instructions.front().offset,
                              function.instructions.back().offset});
  }

  std::map<Offset, Reached> instructions;
  std::map<std::pair<Offset, AddressUse::Kind>, std::set<std::int32_t>> uses;
  std::vector<UnknownJump> unknownJumps;
};

class Prover {
public:
  Prover(const input::Module& before, const input::Module& after, isa::DecoderPool& decoders)
      : before(before), after(after), decoders(decoders),
        pairing(before, after, decoderOf(before.kernels.front())) {}

  FixProof run() {
    if (!pairing.isComplete || before.kernels.size() != after.kernels.size())
      return {pairing.insertions,
              {{&before.kernels.front(), before.kernels.front().entry, kOtherCode}}};
    old.emplace(before, decoders);
    if (before.constantData() != after.constantData())
      breach(before.kernels.front().entry,
             "data outside the code rests on the size of the code, and would change");
    for (const auto& [kernel, newKernel] : llvm::zip(before.kernels, after.kernels))
      checkEntries(kernel, newKernel);
    for (const Offset offset : llvm::make_first_range(old->instructions))
      checkInstruction(offset);
    for (const CodePairing::Pair& pair : llvm::drop_end(pairing.pairs))
      checkStatement(pair);
    for (const auto& [jump, first, last] : old->unknownJumps)
      if (!pairing.isRigid(first, last))
        breach(jump, kUnknownJump, first, last);
    checkAddresses();
    return {std::move(pairing.insertions), std::move(breaches)};
  }

private:
  isa::Decoder& decoderOf(const Kernel& kernel) {
    return decoders.get(kernel.processor(), kernel.waveSize);
  }

  [[nodiscard]] const Kernel& kernelAt(Offset offset) const {
    const auto next = old->instructions.upper_bound(offset);
    return next == old->instructions.begin() ? before.kernels.front()
                                             : *std::prev(next)->second.kernel;
  }

  Instruction oldAt(Offset offset) {
    return decoderOf(kernelAt(offset)).decode(before.code.bytes, offset);
  }
  /// Decodes what an instruction has become in the rewritten code. Padding that was dropped from
  /// the end of the code gives an instruction that is not understood.
  Instruction newAt(Offset offset) {
    const auto place =
        std::min<std::int64_t>(*pairing.newPlaceOf(offset), std::ssize(after.code.bytes) - 1);
    return decoderOf(kernelAt(offset)).decode(after.code.bytes, static_cast<Offset>(place));
  }

  void breach(Offset instruction, std::string_view reason, std::int64_t first = 0,
              std::int64_t last = Breach().last) {
    breaches.push_back({&kernelAt(instruction), instruction, reason,
                        static_cast<Offset>(std::max<std::int64_t>(first, 0)),
                        static_cast<Offset>(std::clamp<std::int64_t>(last, 0, Breach().last))});
  }

  void checkEntries(const Kernel& kernel, const Kernel& newKernel) {
    if (!pairing.isSameJump(kernel.entry, newKernel.entry) ||
        kernel.entryMisalignment != newKernel.entryMisalignment)
      breach(kernel.entry, kEntry, 0, kernel.entry);
    if (kernel.hasLateEntry() && pairing.newPlaceOf(kernel.entry + kPreloadEntry) &&
        !pairing.isSameJump(kernel.entry + kPreloadEntry, newKernel.entry + kPreloadEntry))
      breach(kernel.entry, kEntry, kernel.entry, kernel.entry + kPreloadEntry - 1);
  }

  void checkInstruction(Offset offset) {
    const Instruction instruction = oldAt(offset);
    if (isDirectBranch(instruction))
      checkBranch(instruction);
    if (instruction.opcode().has(isa::Trait::DelaysAlu) && keepsDelays(instruction))
      return;
    Offset last = offset;
    for (unsigned left = isa::groupLengthOf(instruction);
         left != 0 && oldAt(last).end() < before.code.bytes.size(); --left)
      last = oldAt(last).end();
    if (last != offset &&
        (!pairing.isRigid(offset, last) || newAt(offset).immediate != instruction.immediate))
      breach(offset, kGroup, instruction.end(), last);
  }

  /// Whether an `s_delay_alu` has been split in two that delay the same instructions as it did.
  bool keepsDelays(const Instruction& delay) {
    const isa::AluDelays halves(delay);
    Offset delayed = delay.end();
    for (unsigned left = halves.skip; left != 0 && delayed < before.code.bytes.size(); --left)
      delayed = oldAt(delayed).end();
    if (!pairing.insertions.contains(delayed) || !pairing.isRigid(delay.offset, delay.end()))
      return false;
    const Instruction added =
        decoderOf(kernelAt(delayed))
            .decode(after.code.bytes,
                    static_cast<Offset>(*pairing.newPlaceOf(delayed) - delay.form->size));
    return newAt(delay.offset).immediate == halves.first && &added.opcode() == &delay.opcode() &&
           added.immediate == halves.second;
  }

  void checkBranch(const Instruction& branch) {
    const Instruction newBranch = newAt(branch.offset);
    const std::int64_t target = branch.target();
    if (&newBranch.opcode() != &branch.opcode() && !isRespelled(branch, newBranch))
      return breach(branch.offset, kOtherCode);
    if (pairing.isSameJump(target, newBranch.target()))
      return;
    if (pairing.newPlaceOf(target) == newBranch.target())
      breach(branch.offset, kSkipped, target, target);
    else if (target > branch.offset)
      breach(branch.offset, kBranch, branch.end(), target - 1);
    else
      breach(branch.offset, kBranch, target, branch.offset);
  }

  /// A statement's bytes may differ only in a count of a wait, or in a distance that is checked
  /// here.
  void checkStatement(const CodePairing::Pair& pair) {
    if (before.isDescriptorAt(pair.start) || (pair.size % 4 != 0 && !pair.isChanged))
      return;
    if (pair.isChanged && movesNameToOtherFile(pair))
      return;
    if (pair.isResized)
      return breach(pair.start, kOtherValue);
    // Code that no known path reaches may still be run from outside.
    if (const Instruction first = oldAt(pair.start); !old->instructions.contains(pair.start) &&
                                                     first.form->size == pair.size &&
                                                     isDirectBranch(first))
      return checkBranch(first);
    for (Offset offset = pair.start; pair.isChanged && offset < pair.start + pair.size;) {
      const Instruction instruction = oldAt(offset);
      const Offset size = std::min<Offset>(std::max<Offset>(instruction.form->size, 4),
                                           pair.start + pair.size - offset);
      if (!std::ranges::equal(before.code.bytes.subspan(offset, size),
                              after.code.bytes.subspan(*pairing.newPlaceOf(offset), size)) &&
          !mayChange(instruction))
        return breach(offset, kOtherValue);
      offset += size;
    }
  }

  /// Whether a statement uses the same names as before, and one of them in another register file.
  /// Only a fix of `misused-name` does that, and it means to change the instruction.
  [[nodiscard]] bool movesNameToOtherFile(const CodePairing::Pair& pair) const {
    const std::span<const Spelling> olds = before.code.names.spellingsAt(pair.start);
    const std::span<const Spelling> news = after.code.names.spellingsAt(pair.newStart);
    return std::ranges::equal(olds, news, {}, &Spelling::name, &Spelling::name) &&
           !std::ranges::equal(olds, news, {}, &Spelling::file, &Spelling::file);
  }

  bool mayChange(const Instruction& instruction) {
    const Instruction changed = newAt(instruction.offset);
    if (&changed.opcode() != &instruction.opcode())
      return isRespelled(instruction, changed);
    const Hardware& hardware = kernelAt(instruction.offset).processor();
    if (instruction.opcode().waitKind == isa::WaitKind::Nop)
      return waitStatesOf(changed, hardware) >= waitStatesOf(instruction, hardware);
    if (instruction.opcode().waitKind != isa::WaitKind::None &&
        instruction.opcode().waitKind <= isa::WaitKind::Idle) {
      isa::Wait both = waitOf(changed, hardware);
      both.tighten(waitOf(instruction, hardware));
      return both == waitOf(changed, hardware);
    }
    const auto reached = old->instructions.find(instruction.offset);
    return reached != old->instructions.end() &&
           (isDirectBranch(instruction) || instruction.opcode().has(isa::Trait::DelaysAlu) ||
            old->uses.contains({instruction.offset, AddressUse::Kind::Load}) ||
            (reached->second.isInBlockWithPc && instruction.opcode().unit == isa::Unit::Scalar));
  }

  void checkAddresses() {
    if (old->uses.empty())
      return;
    Survey rewritten(after, decoders);
    for (const auto& [key, addresses] : old->uses) {
      const auto [offset, kind] = key;
      const std::set<std::int32_t>& newAddresses =
          rewritten.uses[{static_cast<Offset>(*pairing.newPlaceOf(offset)), kind}];
      const bool isOpen =
          kind == AddressUse::Kind::EscapeOfLink ||
          (kind == AddressUse::Kind::Escape && llvm::any_of(addresses, [&](std::int32_t address) {
             return isInsideFunction(address);
           }));
      if (isOpen && !pairing.insertions.empty())
        breach(offset, kOpenAddress);
      else if (newAddresses.size() != addresses.size())
        breach(offset, kAddress);
      else
        for (const auto [address, newAddress] : llvm::zip(addresses, newAddresses))
          checkAddress(oldAt(offset), kind, address, newAddress);
    }
  }

  /// Whether an address points at an instruction other than a function's first. An address of data
  /// or of a function's start just names that thing, but any other address may be a base for
  /// distances.
  [[nodiscard]] bool isInsideFunction(std::int32_t address) const {
    const FunctionSymbol* symbol = before.code.functionAt(address);
    return symbol != nullptr && address != std::int64_t{symbol->start} &&
           old->instructions.contains(address);
  }

  void checkAddress(const Instruction& user, AddressUse::Kind kind, std::int64_t address,
                    std::int64_t newAddress) {
    const bool isFar = std::abs(address) >= kFarFromCode;
    bool isSame = pairing.newPlaceOf(address) == newAddress;
    if (isFar)
      isSame = address == newAddress;
    else if (kind == AddressUse::Kind::Load)
      isSame &= pairing.isRigid(address, std::min<std::int64_t>(address + (4 * user.result().count),
                                                                std::ssize(before.code.bytes) + 1) -
                                             1);
    else
      isSame =
          (isSame && kind == AddressUse::Kind::Escape) || pairing.isSameJump(address, newAddress);
    if (isSame)
      return;
    const std::int64_t pc = old->instructions.at(user.offset).readOfPc.value_or(0);
    const auto [first, last] =
        std::minmax<std::int64_t>({pc + 1, user.offset, isFar ? user.offset : address});
    breach(user.offset, kAddress, first, last);
  }

  const input::Module& before;
  const input::Module& after;
  isa::DecoderPool& decoders;
  CodePairing pairing;
  /// The survey of the original code. It is made only if the statements could be paired.
  std::optional<Survey> old;
  std::vector<Breach> breaches;
};

} // namespace

FixProof proveFixes(const input::Module& before, const input::Module* after,
                    isa::DecoderPool& decoders) {
  if (before.kernels.empty())
    return {};
  const Kernel& first = before.kernels.front();
  if (after == nullptr)
    return {{}, {{&first, first.entry, kOtherCode}}};
  // A rewrite that only sets counts leaves the code as it is, even code that cannot be decoded.
  if (std::ranges::equal(before.code.bytes, after->code.bytes) &&
      before.constantData() == after->constantData())
    return {};
  return Prover(before, *after, decoders).run();
}

} // namespace gcnregs::edit
