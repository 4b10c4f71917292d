// Reads the configuration directives of a CLRX kernel, and computes the descriptor that clrxasm
// would write for them. It follows the pages ClrxAsmAmd, ClrxAsmAmdCl2, ClrxAsmGallium and
// ClrxAsmRocm of CLRX's manual, checked against what clrxasm 0.1.9 writes.

#include "input/clrx/config.h"

#include "gcnregs/error.h"
#include "input/descriptor.h"
#include "input/opencl/opencl.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <bit>

namespace gcnregs::input::clrx {
namespace {

constexpr llvm::StringRef kSwitches =
    ".config .hsaconfig .fkernel .tgsize .useargs .usesetup .useenqueue .usegeneric "
    ".default_hsa_features .use_dispatch_id "
    ".use_dispatch_ptr .use_dynamic_call_stack .use_flat_scratch_init .use_kernarg_segment_ptr "
    ".use_private_segment_buffer "
    ".use_private_segment_size .use_queue_ptr .use_xnack_enabled .use_wave32";
constexpr llvm::StringRef kNumbers =
    ".vgprsnum .sgprsnum .pgmrsrc1 .pgmrsrc2 .userdatanum .localsize .hwlocal .scratchbuffer "
    ".shared_vgprs .kernarg_segment_size "
    ".kernel_code_entry_offset .workgroup_group_segment_size .group_segment_fixed_size "
    ".workitem_private_segment_size "
    ".private_segment_fixed_size .wavefront_sgpr_count .workitem_vgpr_count .md_sgprsnum "
    ".md_vgprsnum .md_wavefront_size "
    ".md_group_segment_fixed_size .md_private_segment_fixed_size .md_kernarg_segment_size "
    ".max_flat_work_group_size .spilledsgprs .spilledvgprs";
/// These directives are accepted and ignored, because they affect no register and no limit.
constexpr llvm::StringRef kOthers =
    ".arg .args .setupargs .call_convention .cbid .codeversion .condout "
    ".debug_private_segment_buffer_sgpr "
    ".debug_wavefront_private_segment_offset_sgpr .debugmode .dx10clamp .earlyexit .exceptions "
    ".fixed_work_group_size .floatmode "
    ".gds_segment_size .gdssize .group_segment_align .hwregion .ieeemode .kernarg_segment_align "
    ".kernel_code_prefetch_offset "
    ".kernel_code_prefetch_size .machine .max_scratch_backing_memory .md_kernarg_segment_align "
    ".md_language .md_symname .pgmrsrc3 "
    ".printfid .priority .private_elem_size .private_segment_align .privateid .privmode "
    ".reserved_sgprs .reserved_vgprs "
    ".runtime_handle .runtime_loader_kernel_symbol .sampler .uavid .uavprivate .use_debug_enabled "
    ".use_grid_workgroup_count "
    ".use_ordered_append_gds .use_ptr64 .useconstdata .useprintf .vectypehint .wavefront_size "
    ".work_group_size_hint .workgroup_fbarrier_count";

constexpr std::int64_t kRsrc1Key = 0xb848;
constexpr std::int64_t kRsrc2Key = 0xb84c;
constexpr std::int64_t kScratchKey = 0xb860;
/// The bits of RSRC2 that enable the workgroup ids and the work-item ids.
constexpr std::uint32_t kDimensionBits = 0x1b80;

unsigned takeAxes(Cursor& cursor) {
  unsigned mask = 0;
  for (const char axis : cursor.takeWord().lower()) {
    if (axis < 'x')
      throw Error(".dims takes the letters x, y and z");
    mask |= 1U << (axis - 'x');
  }
  return mask;
}

/// Reads the operands of `.dims`, and returns them as bits of RSRC2.
std::int64_t takeDimensions(Cursor& cursor) {
  const unsigned groups = takeAxes(cursor);
  const unsigned items = cursor.take(",") ? takeAxes(cursor) : groups;
  return (groups << 7) | ((std::bit_width(items | 1) - 1) << 11);
}

std::int64_t takeCount(Cursor& cursor, Symbols& symbols) {
  const std::int64_t value = symbols.takeNumber(cursor);
  if (!std::in_range<std::uint32_t>(value) && !std::in_range<std::int32_t>(value))
    throw Error("the value is out of range");
  return static_cast<std::uint32_t>(value);
}

std::int64_t takeProduct(Cursor& cursor, Symbols& symbols) {
  std::uint32_t product = 1;
  do
    if (!cursor.atEnd() && !cursor.rest().starts_with(","))
      product = llvm::SaturatingMultiply<std::uint32_t>(product, takeCount(cursor, symbols));
  while (cursor.take(","));
  return product;
}

/// Reads the operands "CLASS, SLOT, FIRST, COUNT" of `.userdata`, and returns FIRST + COUNT, the
/// number of the first SGPR after the entry.
std::int64_t takeUserData(Cursor& cursor, Symbols& symbols) {
  cursor.expectName();
  std::array<std::int64_t, 3> numbers{};
  for (std::int64_t& number : numbers) {
    cursor.expect(",");
    number = takeCount(cursor, symbols);
  }
  return numbers[1] + numbers[2];
}

class Describer {
public:
  Describer(const KernelConfig& config, const Platform& platform, bool hasHeader, Kernel& kernel)
      : config(config), format(platform.format), hasHeader(hasHeader), kernel(kernel),
        processor(kernel.processor()),
        isClassic(format == BinaryFormat::Amd ||
                  (format == BinaryFormat::Amdcl2 && !has(".hsaconfig"))),
        includesExtras(!isClassic || platform.policy >= 200) {}

  void describe() {
    if (has(".use_wave32") && processor.supportsWaveSize(32))
      kernel.waveSize = 32;
    if (has(".use_xnack_enabled") && processor.xnack == Support::Selectable)
      kernel.target.xnack = Setting::On;
    LaunchInputs inputs = namedInputs();
    const std::uint32_t rsrc2 = rsrc2Of(inputs);
    kernel.declared = declaredCounts(inputs, rsrc2);
    encodeCounts(rsrc2);

    Descriptor& descriptor = *kernel.descriptor;
    for (const auto flag :
         {&LaunchInputs::privateSegmentBuffer, &LaunchInputs::dispatchPointer,
          &LaunchInputs::queuePointer, &LaunchInputs::kernargPointer, &LaunchInputs::dispatchId,
          &LaunchInputs::flatScratchInit, &LaunchInputs::privateSegmentSize})
      descriptor.inputs.*flag = inputs.*flag;
    descriptor.ldsBytes = valueOf(Field::LdsBytes).value_or(descriptor.ldsBytes);
    descriptor.scratchBytes = valueOf(Field::ScratchBytes).value_or(0);
    descriptor.kernargBytes = valueOf(Field::KernargBytes).value_or(0);
    descriptor.dynamicStack = has(".use_dynamic_call_stack");
    descriptor.sharedVgprs = kernel.waveSize == 64 ? get(".shared_vgprs") : 0;
    describeMetadata();
  }

private:
  [[nodiscard]] bool has(llvm::StringRef directive) const {
    return config.find(directive) != nullptr;
  }
  [[nodiscard]] unsigned get(llvm::StringRef directive) const {
    return has(directive) ? config.find(directive)->value : 0;
  }
  [[nodiscard]] std::optional<unsigned> valueOf(Field field) const {
    const KernelConfig::Setting* setting = config.settingOf(field);
    return setting != nullptr ? std::optional<unsigned>(setting->value) : std::nullopt;
  }

  [[nodiscard]] LaunchInputs namedInputs() const {
    LaunchInputs inputs;
    if (format == BinaryFormat::Amdcl2 && isClassic) {
      // According to the page AmdCl2Abi, each of these inputs implies the ones after it.
      inputs.queuePointer = has(".usegeneric");
      inputs.flatScratchInit = inputs.queuePointer || has(".useenqueue");
      inputs.dispatchPointer = inputs.flatScratchInit || has(".usesetup");
      inputs.kernargPointer = inputs.dispatchPointer || has(".useargs");
      inputs.privateSegmentBuffer = true;
      inputs.flatScratchInit |= processor.generation >= 9;
      return inputs;
    }
    const bool hasDefaults = has(".default_hsa_features");
    inputs.privateSegmentBuffer = hasDefaults || has(".use_private_segment_buffer");
    inputs.dispatchPointer =
        (hasDefaults && format != BinaryFormat::Amdcl2) || has(".use_dispatch_ptr");
    inputs.queuePointer = has(".use_queue_ptr");
    inputs.kernargPointer = hasDefaults || has(".use_kernarg_segment_ptr");
    inputs.dispatchId = has(".use_dispatch_id");
    inputs.flatScratchInit = has(".use_flat_scratch_init");
    inputs.privateSegmentSize = has(".use_private_segment_size");
    return inputs;
  }

  [[nodiscard]] unsigned userSgprsOf(const LaunchInputs& inputs) const {
    if (format == BinaryFormat::Amd)
      return std::max(get(".userdata"), 2U);
    if (has(".userdatanum") && !isClassic)
      return get(".userdatanum");
    unsigned count = (inputs.privateSegmentBuffer ? 4 : 0) + (inputs.privateSegmentSize ? 1 : 0);
    for (const bool isPair : {inputs.dispatchPointer, inputs.queuePointer, inputs.kernargPointer,
                              inputs.dispatchId, inputs.flatScratchInit})
      count += isPair ? 2 : 0;
    return format == BinaryFormat::Gallium && !hasHeader ? 4 : count;
  }

  [[nodiscard]] std::uint32_t rsrc2Of(const LaunchInputs& inputs) const {
    const std::uint32_t given = get(".pgmrsrc2");
    const std::uint32_t keptDimensions =
        isClassic || format == BinaryFormat::Gallium ? kDimensionBits : 0;
    std::uint32_t dimensions = has(".dims") ? get(".dims") : given & keptDimensions;
    if (has(".useenqueue") && has(".dims")) // Such a kernel gets all three work-item ids.
      dimensions = (dimensions & 0x380) | (2 << 11);
    return (given & 0xffffe440) | dimensions | ((userSgprsOf(inputs) & 0x1f) << 1) |
           (has(".tgsize") ? 0x400 : 0) | (get(".scratchbuffer") != 0 ? 1 : 0);
  }

  /// Returns the kernel's register counts. If the source states no count, clrxasm counts up to the
  /// highest register that the launch or the code writes.
  [[nodiscard]] Declared declaredCounts(const LaunchInputs& inputs, std::uint32_t rsrc2) const {
    Declared declared;
    declared.reserved = {
        true, isClassic ? has(".useenqueue") || has(".usegeneric") : inputs.flatScratchInit,
        has(".use_xnack_enabled")};
    declared.countsVgprs = !has(".vgprsnum");
    declared.countsSgprs = !has(".sgprsnum");
    declared.includedSgprs = includesExtras && processor.allocatesSgprs()
                                 ? occupiedSgprs(processor, declared.reserved)
                                 : 0;
    const unsigned atLaunch = userSgprsOf(inputs) + std::popcount(rsrc2 & 0x781);
    declared.vgprs = declared.countsVgprs
                         ? std::max<unsigned>(config.written.vgprs, ((rsrc2 >> 11) & 3) + 1)
                         : get(".vgprsnum");
    declared.includedSgprs =
        std::min(declared.includedSgprs, declared.countsSgprs ? ~0U : get(".sgprsnum"));
    declared.sgprs = declared.countsSgprs ? std::max<unsigned>(config.written.sgprs, atLaunch)
                                          : get(".sgprsnum") - declared.includedSgprs;
    return declared;
  }

  void encodeCounts(std::uint32_t rsrc2) {
    Declared& declared = *kernel.declared;
    // From gfx10 on clrxasm counts VGPRs in eights, even where the hardware reads fours.
    auto field = [](std::int64_t count, unsigned granule) {
      return static_cast<std::uint32_t>((std::max<std::int64_t>(count, 1) - 1) / granule);
    };
    const unsigned extras =
        includesExtras ? declared.includedSgprs : occupiedSgprs(processor, declared.reserved);
    const std::uint32_t counts =
        (field(declared.vgprs, processor.generation >= 10 ? 8 : 4) & 0x3f) |
        ((field(declared.sgprs + extras, kSgprEncodingGranule) & 0xf) << 6);
    readProgramRegisters(counts, rsrc2, kernel);
    if (has(".pgmrsrc1")) {
      kernel.beforeRsrc1 = {kernel.descriptor->vgprs, kernel.descriptor->sgprs};
      readProgramRegisters(counts | get(".pgmrsrc1"), rsrc2, kernel);
    }
    // clrxasm accepts a few more SGPRs than an instruction can name. The surplus is harmless, so
    // the count is capped rather than reported.
    if (declared.sgprs <= kMostSgprs)
      declared.sgprs = std::min<std::int64_t>(declared.sgprs, processor.addressableSgprs);
  }

  void describeMetadata() const {
    Metadata& metadata = kernel.metadata;
    const bool isInNote = has(".md_vgprsnum") || has(".md_sgprsnum");
    metadata.vgprsKey = isInNote ? ".md_vgprsnum" : ".workitem_vgpr_count";
    metadata.sgprsKey = isInNote ? ".md_sgprsnum" : ".wavefront_sgpr_count";
    for (const auto& [member, field] :
         {std::pair{&Metadata::vgprs, Field::MetadataVgprs},
          {&Metadata::sgprs, Field::MetadataSgprs},
          {&Metadata::maxWorkgroupSize, Field::MetadataMaxWorkgroupSize},
          {&Metadata::requiredWorkgroupSize, Field::MetadataRequiredWorkgroupSize},
          {&Metadata::waveSize, Field::MetadataWaveSize},
          {&Metadata::ldsBytes, Field::MetadataLdsBytes},
          {&Metadata::scratchBytes, Field::MetadataScratchBytes},
          {&Metadata::kernargBytes, Field::MetadataKernargBytes}})
      if (const std::optional<unsigned> value = valueOf(field); value > 0U) // 0 means "not stated".
        metadata.*member = value;
    if (has(".spilledvgprs") || has(".spilledsgprs")) {
      metadata.spilledVgprs = get(".spilledvgprs");
      metadata.spilledSgprs = get(".spilledsgprs");
    }
  }

  static constexpr unsigned kMostSgprs = 106;

  const KernelConfig& config;
  const BinaryFormat format;
  const bool hasHeader;
  Kernel& kernel;
  const Processor& processor;
  /// Whether the kernel uses the driver's own kind of configuration, rather than HSA's.
  const bool isClassic;
  const bool includesExtras;
};

llvm::StringRef directivesOf(Field field) {
  switch (field) {
  case Field::Descriptor: return ".config .hsaconfig";
  case Field::Vgprs: return ".vgprsnum";
  case Field::Sgprs: return ".sgprsnum";
  case Field::Rsrc1: return ".pgmrsrc1";
  case Field::UserSgprs: return ".userdatanum .userdata .usesetup .useargs";
  case Field::WorkitemIds:
  case Field::WorkgroupIdX:
  case Field::WorkgroupIdY:
  case Field::WorkgroupIdZ: return ".dims";
  case Field::WaveSize: return ".use_wave32";
  case Field::LdsBytes:
    return ".workgroup_group_segment_size .group_segment_fixed_size .localsize .hwlocal";
  case Field::ScratchBytes:
    return ".workitem_private_segment_size .private_segment_fixed_size .scratchbuffer";
  case Field::KernargBytes: return ".kernarg_segment_size";
  case Field::MetadataVgprs: return ".md_vgprsnum .workitem_vgpr_count";
  case Field::MetadataSgprs: return ".md_sgprsnum .wavefront_sgpr_count";
  case Field::MetadataWaveSize: return ".md_wavefront_size";
  case Field::MetadataLdsBytes: return ".md_group_segment_fixed_size";
  case Field::MetadataScratchBytes: return ".md_private_segment_fixed_size";
  case Field::MetadataKernargBytes: return ".md_kernarg_segment_size";
  case Field::MetadataMaxWorkgroupSize: return ".max_flat_work_group_size";
  case Field::MetadataRequiredWorkgroupSize: return ".cws";
  default: return "";
  }
}

} // namespace

bool KernelConfig::read(llvm::StringRef directive, Cursor& cursor, Symbols& symbols, Origin place) {
  // In the Gallium format, directives that start with `.hsa_` give a second copy of the settings,
  // for the kernel header. Mesa loads that copy, so `find` prefers it.
  const std::string plain =
      directive.starts_with(".hsa_") ? "." + directive.substr(5).str() : directive.str();
  Setting setting{1, place};
  if (lists(kOthers, plain))
    return true;
  if (lists(kNumbers, plain)) {
    setting.value = takeCount(cursor, symbols);
  } else if (plain == ".dims") {
    setting.value = takeDimensions(cursor);
  } else if (plain == ".cws" || plain == ".reqd_work_group_size") {
    directive = ".cws";
    setting.value = takeProduct(cursor, symbols);
  } else if (plain == ".userdata") {
    setting.value =
        std::max(takeUserData(cursor, symbols), find(plain) != nullptr ? find(plain)->value : 0);
  } else if (!lists(kSwitches, plain)) {
    return false;
  }
  cursor.expectEnd();
  if (plain != ".config" || find(plain) == nullptr)
    settings[directive.str()] = setting;
  return true;
}

const KernelConfig::Setting* KernelConfig::find(llvm::StringRef directive) const {
  for (const std::string& key : {".hsa_" + directive.substr(1).str(), directive.str()})
    if (const auto found = settings.find(key); found != settings.end())
      return &found->second;
  return nullptr;
}

const KernelConfig::Setting* KernelConfig::settingOf(Field field) const {
  for (const llvm::StringRef directive : llvm::split(directivesOf(field), ' '))
    if (const Setting* setting = find(directive))
      return setting;
  return nullptr;
}

void describeKernel(const KernelConfig& config, const Platform& platform, Bytes header,
                    Kernel& kernel) {
  auto entry = [&](std::int64_t key) {
    return config.entries.contains(key) ? static_cast<std::uint32_t>(config.entries.at(key).value)
                                        : 0;
  };
  if (config.settingOf(Field::Descriptor) != nullptr) {
    Describer(config, platform, !header.empty(), kernel).describe();
  } else if (isKernelHeader(header)) {
    readKernelHeader(header, kernel);
  } else if (config.entries.contains(kCatalystVgprs)) {
    describeCatalystKernel(entry(kCatalystVgprs), entry(kCatalystSgprs), entry(kCatalystRsrc2),
                           kernel);
    kernel.descriptor->scratchBytes = 4 * entry(kCatalystScratchDwords);
  } else if (config.entries.contains(kRsrc1Key)) {
    readProgramRegisters(entry(kRsrc1Key), entry(kRsrc2Key), kernel);
    kernel.descriptor->scratchBytes =
        ((entry(kScratchKey) >> 12) & 0x1fff) * 1024 / kernel.waveSize;
  } else if (config.find(".fkernel") == nullptr) {
    throw Error(
        "the kernel '" + config.name +
        "' has no .config, and no raw setup that is understood; disassemble with clrxdisasm -C");
  }
}

} // namespace gcnregs::input::clrx
