#pragma once

#include "gcnregs/check.h"
#include "input/assembly/source_map.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gcnregs::input {

struct Source {
  std::string name;
  std::string text;
  std::vector<std::string> includeDirectories;
  std::vector<Definition> definitions;
  const Options& limits;
  /// If set, included files are read from this file system instead of the default one.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = nullptr;
};

/// The operating system in LLVM's triple. It decides which directives the assembler knows.
enum class Abi : std::uint8_t {
  Hsa,
  Mesa, ///< Code object v2 uses this too, because LLVM keeps the directives of v2 only for Mesa.
  Pal,
};

struct AssemblerMode {
  Target target;
  unsigned waveSize = 0; ///< If this is 0, the assembler accepts the spellings of both wave sizes.
  bool isWaveSizeGuessed = false; ///< The source may assemble for the other size as well.
  Abi abi = Abi::Hsa;
  bool isTrue16 = false; ///< From gfx11 on, 16-bit operands are spelled v1.l, and not v1.
  /// Whether to fill in `AssemblerError::registers`, which slows the run down.
  bool recordsRegisters = false;
  /// Whether to trace every buffer that holds an instruction, as if all of them had been passed to
  /// `assemble` in `tracedBuffers`.
  bool tracesInstructions = false;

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
  bool isHeader = false; ///< Whether the block is an `.amd_kernel_code_t`, which has no name.
  /// The total of user SGPRs that the block's `.amdhsa_user_sgpr_*` directives enable.
  std::int64_t enabledUserSgprs = 0;

  [[nodiscard]] std::optional<std::int64_t> valueOf(Field field) const {
    const auto found = directives.find(field);
    return found == directives.end() ? std::nullopt : found->second.value;
  }
};

/// A statement that put bytes into a section of code, or into Mesa's register values.
struct Statement {
  unsigned section = 0; ///< The index of the section in the object.
  std::uint64_t offset = 0;
  Position position;
  /// Whether the statement lies between a compiler's marks for inline assembly.
  bool isInlineAssembly = false;
};

/// A label that the source defines in a section of code.
struct SectionLabel {
  std::string name;
  unsigned section = 0; ///< The index of the section in the object.
  std::uint64_t offset = 0;
};

/// An operand such as `v[tile+2:tile+3]`, and the register numbers that it evaluates to.
struct RegisterRange {
  std::string text;
  std::string file;   ///< The prefix of the register file, such as "v", "s" or "a".
  std::string symbol; ///< The symbol that the index starts with, or empty if there is none.
  std::int64_t first = 0;
  std::int64_t last = 0;
};

struct AssemblerError {
  Position position;
  std::string message;
  /// The undefined symbols that the failed statement names.
  std::vector<std::string> undefinedSymbols = {};
  std::vector<RegisterRange> registers = {};
  /// The number of later errors that were left out because they have the same cause.
  unsigned repeats = 0;
};

constexpr llvm::StringRef kEndOfMetadataV2 = ".end_amd_amdgpu_hsa_metadata";
/// A directive that only gcnregs knows. When the assembler reaches it, its operand is added to
/// `Assembly::reachedProbes`.
constexpr llvm::StringRef kProbeDirective = ".gcnregs_probe";

/// Everything that one run of the assembler produces.
struct Assembly {
  SourceMap sources;
  llvm::SmallVector<char, 0> object; ///< A relocatable code object, if there is no error.
  std::vector<AssemblerError> errors;
  std::optional<std::string> targetId;               ///< The string of `.amdgcn_target`.
  std::optional<std::array<unsigned, 3>> isaVersion; ///< The version in `.hsa_code_object_isa`.
  /// The position of the first comment that looks like a C preprocessor directive.
  Position preprocessorLine;
  Abi abi = Abi::Hsa; ///< The ABI that the source's directives require.
  std::vector<KernelBlock> kernels;
  std::vector<Position> metadataBlocks;
  std::optional<Position> metadataV2;
  Position palMetadata;
  std::vector<Statement> statements; ///< The statements, sorted by section and offset.
  /// The source's symbols and their uses. The offset of each spelling is relative to its section.
  Names names;
  std::vector<unsigned> spellingSections; ///< The section of each element of `names.spellings`.
  std::vector<Position> definitions;      ///< The position of each element of `names.definitions`.
  std::map<std::string, Position> macros; ///< Where each macro is first defined, by its name.
  std::vector<SectionLabel> labels;
  std::set<size_t> reachedProbes;
  /// The buffers that `.include` opened. Buffers of `.incbin` are not listed.
  std::vector<unsigned> includedBuffers;
};

/// Runs LLVM's assembler in memory. Finding out which macro call produced a buffer ("tracing" the
/// buffer) is slow, so it is done only for errors and for `tracedBuffers`. Throws `Error` if the
/// source exceeds a limit.
Assembly assemble(const Source& source, const AssemblerMode& mode,
                  const std::set<unsigned>& tracedBuffers = {});

} // namespace gcnregs::input
