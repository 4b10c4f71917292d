// Reads the metadata of AMD's PAL driver, and describes each hardware stage as a kernel. It follows
// AMDGPUUsage, "AMDPAL", and LLVM's AMDGPUPALMetadata.cpp. Before version 3 of the metadata, a
// stage's RSRC1 register gives its allocation, and the register counts are only for information.
// From version 3 on there are no registers, and the driver encodes the counts.

#include "input/elf/pal.h"

#include "input/descriptor.h"
#include "input/metadata.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/ELF.h>

namespace gcnregs::input {
namespace {

struct StageRegisters {
  std::string_view key;
  std::uint32_t rsrc1; ///< The number of the stage's RSRC1 register. RSRC2 has the next number.
  std::uint32_t wave32Register = 0;
  unsigned wave32Bit = 0;
};

// The numbers are those of LLVM's AMDGPUMetadata.h (PALMD::Key) and SIDefines.h.
constexpr auto kStageRegisters = std::to_array<StageRegisters>({
    {".ls", 0x2d4a},
    {".hs", 0x2d0a, 0xa2d5, 21},
    {".es", 0x2cca},
    {".gs", 0x2c8a, 0xa2d5, 22},
    {".vs", 0x2c4a, 0xa2d5, 23},
    {".ps", 0x2c0a, 0xa1b6, 15},
    {".cs", 0x2e12, 0x2e00, 15},
});
constexpr std::uint32_t kLegacyScratchSizeOfLs = 0x10000044; // The other stages follow in order.

struct Stage {
  llvm::StringRef symbol;
  llvm::StringRef entryPoint;
  Metadata metadata;
  std::uint64_t ldsBytes = 0;
  std::uint64_t scratchBytes = 0;
  std::uint64_t sharedVgprs = 0;
  std::optional<std::uint64_t> wgpMode;
};

struct Pipeline {
  std::map<llvm::StringRef, Stage> stages;
  std::map<std::uint64_t, std::uint32_t> registers;
  bool hasDynamicVgprs = false;

  [[nodiscard]] std::uint32_t valueOf(std::uint64_t number) const {
    const auto found = registers.find(number);
    return found == registers.end() ? 0 : found->second;
  }
};

void readStage(MsgPack& note, Stage& stage) {
  note.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == ".entry_point_symbol")
      stage.symbol = note.text();
    else if (key.name == ".entry_point")
      stage.entryPoint = note.text();
    else if (key.name == ".threadgroup_dimensions")
      readWorkgroupShape(note, stage.metadata);
    else if (const std::optional<std::uint64_t> value = note.number(); key.name == ".vgpr_count")
      stage.metadata.vgprs = value;
    else if (key.name == ".sgpr_count")
      stage.metadata.sgprs = value;
    else if (key.name == ".wavefront_size")
      stage.metadata.waveSize = value;
    else if (key.name == ".lds_size")
      stage.ldsBytes = value.value_or(0);
    else if (key.name == ".scratch_memory_size")
      stage.scratchBytes = value.value_or(0);
    else if (key.name == ".shared_vgpr_cnt")
      stage.sharedVgprs = 8 * value.value_or(0);
    else if (key.name == ".wgp_mode")
      stage.wgpMode = value;
  });
}

void readPipeline(MsgPack& note, Pipeline& pipeline) {
  note.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == ".hardware_stages")
      note.forEachKey([&](const auto& stage) { readStage(note, pipeline.stages[stage.name]); });
    else if (key.name == ".registers")
      note.forEachKey([&](const auto& reg) {
        pipeline.registers[reg.number.value_or(0)] = note.number().value_or(0);
      });
    else if (key.name == ".compute_registers")
      note.forEachKey([&](const auto& reg) {
        pipeline.hasDynamicVgprs |= note.number() == 1U && reg.name == ".dynamic_vgpr_en";
      });
    else
      note.skip();
  });
}

/// Reads the oldest form of the metadata, a list of pairs of a register's number and its value.
void readRegisterPairs(Bytes bytes, Pipeline& pipeline) {
  constexpr std::string_view kWhat = "the PAL metadata";
  for (size_t at = 0; at < bytes.size(); at += 8)
    pipeline.registers[numberAt<std::uint32_t>(bytes, at, kWhat)] =
        numberAt<std::uint32_t>(bytes, at + 4, kWhat);
  for (const auto& [index, stage] : llvm::enumerate(kStageRegisters))
    if (pipeline.registers.contains(stage.rsrc1))
      pipeline.stages[stage.key].scratchBytes = pipeline.valueOf(kLegacyScratchSizeOfLs + index);
}

std::vector<Pipeline> readNotes(const ElfFile& file) {
  std::vector<Pipeline> pipelines(1);
  for (const auto& [owner, type, bytes] : file.notes) {
    if (owner == "AMD" && type == llvm::ELF::NT_AMD_PAL_METADATA)
      readRegisterPairs(bytes, pipelines.front());
    if (owner != "AMDGPU" || type != llvm::ELF::NT_AMDGPU_METADATA)
      continue;
    MsgPack note(bytes, "the PAL metadata");
    note.forEachKey([&](const MsgPack::Key& key) {
      if (size_t index = 0; key.name == "amdpal.pipelines")
        note.forEachItem([&] {
          readPipeline(note, index++ == 0 ? pipelines.front() : pipelines.emplace_back());
        });
      else
        note.skip();
    });
  }
  return pipelines;
}

/// Returns the name of a stage's symbol. If the metadata names none, the result is the file's only
/// function, or else PAL's default name for the stage.
std::string symbolOf(const Stage& stage, std::string_view key, const ElfFile& file) {
  if (!stage.symbol.empty() || !stage.entryPoint.empty())
    return (stage.symbol.empty() ? stage.entryPoint : stage.symbol).str();
  auto functions = llvm::make_filter_range(
      file.symbols, [](const auto& symbol) { return symbol.type == llvm::ELF::STT_FUNC; });
  return llvm::hasSingleElement(functions) ? functions.begin()->name.str()
                                           : formatted("_amdgpu_{}_main", key.substr(1));
}

unsigned narrowed(std::uint64_t value) { return std::min<std::uint64_t>(value, ~0U); }

void describeStage(const Stage& stage, const StageRegisters& numbers, const Pipeline& pipeline,
                   Kernel& kernel) {
  const bool isCompute = numbers.key == ".cs";
  const bool hasRegisters = pipeline.registers.contains(numbers.rsrc1);
  kernel.metadata = stage.metadata;

  // Only the register counts have the same bits in the RSRC1 of every stage, so the other bits are
  // read only for a compute shader.
  constexpr std::uint32_t kCountFields = 0x3ff;
  if (const std::uint32_t rsrc1 = pipeline.valueOf(numbers.rsrc1); hasRegisters)
    readProgramRegisters(isCompute ? rsrc1 : rsrc1 & kCountFields,
                         isCompute ? pipeline.valueOf(numbers.rsrc1 + 1) : 0, kernel);
  else if (stage.metadata.vgprs)
    describeByCounts(
        {narrowed(*stage.metadata.vgprs), narrowed(stage.metadata.sgprs.value_or(~0U))}, kernel);
  else
    return;
  Descriptor& descriptor = *kernel.descriptor;
  descriptor.inputs = {.isKnown = false};
  descriptor.accumOffset.reset(); // PAL has no field for this offset.
  descriptor.isGraphics = !isCompute;
  descriptor.ldsBytes = std::max(descriptor.ldsBytes, narrowed(stage.ldsBytes));
  descriptor.scratchBytes = narrowed(stage.scratchBytes);
  descriptor.sharedVgprs =
      std::min(narrowed(stage.sharedVgprs), kernel.processor().addressableVgprs);
  descriptor.dynamicVgprs |= isCompute && pipeline.hasDynamicVgprs;
  descriptor.cuMode = isCompute && (stage.wgpMode ? stage.wgpMode == 0U : descriptor.cuMode);
}

/// The wave size that a stage states, in its own metadata or in a register of the pipeline. It is 0
/// if there is none.
unsigned statedWaveSize(const Stage& stage, const StageRegisters& numbers,
                        const Pipeline& pipeline) {
  if (stage.metadata.waveSize)
    return narrowed(*stage.metadata.waveSize);
  if (!pipeline.registers.contains(numbers.wave32Register))
    return 0;
  return (pipeline.valueOf(numbers.wave32Register) >> numbers.wave32Bit & 1) != 0 ? 32 : 64;
}

} // namespace

std::vector<PalStage> findPalStages(const ElfFile& file, const Target& target, unsigned waveSize) {
  std::vector<PalStage> found;
  for (const Pipeline& pipeline : readNotes(file)) {
    for (const StageRegisters& numbers : kStageRegisters) {
      const auto stage = pipeline.stages.find(numbers.key);
      if (stage == pipeline.stages.end())
        continue;
      Kernel kernel;
      kernel.name = symbolOf(stage->second, numbers.key, file);
      kernel.target = target;
      const unsigned stated = statedWaveSize(stage->second, numbers, pipeline);
      // LLVM sets the register only for a shader with waves of 32 lanes, and never for a kernel.
      const unsigned likely =
          pipeline.registers.contains(numbers.rsrc1) ? 64 : target.processor->defaultWaveSize();
      describeAtUnstatedWaveSize(kernel, stated != 0 ? stated : waveSize, likely, [&](Kernel& own) {
        describeStage(stage->second, numbers, pipeline, own);
      });
      found.push_back({numbers.key, std::move(kernel)});
    }
  }
  return found;
}

unsigned findPalSetting(llvm::StringRef block, std::string_view stageKey, Field field) {
  block = block.split(".end_amdgpu_pal_metadata").first;
  const std::uint32_t rsrc1 =
      std::ranges::find(kStageRegisters, stageKey, &StageRegisters::key)->rsrc1;
  const size_t stage = block.find(formatted("{}:", stageKey));
  const bool isAllocation = field == Field::Vgprs || field == Field::Sgprs;
  llvm::StringRef key = field == Field::LdsBytes ? ".lds_size" : metadataKeyOf(field);
  if (isAllocation)
    key = field == Field::Vgprs ? ".vgpr_count" : ".sgpr_count";
  for (const size_t at :
       {isAllocation ? block.find(formatted("{:#x}", rsrc1)) : std::string_view::npos,
        block.find(key, stage), stage})
    if (at != std::string_view::npos)
      return at;
  return 0;
}

} // namespace gcnregs::input
