#pragma once

#include "model/code.h"

#include <cstdint>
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
  Zip,
  Stream,       ///< A tar file, or anything that is compressed as a whole.
  Intermediate, ///< For a GPU, but not yet machine code.
  Unusable,     ///< Meant as GPU code, or may hold some, but cannot be read as it is.
  Other,
};

constexpr std::string_view kNoAssembly =
    "no AMD GPU code: no line has an AMD GPU instruction or directive";

struct Identity {
  Format format = Format::Other;
  std::string_view reason = {}; ///< Why it is not read, for the last three formats.
};

/// Tells the kind of a file from its content. Text is looked at only if it `mayBeSource`.
Identity identify(Bytes bytes, bool mayBeSource);

/// Whether a text file that turns up in a folder is a source in its own right, rather than an
/// included file, a generator or a document that quotes assembly.
bool hasSourceExtension(std::string_view path);

/// Whether a zip file or a compressed file that turns up in a folder is worth opening. Documents,
/// data sets and models come in those formats too.
bool hasArchiveExtension(std::string_view path);

} // namespace gcnregs::input
