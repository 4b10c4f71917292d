// Finds the GPU code in an ELF or COFF file for a CPU. It looks for the sections in which clang
// puts offload bundles and offload binaries. If the section table is damaged, the whole file is
// searched for their magic instead.

#include "input/bytes.h"
#include "input/container/container.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Object/COFF.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Object/ObjectFile.h>

namespace gcnregs::input {
namespace {

using llvm::object::ObjectFile;

/// Relocatable device code has a section for each entry of its bundle.
constexpr llvm::StringRef kEntryPrefix = "__CLANG_OFFLOAD_BUNDLE__";

constexpr size_t kSmallestCode = sizeof(llvm::ELF::Elf64_Ehdr);

/// Whether a section's name marks GPU code. Only the first eight characters are compared, because a
/// Windows linker cuts names to that length.
bool holdsDeviceCode(llvm::StringRef section) {
  return section.starts_with(".hip_fat") || section.starts_with(".llvm.of");
}

/// Whether a section of any name holds a bundle. A real bundle is aligned to a page, which tells it
/// from the same magic among a program's strings.
bool isRenamedBundle(llvm::object::SectionRef section) {
  // LLVM's `getAlignment` asserts a power of two, which a damaged file need not have.
  const auto* elf = llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(section.getObject());
  return elf != nullptr && elf->getSection(section.getRawDataRefImpl())->sh_addralign >= 4096 &&
         llvm::expectedToOptional(section.getContents()).value_or("").starts_with(kEntryPrefix);
}

llvm::Expected<std::unique_ptr<ObjectFile>> open(llvm::MemoryBufferRef buffer) {
  if (buffer.getBuffer().starts_with(llvm::ELF::ElfMagic))
    return ObjectFile::createELFObjectFile(buffer);
  return ObjectFile::createCOFFObjectFile(buffer);
}

/// Whether the section table is missing or damaged. In an intact ELF file, only the first section
/// has no name.
bool lacksSections(const ObjectFile& object) {
  return object.sections().empty() ||
         llvm::any_of(llvm::drop_begin(object.sections()), [](llvm::object::SectionRef section) {
           return llvm::expectedToOptional(section.getName()).value_or("").empty();
         });
}

void openSections(const ObjectFile& object, MemberVisitor& visitor) {
  constexpr std::string_view kWhat = "it is cut off or damaged";
  // A library whose code was moved to .kpack files still has remains of its bundles. They are
  // partly zeroed, so they must not be read.
  for (const llvm::object::SectionRef section : object.sections())
    if (llvm::is_contained({".rocm_kpack_ref", ".kpackrf"}, require(section.getName(), kWhat)))
      return visitor.codeLiesIn(kpackFilesOf(asBytes(require(section.getContents(), kWhat))));
  for (const llvm::object::SectionRef section : object.sections()) {
    llvm::StringRef name = require(section.getName(), kWhat);
    const bool isEntry = name.consume_front(kEntryPrefix);
    if (!isEntry && !holdsDeviceCode(name) && !isRenamedBundle(section))
      continue;
    const Bytes bytes = asBytes(require(section.getContents(), kWhat));
    const size_t start = asText(bytes).find_first_not_of('\0');
    if (start == llvm::StringRef::npos) {
      // A section of zeros need not be damaged: the entry for the host is one zero byte, and a file
      // of debug information keeps no contents.
      const bool hasLostSize =
          bytes.empty() && !section.isVirtual() && object.getData().contains("amdgcn-amd-amdhsa-");
      if (isEntry ? bytes.size() >= kSmallestCode && kindOfEntry(name) == MemberKind::GpuCode
                  : bytes.size() >= kSmallestCode || hasLostSize)
        visitor.damaged(name.str(), "it is damaged: it is empty, or holds nothing but zeros");
      continue;
    }
    if (!isEntry && findOffloadMagic(bytes, start) != start)
      visitor.damaged(name.str(), "it does not start with an offload bundle");
    const Bytes rest = bytes.subspan(isEntry ? 0 : findOffloadMagic(bytes, start));
    if (!rest.empty())
      visitor.member(name.str(), rest, kindOfEntry(name));
  }
}

} // namespace

void openHostFile(Bytes bytes, MemberVisitor& visitor) {
  const auto aligned = alignedBuffer(bytes);
  try {
    const std::unique_ptr<ObjectFile> object = require(open(*aligned), "it is cut off or damaged");
    if (lacksSections(*object) && asText(bytes).contains("amdgcn-amd-"))
      throw Error("its table of sections is missing or damaged");
    openSections(*object, visitor);
  } catch (const Error& error) {
    // The section table comes last, so a file that was cut off has lost it. The bundles may still
    // be there, so search for them.
    const size_t start = findOffloadMagic(bytes, 0);
    if (start == bytes.size())
      throw;
    visitor.damaged("", error.what());
    visitor.member("", bytes.subspan(start));
  }
}

} // namespace gcnregs::input
