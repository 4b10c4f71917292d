#pragma once

#include "gcnregs/device/architecture.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace gcnregs {

/// The vector register file of one SIMD, as waves of one size see it.
struct VectorFile {
  /// The number of registers that all waves on the SIMD share. It is 0 if the hardware does not
  /// support this wave size.
  unsigned total = 0;
  unsigned allocationGranule = 0;
  unsigned encodingGranule = 0; ///< The unit in which the kernel descriptor counts VGPRs.

  bool operator==(const VectorFile&) const = default;
};

/// Whether a processor has a mode such as XNACK, and whether a target id may choose it.
enum class Support : std::uint8_t { No, Selectable, Always };

/// A group of processors that have the same hazards. Each group is named after its first processor.
enum class HazardFamily : std::uint8_t {
  Gfx6,
  Gfx7,
  Gfx8,
  Gfx9,
  Gfx908,
  Gfx90a,
  Gfx940,
  Gfx950,
  Gfx1010,
  Gfx1030,
  Gfx1100,
  Gfx1150,
  Gfx1200,
  Gfx1250,
  Gfx1310,
};

/// How the lanes of a wave share the banks of LDS. Each layout is named after the processor on
/// which it was measured.
enum class LdsBanks : std::uint8_t { Unknown, Gfx942, Gfx950, Gfx1100, Gfx1201 };

/// The figures that processors of one design share.
struct Hardware {
  unsigned generation = 0; ///< The major version, such as 9 for gfx90a and 12 for gfx1250.

  unsigned addressableSgprs = 0;
  /// The SGPRs of one SIMD. This is 0 on hardware where every wave gets all addressable SGPRs.
  unsigned totalSgprs = 0;
  unsigned sgprAllocationGranule = 0;
  unsigned maxUserSgprs = 0;

  unsigned addressableVgprs = 0; ///< This count does not include the AGPRs.
  unsigned agprs = 0;
  VectorFile wave64;
  VectorFile wave32;

  unsigned maxWavesPerSimd = 0;
  unsigned maxWorkgroupSize = 0;
  unsigned maxLdsPerWorkgroup = 0;
  /// The LDS of one compute unit. On RDNA, it is the LDS of one workgroup processor.
  unsigned ldsPoolBytes = 0;
  unsigned ldsEncodingGranule = 0;

  Support xnack = Support::No;
  Support sramecc = Support::No;
  bool unifiedRegisterFile = false; ///< The AGPRs follow the VGPRs in one register file.
  bool architectedFlatScratch = false;
  bool packedWorkitemId = false;
  bool kernargPreload = false;
  /// Whether the hardware has the WMMA matrix instructions. CDNA's MFMA instructions have no such
  /// flag, because exactly the hardware with AGPRs has them.
  bool wmma = false;
  /// Firmware that preloads kernel arguments starts the kernel 256 bytes after its entry.
  bool preloadSkipsPrologue = false;
  bool alignedVgprTuples = false;
  bool workgroupIdInTtmp = false;
  bool workgroupProcessors = false; ///< A kernel chooses between WGP mode and CU mode.
  /// Because of a hardware bug, every kernel gets 96 SGPRs, including the extra SGPRs.
  bool sgprInitBug = false;
  bool userSgprInit16Bug = false;
  /// Any `s_setreg_imm32_b32` on MODE takes the VGPR banks from bits 19:12 of its literal.
  bool setregBanksBug = false;
  unsigned maxScratchPerWave = 0; ///< This limit is in bytes.
  HazardFamily hazardFamily = HazardFamily::Gfx6;
  /// A workgroup's LDS is rounded up to a multiple of this many bytes.
  unsigned ldsAllocationGranule = 0;
  /// Whether WMMA instructions take two or four times as long on this hardware as on gfx1250.
  bool slowWmma = false;
  LdsBanks ldsBanks = LdsBanks::Unknown;

  [[nodiscard]] const VectorFile& vectorFile(unsigned waveSize) const {
    return waveSize == 32 ? wave32 : wave64;
  }
  [[nodiscard]] bool supportsWaveSize(unsigned waveSize) const {
    return (waveSize == 32 || waveSize == 64) && vectorFile(waveSize).total != 0;
  }
  [[nodiscard]] unsigned defaultWaveSize() const { return supportsWaveSize(32) ? 32 : 64; }

  /// Whether a kernel's SGPR count matters. From gfx10 on it does not.
  [[nodiscard]] bool allocatesSgprs() const { return totalSgprs != 0; }

  /// Whether `s_set_vgpr_msb` extends the numbers of VGPRs beyond 255.
  [[nodiscard]] bool hasVgprBanks() const { return addressableVgprs > 256; }

  /// Whether the lanes of a VGPR that a load does not write may be used while it is in flight.
  [[nodiscard]] bool loadsLeaveOtherLanesFree() const { return generation < 11; }

  /// Whether the descriptor has six bits for the count of user SGPRs, rather than five.
  [[nodiscard]] bool hasWideUserSgprCount() const { return maxUserSgprs > 16; }

  /// Returns the highest value that `.amdhsa_next_free_vgpr` may have.
  [[nodiscard]] unsigned maxVectorRegisters() const {
    return addressableVgprs + (unifiedRegisterFile ? agprs : 0);
  }

  bool operator==(const Hardware&) const = default;
};

/// One of LLVM's processors, or a generic target such as gfx11-generic.
struct Processor : Hardware {
  std::string_view name;
  unsigned elfMach = 0;
  Architecture architecture = Architecture::Gcn10;
  /// The generic target whose code this processor can run. It is empty if there is none.
  std::string_view genericTarget = {};
  /// LLVM's other names for this processor, separated by commas.
  std::string_view aliases = {};
  /// The processor to use in place of this one if the linked LLVM does not know this one. It has
  /// the same kernel descriptor. Unless `hasOwnIsa` is set, it also has the same instructions.
  std::string_view encodedAs = {};
  /// The release of LLVM from which this processor's figures come.
  unsigned llvmVersion = 22;
  bool hasOwnIsa = false;

  /// Returns `architecture`, except that GCN1.5 and GCN1.5.1 both become RDNA1, as AMD calls them.
  [[nodiscard]] Architecture family() const;
  [[nodiscard]] bool isGeneric() const { return name.ends_with("-generic"); }

  bool operator==(const Processor&) const = default;
};

/// Returns all processors, oldest first, followed by the generic targets.
std::span<const Processor> processors();

/// Returns the processors of an architecture or a family. Generic targets are left out.
std::vector<const Processor*> processorsOf(Architecture architecture);

/// Looks up a processor by its own name, such as "gfx90a". Returns null if the name is unknown. To
/// look up any other kind of name, use `findDevice`.
const Processor* findProcessor(std::string_view name);

/// Looks up a processor by the EF_AMDGPU_MACH value in an ELF header. Returns null if the value is
/// unknown.
const Processor* findProcessorByElfMach(unsigned elfMach);

} // namespace gcnregs
