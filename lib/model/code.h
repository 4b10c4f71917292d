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
  Offset size = 0;           ///< What its symbol says; often 0 in hand-written code.
  Offset limit = 0;          ///< Where the next function starts, or the section ends.
  bool fallsThrough = false; ///< Execution may continue past `limit`.
  Offset headerSize = 0;     ///< How far before `start` its symbol lies.
};

/// The executable bytes of one code object, with relocations applied.
struct Code {
  Bytes bytes;
  std::vector<FunctionSymbol> functions; ///< In order. Bytes outside them are not code.
  /// The addresses that the loader stores in tables such as the GOT, by their place.
  /// Both count from the start of `bytes`, and may lie outside.
  std::map<std::int64_t, std::int64_t> pointers;
  /// The undefined symbols that stand as plain operands, by the place of their literal.
  std::map<Offset, std::string> undefinedSymbols = {};
  /// The instructions that a source spells as only a wave of 32 has them. The bytes do not show it.
  std::set<Offset> narrowSpellings = {};
  /// The instructions that a compiler's output marks as inline assembly.
  std::set<Offset> inlineAssembly = {};
  bool marksInlineAssembly = false; ///< True for a source. A binary has lost those marks.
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
