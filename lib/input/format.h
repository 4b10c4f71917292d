#pragma once

#include "gcnregs/device/target.h"
#include "model/code.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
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
  Intermediate, ///< Code for a GPU that is not machine code yet, such as LLVM bitcode.
  Unusable,     ///< A file that is meant as GPU code or may hold some, but cannot be read as it is.
  Other,
};

constexpr std::string_view kNoAssembly =
    "no AMD GPU code: no line has an AMD GPU instruction or directive";

constexpr std::string_view kNoCodeObject =
    "it is damaged: it is named as AMD GPU code, but is no code object";

struct Identity {
  Format format = Format::Other;
  /// Why the file is not read, if `format` is `Intermediate`, `Unusable` or `Other`.
  std::string_view reason = {};
};

/// Identifies a file's format from its content. Text formats are considered only if `mayBeSource`
/// is set.
Identity identify(Bytes bytes, bool mayBeSource);

/// Throws `Error` if an included file has a zeroed block, which an assembler takes for blanks.
void requireIntactInclude(const std::string& name, llvm::StringRef text);

/// Returns why a file of no known format counts as damaged, given what its name promises. The
/// result is empty if the file does not count as damaged. If `isUnwrapped` is set, `bytes` are the
/// decompressed contents of the file at `path`.
std::string_view damageOfUnknownFile(std::string_view path, Bytes bytes, bool isUnwrapped);

/// Whether the path has the extension of a code object, a bundle or a package of those.
bool hasGpuCodeExtension(std::string_view path);

/// Whether a text file that is found in a folder is a source in its own right, rather than an
/// included file, a generator or a document that quotes assembly. A compression suffix such as
/// ".gz" is ignored.
bool hasSourceExtension(std::string_view path);

/// Whether the path has the extension of a file that is meant to be included by a source.
bool hasIncludeExtension(std::string_view path);

/// Whether the path has the extension of a zip file or a Python wheel.
bool hasZipExtension(std::string_view path);

/// Whether the text has a directive that declares a kernel, in either dialect.
bool declaresKernel(llvm::StringRef text);

/// If the path names a source in HIP or OpenCL, returns the advice to compile it first, with the
/// command for that. The command compiles for the first of `devices`, or for an example if there
/// is none.
std::optional<std::string> adviceToCompile(std::string_view path, std::span<const Target> devices);

/// Whether a zip file or a compressed file that turns up in a folder is worth opening. Documents,
/// data sets and models come in those formats too.
bool hasArchiveExtension(std::string_view path);

/// The suffixes of assembly sources, in lower case.
constexpr auto kSourceExtensions =
    std::to_array<std::string_view>({".s", ".asm", ".isa", ".gcn", ".amdgcn", ".rocmasm", ".clrx"});

} // namespace gcnregs::input
