// Lays out the code sections of an ELF file as one run of bytes, and divides it into functions. The
// relocations of an unlinked file are applied as in AMDGPUUsage, "AMDGPU ELF Relocation Records".
// Places are added as unsigned numbers, since a damaged file can make any sum overflow.

#include "input/elf/image.h"

#include "input/bytes.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace gcnregs::input {
namespace {

using namespace llvm::ELF;

constexpr std::uint64_t kLargestCode = 1U << 30;

/// These constants are made-up places for what a relocatable file leaves to the linker: undefined
/// symbols, slots of the global offset table, and data sections.
constexpr std::int64_t kUndefinedPlace = -(1 << 30);
// The slots lie after the code, because gfx1250 treats the distance to them as unsigned.
constexpr std::int64_t kFirstTableSlot = kLargestCode;
constexpr std::int64_t kDataSpacing = std::int64_t{1} << 32;
/// The analysis identifies an address by its low 32 bits, so those bits of a data section's place
/// must differ from those of the code, the table slots and undefined symbols.
constexpr std::int64_t kFirstDataPlace = std::int64_t{3} << 29;

std::int64_t plus(std::int64_t place, std::uint64_t distance) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(place) + distance);
}

std::int64_t minus(std::int64_t place, std::uint64_t distance) { return plus(place, -distance); }

} // namespace

Image::Image(const ElfFile& file) : file(file), starts(file.sections.size()) {
  for (unsigned index = 0; index < file.sections.size(); ++index)
    if (file.sections[index].isCode())
      codeSections.push_back(index);
  if (file.isRelocatable) {
    placeRelocatable();
    for (const ElfFile::Relocation& relocation : file.relocations)
      apply(relocation);
  } else if (!codeSections.empty()) {
    placeLinked();
    readGlobalOffsetTable();
  }
}

void Image::placeRelocatable() {
  for (unsigned index = 0; index < starts.size(); ++index)
    starts[index] = kFirstDataPlace + (kDataSpacing * (index + 1));
  std::uint64_t size = 0;
  for (const unsigned index : codeSections) {
    starts[index] = static_cast<std::int64_t>(size);
    size = llvm::alignTo(size + file.sections[index].bytes.size(), 4);
  }
  copyCode(size);
}

void Image::placeLinked() {
  std::ranges::sort(codeSections, {}, [&](unsigned index) { return file.sections[index].address; });
  const std::uint64_t base = file.sections[codeSections.front()].address;
  for (unsigned index = 0; index < starts.size(); ++index)
    starts[index] = static_cast<std::int64_t>(file.sections[index].address - base);
  std::uint64_t size = 0;
  for (const unsigned index : codeSections) {
    const auto start = static_cast<std::uint64_t>(starts[index]);
    if (start < size || start > kLargestCode)
      throw Error("the ELF file is damaged: its code sections overlap or lie far apart");
    size = start + file.sections[index].bytes.size();
  }
  if (codeSections.size() == 1 && size <= kLargestCode)
    bytes = file.sections[codeSections.front()].bytes;
  else
    copyCode(size);
}

void Image::copyCode(std::uint64_t size) {
  if (size > kLargestCode)
    throw Error("a code object with more than 1 GiB of code is not supported");
  copy.resize(size);
  for (const unsigned index : codeSections)
    std::ranges::copy(file.sections[index].bytes, copy.begin() + starts[index]);
  bytes = copy;
}

std::int64_t Image::placeOf(const ElfFile::Symbol& symbol) const {
  return symbol.section == 0 ? kUndefinedPlace : plus(startOf(symbol.section), symbol.offset);
}

void Image::apply(const ElfFile::Relocation& relocation) {
  const std::int64_t place = plus(startOf(relocation.section), relocation.offset);
  std::int64_t target = placeOf(relocation.symbol);
  const std::uint32_t type = relocation.type;
  if (type == R_AMDGPU_GOTPCREL || type == R_AMDGPU_GOTPCREL32_LO ||
      type == R_AMDGPU_GOTPCREL32_HI) {
    // Each relocation gets its own slot. The two halves of an address then use different slots,
    // which is harmless because only the low half identifies the address.
    const std::int64_t slot = kFirstTableSlot + (8 * std::ssize(pointers));
    pointers[slot] = target;
    target = slot;
  }
  const std::int64_t distance = minus(plus(target, relocation.addend), place);
  const ElfFile::Section& section = file.sections[relocation.section];
  if (!section.isCode()) {
    if (type == R_AMDGPU_REL64)
      relativeFields[place] = distance;
    return;
  }

  // Mesa's driver fills in the scratch resource by these names.
  if (const llvm::StringRef name = relocation.symbol.name;
      type == R_AMDGPU_REL32 && relocation.symbol.section == 0 && !name.empty() &&
      !name.starts_with("SCRATCH_RSRC_DWORD"))
    undefinedSymbols[static_cast<Offset>(place)] = name;

  auto write = [&](auto value) {
    slice(section.bytes, relocation.offset, sizeof value, "a relocation");
    std::memcpy(&copy[place], &value, sizeof value);
  };
  switch (type) {
  case R_AMDGPU_REL32:
  case R_AMDGPU_REL32_LO:
  case R_AMDGPU_GOTPCREL:
  case R_AMDGPU_GOTPCREL32_LO: return write(llvm::Lo_32(distance));
  case R_AMDGPU_REL32_HI:
  case R_AMDGPU_GOTPCREL32_HI: return write(llvm::Hi_32(distance));
  case R_AMDGPU_REL64: return write(distance);
  case R_AMDGPU_REL16:
    if (!llvm::isInt<18>(minus(distance, 4)))
      throw Error("a branch to '" + relocation.symbol.name.str() + "' is out of reach");
    return write(static_cast<std::int16_t>((distance - 4) / 4));
  default: return; // An absolute address changes no register and no known target.
  }
}

// Only the global offset table is read. Other tables of pointers are writable, so their initial
// contents say nothing about what they hold at run time.
void Image::readGlobalOffsetTable() {
  const std::uint64_t base = file.sections[codeSections.front()].address;
  for (const ElfFile::Relocation& relocation : file.relocations) {
    if (file.sections[relocation.section].name != ".got")
      continue;
    const std::int64_t slot = plus(startOf(relocation.section), relocation.offset);
    if (relocation.type == R_AMDGPU_ABS64)
      pointers[slot] = plus(placeOf(relocation.symbol), relocation.addend);
    else if (relocation.type == R_AMDGPU_RELATIVE64)
      pointers[slot] = minus(relocation.addend, base);
  }
}

std::int64_t Image::followRelative(const ElfFile::Symbol& symbol, size_t field) const {
  const std::int64_t place = placeOf(symbol);
  const auto relocated = relativeFields.find(plus(place, field));
  if (relocated != relativeFields.end())
    return plus(place, relocated->second);
  return plus(place, numberAt<std::uint64_t>(file.sections[symbol.section].bytes,
                                             symbol.offset + field, symbol.name));
}

std::pair<unsigned, std::uint64_t> Image::sectionAt(Offset offset) const {
  const auto next = std::ranges::upper_bound(codeSections, std::int64_t{offset}, {},
                                             [&](unsigned index) { return starts[index]; });
  const unsigned section = *std::prev(next);
  return {section, offset - starts[section]};
}

Code Image::code(std::span<const FunctionSymbol> kernels) const {
  // If a place has several names, a kernel's name is preferred to a function's, and a function's
  // name to a section's.
  struct Start {
    FunctionSymbol function;
    bool isKernel = false;
  };
  std::map<Offset, Start> found;
  for (const FunctionSymbol& kernel : kernels)
    found.try_emplace(kernel.start, kernel, true);
  for (const ElfFile::Symbol& symbol : file.symbols) {
    if (symbol.section == 0 || !file.sections[symbol.section].isCode())
      continue;
    const std::uint64_t room = file.sections[symbol.section].bytes.size();
    const auto start = static_cast<Offset>(placeOf(symbol));
    if (symbol.offset >= room || (symbol.type != STT_FUNC && !found.contains(start)))
      continue;
    FunctionSymbol& function = found[start].function;
    if (function.name.empty())
      function.name = symbol.name;
    function.size = std::max(function.size, static_cast<Offset>(std::min(symbol.size, room)));
  }
  for (const unsigned index : codeSections)
    found.try_emplace(static_cast<Offset>(starts[index]),
                      FunctionSymbol{file.sections[index].name.str()});

  Code code{bytes, {}, pointers, undefinedSymbols};
  for (auto entry = found.begin(); entry != found.end(); ++entry) {
    FunctionSymbol& function = code.functions.emplace_back(std::move(entry->second.function));
    const unsigned section = sectionAt(entry->first).first;
    const auto sectionEnd =
        static_cast<Offset>(plus(starts[section], file.sections[section].bytes.size()));
    const auto next = std::next(entry);
    const bool isLast = next == found.end() || next->first >= sectionEnd;
    function.start = entry->first;
    function.limit = isLast ? sectionEnd : next->first;
    function.fallsThrough = !isLast && function.size == 0 && !next->second.isKernel;
  }
  return code;
}

} // namespace gcnregs::input
