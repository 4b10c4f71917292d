// Reads a code object's target from the flags in its ELF header, whose layout depends on the code
// object version. For old files whose flags name no processor, the target comes from the ISA note
// or from a kernel header.

#include "input/elf/target.h"

#include "device/legacy.h"
#include "input/bytes.h"
#include "input/descriptor.h"
#include "support/format.h"

#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

using namespace llvm::ELF;

/// From code object v4 on, a feature has two bits: unsupported, any, off, on.
Setting settingOf(unsigned flags, unsigned mask) {
  constexpr std::array kSettings{Setting::Any, Setting::Any, Setting::Off, Setting::On};
  return kSettings.at((flags & mask) >> std::countr_zero(mask));
}

std::optional<Target> legacyTarget(const ElfFile& file) {
  if (std::optional<Target> target = targetOfIsaNote(file))
    return target;
  for (const ElfFile::Symbol& symbol : file.symbols)
    if (isKernelHeader(file.bytesFrom(symbol)))
      return targetOfKernelHeader(file.bytesFrom(symbol));
  return std::nullopt;
}

} // namespace

// AMDGPUUsage, "Code Object V2 Note Records".
std::optional<Target> targetOfIsaNote(const ElfFile& file) {
  auto noteOfType = [&](unsigned type) {
    return std::ranges::find_if(file.notes, [&](const ElfFile::Note& note) {
      return note.owner == "AMD" && note.type == type;
    });
  };
  const auto note = noteOfType(NT_AMD_HSA_ISA_VERSION);
  if (note == file.notes.end())
    return std::nullopt;
  auto part = [&](size_t at) { return numberAt<std::uint32_t>(note->bytes, at, "the ISA note"); };
  std::optional<Target> target = targetOfIsaVersion(part(4), part(8), part(12));
  const bool isFinalized = noteOfType(NT_AMD_HSA_HSAIL) != file.notes.end();
  if (target && isFinalized && target->processor->xnack == Support::Selectable)
    target->xnack = (file.flags & EF_AMDGPU_FEATURE_XNACK_V2) != 0 ? Setting::On : Setting::Off;
  return target;
}

unsigned genericVersionOf(Bytes bytes) {
  return numberAt<std::uint32_t>(bytes, offsetof(Elf64_Ehdr, e_flags), "the ELF header") >>
         EF_AMDGPU_GENERIC_VERSION_OFFSET;
}

// AMDGPUUsage, "ELF Code Object", "Header".
std::optional<Target> targetOfCodeObject(Bytes bytes) {
  const Bytes header = slice(bytes, 0, sizeof(Elf64_Ehdr), "the ELF header");
  const size_t flagsAt = header[EI_CLASS] == ELFCLASS32 ? offsetof(Elf32_Ehdr, e_flags)
                                                        : offsetof(Elf64_Ehdr, e_flags);
  const auto flags = numberAt<std::uint32_t>(header, flagsAt, "");
  const unsigned mach = flags & EF_AMDGPU_MACH;
  const bool isHsa = header[EI_OSABI] == ELFOSABI_AMDGPU_HSA;
  const bool isV2 = isHsa && header[EI_ABIVERSION] == ELFABIVERSION_AMDGPU_HSA_V2;
  if (mach == EF_AMDGPU_MACH_NONE || (isV2 && mach < EF_AMDGPU_MACH_AMDGCN_FIRST))
    return legacyTarget(ElfFile::parse(bytes));
  if (mach < EF_AMDGPU_MACH_AMDGCN_FIRST)
    throw Error("R600 code is not supported");
  Target target{findProcessorByElfMach(mach)};
  if (target.processor == nullptr)
    throw UnknownProcessor(formatted("the ELF header names an unknown processor ({:#x}); it may be "
                                     "newer than this version of gcnregs",
                                     mach));

  const bool hasAny = isHsa && header[EI_ABIVERSION] >= ELFABIVERSION_AMDGPU_HSA_V4;
  auto setting = [&](Support support, unsigned maskV3, unsigned maskV4) {
    if (support != Support::Selectable)
      return Setting::Any;
    if (hasAny)
      return settingOf(flags, maskV4);
    if ((flags & maskV3) == 0)
      return Setting::Off;
    // For PAL, LLVM sets the one bit for "any" too (AMDGPUTargetELFStreamer::getEFlagsV3).
    return header[EI_OSABI] == ELFOSABI_AMDGPU_PAL ? Setting::Any : Setting::On;
  };
  target.xnack =
      setting(target.processor->xnack, EF_AMDGPU_FEATURE_XNACK_V3, EF_AMDGPU_FEATURE_XNACK_V4);
  target.sramecc = setting(target.processor->sramecc, EF_AMDGPU_FEATURE_SRAMECC_V3,
                           EF_AMDGPU_FEATURE_SRAMECC_V4);
  return target;
}

} // namespace gcnregs::input
