#pragma once

#include "model/code.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gcnregs::input {

enum class Format : std::uint8_t {
  Assembly,
  Listing, ///< A disassembly with its encodings.
  CodeObject,
  Catalyst,
  Amdcl2,
  Offload, ///< Bundles and offload binaries.
  HostFile,
  Archive,
  Gallium,
  Kpack,
  Aks2, ///< The kernel images of AOTriton.
  Zip,
  Stream,       ///< A tar file, or anything that is compressed as a whole.
  Intermediate, ///< For a GPU, but not yet machine code.
  Unusable,     ///< Meant as GPU code, or may hold some, but cannot be read as it is.
  Other,
};

constexpr std::string_view kNoAssembly =
    "no AMD GPU code: no line has an AMD GPU instruction or directive";

constexpr std::string_view kNoCodeObject =
    "it is damaged: it is named as AMD GPU code, but is no code object";

struct Identity {
  Format format = Format::Other;
  std::string_view reason = {}; ///< Why it is not read, for the last three formats.
};

/// Tells the kind of a file from its content. Text is looked at only if it `mayBeSource`.
Identity identify(Bytes bytes, bool mayBeSource);

/// Throws `Error` if an included file has a zeroed block, which an assembler takes for blanks.
void requireIntactInclude(const std::string& name, llvm::StringRef text);

/// For a file of no known kind: why it counts as damaged, given its name. Empty if it does not.
/// If it `isUnwrapped`, the bytes are what the file of that name expands to.
std::string_view damageOfUnknownFile(std::string_view path, Bytes bytes, bool isUnwrapped);

/// Whether it is named as a code object, a bundle or a package of those.
bool hasGpuCodeExtension(std::string_view path);

/// Whether a text file that turns up in a folder is a source in its own right, rather than an
/// included file, a generator or a document that quotes assembly. The name may end in that of a
/// compression.
bool hasSourceExtension(std::string_view path);

/// Whether it is named as a zip file or a wheel.
bool hasZipExtension(std::string_view path);

/// Whether the text has a directive that declares a kernel, in either dialect.
bool declaresKernel(llvm::StringRef text);

/// If the path names a source in HIP or OpenCL, returns the advice to compile it first, with the
/// command for that. `processor` is the one to compile for.
std::optional<std::string> adviceToCompile(std::string_view path, std::string_view processor);

/// Whether a zip file or a compressed file that turns up in a folder is worth opening. Documents,
/// data sets and models come in those formats too.
bool hasArchiveExtension(std::string_view path);

/// The suffixes of assembly sources, in lower case.
constexpr auto kSourceExtensions =
    std::to_array<std::string_view>({".s", ".asm", ".isa", ".gcn", ".amdgcn", ".rocmasm", ".clrx"});

} // namespace gcnregs::input
