#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gcnregs::isa {

enum class RegisterFile : std::uint8_t { Vgpr, Agpr, Sgpr, Ttmp, Special };

/// The 32-bit registers of `RegisterFile::Special`.
enum class Special : std::uint8_t {
  VccLo,
  VccHi,
  ExecLo,
  ExecHi,
  FlatScratchLo,
  FlatScratchHi,
  XnackMaskLo,
  XnackMaskHi,
  M0,
  Scc,
};

/// Consecutive 32-bit registers. A count of 0 means none.
struct Registers {
  RegisterFile file = RegisterFile::Special;
  std::uint8_t count = 0;
  std::uint16_t first = 0;

  [[nodiscard]] unsigned end() const { return first + count; }
  [[nodiscard]] bool contains(Special special) const {
    const auto index = static_cast<unsigned>(special);
    return file == RegisterFile::Special && index >= first && index < end();
  }
  [[nodiscard]] bool isExec() const {
    return contains(Special::ExecLo) || contains(Special::ExecHi);
  }
  [[nodiscard]] bool isVector() const {
    return file == RegisterFile::Vgpr || file == RegisterFile::Agpr;
  }
  /// The registers that are in both this range and `other`.
  [[nodiscard]] Registers common(Registers other) const {
    const std::uint16_t start = std::max(first, other.first);
    return overlaps(other)
               ? Registers{file, static_cast<std::uint8_t>(std::min(end(), other.end()) - start),
                           start}
               : Registers();
  }
  [[nodiscard]] bool overlaps(Registers other) const {
    return file == other.file && first < other.end() && other.first < end();
  }
  /// The single register at position `index` in this range.
  [[nodiscard]] Registers at(unsigned index) const {
    return {file, 1, static_cast<std::uint16_t>(first + index)};
  }
  bool operator==(const Registers&) const = default;
};

// A slot is a register's number in the one numbering that all analyses and register sets share. The
// SGPRs keep their own numbers, and the other files follow. No processor has both AGPRs and more
// than 256 VGPRs, so the AGPRs take the slots of v256 and up.
constexpr unsigned kFirstTtmpSlot = 128;
constexpr unsigned kFirstSpecialSlot = 160;
constexpr unsigned kFirstVectorSlot = 192; ///< All slots below this one are scalar registers.
constexpr unsigned kFirstAgprSlot = kFirstVectorSlot + 256;
constexpr unsigned kSlotCount = kFirstVectorSlot + 1024;

/// The first slot of each `RegisterFile`.
inline constexpr std::array<std::uint16_t, 5> kFirstSlots{kFirstVectorSlot, kFirstAgprSlot, 0,
                                                          kFirstTtmpSlot, kFirstSpecialSlot};

constexpr unsigned firstSlotOf(RegisterFile file) { return kFirstSlots[static_cast<size_t>(file)]; }

/// The slot of the first of the registers.
constexpr unsigned slotOf(Registers registers) {
  return firstSlotOf(registers.file) + registers.first;
}
constexpr unsigned slotOf(Special special) {
  return kFirstSpecialSlot + static_cast<unsigned>(special);
}

/// The 16 bits of a VGPR that an operand names, as in v1.h. `None` stands for all 32 bits.
enum class Half : std::uint8_t { None, Low, High };

/// Whether two parts of the same register have any bit in common.
constexpr bool halvesOverlap(Half left, Half right) {
  return left == Half::None || right == Half::None || left == right;
}

constexpr Registers registersOf(Special first, std::uint8_t count = 1) {
  return {RegisterFile::Special, count, static_cast<std::uint16_t>(first)};
}

/// The letter that starts a register's name in assembly: 'v', 'a' or 's', or '?' for other files.
constexpr char letterOf(RegisterFile file) {
  return std::string_view("vas??")[static_cast<size_t>(file)];
}

/// The assembly name of one register, such as "v8", "a0" or "vcc_lo".
std::string registerName(RegisterFile file, unsigned index);

/// The assembly name of a range of registers, such as "v8", "s[4:5]" or "vcc".
std::string nameOf(Registers registers);

/// Names a sorted list of single registers, joining consecutive ones into ranges: "v[0:31]", "v40".
std::vector<std::string> namesOfRuns(std::span<const Registers> registers);

/// The registers that an LLVM register name stands for, such as "VGPR4_VGPR5" or "FLAT_SCR_LO_vi".
/// The range is empty for constants, `null` and read-only hardware values.
Registers registersNamed(std::string_view llvmName);

/// The registers that a sequence of instructions references, as a high-water mark for each file and
/// a flag for each special pair. Register counts come from merging footprints with `add`.
struct Footprint {
  std::uint16_t vgprs = 0; ///< The number of the highest VGPR referenced, plus one.
  std::uint16_t agprs = 0;
  std::uint16_t sgprs = 0;
  bool vcc = false;
  bool flatScratch = false;
  bool xnackMask = false;

  /// The number of registers used in `file`, which must be `Vgpr`, `Agpr` or `Sgpr`.
  [[nodiscard]] unsigned of(RegisterFile file) const {
    return std::array{vgprs, agprs, sgprs}.at(static_cast<size_t>(file));
  }
  void add(const Footprint& other) {
    vgprs = std::max(vgprs, other.vgprs);
    agprs = std::max(agprs, other.agprs);
    sgprs = std::max(sgprs, other.sgprs);
    vcc |= other.vcc;
    flatScratch |= other.flatScratch;
    xnackMask |= other.xnackMask;
  }
  void add(Registers registers);
};

} // namespace gcnregs::isa
