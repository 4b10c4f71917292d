#pragma once

#include "gcnregs/device/limits.h"
#include "gcnregs/device/target.h"
#include "gcnregs/model/report.h"
#include "model/code.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace gcnregs {

/// The inputs that the hardware writes into registers before a wave starts.
struct LaunchInputs {
  /// False for PAL's stages and for a driver's listing, where all else here is left at its default.
  bool isKnown = true;
  unsigned userSgprs = 0;
  bool listsUserSgprs = false; ///< The flags below say all that the user SGPRs hold.
  bool privateSegmentBuffer = false;
  bool dispatchPointer = false;
  bool queuePointer = false;
  bool kernargPointer = false;
  bool dispatchId = false;
  bool flatScratchInit = false;
  bool privateSegmentSize = false;
  unsigned preloadedKernargs = 0; ///< In dwords.
  bool workgroupIdX = false;
  bool workgroupIdY = false;
  bool workgroupIdZ = false;
  bool workgroupInfo = false;
  bool privateSegment = false; ///< Scratch is on; without architected flat scratch, an SGPR too.
  unsigned workitemIds = 1;

  bool operator==(const LaunchInputs&) const = default;
};

/// What the hardware is told about a kernel, whichever format carried it.
struct Descriptor {
  unsigned vgprs = 0; ///< The encoded count, in registers.
  unsigned sgprs = 0; ///< The encoded count, in registers, extras included.
  std::optional<unsigned> accumOffset;
  unsigned sharedVgprs = 0;
  bool dynamicVgprs = false; ///< The kernel changes its own allocation while it runs.
  unsigned ldsBytes = 0;
  unsigned scratchBytes = 0;
  bool dynamicStack = false; ///< The runtime adds scratch for it.
  unsigned kernargBytes = 0; ///< 0 if not stated.
  bool cuMode = false;
  bool splitWorkgroups = false; ///< A workgroup may span compute units.
  bool isGraphics = false;      ///< Its waves are launched one by one, and not in workgroups.
  LaunchInputs inputs;

  bool operator==(const Descriptor&) const = default;
};

/// The counts as their author wrote them. Only sources have them.
struct Declared {
  std::int64_t vgprs = 0;
  std::int64_t sgprs = 0; ///< Numbered SGPRs only.
  ExtraRegisters reserved;
  unsigned includedSgprs = 0; ///< The extras that the source's own number holds besides `sgprs`.
  bool countsVgprs = false;   ///< The author gave no number, and the assembler counted.
  bool countsSgprs = false;
};

/// An entry of the metadata's `.args`.
struct Argument {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool isPointer = false; ///< To global memory.
  bool isHidden = false;  ///< The runtime fills it in, and not the program.
};

/// What the runtime is told about a kernel. Any key may be missing.
struct Metadata {
  std::optional<std::uint64_t> vgprs;
  std::optional<std::uint64_t> agprs;
  std::optional<std::uint64_t> sgprs;
  std::optional<std::uint64_t> waveSize;
  std::optional<std::uint64_t> ldsBytes;
  std::optional<std::uint64_t> scratchBytes;
  std::optional<std::uint64_t> kernargBytes;
  std::optional<std::uint64_t> maxWorkgroupSize;
  std::optional<std::uint64_t> requiredWorkgroupSize; ///< The product of the three dimensions.
  std::vector<std::uint64_t> requiredWorkgroupShape;  ///< Those, where they are known.
  std::optional<std::uint64_t> spilledVgprs;
  std::optional<std::uint64_t> spilledSgprs;
  std::vector<Argument> arguments;
  /// Where the hidden arguments give the size of the workgroup, as 16 bits each for X, Y and Z.
  std::optional<std::uint32_t> groupSizeOffset;
  bool takesDynamicLds =
      false; ///< An argument points to LDS that is added at launch, or gives its size.

  std::string_view vgprsKey = ".vgpr_count"; ///< What the format calls the count.
  std::string_view sgprsKey = ".sgpr_count";
};

// AMDGPUUsage, "Kernel Descriptor".
constexpr unsigned kEntryAlignment = 256;
constexpr unsigned kDescriptorAlignment = 64;
/// Firmware that preloads arguments skips this much (AMDGPUUsage, "Preloaded Kernel Arguments").
constexpr Offset kPreloadEntry = 256;

struct Kernel {
  std::string name;
  Target target;
  unsigned waveSize = 64;
  const Code* code = nullptr;
  Offset entry = 0;
  std::optional<Descriptor> descriptor;
  /// Set if the input states no wave size, so that `waveSize` is a guess which the code may
  /// correct.
  bool isWaveSizeGuessed = false;
  /// With a guessed wave size, what the same descriptor means for waves of the other size.
  std::optional<Descriptor> descriptorAtOtherWaveSize;
  std::optional<Declared> declared;
  Metadata metadata;
  Launch launch;           ///< The driver sets it, from the options.
  unsigned ldsEffort = 1;  ///< As `Options::ldsEffort`. The driver sets this too.
  bool byCompiler = false; ///< The reader's guess, unless the user has said who wrote the code.
  bool isFunction = false; ///< It is no kernel, but a function that is checked without a caller.
  unsigned entryMisalignment = 0; ///< In bytes past the last address that would do.
  unsigned descriptorMisalignment = 0;
  /// The encoded counts without the bits that the source's own RSRC1 adds to them, if it gives one.
  std::optional<RegisterCounts> beforeRsrc1;
  bool declaresBlocks = false; ///< Its source gives the encoded fields, rather than counts.

  [[nodiscard]] unsigned otherWaveSize() const { return waveSize == 32 ? 64 : 32; }
  [[nodiscard]] const Processor& processor() const { return *target.processor; }
  /// Whether it is known which registers hold what when it starts.
  [[nodiscard]] bool hasLaunchState() const { return descriptor && descriptor->inputs.isKnown; }
  /// Whether firmware that preloads arguments skips the start of the code.
  [[nodiscard]] bool hasLateEntry() const {
    return descriptor && descriptor->inputs.preloadedKernargs != 0 &&
           processor().preloadSkipsPrologue;
  }
};

/// A setting of a kernel that a finding can point at.
enum class Field : std::uint8_t {
  Descriptor, ///< The descriptor as a whole.
  Vgprs,
  Sgprs,
  AccumOffset,
  ReserveVcc,
  ReserveFlatScratch,
  ReserveXnackMask,
  UserSgprs,
  PreloadedKernargs,
  WorkitemIds,
  WorkgroupIdX,
  WorkgroupIdY,
  WorkgroupIdZ,
  ScratchResource,
  DispatchPointer,
  QueuePointer,
  KernargPointer,
  PrivateSegment,
  WaveSize,
  LdsBytes,
  ScratchBytes,
  KernargBytes,
  Rsrc1,
  MetadataVgprs,
  MetadataAgprs,
  MetadataSgprs,
  MetadataWaveSize,
  MetadataLdsBytes,
  MetadataScratchBytes,
  MetadataKernargBytes,
  MetadataMaxWorkgroupSize,
  MetadataRequiredWorkgroupSize,
  MetadataArguments,
};

/// Where a rule points: at an instruction, a setting, or the definition of a name. Readers turn
/// these into locations.
using Anchor = std::variant<Offset, Field, NameId>;

} // namespace gcnregs
