#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace gcnregs::input {

/// Where things stand in the YAML of an `.amdgpu_metadata` block. Offsets count from the directive.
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

  /// `text` starts at the directive.
  static MetadataText parse(llvm::StringRef text);
};

} // namespace gcnregs::input
