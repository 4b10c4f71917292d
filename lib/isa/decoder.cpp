#include "isa/decoder.h"

#include "isa/describe.h"
#include "isa/disassembler.h"
#include "isa/word_table.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Endian.h>

namespace gcnregs::isa {
namespace {

/// About 150 bytes each.
constexpr size_t kMostCachedInstructions = 600'000;

/// Most encodings that start so have two words.
bool isLongFamily(std::uint32_t firstWord) { return firstWord >> 30 == 0b11; }

} // namespace

class Decoder::Implementation {
public:
  Implementation(const Processor& processor, unsigned waveSize)
      : processor(processor), disassembler(processor, waveSize), describer(processor, waveSize) {
    for (size_t words = 0; words < undecodable.size(); ++words) {
      undecodable.at(words).size = static_cast<std::uint8_t>(4 * words);
      undecodable.at(words).footprint.lowerBound = true;
    }
  }

  // No encoding in the caches is the start of another, so the order of the look-ups is free.
  const Instruction& decode(Bytes bytes) {
    if (bytes.size() < 4)
      return undecodable[0];
    const std::uint32_t first = llvm::support::endian::read32le(bytes.data());
    lookAhead(bytes);
    if (!isLongFamily(first))
      if (const Instruction* hit = oneWord.find(first))
        return *hit;
    if (bytes.size() >= 8)
      if (const Instruction* hit = twoWords.find(keyOfTwoWords(bytes)))
        return *hit;
    if (isLongFamily(first))
      if (const Instruction* hit = oneWord.find(first))
        return *hit;
    for (const size_t size : longerSizes)
      if (const Instruction* hit = size <= bytes.size() ? longer.lookup(key(bytes, size)) : nullptr)
        return *hit;
    return decodeAndCache(bytes);
  }

  const Instruction& withBanks(const Instruction& instruction, VgprBanks banks) {
    const Instruction*& cached = banked[{&instruction, banks}];
    if (cached == nullptr) {
      Instruction moved = instruction;
      OperandList operands(instruction.operands.begin(), instruction.operands.end());
      for (Operand& operand : operands) {
        if (operand.bankSlot == Operand::kNoSlot)
          continue;
        operand.registers.first += 256 * ((banks >> (2 * operand.bankSlot)) & 3);
        moved.footprint.add(operand.registers);
      }
      moved.operands = operands;
      cached = &store(moved);
    }
    return *cached;
  }

  const Processor& processor;
  Disassembler disassembler;
  size_t stored = 0;

private:
  [[nodiscard]] std::uint64_t keyOfTwoWords(Bytes bytes) const {
    const std::uint64_t bits = llvm::support::endian::read64le(bytes.data());
    return bits & ~offsetBitsOf(processor, static_cast<std::uint32_t>(bits));
  }

  /// Any word ahead may start an instruction. Two for each call cover them all.
  [[gnu::always_inline]] void lookAhead(Bytes bytes) const {
    if (bytes.size() < 72)
      return;
    auto entryAt = [&](size_t at) {
      const std::uint32_t first = llvm::support::endian::read32le(&bytes[at]);
      return isLongFamily(first) ? std::pair(&twoWords, keyOfTwoWords(bytes.subspan(at)))
                                 : std::pair(&oneWord, std::uint64_t{first});
    };
    for (const size_t word : {0, 4}) {
      const auto [farTable, farKey] = entryAt(56 + word);
      farTable->prefetchSlot(farKey);
      const auto [nearTable, nearKey] = entryAt(24 + word);
      nearTable->prefetchInstruction(nearKey);
    }
  }

  static llvm::StringRef key(Bytes bytes, size_t size) {
    return {reinterpret_cast<const char*>(bytes.data()), size};
  }

  const Instruction& decodeAndCache(Bytes bytes) {
    const Words words = wordsAt(bytes);
    const std::optional<MachineInstruction> decoded = disassembler.decode(bytes);
    if (!decoded) {
      const unsigned size = lengthOfFamily(processor, words);
      return undecodable.at(size <= bytes.size() ? size / 4 : 0);
    }
    OperandList operands;
    const Instruction& instruction = store(describer.describe(*decoded, words, operands));
    if (describer.facts(decoded->inst.getOpcode()).isPrefix)
      return instruction;
    if (decoded->size == 4) {
      oneWord.add(words[0], instruction);
    } else if (decoded->size == 8) {
      twoWords.add(keyOfTwoWords(bytes), instruction);
    } else {
      longer[key(bytes, decoded->size)] = &instruction;
      if (!llvm::is_contained(longerSizes, decoded->size))
        longerSizes.push_back(decoded->size);
    }
    return instruction;
  }

  const Instruction& store(const Instruction& instruction) {
    ++stored;
    auto* copy = new (arena) Instruction(instruction);
    auto* operands = arena.Allocate<Operand>(instruction.operands.size());
    std::ranges::uninitialized_copy(instruction.operands,
                                    std::span(operands, instruction.operands.size()));
    copy->operands = {operands, instruction.operands.size()};
    return *copy;
  }

  Describer describer;
  llvm::BumpPtrAllocator arena;
  WordTable oneWord;
  WordTable twoWords;
  llvm::StringMap<const Instruction*> longer;
  llvm::SmallVector<unsigned, 4> longerSizes;
  llvm::DenseMap<std::pair<const Instruction*, unsigned>, const Instruction*> banked;
  std::array<Instruction, 4> undecodable; ///< By their length in words.
};

Decoder::Decoder(const Processor& processor, unsigned waveSize)
    : implementation(std::make_unique<Implementation>(processor, waveSize)) {}

Decoder::~Decoder() = default;

const Instruction& Decoder::decode(Bytes bytes) { return implementation->decode(bytes); }

const Instruction* Decoder::withBanks(const Instruction* instruction, VgprBanks banks) {
  return banks == 0 ? instruction : &implementation->withBanks(*instruction, banks);
}

std::string Decoder::print(Bytes bytes) { return implementation->disassembler.print(bytes); }

size_t Decoder::size() const { return implementation->stored; }

Decoder& DecoderPool::get(const Processor& processor, unsigned waveSize) {
  latest = &processor;
  return decoders.try_emplace({&processor, waveSize}, processor, waveSize).first->second;
}

void DecoderPool::trim() {
  for (const Processor* kept : {latest, static_cast<const Processor*>(nullptr)}) {
    size_t total = 0;
    for (const auto& [key, decoder] : decoders)
      total += decoder.size();
    if (total > kMostCachedInstructions)
      std::erase_if(decoders, [&](const auto& entry) { return entry.first.first != kept; });
  }
}

} // namespace gcnregs::isa
