#pragma once

#include "model/code.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace gcnregs::input {

/// The parts of an ELF file that readers need, with every offset checked.
struct ElfFile {
  struct Section {
    llvm::StringRef name;
    std::uint32_t type = 0;
    std::uint64_t flags = 0;
    std::uint64_t address = 0;
    Bytes bytes;

    [[nodiscard]] bool isCode() const;
  };

  struct Symbol {
    llvm::StringRef name;
    std::uint8_t type = 0;
    bool isGlobal = false;
    unsigned section = 0;     ///< The section's index, or 0 if the symbol is undefined or absolute.
    std::uint64_t offset = 0; ///< The offset within the section.
    std::uint64_t size = 0;
  };

  struct Relocation {
    std::uint32_t type = 0;
    unsigned section = 0;     ///< The index of the section that the relocation changes.
    std::uint64_t offset = 0; ///< The offset within that section.
    Symbol symbol;
    std::int64_t addend = 0;
  };

  struct Note {
    llvm::StringRef owner;
    std::uint32_t type = 0;
    Bytes bytes;
  };

  struct Segment {
    std::uint32_t type = 0;
    Bytes bytes;
  };

  std::uint8_t osAbi = 0;
  std::uint8_t abiVersion = 0;
  std::uint16_t machine = 0;
  std::uint32_t flags = 0;
  bool isRelocatable = false;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::vector<Relocation> relocations; ///< Only the relocations of loaded sections are listed.
  std::vector<Note> notes;
  std::vector<Segment> segments;       ///< Only the segments that lie within the file are listed.
  std::shared_ptr<const void> storage; ///< Holds the bytes, if they had to be copied.

  [[nodiscard]] const Section* sectionNamed(llvm::StringRef name) const;
  /// Returns the bytes from a symbol to the end of its section. The result is empty if the symbol
  /// has no section.
  [[nodiscard]] Bytes bytesFrom(const Symbol& symbol) const;

  /// Throws `Error` if the file is cut off or inconsistent.
  static ElfFile parse(Bytes bytes);
};

/// The records of a note section or segment. Throws `Error` if one is cut off.
std::vector<ElfFile::Note> notesIn(Bytes bytes);

} // namespace gcnregs::input
