#pragma once

#include "model/code.h"

#include <llvm/ADT/StringRef.h>

#include <cstdint>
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
    unsigned section = 0;     ///< 0 if it is undefined or absolute.
    std::uint64_t offset = 0; ///< Within the section.
    std::uint64_t size = 0;
  };

  struct Relocation {
    std::uint32_t type = 0;
    unsigned section = 0;     ///< The section that it changes.
    std::uint64_t offset = 0; ///< Within that section.
    Symbol symbol;
    std::int64_t addend = 0;
  };

  struct Note {
    llvm::StringRef owner;
    std::uint32_t type = 0;
    Bytes bytes;
  };

  std::uint8_t osAbi = 0;
  std::uint8_t abiVersion = 0;
  std::uint32_t flags = 0;
  bool isRelocatable = false;
  std::vector<Section> sections;
  std::vector<Symbol> symbols;
  std::vector<Relocation> relocations; ///< Those of sections that are loaded.
  std::vector<Note> notes;

  /// Throws `Error` if the file is cut off or inconsistent.
  static ElfFile parse(Bytes bytes);
};

} // namespace gcnregs::input
