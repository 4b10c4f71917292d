// Decodes kernel descriptors, whose fields are those of AMDGPUUsage, "Code Object V3 Kernel
// Descriptor". The kernel header of code object v2 and bare RSRC registers are first converted to
// that layout, so that one decoder serves all of them.

#include "input/descriptor.h"

#include "device/legacy.h"
#include "input/bytes.h"

#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include <array>
#include <bit>
#include <cstring>

namespace gcnregs::input {
namespace {

using namespace llvm::amdhsa;

unsigned field(std::uint32_t word, std::int32_t mask) {
  const auto bits = static_cast<std::uint32_t>(mask);
  return (word & bits) >> std::countr_zero(bits);
}

bool flag(std::uint32_t word, std::int32_t mask) { return field(word, mask) != 0; }

LaunchInputs launchInputs(const kernel_descriptor_t& raw, const Hardware& hardware) {
  const std::uint32_t rsrc2 = raw.compute_pgm_rsrc2;
  const std::uint32_t properties = raw.kernel_code_properties;
  return {
      .userSgprs = field(rsrc2, hardware.hasWideUserSgprCount()
                                    ? COMPUTE_PGM_RSRC2_GFX125_USER_SGPR_COUNT
                                    : COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT),
      .privateSegmentBuffer =
          flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER),
      .dispatchPointer = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR),
      .queuePointer = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR),
      .kernargPointer = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR),
      .dispatchId = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID),
      .flatScratchInit = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT),
      .privateSegmentSize = flag(properties, KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE),
      .preloadedKernargs =
          hardware.kernargPreload ? field(raw.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH) : 0,
      .workgroupIdX = flag(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X),
      .workgroupIdY = flag(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y),
      .workgroupIdZ = flag(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z),
      .workgroupInfo = flag(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO),
      .privateSegment = flag(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT),
      .workitemIds = std::min(field(rsrc2, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) + 1, 3U),
  };
}

unsigned encodedWaveSizeOf(const kernel_descriptor_t& raw, const Hardware& hardware) {
  const unsigned stated =
      flag(raw.kernel_code_properties, KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) ? 32 : 64;
  return hardware.supportsWaveSize(stated) ? stated : hardware.defaultWaveSize();
}

Descriptor decode(const kernel_descriptor_t& raw, const Hardware& hardware, unsigned waveSize) {
  const std::uint32_t rsrc1 = raw.compute_pgm_rsrc1;
  const std::uint32_t rsrc3 = raw.compute_pgm_rsrc3;
  Descriptor descriptor;
  descriptor.vgprs = (field(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1) *
                     hardware.vectorFile(waveSize).encodingGranule;
  descriptor.sgprs = hardware.allocatesSgprs()
                         ? (field(rsrc1, COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT) + 1) *
                               kSgprEncodingGranule
                         : hardware.addressableSgprs;
  if (hardware.unifiedRegisterFile) {
    descriptor.accumOffset = (field(rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) + 1) * 4;
    descriptor.splitWorkgroups = flag(rsrc3, COMPUTE_PGM_RSRC3_GFX90A_TG_SPLIT);
  }
  if (hardware.generation >= 12)
    descriptor.dynamicVgprs =
        hardware.hasWideUserSgprCount() // The wider user SGPR count took this flag's bit.
            ? flag(rsrc3, COMPUTE_PGM_RSRC3_GFX125_ENABLE_DYNAMIC_VGPR)
            : flag(raw.compute_pgm_rsrc2, COMPUTE_PGM_RSRC2_GFX120_ENABLE_DYNAMIC_VGPR);
  else if (hardware.generation >= 10 && waveSize == 64)
    descriptor.sharedVgprs = field(rsrc3, COMPUTE_PGM_RSRC3_GFX10_GFX11_SHARED_VGPR_COUNT) * 8;
  descriptor.ldsBytes = raw.group_segment_fixed_size;
  descriptor.scratchBytes = raw.private_segment_fixed_size;
  descriptor.kernargBytes = raw.kernarg_size;
  descriptor.cuMode =
      hardware.workgroupProcessors && !flag(rsrc1, COMPUTE_PGM_RSRC1_GFX10_PLUS_WGP_MODE);
  descriptor.inputs = launchInputs(raw, hardware);
  return descriptor;
}

void read(const kernel_descriptor_t& raw, Kernel& kernel) {
  kernel.waveSize = encodedWaveSizeOf(raw, kernel.processor());
  kernel.descriptor = decode(raw, kernel.processor(), kernel.waveSize);
}

/// The start of `amd_kernel_code_t` (llvm/lib/Target/AMDGPU/AMDKernelCodeT.h).
struct KernelHeader {
  std::uint32_t versionMajor;
  std::uint32_t versionMinor;
  std::uint16_t machineKind;
  std::array<std::uint16_t, 3> machineVersion;
  std::uint64_t entryOffset;
  std::array<std::uint64_t, 3> prefetch;
  std::uint32_t rsrc1;
  std::uint32_t rsrc2;
  std::uint32_t properties;
  std::uint32_t scratchBytes;
  std::uint32_t ldsBytes;
  std::uint32_t gdsBytes;
  std::uint64_t kernargBytes;
  std::uint32_t barriers;
  std::uint16_t sgprs;
  std::uint16_t vgprs;
};

constexpr size_t kKernelHeaderSize = 256;

KernelHeader headerAt(Bytes bytes) {
  KernelHeader header{};
  std::memcpy(&header, slice(bytes, 0, kKernelHeaderSize, "the kernel's header").data(),
              sizeof header);
  return header;
}

} // namespace

void readKernelDescriptor(Bytes bytes, Kernel& kernel) {
  kernel_descriptor_t raw{};
  static_assert(sizeof raw == kDescriptorSize);
  std::memcpy(&raw, slice(bytes, 0, sizeof raw, "the kernel descriptor").data(), sizeof raw);
  read(raw, kernel);
  kernel.descriptor->inputs.listsUserSgprs = true;
  kernel.descriptor->dynamicStack =
      flag(raw.kernel_code_properties, KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK);
}

bool isKernelHeader(Bytes bytes) {
  return bytes.size() >= kKernelHeaderSize && headerAt(bytes).versionMajor == 1 &&
         headerAt(bytes).entryOffset == kKernelHeaderSize;
}

std::optional<Target> targetOfKernelHeader(Bytes bytes) {
  const auto [major, minor, stepping] = headerAt(bytes).machineVersion;
  return targetOfIsaVersion(major, minor, stepping);
}

std::uint64_t readKernelHeader(Bytes bytes, Kernel& kernel) {
  const KernelHeader header = headerAt(bytes);
  kernel_descriptor_t raw{};
  raw.group_segment_fixed_size = header.ldsBytes;
  raw.private_segment_fixed_size = header.scratchBytes;
  raw.kernarg_size = static_cast<std::uint32_t>(header.kernargBytes);
  raw.compute_pgm_rsrc1 = header.rsrc1;
  raw.compute_pgm_rsrc2 = header.rsrc2;
  // The low property bits mean the same in a header as in a descriptor.
  raw.kernel_code_properties = static_cast<std::uint16_t>(header.properties);
  read(raw, kernel);

  kernel.descriptor->dynamicStack = flag(header.properties, 1 << 20); // IS_DYNAMIC_CALLSTACK

  Metadata& metadata = kernel.metadata;
  metadata.vgprsKey = "workitem_vgpr_count";
  metadata.sgprsKey = "wavefront_sgpr_count";
  if (header.vgprs != 0)
    metadata.vgprs = header.vgprs;
  if (header.sgprs != 0)
    metadata.sgprs = header.sgprs;
  return header.entryOffset;
}

void readProgramRegisters(std::uint32_t rsrc1, std::uint32_t rsrc2, Kernel& kernel) {
  kernel_descriptor_t raw{};
  raw.group_segment_fixed_size =
      field(rsrc2, COMPUTE_PGM_RSRC2_GRANULATED_LDS_SIZE) * kernel.processor().ldsEncodingGranule;
  raw.compute_pgm_rsrc1 = rsrc1;
  raw.compute_pgm_rsrc2 = rsrc2;
  if (kernel.waveSize == 32)
    raw.kernel_code_properties = KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32;
  read(raw, kernel);
}

void describeAtUnstatedWaveSize(Kernel& kernel, unsigned requested, unsigned likely,
                                llvm::function_ref<void(Kernel&)> describe) {
  const Processor& processor = kernel.processor();
  const bool isRequested = processor.supportsWaveSize(requested);
  const unsigned size = isRequested ? requested : likely;
  kernel.waveSize = processor.supportsWaveSize(size) ? size : processor.defaultWaveSize();
  kernel.isWaveSizeGuessed = !isRequested && processor.supportsWaveSize(kernel.otherWaveSize());
  if (kernel.isWaveSizeGuessed) {
    Kernel other = kernel;
    other.waveSize = kernel.otherWaveSize();
    describe(other);
    kernel.descriptorAtOtherWaveSize = other.descriptor;
  }
  describe(kernel);
}

void describeByCounts(RegisterCounts counts, Kernel& kernel) {
  const Processor& processor = kernel.processor();
  constexpr unsigned kMostSgprs = 128; // The descriptor's four-bit field can encode no more.
  Descriptor& descriptor = kernel.descriptor.emplace();
  descriptor.vgprs = encodedVgprs(processor, kernel.waveSize,
                                  std::min(counts.vgprs, processor.maxVectorRegisters()));
  descriptor.sgprs = encodedSgprs(processor, std::min(counts.sgprs, kMostSgprs));
  descriptor.inputs.isKnown = false;
}

} // namespace gcnregs::input
