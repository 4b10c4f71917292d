// Turns a device, an architecture or a set of limits into a `Record`. The keys that are defined
// here are those of the JSON output and of `--field`.

#include "output/device/devices.h"

#include "device/support.h"
#include "gcnregs/device/feature.h"
#include "support/format.h"

namespace gcnregs::output {
namespace {

Value ifItApplies(unsigned value) { return value == 0 ? Value() : value; }

Value unlessEmpty(std::string_view text) { return text.empty() ? Value() : std::string(text); }

Record hardwareOf(const Processor& processor) {
  std::vector<unsigned> waveSizes{32, 64};
  std::erase_if(waveSizes, [&](unsigned size) { return !processor.supportsWaveSize(size); });
  const std::vector<std::string_view> aliases = split(processor.aliases, ',');
  std::vector<std::string> has;
  for (const Feature& feature : features())
    if (feature.isIn(processor))
      has.emplace_back(feature.name);
  return {
      {"name", std::string(processor.name)},
      {"family", std::string(nameOf(processor.family()))},
      {"aliases", std::vector<std::string>(aliases.begin(), aliases.end())},
      {"elf_mach", formatted("{:#x}", processor.elfMach)},
      {"wave_sizes", waveSizes},
      {"default_wave_size", processor.defaultWaveSize()},
      {"xnack", processor.xnack != Support::No},
      {"sramecc", processor.sramecc != Support::No},
      {"addressable_sgprs", processor.addressableSgprs},
      {"total_sgprs", ifItApplies(processor.totalSgprs)},
      {"sgpr_alloc_granule", ifItApplies(processor.sgprAllocationGranule)},
      {"addressable_vgprs", processor.addressableVgprs},
      {"agprs", processor.agprs},
      {"unified_register_file", processor.unifiedRegisterFile},
      {"total_vgprs_wave64", ifItApplies(processor.wave64.total)},
      {"total_vgprs_wave32", ifItApplies(processor.wave32.total)},
      {"vgpr_alloc_granule_wave64", ifItApplies(processor.wave64.allocationGranule)},
      {"vgpr_alloc_granule_wave32", ifItApplies(processor.wave32.allocationGranule)},
      {"vgpr_encoding_granule_wave64", ifItApplies(processor.wave64.encodingGranule)},
      {"vgpr_encoding_granule_wave32", ifItApplies(processor.wave32.encodingGranule)},
      {"max_waves_per_simd", processor.maxWavesPerSimd},
      {"max_workgroup_size", processor.maxWorkgroupSize},
      {"max_lds_per_workgroup", processor.maxLdsPerWorkgroup},
      {"architected_flat_scratch", processor.architectedFlatScratch},
      {"packed_workitem_id", processor.packedWorkitemId},
      {"sgpr_init_bug", processor.sgprInitBug},
      {"max_user_sgprs", processor.maxUserSgprs},
      {"kernarg_preload", processor.kernargPreload},
      {"aligned_vgpr_tuples", processor.alignedVgprTuples},
      {"generic_target", unlessEmpty(processor.genericTarget)},
      {"lds_pool_bytes", processor.ldsPoolBytes},
      {"lds_encoding_granule", processor.ldsEncodingGranule},
      {"lds_alloc_granule", processor.ldsAllocationGranule},
      {"workgroup_id_in_ttmp", processor.workgroupIdInTtmp},
      {"user_sgpr_init16_bug", processor.userSgprInit16Bug},
      {"other_names", otherNamesOf(processor)},
      {"features", has},
      {"quirks", quirksOf(processor)},
      {"llvm_version", processor.llvmVersion},
  };
}

Record joined(Record first, const Record& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

} // namespace

Record recordOf(const Device& device, double gpuCount) {
  const Product* product = device.product;
  return joined({{"processor", std::string(device.target.processor->name)},
                 {"device", std::string(device.name)},
                 {"architecture", std::string(nameOf(device.architecture()))},
                 {"target", device.target.id()},
                 {"product", product != nullptr ? unlessEmpty(product->name) : Value()},
                 {"gpu_model", product != nullptr ? unlessEmpty(product->gpuModel) : Value()},
                 {"gpu_count", gpuCount < 1 ? Value(gpuCount) : static_cast<unsigned>(gpuCount)}},
                hardwareOf(*device.target.processor));
}

Record recordOf(Architecture architecture) {
  const std::vector<const Processor*> members = processorsOf(architecture);
  std::vector<std::string> names;
  Record shared = hardwareOf(*members.front());
  for (const Processor* member : members) {
    names.emplace_back(member->name);
    const Record own = hardwareOf(*member);
    for (size_t index = 0; index < own.size(); ++index)
      if (own[index].value != shared[index].value)
        shared[index].value = {};
  }
  return joined({{"processor", {}},
                 {"device", {}},
                 {"architecture", std::string(nameOf(architecture))},
                 {"target", {}},
                 {"product", {}},
                 {"gpu_model", {}},
                 {"gpu_count", {}},
                 {"members", names}},
                shared);
}

Record recordOf(const Limits& limits) {
  return {{"max_sgprs", limits.maxSgprs},
          {"max_vgprs", limits.maxVgprs},
          {"extra_sgprs", limits.extraSgprs},
          {"extra_vgprs", limits.extraVgprs},
          {"addressable_sgprs", limits.addressableSgprs}};
}

} // namespace gcnregs::output
