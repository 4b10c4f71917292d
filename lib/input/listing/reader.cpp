// Turns a parsed listing into a module. The listing is converted back into the sections and
// relocations of an object file, which `Image` lays out. A listing does not mark its functions, so
// a label starts one unless its name looks local or other code runs into it or branches to it.

#include "input/listing/reader.h"

#include "input/bytes.h"
#include "input/descriptor.h"
#include "input/elf/image.h"
#include "input/listing/target.h"
#include "isa/encoding.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

using namespace listing;
using namespace llvm::ELF;

using Position = std::pair<unsigned, std::uint64_t>; ///< A section of the listing, and an offset.

Position positionOf(const Spot& spot) { return {spot.section, spot.offset}; }

/// Whether the name is of a kind that compilers, drivers and generators give to branch targets.
bool isLocalName(llvm::StringRef name) {
  if (name.starts_with(".") || name.starts_with("label_"))
    return true;
  return (name.consume_front("BB") || name.consume_front("_L") || name.consume_front("L")) &&
         !name.empty() && name.find_first_not_of("0123456789_") == std::string_view::npos;
}

std::uint32_t relocationTypeNamed(llvm::StringRef name) {
  return llvm::StringSwitch<std::uint32_t>(name)
#define ELF_RELOC(NAME, VALUE) .Case(#NAME, VALUE)
#include <llvm/BinaryFormat/ELFRelocs/AMDGPU.def>
#undef ELF_RELOC
      .Default(R_AMDGPU_NONE);
}

class ListingModule : public Module {
public:
  ListingModule(Listing parsed, const SourceText& text, const Target& target, unsigned waveSize,
                isa::Decoder& decoder)
      : listing(std::move(parsed)) {
    syntax = Syntax::Llvm;
    texts = {text};
    texts.front().text.consume_front(kByteOrderMark);
    texts.front().text.split(lines, '\n');
    file.isRelocatable = true;
    file.sections.emplace_back();
    for (const Section& section : listing.sections)
      file.sections.push_back({section.name, SHT_PROGBITS, SHF_EXECINSTR, 0, section.bytes});
    addRelocations();
    survey(decoder);
    image.emplace(file);
    findKernels(target, waveSize);
  }

  std::vector<Place> locate(std::span<const Query> queries, isa::DecoderPool&) override {
    std::vector<Place> places;
    for (const auto& [kernel, anchor] : queries) {
      const Offset* offset = std::get_if<Offset>(&anchor);
      Location& location = places.emplace_back().location;
      if (offset != nullptr)
        location = codeLocation(code, *offset);
      location.file = texts.front().name;
      location.line = offset != nullptr
                          ? lineAt(*offset)
                          : lineOf(entries[kernel - kernels.data()], std::get<Field>(anchor));
      const llvm::StringRef line = lines[location.line - 1].rtrim('\r');
      location.column = line.size() - line.ltrim().size() + 1;
      location.text = line.take_front(kLongestQuotedLine);
    }
    return places;
  }

  std::vector<Location> linesOf(std::span<const Offset> offsets) override {
    std::vector<Location> found(offsets.size());
    for (auto [location, offset] : llvm::zip(found, offsets))
      location.line = lineAt(offset);
    return found;
  }

private:
  void addRelocations() {
    // A listing may hold several object files, so symbols are keyed by object and name.
    std::map<std::pair<unsigned, llvm::StringRef>, ElfFile::Symbol> symbols;
    for (const auto& [index, section] : llvm::enumerate(listing.sections))
      symbols[{section.object, section.name}].section = index + 1;
    for (const Label& label : listing.labels)
      symbols[{listing.sections[label.section].object, label.name}] = {
          .name = label.name, .section = label.section + 1, .offset = label.offset};
    for (const Relocation& listed : listing.relocations)
      file.relocations.push_back(
          {relocationTypeNamed(listed.type), listed.section + 1, listed.offset,
           symbols[{listing.sections[listed.section].object, listed.symbol}], listed.addend});
  }

  /// Finds the places that code runs into or branches to, which therefore start no function.
  void survey(isa::Decoder& decoder) {
    bool continues = false;
    unsigned sincePc = ~0U / 2;
    for (const ListedInstruction& listed : listing.instructions) {
      const Bytes bytes =
          Bytes(listing.sections[listed.section].bytes).subspan(listed.offset, listed.size);
      const isa::Words words = isa::wordsAt(bytes);
      const isa::Instruction instruction =
          decoder.decode({reinterpret_cast<const std::uint8_t*>(words.data()), sizeof words});
      if (instruction.isUnderstood() && instruction.form->size > listed.size &&
          !listed.text.starts_with("."))
        throw Error(formatted("line {}: the encoding is cut off", listed.line));
      const bool isPadding = isa::sizeWithoutPadding(bytes) == 0;
      if (continues && listed.offset != 0)
        innerPlaces.insert(positionOf(listed));
      const isa::Flow flow = instruction.flow();
      if (flow == isa::Flow::Branch || flow == isa::Flow::ConditionalBranch)
        innerPlaces.insert({listed.section, listed.offset + instruction.target()});
      // A compiler omits s_endpgm after code that it knows to be unreachable, and then pads up to
      // the next kernel. So code does not run on through padding that ends at a 256-byte boundary.
      continues = isPadding ? continues && (listed.offset + listed.size) % 256 != 0
                            : flow == isa::Flow::Next || flow == isa::Flow::ConditionalBranch ||
                                  flow == isa::Flow::Call || flow == isa::Flow::IndirectCall;
      sincePc = instruction.operation() == isa::Operation::GetPc ? 0 : sincePc + 1;
      if (sincePc <= 3 && listing.relocations.empty())
        markUnlinkedAddress(listed, instruction);
    }
    if (continues)
      assumptions.emplace_back(
          "its last instruction ends no program, so it is taken for an excerpt");
  }

  /// Marks the callee as unknown if an addition after s_getpc has a literal of zero. An unlinked
  /// object has zeros where the distance to a callee belongs, and the listing names the callee only
  /// if it was made with `llvm-objdump -r`.
  void markUnlinkedAddress(const ListedInstruction& listed, const isa::Instruction& instruction) {
    const isa::Source distance = instruction.source(1);
    if ((instruction.operation() == isa::Operation::Add ||
         instruction.operation() == isa::Operation::AddSigned) &&
        instruction.form->size > 4 && listed.size > 7 && distance.isConstant &&
        distance.constant == 0)
      file.relocations.push_back({R_AMDGPU_REL32_LO, listed.section + 1, listed.offset + 4, {}, 0});
  }

  void findEntries() {
    std::map<Position, Label> found;
    for (const Label& label : listing.labels)
      if (label.shader || label.offset == 0 ||
          (!isLocalName(label.name) && !innerPlaces.contains(positionOf(label))))
        found.try_emplace(positionOf(label), label);
    for (const ListedInstruction& listed : listing.instructions)
      if (listed.offset == 0)
        found.try_emplace(positionOf(listed), Label{listed, listing.sections[listed.section].name});
    for (const auto& [position, label] : found)
      if (label.offset % 4 == 0)
        entries.push_back(label);
  }

  void findKernels(const Target& target, unsigned waveSize) {
    findEntries();
    const unsigned commonWaveSize = waveSizeOf(listing.instructions);
    std::vector<FunctionSymbol> functions;
    for (const auto& [index, entry] : llvm::enumerate(entries)) {
      auto firstAt = [&](size_t next) {
        return next == entries.size()
                   ? listing.instructions.end()
                   : std::ranges::lower_bound(listing.instructions, positionOf(entries[next]), {},
                                              positionOf);
      };
      Kernel& kernel = kernels.emplace_back();
      kernel.name = entry.name;
      kernel.target = target;
      kernel.code = &code;
      kernel.entry = static_cast<Offset>(image->startOf(entry.section + 1) + entry.offset);
      const auto stated = entry.shader ? entry.shader->waveSize : std::nullopt;
      for (const unsigned size :
           {target.processor->defaultWaveSize(), commonWaveSize,
            waveSizeOf({firstAt(index), firstAt(index + 1)}), waveSize, stated ? stated->value : 0})
        if (target.processor->supportsWaveSize(size)) // Later sizes in the list take precedence.
          kernel.waveSize = size;
      if (entry.shader && entry.shader->vgprs)
        describe(*entry.shader, kernel);
      functions.push_back({kernel.name, kernel.entry});
    }
    code = image->code(functions);
  }

  /// Gives a kernel the register counts of its shader header. The listing does not say whether
  /// `sgpr_count` includes VCC, so two SGPRs are added for VCC.
  static void describe(const ShaderHeader& header, Kernel& kernel) {
    describeByCounts({header.vgprs->value, header.sgprs ? header.sgprs->value + 2 : ~0U}, kernel);
    kernel.descriptor->isGraphics = !header.isCompute;
  }

  [[nodiscard]] unsigned lineAt(Offset offset) const {
    const auto [section, distance] = image->sectionAt(offset);
    return std::prev(std::ranges::upper_bound(listing.instructions, Position(section - 1, distance),
                                              {}, positionOf))
        ->line;
  }

  static unsigned lineOf(const Label& entry, Field field) {
    const ShaderHeader header = entry.shader.value_or(ShaderHeader());
    for (const auto& [own, count] :
         {std::pair{Field::Vgprs, header.vgprs}, std::pair{Field::Sgprs, header.sgprs},
          std::pair{Field::WaveSize, header.waveSize}})
      if (own == field && count)
        return count->line;
    return entry.line;
  }

  Listing listing;
  llvm::SmallVector<llvm::StringRef, 0> lines;
  ElfFile file;
  std::optional<Image> image;
  llvm::DenseSet<Position> innerPlaces;
  std::vector<Label> entries; ///< The label of each element of `kernels`.
};

} // namespace

std::unique_ptr<Module> readListing(Listing listing, const SourceText& text, const Target& target,
                                    unsigned waveSize, isa::DecoderPool& decoders) {
  isa::Decoder& decoder = decoders.get(*target.processor, target.processor->defaultWaveSize());
  return std::make_unique<ListingModule>(std::move(listing), text, target, waveSize, decoder);
}

} // namespace gcnregs::input
