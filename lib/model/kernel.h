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
  /// This is false for PAL's stages and for a driver's listing. All other members then keep their
  /// defaults.
  bool isKnown = true;
  unsigned userSgprs = 0;
  /// Whether the flags below account for everything that the user SGPRs hold.
  bool listsUserSgprs = false;
  bool privateSegmentBuffer = false;
  bool dispatchPointer = false;
  bool queuePointer = false;
  bool kernargPointer = false;
  bool dispatchId = false;
  bool flatScratchInit = false;
  bool privateSegmentSize = false;
  /// The number of dwords of kernel arguments that are preloaded into SGPRs.
  unsigned preloadedKernargs = 0;
  bool workgroupIdX = false;
  bool workgroupIdY = false;
  bool workgroupIdZ = false;
  bool workgroupInfo = false;
  /// Whether scratch is enabled. Without architected flat scratch, that also takes an SGPR.
  bool privateSegment = false;
  unsigned workitemIds = 1;

  bool operator==(const LaunchInputs&) const = default;
};

/// What the hardware is told about a kernel, whichever format carried it.
struct Descriptor {
  unsigned vgprs = 0; ///< The encoded VGPR count, converted to registers.
  /// The encoded SGPR count, converted to registers. It includes the extra SGPRs, such as VCC.
  unsigned sgprs = 0;
  std::optional<unsigned> accumOffset;
  unsigned sharedVgprs = 0;
  bool dynamicVgprs = false; ///< The kernel changes its own allocation while it runs.
  unsigned ldsBytes = 0;
  unsigned scratchBytes = 0;
  /// The kernel has a dynamic stack, for which the runtime adds scratch.
  bool dynamicStack = false;
  unsigned kernargBytes = 0; ///< The size of the kernel's arguments, or 0 if it is not stated.
  bool cuMode = false;
  bool splitWorkgroups = false; ///< A workgroup may span compute units.
  /// The code is a graphics shader, whose waves are launched one by one and not in workgroups.
  bool isGraphics = false;
  LaunchInputs inputs;

  bool operator==(const Descriptor&) const = default;
};

/// A kernel's register counts as its author wrote them. Only a source has such counts.
struct Declared {
  std::int64_t vgprs = 0;
  std::int64_t sgprs = 0; ///< This counts the numbered SGPRs only, without extras such as VCC.
  ExtraRegisters reserved;
  /// The number of extra SGPRs that the count in the source includes on top of `sgprs`.
  unsigned includedSgprs = 0;
  /// The author gave no VGPR count, so the assembler counted the VGPRs itself.
  bool countsVgprs = false;
  bool countsSgprs = false;
};

/// An entry of the metadata's `.args`.
struct Argument {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool isPointer = false; ///< The argument is a pointer to global memory.
  bool isHidden = false;  ///< The runtime supplies this argument, not the program.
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
  /// The dimensions of the required workgroup size, if they are known.
  std::vector<std::uint64_t> requiredWorkgroupShape;
  std::optional<std::uint64_t> spilledVgprs;
  std::optional<std::uint64_t> spilledSgprs;
  std::vector<Argument> arguments;
  /// The offset of the hidden arguments that give the workgroup's size, as 16 bits each for X, Y
  /// and Z.
  std::optional<std::uint32_t> groupSizeOffset;
  bool takesDynamicLds =
      false; ///< An argument points to LDS that is added at launch, or gives its size.
  /// The offset of the hidden argument that gives the high word of the FLAT addresses in LDS.
  std::optional<std::uint32_t> sharedApertureOffset;

  /// The key under which this metadata format stores the VGPR count.
  std::string_view vgprsKey = ".vgpr_count";
  std::string_view sgprsKey = ".sgpr_count";
};

// AMDGPUUsage, "Kernel Descriptor".
constexpr unsigned kEntryAlignment = 256;
constexpr unsigned kDescriptorAlignment = 64;
/// Firmware that preloads arguments skips this many bytes at the start of a kernel (AMDGPUUsage,
/// "Preloaded Kernel Arguments").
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
  /// If the wave size is a guess, this is the same descriptor as read for waves of the other size.
  std::optional<Descriptor> descriptorAtOtherWaveSize;
  std::optional<Declared> declared;
  Metadata metadata;
  Launch launch;          ///< How the kernel is launched. The driver sets this from the options.
  unsigned ldsEffort = 1; ///< The driver copies this from `Options::ldsEffort`.
  /// Whether a compiler wrote the code. This is the reader's guess, unless the user has named the
  /// author.
  bool byCompiler = false;
  /// The code is not a kernel, but a function that is checked without a caller.
  bool isFunction = false;
  /// The number of bytes by which the entry lies past a multiple of `kEntryAlignment`.
  unsigned entryMisalignment = 0;
  unsigned descriptorMisalignment = 0;
  /// If the source gives its own RSRC1 value, these are the encoded counts without the bits that
  /// this value adds.
  std::optional<RegisterCounts> beforeRsrc1;
  /// The source gives the encoded fields themselves, rather than register counts.
  bool declaresBlocks = false;

  [[nodiscard]] unsigned otherWaveSize() const { return waveSize == 32 ? 64 : 32; }
  [[nodiscard]] const Processor& processor() const { return *target.processor; }
  /// Whether it is known what the registers hold when the kernel starts.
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
