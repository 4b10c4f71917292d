// Walks the statements of two assemblies of a source side by side. The rewritten code may have
// extra statements that only delay, and padding of another length. Every other statement must
// appear in the same order, and must keep its size unless it is a single instruction.

#include "edit/code_pairing.h"

#include "isa/encoding.h"

#include <llvm/ADT/ArrayRef.h>

namespace gcnregs::edit {
namespace {

/// Returns the bytes of each statement that produces any.
std::vector<Bytes> statementsOf(const input::Module& module) {
  std::vector<Offset> starts = module.statementStarts();
  starts.push_back(static_cast<Offset>(module.code.bytes.size()));
  std::vector<Bytes> statements;
  for (size_t index = 0; index + 1 < starts.size(); ++index)
    if (starts[index] < starts[index + 1])
      statements.push_back(
          module.code.bytes.subspan(starts[index], starts[index + 1] - starts[index]));
  return statements;
}

bool isPadding(Bytes bytes) {
  return isa::sizeWithoutPadding(bytes) == 0 &&
         std::ranges::all_of(bytes.last(bytes.size() % 4),
                             [](std::uint8_t byte) { return byte == 0; });
}

bool areNops(Bytes bytes) {
  for (; bytes.size() >= 4; bytes = bytes.subspan(4))
    if (isa::wordsAt(bytes.first(4))[0] != isa::kNop)
      return false;
  return bytes.empty();
}

/// Whether an instruction changes no register: a wait, a nop, or a move to nowhere or onto itself.
bool onlyDelays(const isa::Instruction& instruction) {
  const isa::Registers result = instruction.result();
  return instruction.opcode().waitKind != isa::WaitKind::None ||
         instruction.opcode().has(isa::Trait::IsVectorNop) ||
         instruction.opcode().has(isa::Trait::DelaysAlu) ||
         (instruction.operation() == isa::Operation::Move &&
          (result.count == 0 || result == instruction.source(0).registers));
}

enum class Step : std::uint8_t { Same, Changed, Inserted, Dropped, Mismatch };

/// How many of the first few statements are instructions with this opcode.
size_t runLengthOf(const isa::Opcode& opcode, llvm::ArrayRef<Bytes> statements,
                   isa::Decoder& decoder) {
  constexpr size_t kLongestRun = 16;
  return statements.take_front(kLongestRun)
      .take_while([&](Bytes bytes) { return &decoder.decode(bytes).opcode() == &opcode; })
      .size();
}

/// Whether padding or an `s_nop` comes before the first statement that does more than delay.
bool leadsToPadding(llvm::ArrayRef<Bytes> statements, isa::Decoder& decoder) {
  for (const Bytes bytes : statements) {
    const isa::Instruction instruction = decoder.decode(bytes);
    if (isPadding(bytes) || instruction.opcode().waitKind == isa::WaitKind::Nop)
      return true;
    if (!onlyDelays(instruction))
      break;
  }
  return false;
}

/// Decides how the next statement of the original relates to the next statement of the rewritten
/// code.
Step stepFor(llvm::ArrayRef<Bytes> olds, llvm::ArrayRef<Bytes> news, isa::Decoder& decoder) {
  const Bytes old = olds.front();
  const Bytes next = news.empty() ? Bytes() : news.front();
  if (std::ranges::equal(old, next) || (!next.empty() && isPadding(old) && isPadding(next)))
    return Step::Same;
  if (next.empty())
    return isPadding(old) ? Step::Dropped : Step::Mismatch;
  const isa::Instruction instruction = decoder.decode(next);
  const bool isDelay = instruction.form->size == next.size() && onlyDelays(instruction);
  // A delay with a different count is an amended old one, unless the run of such instructions has
  // grown.
  if (isDelay && old.size() == next.size() && instruction.operation() != isa::Operation::Move &&
      runLengthOf(instruction.opcode(), olds, decoder) >=
          runLengthOf(instruction.opcode(), news, decoder))
    return Step::Changed;
  // If the code has grown to fill its alignment, the waits that come next start the next function.
  if (isPadding(old) && !leadsToPadding(news, decoder))
    return Step::Dropped;
  if (isDelay || (isPadding(next) && next.size() != old.size()))
    return Step::Inserted;
  if (isPadding(old))
    return Step::Dropped;
  // An operand in another register file may take another encoding, and so change the size.
  const bool areInstructions =
      instruction.form->size == next.size() && decoder.decode(old).form->size == old.size();
  return old.size() == next.size() || areInstructions ? Step::Changed : Step::Mismatch;
}

} // namespace

CodePairing::CodePairing(const input::Module& before, const input::Module& after,
                         isa::Decoder& decoder)
    : newCode(after.code.bytes) {
  const std::vector<Bytes> original = statementsOf(before);
  const std::vector<Bytes> rewritten = statementsOf(after);
  llvm::ArrayRef<Bytes> news = rewritten;
  auto newOffset = [&] {
    return static_cast<Offset>(news.empty() ? newCode.size()
                                            : news.front().data() - newCode.data());
  };
  for (llvm::ArrayRef<Bytes> olds = original; !olds.empty(); olds = olds.drop_front()) {
    const Offset lead = newOffset();
    Step step = stepFor(olds, news, decoder);
    for (; step == Step::Inserted; step = stepFor(olds, news, decoder))
      news = news.drop_front();
    if (step == Step::Mismatch)
      return;
    const Pair& pair = pairs.emplace_back(
        Pair{static_cast<Offset>(olds.front().data() - before.code.bytes.data()),
             static_cast<Offset>(olds.front().size()), lead, newOffset(), step == Step::Changed,
             step == Step::Changed && olds.front().size() != news.front().size()});
    if (pair.newLead != pair.newStart)
      insertions.insert(pair.start);
    if (step != Step::Dropped)
      news = news.drop_front();
  }
  isComplete = std::ranges::all_of(news, isPadding);
  // The end of the code is a place too, since a label may stand there.
  pairs.push_back({static_cast<Offset>(before.code.bytes.size()), 1, newOffset(),
                   static_cast<Offset>(newCode.size())});
}

const CodePairing::Pair* CodePairing::pairAt(std::int64_t offset) const {
  const auto next = std::ranges::upper_bound(
      pairs, offset, {}, [](const Pair& pair) { return std::int64_t{pair.start}; });
  return next == pairs.begin() ||
                 offset >= std::int64_t{std::prev(next)->start} + std::prev(next)->size
             ? nullptr
             : &*std::prev(next);
}

std::optional<std::int64_t> CodePairing::newPlaceOf(std::int64_t offset) const {
  const Pair* pair = pairAt(offset);
  return pair == nullptr ? std::nullopt : std::optional(pair->newStart + (offset - pair->start));
}

bool CodePairing::isSameJump(std::int64_t target, std::int64_t newTarget) const {
  const Pair* pair = pairAt(target);
  if (pair == nullptr || target != pair->start)
    return newPlaceOf(target) == newTarget;
  // Alignment may have put nops before or after the label, and those do no harm.
  const auto [first, last] = std::minmax<std::int64_t>({newTarget, pair->newLead});
  return first >= 0 && newTarget <= pair->newStart &&
         (areNops(newCode.subspan(first, last - first)) ||
          (newTarget > pair->newLead && isPadding(newCode.subspan(first, last - first))));
}

bool CodePairing::isRigid(std::int64_t first, std::int64_t last) const {
  const auto inside = insertions.upper_bound(static_cast<Offset>(first));
  const std::optional<std::int64_t> start = newPlaceOf(first);
  return (inside == insertions.end() || *inside > last) && start &&
         newPlaceOf(last) == *start + (last - first);
}

} // namespace gcnregs::edit
