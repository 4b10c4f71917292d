// Identifies the format of an input. Binary formats are recognised mostly by their magic numbers,
// and text by lines that only AMD GPU assembly or a listing has. The file's name is used to decide
// whether a file is worth opening, and whether an unrecognised file counts as damaged.

#include "input/format.h"

#include "device/legacy.h"
#include "input/bytes.h"
#include "input/clrx/reader.h"
#include "input/container/container.h"
#include "input/elf/legacy_kernels.h"
#include "input/listing/parser.h"
#include "isa/encoding.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <array>

namespace gcnregs::input {
namespace {

constexpr std::string_view kWideText =
    "it is UTF-16 text, which assemblers do not read; save it as UTF-8";
constexpr std::string_view kStrayNul = "it is text with a NUL byte in it; remove that byte";
constexpr std::string_view kZeroedBlock =
    "it is damaged: a block of it is all NUL bytes; restore it from a copy";

/// Whether the text has a run of eight NUL bytes, as a crash or a broken download leaves.
bool hasZeroedBlock(llvm::StringRef text) {
  return text.substr(text.find('\0')).contains(llvm::StringRef("\0\0\0\0\0\0\0\0", 8));
}

/// Whether the bytes contain strings that are typical of a code object or a bundle.
bool showsGpuCode(llvm::StringRef text) {
  return text.contains("amdgcn-amd-") || text.contains("amdhsa.kernels") ||
         text.contains(llvm::StringRef(".kd\0", 4));
}

/// Whether some line starts as only AMD GPU assembly does, or is an `.include` of a file that might
/// hold such assembly.
bool looksLikeAssembly(llvm::StringRef text) {
  static constexpr auto kStarts = std::to_array<llvm::StringRef>(
      {".amdgcn_", ".amdhsa_", ".amdgpu_", ".amd_", ".hsa_", ".include"});
  text.consume_front(kByteOrderMark);
  while (!text.empty()) {
    llvm::StringRef line;
    line = text.take_front(text.find_first_of("\r\n"));
    text = text.substr(line.size() + 1);
    line = line.ltrim(" \t\xC2\xA0"); // A web page may have left no-break spaces.
    if (const auto [label, rest] = line.split(':');
        label != line && label.find_first_of(" #;/") == llvm::StringRef::npos)
      line = rest.ltrim();
    if (isa::startsWithMnemonic(line) ||
        llvm::any_of(kStarts, [&](auto start) { return line.starts_with_insensitive(start); }))
      return true;
  }
  return false;
}

/// Whether the text is compressed with gzip, xz, zstd or bzip2. A zstd file may start with a frame
/// that is to be skipped, as those of pzstd do (RFC 8878, 3.1.2).
bool isCompressed(llvm::StringRef text) {
  return (text.substr(1).starts_with("\x2a\x4d\x18") && (text.front() & 0xf0) == 0x50) ||
         text.starts_with("\x1f\x8b") || text.starts_with("\xfd\x37zXZ") ||
         text.starts_with("\x28\xb5\x2f\xfd") ||
         (text.starts_with("BZh") && text.substr(4).starts_with("1AY&SY"));
}

Identity identifyElf(Bytes bytes) {
  constexpr size_t kMachineOffset = 18;
  if (bytes.size() < sizeof(llvm::ELF::Elf32_Ehdr))
    return {Format::Unusable, "the ELF header is cut off"};
  const auto machine = numberAt<std::uint16_t>(bytes, kMachineOffset, "the ELF header");
  // LLVM wrote no machine into Mesa's objects before 3.7.
  if (machine == llvm::ELF::EM_AMDGPU ||
      (machine == llvm::ELF::EM_NONE && asText(bytes).contains(kMesaConfigSection)))
    return {Format::CodeObject};
  if (machine == 0xaf5a || machine == 0xaf5b)
    return {Format::Amdcl2};
  if (targetOfCatalystMachine(machine))
    return {Format::Catalyst};
  if (machine == llvm::ELF::EM_CUDA)
    return {Format::Other, "no AMD GPU code: it is for an NVIDIA GPU"};
  if (numberAt<std::uint32_t>(bytes, kMachineOffset + 2, "the ELF header") == llvm::ELF::EV_NONE &&
      machine == llvm::ELF::EM_NONE)
    return {Format::Unusable, "its ELF header is damaged: it has neither a machine nor a version"};
  // Other machines give these OS ABI numbers other meanings, so the contents must look like GPU
  // code too.
  if (const unsigned system = bytes[llvm::ELF::EI_OSABI];
      system >= llvm::ELF::ELFOSABI_AMDGPU_HSA && system <= llvm::ELF::ELFOSABI_AMDGPU_MESA3D &&
      showsGpuCode(asText(bytes)))
    return {Format::Unusable,
            "it is damaged: it holds AMD GPU code, but its ELF header names another machine"};
  return {Format::HostFile};
}

/// Tells a source that its NUL bytes have made unreadable from a binary file.
Identity identifyWithNuls(llvm::StringRef text) {
  const llvm::StringRef start = text.take_front(1 << 20);
  std::string rest = start.str();
  std::erase(rest, '\0');
  const bool isSource = listing::hasHeadings(rest) || looksLikeAssembly(rest) || isClrxSource(rest);
  const bool isText = llvm::none_of(
      rest, [](unsigned char c) { return c < ' ' && !llvm::isSpace(static_cast<char>(c)); });
  if (hasZeroedBlock(text) && isText)
    return {Format::Unusable, kZeroedBlock};
  if (isSource && start.count('\0') > start.size() / 4)
    return {Format::Unusable, kWideText};
  if (isSource && isText)
    return {Format::Unusable, kStrayNul};
  return {Format::Other, "no AMD GPU code: it is a binary file of an unknown kind"};
}

Identity identifyText(llvm::StringRef text) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return {Format::Unusable, kWideText};
  const llvm::StringRef start = text.take_front(4096);
  if (start.count('\0') > 8 || hasZeroedBlock(text))
    return identifyWithNuls(text);
  const bool isListing = listing::hasHeadings(text);
  if (!isListing && !looksLikeAssembly(text) && !isClrxSource(text))
    return {Format::Other, kNoAssembly};
  // The bundle marker is a comment, so a source that was cut from a bundle with one marker still
  // assembles. Only several markers make the file a bundle.
  if (text.count("__CLANG_OFFLOAD_BUNDLE____START__") > 1)
    return {Format::Unusable, "it is a bundle of sources; split it with 'clang-offload-bundler "
                              "--unbundle --type=s', or compile with --no-gpu-bundle-output"};
  if (text.contains('\0'))
    return {Format::Unusable, kStrayNul};
  if (start.contains('\r') && !start.contains('\n'))
    return {Format::Unusable, "its lines end in a bare CR; save it with LF or CRLF"};
  return {isListing ? Format::Listing : Format::Assembly};
}

/// Returns the path's extension in lower case. A compression suffix is skipped, so "a.S.gz" gives
/// ".s".
std::string extensionOf(llvm::StringRef path) {
  const std::string last = llvm::sys::path::extension(path).lower();
  return llvm::is_contained({".gz", ".bz2", ".xz", ".zst"}, last)
             ? llvm::sys::path::extension(llvm::sys::path::stem(path)).lower()
             : last;
}

} // namespace

Identity identify(Bytes bytes, bool mayBeSource) {
  const llvm::StringRef text = asText(bytes);
  if (text.starts_with(llvm::ELF::ElfMagic))
    return identifyElf(bytes);
  switch (llvm::identify_magic(text)) {
  case llvm::file_magic::archive: return {Format::Archive};
  case llvm::file_magic::offload_binary:
  case llvm::file_magic::offload_bundle:
  case llvm::file_magic::offload_bundle_compressed: return {Format::Offload};
  case llvm::file_magic::pecoff_executable: return {Format::HostFile};
  // The magic of COFF is only two bytes, so look for the names of offload sections too.
  case llvm::file_magic::coff_object:
    if (text.contains(".hip_fat") || text.contains(".llvm.of") || text.contains("__CLANG_OFFLOAD"))
      return {Format::HostFile};
    break;
  case llvm::file_magic::bitcode:
    return {Format::Intermediate, "it is LLVM bitcode, which has no registers yet"};
  case llvm::file_magic::spirv_object:
    return {Format::Intermediate, "it is SPIR-V, which has no registers yet"};
  default: break;
  }
  if (text.starts_with("KPAK") && text.take_front(8).contains('\0'))
    return {Format::Kpack};
  if (text.starts_with("AKS2") && text.take_front(16).contains('\0'))
    return {Format::Aks2};
  if (text.starts_with("PK\3\4") || text.starts_with("PK\5\6"))
    return {Format::Zip};
  if (isTar(bytes) || isCompressed(text))
    return {Format::Stream};
  if (isGallium(bytes))
    return {Format::Gallium};
  if (text.empty())
    return {Format::Other, "no AMD GPU code: the file is empty"};
  if (text.starts_with("version https://git-lfs"))
    return {Format::Unusable, "it is a Git LFS pointer; run 'git lfs pull' to get the file"};
  if (!mayBeSource)
    return {Format::Other, "no AMD GPU code: it is not a binary of a known kind"};
  return identifyText(text);
}

void requireIntactInclude(const std::string& name, llvm::StringRef text) {
  if (hasZeroedBlock(text))
    throw Error("it includes " + name + ", but " + std::string(kZeroedBlock));
}

bool hasGpuCodeExtension(std::string_view path) {
  return llvm::is_contained({".co", ".hsaco", ".hipfb", ".kpack", ".aks2", ".whl"},
                            extensionOf(path));
}

std::string_view damageOfUnknownFile(std::string_view path, Bytes bytes, bool isUnwrapped) {
  const llvm::StringRef text = asText(bytes);
  const std::string extension = extensionOf(path);
  const bool isBinary = text.take_front(4096).contains('\0');
  // macOS puts a file's attributes beside it, under its name with this prefix.
  if (llvm::sys::path::filename(path).starts_with("._") ||
      llvm::identify_magic(text) == llvm::file_magic::cuda_fatbinary ||
      (text.starts_with(llvm::ELF::ElfMagic) && identifyElf(bytes).format == Format::Other))
    return "";
  // A file named *.tar need not be an archive: PyTorch's checkpoints are often named so.
  const std::string last = llvm::sys::path::extension(path).lower();
  const bool isPacked = hasArchiveExtension(path) && last != ".tar";
  if (extension == ".whl" || extension == ".kpack" || extension == ".aks2" ||
      (isPacked && isBinary && (!isUnwrapped || extension == ".zip")))
    return "it is damaged: it is not the kind of archive that its name says";
  // Programs in the languages Colang and Coco are named *.co too, but those are text.
  if (hasGpuCodeExtension(path) &&
      (extension != ".co" || text.empty() || isBinary || !llvm::json::isUTF8(text)))
    return text.empty() ? "it is named as AMD GPU code, but is empty; build or fetch it again"
                        : kNoCodeObject;
  const bool isObject = llvm::is_contained({".o", ".obj", ".a", ".so", ".tar"}, extension) ||
                        llvm::sys::path::filename(path).contains(".so.");
  if (isObject && isBinary &&
      (text.find_first_not_of('\0') >= sizeof(llvm::ELF::Elf64_Ehdr) || showsGpuCode(text)))
    return "it is damaged: it lacks the header that its name calls for";
  return "";
}

bool hasSourceExtension(std::string_view path) {
  return llvm::is_contained(kSourceExtensions, extensionOf(path));
}

bool hasIncludeExtension(std::string_view path) { return extensionOf(path) == ".inc"; }

bool declaresKernel(llvm::StringRef text) {
  return text.contains(".amdhsa_kernel") || text.contains(".amd_kernel_code_t") ||
         text.contains(".kernel");
}

std::optional<std::string> adviceToCompile(std::string_view path, std::span<const Target> devices) {
  const std::string extension = extensionOf(path);
  const bool isOpenCl = extension == ".cl";
  if (!isOpenCl && !llvm::is_contained({".hip", ".cu", ".cpp", ".cc", ".cxx"}, extension))
    return std::nullopt;
  return formatted("it is {0} source, which has no registers yet; compile it first, as in '{1}{2} "
                   "-O3 -g -S {3} -o {4}.s', and check {4}.s",
                   isOpenCl ? "OpenCL" : "HIP",
                   isOpenCl ? "clang -target amdgcn-amd-amdhsa -mcpu="
                            : "hipcc --cuda-device-only --offload-arch=",
                   devices.empty() ? "gfx942" : devices.front().id(), path,
                   llvm::sys::path::stem(path).str());
}

bool hasZipExtension(std::string_view path) {
  return llvm::is_contained({".zip", ".whl"}, extensionOf(path));
}

bool hasArchiveExtension(std::string_view path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (const std::string inner = extensionOf(path); inner != extension)
    return hasSourceExtension(path) || hasGpuCodeExtension(path) ||
           llvm::is_contained({".tar", ".zip", ".so", ".a", ".o"}, inner);
  return llvm::is_contained({".whl", ".zip", ".tar", ".tgz", ".tbz2", ".txz", ".tzst"}, extension);
}

} // namespace gcnregs::input
