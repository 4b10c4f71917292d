// Applies the device's bank rule to the addresses that the run has sampled for one wave. Machine
// code does not say what a row is, so each distance from the first lane to lane 1, 2, 4 and so on
// is tried as the pitch.

#include "analysis/lds/bank_conflicts.h"

#include "device/lds_banks.h"

#include <llvm/ADT/STLExtras.h>

namespace gcnregs::analysis {
namespace {

const BankRule* ruleFor(const Kernel& kernel, const LdsSlice::Access& access) {
  const bool isPlain = access.queue == isa::Queue::Lds && !access.isAtomic &&
                       !access.instruction->opcode().has(isa::Trait::TransposesLds);
  return isPlain ? bankRuleOf(kernel.processor(), kernel.waveSize, access.bytes, access.writes)
                 : nullptr;
}

/// An instruction with two offsets counts as two accesses.
BankCycles countCycles(const BankRule& rule, const LdsSlice::Access& access, LaneMask lanes,
                       auto addressOf) {
  BankCycles cycles;
  for (const LaneMask phase : rule.phases) {
    llvm::SmallVector<std::uint32_t, 64> words;
    for (LaneMask rest = phase & lanes; rest != 0; rest &= rest - 1)
      for (unsigned word = 0; word < access.bytes / 4U; ++word)
        words.push_back((addressOf(std::countr_zero(rest)) / 4) + word);
    std::ranges::sort(words);
    words.erase(llvm::unique(words), words.end());
    llvm::SmallVector<unsigned, 64> wordsInBank(rule.banks);
    for (const std::uint32_t word : words)
      ++wordsInBank[word % rule.banks];
    cycles.taken += access.offsets.size() * std::ranges::max(wordsInBank);
    cycles.fewest += words.empty() ? 0 : access.offsets.size();
  }
  return cycles;
}

/// The widest access to any of the bytes that the access with this index touches.
unsigned alignmentAt(const LdsCheck& check, size_t index) {
  const SeenAccess& own = check.run->accesses[index];
  unsigned widest = 4;
  for (const auto& [access, seen] : llvm::zip(check.slice->accesses, check.run->accesses))
    if (seen.low < own.high && own.low < seen.high)
      widest = std::max(widest, std::bit_ceil<unsigned>(access.bytes));
  return widest;
}

} // namespace

std::optional<BankCycles> bankCyclesOf(const Kernel& kernel, const LdsCheck& check, size_t index) {
  const LdsSlice::Access& access = check.slice->accesses[index];
  const LdsBytes& sample = check.run->accesses[index].sample;
  const BankRule* rule = ruleFor(kernel, access);
  if (rule == nullptr || sample.lanes == 0)
    return std::nullopt;
  return countCycles(*rule, access, sample.lanes,
                     [&](unsigned lane) { return sample.addressOf(lane); });
}

std::optional<Padding> paddingFor(const Kernel& kernel, const LdsCheck& check, size_t index) {
  const LdsSlice::Access& access = check.slice->accesses[index];
  const LdsBytes& sample = check.run->accesses[index].sample;
  const BankRule& rule = *ruleFor(kernel, access);
  const unsigned alignment = alignmentAt(check, index);
  const unsigned firstLane = std::countr_zero(sample.lanes);
  const std::uint32_t start = sample.addressOf(firstLane);
  Padding best{.cycles = bankCyclesOf(kernel, check, index)->taken};
  for (unsigned step = 1; firstLane + step < kernel.waveSize; step *= 2) {
    const unsigned pitch = sample.addressOf(firstLane + step) - start;
    if ((sample.lanes >> (firstLane + step) & 1) == 0 || pitch <= step * access.bytes ||
        pitch > kernel.processor().maxLdsPerWorkgroup || pitch % alignment != 0)
      continue;
    for (unsigned padding = alignment; padding <= std::min(pitch, 2 * rule.banks);
         padding += alignment) {
      const unsigned cycles =
          countCycles(rule, access, sample.lanes, [&](unsigned lane) {
            const std::int64_t distance = static_cast<std::int32_t>(sample.addressOf(lane) - start);
            return static_cast<std::uint32_t>(
                sample.addressOf(lane) +
                (padding * llvm::divideFloorSigned(distance, std::int64_t{pitch})));
          }).taken;
      if (cycles < best.cycles)
        best = {pitch, pitch + padding, cycles};
    }
  }
  return best.pitch != 0 ? std::optional(best) : std::nullopt;
}

} // namespace gcnregs::analysis
