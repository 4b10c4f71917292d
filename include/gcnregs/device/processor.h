#pragma once

#include "gcnregs/device/architecture.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace gcnregs {

/// The vector register file of one SIMD, as waves of one size see it.
struct VectorFile {
  unsigned total = 0; ///< Shared by the resident waves. 0 if the wave size is not supported.
  unsigned allocationGranule = 0;
  unsigned encodingGranule = 0; ///< The unit of the kernel descriptor's field.
};

/// Whether a processor has a mode such as XNACK, and whether a target id may choose it.
enum class Support : std::uint8_t { No, Selectable, Always };

/// The processors of one family have the same hazards. Each is named after its first processor.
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
  unsigned generation = 0; ///< 9 for gfx90a, 12 for gfx1250.

  unsigned addressableSgprs = 0;
  unsigned totalSgprs = 0; ///< Per SIMD. 0 where every wave gets all SGPRs.
  unsigned sgprAllocationGranule = 0;
  unsigned maxUserSgprs = 0;

  unsigned addressableVgprs = 0; ///< AGPRs are not included.
  unsigned agprs = 0;
  VectorFile wave64;
  VectorFile wave32;

  unsigned maxWavesPerSimd = 0;
  unsigned maxWorkgroupSize = 0;
  unsigned maxLdsPerWorkgroup = 0;
  unsigned ldsPoolBytes = 0; ///< Per compute unit; per workgroup processor on RDNA.
  unsigned ldsEncodingGranule = 0;

  Support xnack = Support::No;
  Support sramecc = Support::No;
  bool unifiedRegisterFile = false; ///< AGPRs follow the VGPRs in one file.
  bool architectedFlatScratch = false;
  bool packedWorkitemId = false;
  bool kernargPreload = false;
  bool wmma = false;                 ///< RDNA's matrix instructions. CDNA's come with its AGPRs.
  bool preloadSkipsPrologue = false; ///< Firmware that preloads enters the code 256 bytes in.
  bool alignedVgprTuples = false;
  bool workgroupIdInTtmp = false;
  bool workgroupProcessors = false; ///< A kernel chooses between WGP mode and CU mode.
  bool sgprInitBug = false;         ///< Every kernel gets 96 SGPRs, extras included.
  bool userSgprInit16Bug = false;
  /// Any `s_setreg_imm32_b32` on MODE takes the VGPR banks from bits 19:12 of its literal.
  bool setregBanksBug = false;
  unsigned maxScratchPerWave = 0; ///< In bytes.
  HazardFamily hazardFamily = HazardFamily::Gfx6;
  unsigned ldsAllocationGranule = 0; ///< A workgroup's LDS is rounded up to this many bytes.
  bool slowWmma = false; ///< Its WMMA instructions take two or four times as long as on gfx1250.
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

  /// Whether the descriptor has six bits for the count of user SGPRs, rather than five.
  [[nodiscard]] bool hasWideUserSgprCount() const { return maxUserSgprs > 16; }

  /// The most that `.amdhsa_next_free_vgpr` may say.
  [[nodiscard]] unsigned maxVectorRegisters() const {
    return addressableVgprs + (unifiedRegisterFile ? agprs : 0);
  }
};

/// One of LLVM's processors, or a generic target such as gfx11-generic.
struct Processor : Hardware {
  std::string_view name;
  unsigned elfMach = 0;
  Architecture architecture = Architecture::Gcn10;
  std::string_view genericTarget = {}; ///< The generic target whose code it runs, if any.
  std::string_view aliases = {};       ///< LLVM's other names for it, separated by commas.
  /// For an LLVM that lacks this processor: one with the same kernel descriptor and, unless
  /// `hasOwnIsa`, the same instructions.
  std::string_view encodedAs = {};
  unsigned llvmVersion = 22; ///< The release of LLVM that its figures are from.
  bool hasOwnIsa = false;

  /// As `architecture`, but GCN1.5 and GCN1.5.1 go by AMD's name, RDNA1.
  [[nodiscard]] Architecture family() const;
  [[nodiscard]] bool isGeneric() const { return name.ends_with("-generic"); }
};

/// All processors, oldest first, then the generic targets.
std::span<const Processor> processors();

/// The processors of an architecture or family, without generic targets.
std::vector<const Processor*> processorsOf(Architecture architecture);

/// Looks up a processor's own name. `findDevice` knows its other names. Null if unknown.
const Processor* findProcessor(std::string_view name);

/// Looks up the EF_AMDGPU_MACH value of an ELF header. Null if unknown.
const Processor* findProcessorByElfMach(unsigned elfMach);

} // namespace gcnregs
