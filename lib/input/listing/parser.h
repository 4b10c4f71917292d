#pragma once

// The text that `llvm-objdump -d`, the Radeon GPU Analyzer or a driver prints for machine code.

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace gcnregs::input::listing {

/// A place in the code, and the line that lists it.
struct Spot {
  unsigned section = 0;
  std::uint64_t offset = 0;
  unsigned line = 0;
};

struct ListedInstruction : Spot {
  unsigned size = 0;
  llvm::StringRef text; ///< The instruction's text, without its comment.
};

/// What a driver states after `shader NAME`.
struct ShaderHeader {
  struct Count {
    unsigned value = 0;
    unsigned line = 0;
  };
  bool isCompute = true;
  std::optional<Count> vgprs;
  std::optional<Count> sgprs;
  std::optional<Count> waveSize;
};

/// The name of a function, a shader or a branch target. A listing writes functions and branch
/// targets alike, so the parser cannot tell them apart.
struct Label : Spot {
  llvm::StringRef name;
  std::optional<ShaderHeader> shader = {};
};

struct Relocation : Spot {
  llvm::StringRef type;
  llvm::StringRef symbol;
  std::int64_t addend = 0;
};

struct Section {
  llvm::StringRef name;
  /// The number of the section's object file, since a listing may hold several.
  unsigned object = 0;
  std::vector<std::uint8_t> bytes = {};
};

struct Listing {
  std::vector<Section> sections;
  /// The instructions and the labels are both in the listing's order.
  std::vector<ListedInstruction> instructions;
  std::vector<Label> labels;
  std::vector<Relocation> relocations;
  llvm::StringRef asic; ///< A driver's name for the generation, such as "GFX10_3".
};

/// Whether the text has the headings of a listing, which no assembler would take.
bool hasHeadings(llvm::StringRef text);

/// Whether the text has instructions, each with its encoding beside it, and has no directive that
/// would make it a source.
bool isAllEncoded(llvm::StringRef text);

/// Parses a listing. The result refers to `text`. If the listing is damaged, this throws an `Error`
/// that names the line.
Listing parse(llvm::StringRef text, std::uint64_t maxBytes);

} // namespace gcnregs::input::listing
