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
  /// If this is set, includes come from here.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = nullptr;
};

/// The system in LLVM's triple, which decides the directives that its assembler knows.
enum class Abi : std::uint8_t {
  Hsa,
  Mesa, ///< Also for code object v2, whose directives LLVM keeps only for Mesa.
  Pal,
};

struct AssemblerMode {
  Target target;
  unsigned waveSize = 0;          ///< 0 accepts the spellings of both sizes.
  bool isWaveSizeGuessed = false; ///< The source may assemble for the other size as well.
  Abi abi = Abi::Hsa;
  bool isTrue16 = false;           ///< From gfx11 on, 16-bit operands are spelled v1.l, and not v1.
  bool recordsRegisters = false;   ///< Fills in `AssemblerError::registers`, which takes time.
  bool tracesInstructions = false; ///< As if each buffer with an instruction were to be traced.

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
  bool isHeader = false;             ///< It is an `.amd_kernel_code_t`, and has no name.
  std::int64_t enabledUserSgprs = 0; ///< What its `.amdhsa_user_sgpr_*` inputs add up to.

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
  bool isInlineAssembly = false; ///< It stands between a compiler's marks for inline assembly.
};

/// A label that the source defines in a section of code.
struct SectionLabel {
  std::string name;
  unsigned section = 0; ///< The index of the section in the object.
  std::uint64_t offset = 0;
};

/// An operand such as `v[tile+2:tile+3]`, and the numbers that it came to.
struct RegisterRange {
  std::string text;
  std::string file;   ///< "v", "s", "a" or the like.
  std::string symbol; ///< The first that it names, if any.
  std::int64_t first = 0;
  std::int64_t last = 0;
};

struct AssemblerError {
  Position position;
  std::string message;
  std::vector<std::string> undefinedSymbols = {}; ///< Those that the statement names.
  std::vector<RegisterRange> registers = {};
  unsigned repeats = 0; ///< The later errors that have the same cause, and are left out.
};

constexpr llvm::StringRef kEndOfMetadataV2 = ".end_amd_amdgpu_hsa_metadata";
/// A directive of our own. Its operand goes into `Assembly::reachedProbes`.
constexpr llvm::StringRef kProbeDirective = ".gcnregs_probe";

/// All that one run of the assembler gives.
struct Assembly {
  SourceMap sources;
  llvm::SmallVector<char, 0> object; ///< A relocatable code object, if there is no error.
  std::vector<AssemblerError> errors;
  std::optional<std::string> targetId;               ///< The string of `.amdgcn_target`.
  std::optional<std::array<unsigned, 3>> isaVersion; ///< That of `.hsa_code_object_isa`.
  Position preprocessorLine;                         ///< The first comment that looks like one.
  Abi abi = Abi::Hsa;                                ///< The one that its directives call for.
  std::vector<KernelBlock> kernels;
  std::vector<Position> metadataBlocks;
  std::optional<Position> metadataV2;
  Position palMetadata;
  std::vector<Statement> statements; ///< By section and offset.
  Names names;                       ///< The offsets of its spellings count within their sections.
  std::vector<unsigned> spellingSections; ///< One for each of those.
  std::vector<Position> definitions;      ///< One for each name.
  std::map<std::string, Position> macros; ///< Where each macro is first defined, by its name.
  std::vector<SectionLabel> labels;
  std::set<size_t> reachedProbes;
  std::vector<unsigned> includedBuffers; ///< Those of `.include`, and not those of `.incbin`.
};

/// Runs LLVM's assembler in memory. Finding out which macro call made a buffer is slow, so it is
/// done only for errors and for `tracedBuffers`. Throws `Error` if the source passes a limit.
Assembly assemble(const Source& source, const AssemblerMode& mode,
                  const std::set<unsigned>& tracedBuffers = {});

} // namespace gcnregs::input
