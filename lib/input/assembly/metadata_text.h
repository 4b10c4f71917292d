#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gcnregs::input {

/// The positions of the kernels and their keys in the YAML of an `.amdgpu_metadata` block. Offsets
/// are relative to the start of the directive.
struct MetadataText {
  struct Entry {
    unsigned offset = 0;
    std::string name;
    std::string symbol;
    llvm::StringMap<unsigned> keys;
  };
  struct Fault {
    unsigned offset = 0;
    std::string message;
  };

  std::vector<Entry> kernels;
  std::optional<Fault> fault; ///< The first thing that LLVM would reject, if we can tell.

  /// Parses the block. `text` must start at the `.amdgpu_metadata` directive.
  static MetadataText parse(llvm::StringRef text);
};

} // namespace gcnregs::input
