#include "input/elf/code_object.h"

#include "input/bytes.h"
#include "input/descriptor.h"
#include "input/metadata.h"
#include "isa/encoding.h"

#include <fmt/format.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

using namespace llvm::ELF;

/// From code object v4 on, a feature has two bits: unsupported, any, off, on.
Setting settingOf(unsigned flags, unsigned mask) {
  constexpr std::array kSettings{Setting::Any, Setting::Any, Setting::Off, Setting::On};
  return kSettings.at((flags & mask) >> std::countr_zero(mask));
}

void checkAbi(const ElfFile& file) {
  if (file.osAbi == ELFOSABI_AMDGPU_PAL)
    throw Error("PAL graphics pipelines are not supported");
  if (file.osAbi == ELFOSABI_AMDGPU_MESA3D ||
      llvm::is_contained(llvm::map_range(file.sections, [](auto& s) { return s.name; }),
                         ".AMDGPU.config"))
    throw Error("Mesa objects cannot be read yet; code objects v3 to v6 are supported");
  if (file.osAbi == ELFOSABI_AMDGPU_HSA && (file.abiVersion < ELFABIVERSION_AMDGPU_HSA_V3 ||
                                            file.abiVersion > ELFABIVERSION_AMDGPU_HSA_V6))
    throw Error(
        fmt::format("code object v{} cannot be read; v3 to v6 are supported", file.abiVersion + 2));
}

} // namespace

// AMDGPUUsage, "ELF Code Object", "Header".
Target targetOfCodeObject(Bytes bytes) {
  const Bytes header = slice(bytes, 0, sizeof(Elf64_Ehdr), "the ELF header");
  if (header[EI_CLASS] != ELFCLASS64)
    throw Error("it is a 32-bit object; R600 code is not supported");
  const auto flags = numberAt<std::uint32_t>(header, offsetof(Elf64_Ehdr, e_flags), "");
  const bool isHsa = header[EI_OSABI] == ELFOSABI_AMDGPU_HSA;
  Target target{findProcessorByElfMach(flags & EF_AMDGPU_MACH)};
  if (target.processor == nullptr && isHsa && header[EI_ABIVERSION] == ELFABIVERSION_AMDGPU_HSA_V2)
    throw Error("code object v2 cannot be read; v3 to v6 are supported");
  if (target.processor == nullptr)
    throw Error(fmt::format("the ELF header names an unknown processor ({:#x}); it may be newer "
                            "than this version of gcnregs",
                            flags & EF_AMDGPU_MACH));
  const bool hasAny = isHsa && header[EI_ABIVERSION] >= ELFABIVERSION_AMDGPU_HSA_V4;
  auto setting = [&](Support support, unsigned maskV3, unsigned maskV4) {
    if (support != Support::Selectable)
      return Setting::Any;
    if (hasAny)
      return settingOf(flags, maskV4);
    return (flags & maskV3) != 0 ? Setting::On : Setting::Off;
  };
  target.xnack =
      setting(target.processor->xnack, EF_AMDGPU_FEATURE_XNACK_V3, EF_AMDGPU_FEATURE_XNACK_V4);
  target.sramecc = setting(target.processor->sramecc, EF_AMDGPU_FEATURE_SRAMECC_V3,
                           EF_AMDGPU_FEATURE_SRAMECC_V4);
  return target;
}

CodeObject::CodeObject(Bytes bytes, const Target& target, unsigned waveSize)
    : file(ElfFile::parse(bytes)), image(file) {
  checkAbi(file);
  if (file.sections.empty())
    throw Error("its section headers have been stripped, so its kernels cannot be found");
  readKernels(target);
  if (kernels.empty() && problems.empty())
    readBareCode(target, waveSize);
}

bool CodeObject::isInCode(std::int64_t place) const {
  return place % 4 == 0 && code.functionAt(place) != nullptr;
}

void CodeObject::readKernels(const Target& target) {
  llvm::StringMap<Metadata> bySymbol;
  llvm::StringMap<Metadata> byName;
  for (const ElfFile::Note& note : file.notes) {
    if (note.owner != "AMDGPU" || note.type != NT_AMDGPU_METADATA)
      continue;
    for (const MetadataEntry& entry : readMetadata(note.bytes)) {
      bySymbol[entry.symbol] = entry.values;
      byName[entry.name] = entry.values;
    }
  }

  code = image.code({});
  std::vector<Function> entries;
  for (const ElfFile::Symbol& symbol : file.symbols) {
    llvm::StringRef name = symbol.name;
    const bool isDescriptor =
        name.consume_back(".kd") || (symbol.type == STT_OBJECT && bySymbol.contains(symbol.name));
    if (symbol.section == 0 || !isDescriptor)
      continue;
    Kernel kernel;
    kernel.name = name;
    kernel.target = target;
    kernel.code = &code;
    readKernelDescriptor(
        slice(file.sections[symbol.section].bytes, symbol.offset, kDescriptorSize, symbol.name),
        kernel);
    kernel.metadata = bySymbol.contains(symbol.name) ? bySymbol[symbol.name] : byName.lookup(name);
    const std::int64_t entry = image.followRelative(symbol, kDescriptorEntryField);
    if (!isInCode(entry)) {
      problems.push_back(fmt::format("kernel '{0}' has a descriptor but no code: is there a label "
                                     "'{0}' before its first instruction, in a code section?",
                                     kernel.name));
      continue;
    }
    kernel.entry = static_cast<Offset>(entry);
    entries.push_back({kernel.name, kernel.entry});
    kernels.push_back(std::move(kernel));
  }
  std::ranges::stable_sort(kernels, {}, &Kernel::entry);
  code = image.code(entries);
}

// With no descriptor, each function, global label and start of a section stands for a kernel.
void CodeObject::readBareCode(const Target& target, unsigned waveSize) {
  std::vector<Function> entries;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (!symbol.name.empty() && symbol.type != STT_OBJECT && isInCode(image.placeOf(symbol)) &&
        (symbol.isGlobal || symbol.type == STT_FUNC || symbol.offset == 0))
      entries.push_back({symbol.name.str(), static_cast<Offset>(image.placeOf(symbol))});
  code = image.code(entries);
  for (const Function& function : code.functions) {
    const Bytes bytes = code.bytes.subspan(function.start, function.limit - function.start);
    if (isa::sizeWithoutPadding(bytes) == 0)
      continue;
    Kernel& kernel = kernels.emplace_back();
    kernel.name = function.name;
    kernel.target = target;
    kernel.waveSize = target.processor->supportsWaveSize(waveSize)
                          ? waveSize
                          : target.processor->defaultWaveSize();
    kernel.code = &code;
    kernel.entry = function.start;
  }
}

std::vector<Place> CodeObject::locate(std::span<const Query> queries, isa::DecoderPool& decoders) {
  std::vector<Place> places;
  for (const auto& [kernel, anchor] : queries) {
    Location& location = places.emplace_back().location;
    if (const Offset* offset = std::get_if<Offset>(&anchor)) {
      location = codeLocation(code, *offset);
      location.text =
          decoders.get(kernel->processor(), kernel->waveSize).print(code.bytes.subspan(*offset));
    }
  }
  return places;
}

} // namespace gcnregs::input
