#pragma once

// What the analysis of values knows of one 32-bit register. The analysis follows addresses and
// constants. It identifies an address by its low half, so it need not follow carries.

#include <compare>
#include <cstdint>

namespace gcnregs::analysis {

/// What a 32-bit register holds: a base plus an offset.
struct Value {
  enum class Base : std::uint8_t {
    Unknown,
    Constant,
    Code,     ///< The low half of the address of `Code::bytes`.
    CodeHigh, ///< The high half of any address near the code.
    Targets,  ///< One of several code addresses. The offset is an index in `TargetSets`.
    Entry,    ///< What `slot` held at the function's entry: a launch input or a return address.
  };

  Base base = Base::Unknown;
  std::uint16_t slot = 0;
  std::uint32_t offset = 0;

  static Value constant(std::int64_t value) {
    return {Base::Constant, 0, static_cast<std::uint32_t>(value)};
  }
  static Value atEntry(std::uint16_t slot) { return {Base::Entry, slot}; }

  [[nodiscard]] bool isConstant() const { return base == Base::Constant; }
  [[nodiscard]] bool isCode() const { return base == Base::Code || base == Base::Targets; }
  auto operator<=>(const Value&) const = default;
};

} // namespace gcnregs::analysis
