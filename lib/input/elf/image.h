#pragma once

#include "input/elf/elf_file.h"

#include <optional>

namespace gcnregs::input {

/// An ELF file as a loader would lay it out. A relocatable file is linked in memory, so that later
/// steps need not tell relocatable and linked files apart. A "place" is a byte offset from the
/// start of the code.
class Image {
public:
  explicit Image(const ElfFile& file);

  /// Where a section starts, counted from the start of the code.
  [[nodiscard]] std::int64_t startOf(unsigned section) const { return starts.at(section); }
  [[nodiscard]] std::int64_t placeOf(const ElfFile::Symbol& symbol) const;

  /// Reads the 64-bit distance that is stored `field` bytes after `symbol`, and returns the place
  /// at that distance from the symbol. A kernel descriptor points to its code in this way.
  [[nodiscard]] std::int64_t followRelative(const ElfFile::Symbol& symbol, size_t field) const;

  /// The section that holds a place in the code, and the offset within it.
  [[nodiscard]] std::pair<unsigned, std::uint64_t> sectionAt(Offset offset) const;

  /// Returns the code, divided into functions at the function symbols and at `kernels`. Only the
  /// name, start and size of each kernel need be set. The result refers to this image and to the
  /// file.
  [[nodiscard]] Code code(std::span<const FunctionSymbol> kernels) const;

private:
  void placeLinked();
  void placeRelocatable();
  void copyCode(std::uint64_t size);
  void apply(const ElfFile::Relocation& relocation);
  void readGlobalOffsetTable();

  const ElfFile& file;
  std::vector<std::int64_t> starts;
  std::vector<unsigned> codeSections; ///< The indices of the code sections, sorted by place.
  std::vector<std::uint8_t> copy;
  Bytes bytes;
  std::map<std::int64_t, std::int64_t> pointers;
  std::map<Offset, std::string> undefinedSymbols;
  std::map<std::int64_t, std::int64_t> relativeFields; ///< The values of REL64 relocations.
};

} // namespace gcnregs::input
