#pragma once

#include "model/names.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace gcnregs {

using Bytes = std::span<const std::uint8_t>;

/// A distance in bytes from the start of `Code::bytes`.
using Offset = std::uint32_t;

/// A kernel, a function, or the start of a section that has neither.
struct FunctionSymbol {
  std::string name;
  Offset start = 0;
  Offset size = 0;  ///< The size that the symbol states. It is often 0 in hand-written code.
  Offset limit = 0; ///< Where the next function starts, or the section ends.
  bool fallsThrough = false; ///< Execution may continue past `limit`.
  Offset headerSize = 0;     ///< The size of any header between the function's symbol and `start`.
};

/// The executable bytes of one code object, with relocations applied.
struct Code {
  Bytes bytes;
  /// The functions, sorted by their start. Bytes outside them are not code.
  std::vector<FunctionSymbol> functions;
  /// The addresses that the loader stores in tables such as the GOT, keyed by where each is stored.
  /// Keys and values both count from the start of `bytes`, and may lie outside that range.
  std::map<std::int64_t, std::int64_t> pointers;
  /// The undefined symbols that are used as plain operands, keyed by the offset of their literal.
  std::map<Offset, std::string> undefinedSymbols = {};
  /// The instructions whose spelling in the source is valid only in wave32. Their encoding does not
  /// show this.
  std::set<Offset> narrowSpellings = {};
  /// The instructions that a compiler's output marks as inline assembly.
  std::set<Offset> inlineAssembly = {};
  /// Whether the input can mark inline assembly. A source can, but a binary has lost the marks.
  bool marksInlineAssembly = false;
  Names names = {};

  [[nodiscard]] const FunctionSymbol* functionAt(std::int64_t offset) const {
    auto next = std::ranges::upper_bound(functions, offset, {}, [](const FunctionSymbol& function) {
      return static_cast<std::int64_t>(function.start);
    });
    if (next == functions.begin() || offset >= std::prev(next)->limit)
      return nullptr;
    return &*std::prev(next);
  }
};

} // namespace gcnregs
