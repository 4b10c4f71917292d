// Parses a 32-bit or 64-bit little-endian ELF file with LLVM's `ELFFile`, and copies its tables
// into plain structs. The addresses of symbols and relocations become offsets within their
// sections, so that linked and relocatable files look alike.

#include "input/elf/elf_file.h"

#include "input/bytes.h"

#include <llvm/Object/ELF.h>

namespace gcnregs::input {
namespace {

constexpr std::string_view kDamaged = "the ELF file is cut off or damaged";

template <typename Layout>
class Parser {
public:
  explicit Parser(Bytes bytes)
      : elf(require(llvm::object::ELFFile<Layout>::create(asText(bytes)), kDamaged)),
        headers(require(elf.sections(), kDamaged)) {}

  ElfFile parse() {
    const auto& header = elf.getHeader();
    file.osAbi = header.e_ident[llvm::ELF::EI_OSABI];
    file.abiVersion = header.e_ident[llvm::ELF::EI_ABIVERSION];
    file.flags = header.e_flags;
    file.machine = header.e_machine;
    file.isRelocatable = header.e_type == llvm::ELF::ET_REL;
    readSections();
    readSegments();
    // The full symbol table has every dynamic symbol too, so the dynamic table is read only if the
    // full one was stripped.
    if (!readSymbols(llvm::ELF::SHT_SYMTAB))
      readSymbols(llvm::ELF::SHT_DYNSYM);
    for (const Header& section : headers) {
      if (section.sh_type == llvm::ELF::SHT_RELA)
        readRelocations(section, require(elf.relas(section), kDamaged));
      else if (section.sh_type == llvm::ELF::SHT_REL)
        readRelocations(section, require(elf.rels(section), kDamaged));
    }
    for (const ElfFile::Section& section : file.sections)
      if (section.type == llvm::ELF::SHT_NOTE)
        llvm::append_range(file.notes, notesIn(section.bytes));
    return std::move(file);
  }

private:
  using Header = Layout::Shdr;

  void readSections() {
    const llvm::StringRef names = require(elf.getSectionStringTable(headers), kDamaged);
    for (const Header& header : headers) {
      const bool hasBytes =
          header.sh_type != llvm::ELF::SHT_NOBITS && header.sh_type != llvm::ELF::SHT_NULL;
      file.sections.push_back(
          {require(elf.getSectionName(header, names), kDamaged), header.sh_type, header.sh_flags,
           header.sh_addr,
           hasBytes ? Bytes(require(elf.getSectionContents(header), kDamaged)) : Bytes()});
    }
  }

  ElfFile::Symbol convert(const Layout::Sym& raw, llvm::StringRef names) const {
    ElfFile::Symbol symbol{.name = require(raw.getName(names), kDamaged),
                           .type = raw.getType(),
                           .isGlobal = raw.isExternal(),
                           .size = raw.st_size};
    if (raw.st_shndx == llvm::ELF::SHN_XINDEX)
      throw Error("ELF files with more than 65,279 sections are not supported; link it first");
    if (raw.st_shndx < std::min<size_t>(headers.size(), llvm::ELF::SHN_LORESERVE)) {
      symbol.section = raw.st_shndx;
      symbol.offset = raw.st_value - (file.isRelocatable ? 0 : headers[symbol.section].sh_addr);
    }
    return symbol;
  }

  bool readSymbols(unsigned type) {
    for (const Header& table : headers) {
      if (table.sh_type != type || table.sh_size <= sizeof(typename Layout::Sym))
        continue;
      const llvm::StringRef names = require(elf.getStringTableForSymtab(table, headers), kDamaged);
      const auto symbols = require(elf.symbols(&table), kDamaged);
      for (const auto& raw : symbols)
        file.symbols.push_back(convert(raw, names));
      return true;
    }
    return false;
  }

  [[nodiscard]] unsigned sectionAt(std::uint64_t address) const {
    for (unsigned index = 0; index < headers.size(); ++index)
      if (isLoaded(index) && address - headers[index].sh_addr < headers[index].sh_size)
        return index;
    return 0;
  }

  [[nodiscard]] bool isLoaded(unsigned index) const {
    return index < headers.size() && (headers[index].sh_flags & llvm::ELF::SHF_ALLOC) != 0;
  }

  template <typename Entry>
  void readRelocations(const Header& section, llvm::ArrayRef<Entry> entries) {
    const bool applies = file.isRelocatable ? isLoaded(section.sh_info)
                                            : (section.sh_flags & llvm::ELF::SHF_ALLOC) != 0;
    if (!applies || section.sh_link == 0)
      return;
    const Header* table = require(elf.getSection(section.sh_link), kDamaged);
    const llvm::StringRef names = require(elf.getStringTableForSymtab(*table, headers), kDamaged);
    for (const Entry& entry : entries) {
      ElfFile::Relocation& relocation = file.relocations.emplace_back();
      relocation.type = entry.getType(false);
      relocation.section = file.isRelocatable ? section.sh_info : sectionAt(entry.r_offset);
      relocation.offset =
          entry.r_offset - (file.isRelocatable ? 0 : headers[relocation.section].sh_addr);
      if (const auto* symbol = require(elf.getRelocationSymbol(entry, table), kDamaged))
        relocation.symbol = convert(*symbol, names);
      if constexpr (Entry::HasAddend)
        relocation.addend = entry.r_addend;
      else
        relocation.addend = implicitAddend(relocation);
    }
  }

  /// Older assemblers wrote REL sections, which keep the addend in the place to be changed.
  [[nodiscard]] std::int64_t implicitAddend(const ElfFile::Relocation& relocation) const {
    const Bytes bytes = file.sections[relocation.section].bytes;
    if (relocation.type == llvm::ELF::R_AMDGPU_REL16)
      return 0;
    return numberAt<std::int32_t>(bytes, relocation.offset, "a relocation");
  }

  void readSegments() {
    if (const auto segments = llvm::expectedToOptional(elf.program_headers()))
      for (const auto& segment : *segments)
        if (const auto bytes = llvm::expectedToOptional(elf.getSegmentContents(segment)))
          file.segments.push_back({segment.p_type, *bytes});
  }

  llvm::object::ELFFile<Layout> elf;
  Layout::ShdrRange headers;
  ElfFile file;
};

} // namespace

bool ElfFile::Section::isCode() const {
  return (flags & llvm::ELF::SHF_EXECINSTR) != 0 && !bytes.empty();
}

const ElfFile::Section* ElfFile::sectionNamed(llvm::StringRef name) const {
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? nullptr : &*found;
}

Bytes ElfFile::bytesFrom(const Symbol& symbol) const {
  const Bytes bytes = symbol.section == 0 ? Bytes() : sections[symbol.section].bytes;
  return bytes.subspan(std::min<std::uint64_t>(symbol.offset, bytes.size()));
}

ElfFile ElfFile::parse(Bytes bytes) {
  const std::shared_ptr<llvm::MemoryBuffer> aligned = alignedBuffer(bytes);
  bytes = asBytes(aligned->getBuffer());
  const auto [width, order] = llvm::object::getElfArchType(asText(bytes));
  if (order != llvm::ELF::ELFDATA2LSB)
    throw Error("it is not a little-endian ELF file");
  ElfFile file = width == llvm::ELF::ELFCLASS32 ? Parser<llvm::object::ELF32LE>(bytes).parse()
                                                : Parser<llvm::object::ELF64LE>(bytes).parse();
  file.storage = aligned;
  return file;
}

// Notes are parsed here because LLVM's reader relies on the section's alignment, which AMD's older
// drivers state wrongly.
std::vector<ElfFile::Note> notesIn(Bytes bytes) {
  constexpr std::string_view kWhat = "a note";
  std::vector<ElfFile::Note> notes;
  for (std::uint64_t at = 0; at + sizeof(llvm::ELF::Elf32_Nhdr) <= bytes.size();) {
    const auto ownerSize = numberAt<std::uint32_t>(bytes, at, kWhat);
    const auto size = numberAt<std::uint32_t>(bytes, at + 4, kWhat);
    const auto type = numberAt<std::uint32_t>(bytes, at + 8, kWhat);
    const llvm::StringRef owner = asText(slice(bytes, at + 12, ownerSize, kWhat)).rtrim('\0');
    at += 12 + llvm::alignTo<4>(ownerSize);
    notes.push_back({owner, type, slice(bytes, at, size, kWhat)});
    at += llvm::alignTo<4>(size);
  }
  return notes;
}

} // namespace gcnregs::input
