// Reads the kernel metadata of a code object. The MessagePack of v3 and later is read as a stream,
// with the keys of AMDGPUUsage, "Code Object V3 Metadata". The YAML of v2 goes through LLVM's
// parser.

#include "input/metadata.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/AMDGPUMetadata.h>
#include <llvm/Support/MathExtras.h>

#include <array>

namespace gcnregs::input {
namespace {

struct Key {
  llvm::StringRef name;
  std::optional<Field> field;
  std::optional<std::uint64_t> Metadata::* member;
};

constexpr auto kKeys = std::to_array<Key>({
    {".vgpr_count", Field::MetadataVgprs, &Metadata::vgprs},
    {".agpr_count", Field::MetadataAgprs, &Metadata::agprs},
    {".sgpr_count", Field::MetadataSgprs, &Metadata::sgprs},
    {".wavefront_size", Field::MetadataWaveSize, &Metadata::waveSize},
    {".group_segment_fixed_size", Field::MetadataLdsBytes, &Metadata::ldsBytes},
    {".private_segment_fixed_size", Field::MetadataScratchBytes, &Metadata::scratchBytes},
    {".kernarg_segment_size", Field::MetadataKernargBytes, &Metadata::kernargBytes},
    {".max_flat_workgroup_size", Field::MetadataMaxWorkgroupSize, &Metadata::maxWorkgroupSize},
    {".reqd_workgroup_size", Field::MetadataRequiredWorkgroupSize,
     &Metadata::requiredWorkgroupSize},
    {".vgpr_spill_count", std::nullopt, &Metadata::spilledVgprs},
    {".sgpr_spill_count", std::nullopt, &Metadata::spilledSgprs},
});

constexpr llvm::StringRef kArgumentsKey = ".args";

void readArgument(MsgPack& note, Metadata& metadata) {
  Argument& argument = metadata.arguments.emplace_back();
  bool isGroupSize = false;
  bool isSharedAperture = false;
  note.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == ".offset") {
      argument.offset = note.number().value_or(0);
    } else if (key.name == ".size") {
      argument.size = note.number().value_or(0);
    } else if (key.name == ".value_kind") {
      const llvm::StringRef kind = note.text();
      argument.isPointer = kind == "global_buffer";
      argument.isHidden = kind.starts_with("hidden_") && kind != "hidden_none";
      isGroupSize = kind == "hidden_group_size_x";
      isSharedAperture = kind == "hidden_shared_base";
      metadata.takesDynamicLds |=
          kind == "dynamic_shared_pointer" || kind == "hidden_dynamic_lds_size";
    } else {
      note.skip();
    }
  });
  if (isGroupSize)
    metadata.groupSizeOffset = argument.offset;
  if (isSharedAperture)
    metadata.sharedApertureOffset = argument.offset;
}

MetadataEntry readKernelEntry(MsgPack& note) {
  MetadataEntry entry;
  note.forEachKey([&](const MsgPack::Key& key) {
    const auto* known = std::ranges::find(kKeys, key.name, &Key::name);
    if (known != kKeys.end() && known->field == Field::MetadataRequiredWorkgroupSize)
      readWorkgroupShape(note, entry.values);
    else if (known != kKeys.end())
      entry.values.*known->member = note.number();
    else if (key.name == kArgumentsKey)
      note.forEachItem([&] { readArgument(note, entry.values); });
    else if (key.name == ".name")
      entry.name = note.text();
    else if (key.name == ".symbol")
      entry.symbol = note.text();
    else
      note.skip();
  });
  return entry;
}

} // namespace

// A dimension of zero means that the kernel requires no particular workgroup size.
void readWorkgroupShape(MsgPack& note, Metadata& metadata) {
  std::uint64_t product = 1;
  note.forEachItem([&] {
    product = llvm::SaturatingMultiply(
        product, metadata.requiredWorkgroupShape.emplace_back(note.number().value_or(0)));
  });
  if (product != 0 && !metadata.requiredWorkgroupShape.empty())
    metadata.requiredWorkgroupSize = product;
}

std::vector<MetadataEntry> readMetadata(Bytes bytes) {
  MsgPack note(bytes, "the metadata note");
  std::vector<MetadataEntry> entries;
  note.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == "amdhsa.kernels")
      note.forEachItem([&] { entries.push_back(readKernelEntry(note)); });
    else
      note.skip();
  });
  return entries;
}

// See AMDGPUUsage, "Code Object V2 Metadata". Its register counts are not read, because they repeat
// those of the kernel header.
bool readMetadataV2(llvm::StringRef yaml, std::span<Kernel> kernels) {
  llvm::AMDGPU::HSAMD::Metadata parsed;
  if (llvm::AMDGPU::HSAMD::fromString(yaml.rtrim('\0'), parsed))
    return false;
  llvm::StringMap<const llvm::AMDGPU::HSAMD::Kernel::Metadata*> byName;
  for (const auto& entry : parsed.mKernels)
    byName[entry.mName] = &entry;
  for (Kernel& kernel : kernels) {
    const auto* entry = byName.lookup(kernel.name);
    if (entry == nullptr)
      continue;
    Metadata& metadata = kernel.metadata;
    if (entry->mCodeProps.mMaxFlatWorkGroupSize != 0)
      metadata.maxWorkgroupSize = entry->mCodeProps.mMaxFlatWorkGroupSize;
    if (const auto& size = entry->mAttrs.mReqdWorkGroupSize; size.size() == 3 && size[0] != 0) {
      metadata.requiredWorkgroupSize = std::uint64_t{size[0]} * size[1] * size[2];
      metadata.requiredWorkgroupShape.assign(size.begin(), size.end());
    }
    metadata.takesDynamicLds = std::ranges::any_of(entry->mArgs, [](const auto& argument) {
      return argument.mValueKind == llvm::AMDGPU::HSAMD::ValueKind::DynamicSharedPointer;
    });
    metadata.spilledVgprs = entry->mCodeProps.mNumSpilledVGPRs;
    metadata.spilledSgprs = entry->mCodeProps.mNumSpilledSGPRs;
  }
  return true;
}

llvm::StringRef metadataKeyOf(Field field) {
  if (field == Field::MetadataArguments)
    return kArgumentsKey;
  const auto* key = std::ranges::find(kKeys, std::optional(field), &Key::field);
  return key == kKeys.end() ? "" : key->name;
}

} // namespace gcnregs::input
