#pragma once

#include "gcnregs/check.h"
#include "input/assembly/source_map.h"

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gcnregs::input {

struct Source {
  std::string name;
  llvm::StringRef text;
  std::vector<std::string> includeDirectories;
  std::vector<Definition> definitions;
  const Options& limits;
};

struct AssemblerMode {
  Target target;
  unsigned waveSize = 0; ///< 0 accepts the spellings of both sizes.
  bool isLegacy = false; ///< For code object v2 and Mesa, whose directives LLVM keeps for Mesa.

  bool operator==(const AssemblerMode&) const = default;
};

/// One directive of a kernel's descriptor.
struct Directive {
  Position position;
  std::optional<std::int64_t> value;
};

/// An `.amdhsa_kernel` or `.amd_kernel_code_t` block as it was written.
struct KernelBlock {
  std::string name;
  std::map<Field, Directive> directives;
  bool isHeader = false; ///< It is an `.amd_kernel_code_t`, and has no name.

  [[nodiscard]] std::optional<std::int64_t> valueOf(Field field) const {
    const auto found = directives.find(field);
    return found == directives.end() ? std::nullopt : found->second.value;
  }
};

/// A statement that put bytes into a section of code, or into Mesa's register values.
struct Statement {
  unsigned section = 0; ///< Its index in the object.
  std::uint64_t offset = 0;
  Position position;
};

struct AssemblerError {
  Position position;
  std::string message;
  std::vector<std::string> undefinedSymbols = {}; ///< Those that the statement names.
};

constexpr llvm::StringRef kEndOfMetadataV2 = ".end_amd_amdgpu_hsa_metadata";

/// All that one run of the assembler gives.
struct Assembly {
  SourceMap sources;
  llvm::SmallVector<char, 0> object; ///< A relocatable code object, if there is no error.
  std::vector<AssemblerError> errors;
  std::optional<std::string> targetId;               ///< The string of `.amdgcn_target`.
  std::optional<std::array<unsigned, 3>> isaVersion; ///< That of `.hsa_code_object_isa`.
  Position preprocessorLine;                         ///< The first comment that looks like one.
  bool hasLegacyDirective = false;
  std::vector<KernelBlock> kernels;
  std::vector<Position> metadataBlocks;
  std::optional<Position> metadataV2;
  std::vector<Statement> statements; ///< By section and offset.
};

/// Runs LLVM's assembler in memory. Finding out which macro call made a buffer is slow, so it is
/// done only for errors and for `tracedBuffers`. Throws `Error` if the source passes a limit.
Assembly assemble(const Source& source, const AssemblerMode& mode,
                  const std::set<unsigned>& tracedBuffers = {});

} // namespace gcnregs::input
