#pragma once

// The initial state of a wave: which registers the hardware fills before the first instruction, and
// with what, according to the inputs that the kernel's descriptor enables.

#include "isa/instruction.h"
#include "model/kernel.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string_view>
#include <vector>

namespace gcnregs::analysis {

// gfx12 delivers the workgroup id X in ttmp9, and the ids Y and Z in the two halves of ttmp7.
constexpr isa::Registers kWorkgroupIdX{isa::RegisterFile::Ttmp, 1, 9};
constexpr isa::Registers kWorkgroupIdsYZ{isa::RegisterFile::Ttmp, 1, 7};
// It also has the wave's number within its workgroup in bits 29:25 of ttmp8, and gfx1250 has the
// workgroup's place in its cluster in ttmp6 (`lowerWaveID` and `lowerWorkGroupId` in
// SIISelLowering.cpp).
constexpr isa::Registers kWaveIdHolder{isa::RegisterFile::Ttmp, 1, 8};
constexpr unsigned kWaveIdShift = 25;
constexpr isa::Registers kClusterIds{isa::RegisterFile::Ttmp, 1, 6};

/// One of the three workgroup ids, and the setting that enables it.
struct GridInput {
  bool LaunchInputs::* isEnabled;
  Field field;
  std::string_view meaning;
  std::string_view placeInTtmp; ///< Where gfx12 delivers the id, in words.
};

inline constexpr auto kWorkgroupIds = std::to_array<GridInput>({
    {&LaunchInputs::workgroupIdX, Field::WorkgroupIdX, "workgroup id X", "ttmp9"},
    {&LaunchInputs::workgroupIdY, Field::WorkgroupIdY, "workgroup id Y", "the low half of ttmp7"},
    {&LaunchInputs::workgroupIdZ, Field::WorkgroupIdZ, "workgroup id Z", "the high half of ttmp7"},
});

inline constexpr std::array kWorkitemIds{"work-item id X", "work-item id Y", "work-item id Z"};

/// A value that the hardware puts into registers before a wave starts.
struct LaunchValue {
  enum class Kind : std::uint8_t {
    Number,
    WorkgroupId,
    WaveValue, ///< A number that differs between the waves of a workgroup.
    Argument,
    Address, ///< This kind and those below are addresses.
    DispatchPointer,
    KernargPointer,
  };

  isa::Registers registers;
  /// The value's name in messages, such as "dispatch pointer".
  std::string_view meaning;
  Kind kind = Kind::Number;
};

/// The values that a wave starts with. The list is empty if the descriptor's inputs are unknown.
llvm::SmallVector<LaunchValue, 16> launchValues(const Kernel& kernel, const Descriptor& descriptor);

/// The SGPR pair that holds the kernarg pointer at launch, if that input is enabled.
std::optional<isa::Registers> kernargPointerOf(const Kernel& kernel, const Descriptor& descriptor);

} // namespace gcnregs::analysis
