// Calling LLVM's disassembler for every instruction is slow, so the decoder caches forms. A `Form`
// describes all instructions that differ only in register numbers and one immediate.
//
// The decoder clears those fields in an instruction's words and uses the remaining bits as the key
// of a hash table. If the opcode gives some of the cleared bits another meaning, they are put back
// for a look-up in a second table. Rare encoding families, such as image instructions, are cached
// by all of their bytes.

#include "isa/decoder.h"

#include "isa/field_probe.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Endian.h>

#include <cstring>

namespace gcnregs::isa {
namespace {

/// `DecoderPool::trim` drops decoders above this many forms. A form takes about 400 bytes.
constexpr size_t kMostCachedForms = 300'000;

using Key = std::array<std::uint32_t, Layout::kMostWords>;

/// An open-addressing hash table from keys to forms. It avoids a general map's indirection, because
/// decoding does a look-up for every instruction.
class FormTable {
public:
  struct Slot {
    Key key = {};
    /// Masks of the bits of the immediate and of the register numbers that this form does not treat
    /// as variable. An instruction that sets any of these bits needs a variant of the form.
    std::uint32_t fixedImmediate = 0;
    std::uint64_t fixedNumbers = 0;
    const Form* form = nullptr; ///< Null if the slot is free.
  };

  /// The slot that holds `key`, or else the free slot where the key would be inserted.
  [[nodiscard]] const Slot& find(const Key& key) const {
    const std::uint64_t low = key[0] | std::uint64_t{key[1]} << 32;
    size_t index = ((low ^ low >> 29) + (key[2] * 0x2545f491ULL)) * 0x9e3779b97f4a7c15 >> shift;
    for (;; index = (index + 1) & (slots.size() - 1)) {
      const Slot& slot = slots[index];
      const bool isEqual =
          ((slot.key[0] ^ key[0]) | (slot.key[1] ^ key[1]) | (slot.key[2] ^ key[2])) == 0;
      if (isEqual || slot.form == nullptr)
        return slot;
    }
  }

  const Slot& add(const Slot& slot) {
    if (4 * ++count > slots.size()) {
      --shift;
      for (const Slot& old : std::exchange(slots, std::vector<Slot>(2 * slots.size())))
        if (old.form != nullptr)
          slots[&find(old.key) - slots.data()] = old;
    }
    return slots[&find(slot.key) - slots.data()] = slot;
  }

private:
  unsigned shift = 64 - 8;
  std::vector<Slot> slots = std::vector<Slot>(256);
  size_t count = 0;
};

} // namespace

class Decoder::Implementation {
public:
  Implementation(const Processor& processor, unsigned waveSize)
      : disassembler(processor, waveSize), describer(processor, waveSize, disassembler.target()),
        processor(processor), probe(disassembler, describer), layouts(layoutsOf(processor)) {
    for (size_t words = 0; words < undecodable.size(); ++words)
      undecodable.at(words) = {.opcode = &unknownOpcode,
                               .properties = maskOf(Property::NotUnderstood),
                               .size = static_cast<std::uint8_t>(4 * words)};
  }

  /// Decodes into `instruction`. Returns the size in the common case, where the size is the
  /// layout's and the flow is `Flow::Next`, and otherwise 0. Since the returned size comes from the
  /// layout, the host CPU can start on the next instruction before this look-up has finished.
  [[gnu::always_inline]] unsigned decode(Bytes bytes, Offset offset, Instruction& instruction) {
    const size_t room = bytes.size() - offset;
    Words padded;
    const std::uint8_t* start = &bytes[offset];
    if (room < 4 * (Layout::kMostWords + 1)) [[unlikely]]
      start = bytesOf(padded = wordsAt(bytes.subspan(offset))).data();
    auto wordAt = [&](unsigned index) {
      return llvm::support::endian::read32le(start + (4 * index));
    };
    const Layout& layout = layoutOf(layouts, wordAt);

    const std::uint32_t immediate =
        wordAt(layout.immediateWord) >> layout.immediateShift & layout.immediateMask;
    Key key{wordAt(0) & layout.masks[0], wordAt(1) & layout.masks[1], wordAt(2) & layout.masks[2]};
    std::uint64_t numbers = 0;
    std::uint64_t cleared = 0;
    const std::uint64_t firstWords = llvm::support::endian::read64le(start);
    auto takeNumber = [&](unsigned index, std::uint64_t bits) {
      const std::uint64_t number =
          bits & kNumberBits[static_cast<size_t>(layout.fields[index].kind)][bits & 0x1ff];
      numbers |= number << (8 * index);
      return number;
    };
    if (layout.isUsual) [[likely]] {
#pragma GCC unroll 4
      for (unsigned index = 0; index < Layout::kUsualFields; ++index) {
        const unsigned position = layout.fields[index].position;
        cleared |= takeNumber(index, firstWords >> position) << position;
      }
    } else {
#pragma GCC unroll 6
      for (unsigned index = 0; index < Layout::kFields; ++index) {
        const FieldLayout field = layout.fields[index];
        const std::uint64_t number = takeNumber(index, wordAt(field.word) >> field.shift);
        cleared |= field.word < 2 ? number << field.position : 0;
      }
    }
    key[0] ^= static_cast<std::uint32_t>(cleared);
    key[1] ^= static_cast<std::uint32_t>(cleared >> 32);

    const FormTable::Slot* slot = &forms.find(key);
    if (slot->form == nullptr) [[unlikely]]
      slot = &addForm(layout, key);
    const Form* form = slot->form;
    if (const std::uint64_t fixed = numbers & slot->fixedNumbers;
        (fixed | (immediate & slot->fixedImmediate)) != 0 && form != &needsAllBytes) {
      form = variantOf(layout, key, fixed, immediate & slot->fixedImmediate);
      numbers ^= fixed;
    }
    instruction.form = form;
    instruction.offset = offset;
    instruction.immediate = immediate;
    std::memcpy(instruction.numbers.data(), &numbers, sizeof numbers);
    const unsigned size = 4 * layout.words;
    if (((form->size ^ size) | static_cast<unsigned>(form->flow)) == 0 && size - 1 < room)
        [[likely]]
      return size;
    if (form == &needsAllBytes || form->size > room)
      instruction = decodeWhole(bytes, offset);
    else if (form->size > size)
      instruction.immediate = wordAt(layout.words);
    return 0;
  }

  Instruction decodeWhole(Bytes bytes, Offset offset) {
    bytes = bytes.subspan(offset);
    const Words words = wordsAt(bytes);
    return {&wholeFormOf(bytes, words), offset, words[0] & 0xffff};
  }

  const Form* withModes(const Form* form, WaveModes modes) {
    const unsigned key =
        modes.banks | (modes.isExpert ? 0x100 : 0) | (modes.replaysGroups ? 0x200 : 0);
    const Form*& cached = underModes[{form, key}];
    if (cached == nullptr)
      cached = &describer.withModes(*form, modes);
    return cached;
  }

  Disassembler disassembler;
  Describer describer;

private:
  static Words wordsOf(const Layout& layout, const Key& key) {
    Words words{key[0], key[1], key[2]};
    words.at(layout.words) = FieldProbe::kLiteral;
    return words;
  }

  struct Probed {
    MachineInstruction decoded;
    FieldProbe::Result result;
  };

  std::optional<Probed> decodeAndProbe(const Layout& layout, const Key& key) {
    const Words words = wordsOf(layout, key);
    std::optional<MachineInstruction> decoded =
        layout.words == 0 ? std::nullopt : disassembler.decode(bytesOf(words));
    const auto result = decoded ? probe.probe(layout, words, *decoded) : std::nullopt;
    return result ? std::optional<Probed>({std::move(*decoded), *result}) : std::nullopt;
  }

  [[gnu::noinline]] const FormTable::Slot& addForm(const Layout& layout, Key key) {
    const std::optional<Probed> probed = decodeAndProbe(layout, key);
    if (!probed)
      return forms.add({key, 0, 0, &needsAllBytes});
    const auto& [variables, numberBits] = probed->result;
    return forms.add({key, variables.hasImmediate ? 0 : ~0U,
                      ~std::bit_cast<std::uint64_t>(numberBits),
                      &describer.describe(probed->decoded, wordsOf(layout, key), variables)});
  }

  /// The form of the encoding that results from putting the bits of `numbers` and `immediate` back
  /// into the cleared fields of `key`.
  [[gnu::noinline]] const Form* variantOf(const Layout& layout, Key key, std::uint64_t numbers,
                                          std::uint32_t immediate) {
    Key exact = key;
    for (const FieldLayout field : layout.fields)
      exact[field.word] |= (std::exchange(numbers, numbers >> 8) & 0xff) << field.shift;
    exact[layout.immediateWord] |= immediate << layout.immediateShift;
    if (const Form* form = variants.find(exact).form)
      return form;

    const Probed plain = *decodeAndProbe(layout, key);
    const Words words = wordsOf(layout, exact);
    const std::optional<MachineInstruction> decoded = disassembler.decode(bytesOf(words));
    const bool isAlike = decoded && decoded->size == plain.decoded.size &&
                         decoded->inst.getOpcode() == plain.decoded.inst.getOpcode();
    return variants
        .add({exact, 0, 0,
              isAlike ? &describer.describe(*decoded, words, plain.result.variables)
                      : &needsAllBytes})
        .form;
  }

  // Finds or creates a form by all of the instruction's bytes. No cached encoding is a prefix of
  // another, so the possible sizes can be tried in any order.
  const Form& wholeFormOf(Bytes bytes, const Words& words) {
    auto start = [&](size_t size) {
      return llvm::StringRef(reinterpret_cast<const char*>(bytes.data()), size);
    };
    for (const size_t size : wholeSizes)
      if (const Form* form = size <= bytes.size() ? whole.lookup(start(size)) : nullptr)
        return *form;
    const std::optional<MachineInstruction> decoded =
        bytes.size() < 4 ? std::nullopt : disassembler.decode(bytes);
    if (!decoded) {
      const unsigned size = lengthOfFamily(processor, words);
      return undecodable.at(size <= bytes.size() ? size / 4 : 0);
    }
    const Form& form = describer.describe(*decoded, words);
    if (!form.opcode->has(Trait::IsPrefix)) {
      whole[start(form.size)] = &form;
      if (!llvm::is_contained(wholeSizes, form.size))
        wholeSizes.push_back(form.size);
    }
    return form;
  }

  const Processor& processor;
  FieldProbe probe;
  const Layouts layouts;
  FormTable forms;
  FormTable variants;
  llvm::StringMap<const Form*> whole;
  llvm::SmallVector<unsigned, 4> wholeSizes;
  llvm::DenseMap<std::pair<const Form*, unsigned>, const Form*> underModes;
  const Opcode unknownOpcode{};
  const Form needsAllBytes{};
  /// The forms of undecodable instructions, indexed by length in words.
  std::array<Form, 4> undecodable;
};

Decoder::Decoder(const Processor& processor, unsigned waveSize)
    : implementation(std::make_unique<Implementation>(processor, waveSize)) {}

Decoder::~Decoder() = default;

Instruction Decoder::decode(Bytes bytes, Offset offset) {
  Instruction instruction;
  implementation->decode(bytes, offset, instruction);
  return instruction;
}

void Decoder::decodeRun(Bytes bytes, Offset offset, Offset end,
                        std::vector<Instruction>& instructions) {
  Implementation& decoder = *implementation;
  while (offset < end) {
    Instruction& instruction = instructions.emplace_back();
    if (const unsigned size = decoder.decode(bytes, offset, instruction); size != 0)
      offset += size;
    else if (instruction.flow() == Flow::Next && instruction.form->size != 0)
      offset = instruction.end();
    else
      return;
  }
}

Instruction Decoder::decodeWhole(Bytes bytes, Offset offset) {
  return implementation->decodeWhole(bytes, offset);
}

void Decoder::applyModes(Instruction& instruction, WaveModes modes) {
  if (modes != WaveModes())
    instruction.form = implementation->withModes(instruction.form, modes);
}

std::string Decoder::print(Bytes bytes) { return implementation->disassembler.print(bytes); }

bool Decoder::differOnlyInRegisters(Bytes left, Bytes right) {
  const std::optional<MachineInstruction> one = implementation->disassembler.decode(left);
  const std::optional<MachineInstruction> other = implementation->disassembler.decode(right);
  return one && other && one->size == other->size &&
         one->inst.getOpcode() == other->inst.getOpcode() &&
         std::ranges::equal(one->inst, other->inst,
                            [](const llvm::MCOperand& own, const llvm::MCOperand& its) {
                              return (own.isReg() && its.isReg()) ||
                                     (own.isImm() && its.isImm() && own.getImm() == its.getImm());
                            });
}

size_t Decoder::size() const { return implementation->describer.formCount; }

Decoder& DecoderPool::get(const Processor& processor, unsigned waveSize) {
  latest = &processor;
  return decoders.try_emplace({&processor, waveSize}, processor, waveSize).first->second;
}

void DecoderPool::trim() {
  for (const Processor* kept : {latest, static_cast<const Processor*>(nullptr)}) {
    size_t total = 0;
    for (const auto& [key, decoder] : decoders)
      total += decoder.size();
    if (total > kMostCachedForms)
      std::erase_if(decoders, [&](const auto& entry) { return entry.first.first != kept; });
  }
}

} // namespace gcnregs::isa
