#include "input/format.h"

#include "input/bytes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include <array>

namespace gcnregs::input {
namespace {

/// Whether some line starts as only AMD GPU assembly does, or includes what might.
bool looksLikeAssembly(llvm::StringRef text) {
  static constexpr auto kStarts = std::to_array<llvm::StringRef>(
      {".amdgcn_", ".amdhsa_", ".amdgpu_", ".amd_", ".hsa_", ".include", "s_", "v_", "ds_", "flat_",
       "global_", "scratch_", "buffer_", "tbuffer_", "image_"});
  text.consume_front("\xEF\xBB\xBF");
  while (!text.empty()) {
    llvm::StringRef line;
    std::tie(line, text) = text.split('\n');
    line = line.ltrim();
    if (const auto [label, rest] = line.split(':'); !rest.empty() && !label.contains(' '))
      line = rest.ltrim();
    if (llvm::any_of(kStarts, [&](auto start) { return line.starts_with_insensitive(start); }))
      return true;
  }
  return false;
}

Identity identifyElf(Bytes bytes) {
  constexpr size_t kMachineOffset = 18;
  if (bytes.size() < sizeof(llvm::ELF::Elf32_Ehdr))
    return {Format::Unusable, "the ELF header is cut off"};
  if (numberAt<std::uint16_t>(bytes, kMachineOffset, "the ELF header") == llvm::ELF::EM_AMDGPU)
    return {Format::CodeObject};
  const llvm::StringRef text = asText(bytes);
  if (text.contains(".hip_fatbin") || text.contains(".llvm.offloading"))
    return {Format::Container};
  return {Format::Other, "no AMD GPU code: it is an ELF file for another machine"};
}

} // namespace

Identity identify(Bytes bytes, bool mayBeSource) {
  const llvm::StringRef text = asText(bytes);
  if (text.starts_with(llvm::ELF::ElfMagic))
    return identifyElf(bytes);
  switch (llvm::identify_magic(text)) {
  case llvm::file_magic::archive:
  case llvm::file_magic::offload_binary:
  case llvm::file_magic::offload_bundle:
  case llvm::file_magic::offload_bundle_compressed: return {Format::Container};
  case llvm::file_magic::bitcode:
    return {Format::Other, "it is LLVM bitcode, which has no registers yet"};
  default: break;
  }
  if (text.empty())
    return {Format::Other, "no AMD GPU code: the file is empty"};
  if (text.starts_with("version https://git-lfs"))
    return {Format::Unusable, "it is a Git LFS pointer; run 'git lfs pull' to get the file"};
  if (!mayBeSource)
    return {Format::Other, "no AMD GPU code: it is not a binary of a known kind"};
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return {Format::Unusable, "it is UTF-16 text, which assemblers do not read; save it as UTF-8"};
  if (text.take_front(4096).contains('\0'))
    return {Format::Other, "no AMD GPU code: it is a binary file of an unknown kind"};
  if (!looksLikeAssembly(text))
    return {Format::Other, "no AMD GPU code: no line has an AMD GPU instruction or directive"};
  return {Format::Assembly};
}

bool hasSourceExtension(std::string_view path) {
  return llvm::is_contained({".s", ".asm", ".isa", ".gcn", ".amdgcn"},
                            llvm::sys::path::extension(path).lower());
}

} // namespace gcnregs::input
