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
  llvm::StringRef text; ///< Without its comment.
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

/// A function, a shader or a label. The text does not say which of the first and the last it is.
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
  unsigned object = 0; ///< One listing may hold several files.
  std::vector<std::uint8_t> bytes = {};
};

struct Listing {
  std::vector<Section> sections;
  std::vector<ListedInstruction> instructions; ///< In order, as are the labels.
  std::vector<Label> labels;
  std::vector<Relocation> relocations;
  llvm::StringRef asic; ///< A driver's name for the generation, such as "GFX10_3".
};

/// Whether the text has the headings of a listing, which no assembler would take.
bool hasHeadings(llvm::StringRef text);

/// Whether it has instructions, an encoding beside each, and no directives that make it a source.
bool isAllEncoded(llvm::StringRef text);

/// The result refers to `text`. Throws an `Error` that names the line if it is damaged.
Listing parse(llvm::StringRef text, std::uint64_t maxBytes);

} // namespace gcnregs::input::listing
