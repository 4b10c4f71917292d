// The keys are those of AMDGPUUsage, "Code Object V3 Metadata". The note is streamed, because
// most of it describes arguments, and a library holds megabytes of them.

#include "input/metadata.h"

#include "input/bytes.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/MsgPackReader.h>
#include <llvm/Support/AMDGPUMetadata.h>
#include <llvm/Support/MathExtras.h>

#include <array>

namespace gcnregs::input {
namespace {

using llvm::msgpack::Object;
using llvm::msgpack::Type;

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

class MetadataReader {
public:
  explicit MetadataReader(Bytes note) : reader(asText(note)) {}

  std::vector<MetadataEntry> read() {
    std::vector<MetadataEntry> entries;
    forEachKey(next(), [&](llvm::StringRef key, const Object& value) {
      if (key != "amdhsa.kernels" || value.Kind != Type::Array)
        return skip(value);
      for (size_t index = 0; index < value.Length; ++index)
        entries.push_back(readKernel());
    });
    return entries;
  }

private:
  Object next() {
    Object object;
    if (!require(reader.read(object), "the metadata note is malformed"))
      throw Error("the metadata note is cut off");
    return object;
  }

  static std::uint64_t childCount(const Object& object) {
    if (object.Kind == Type::Map)
      return 2 * std::uint64_t{object.Length};
    return object.Kind == Type::Array ? object.Length : 0;
  }

  void skip(const Object& object) {
    for (std::uint64_t left = childCount(object); left > 0; --left)
      left += childCount(next());
  }

  template <typename Visit>
  void forEachKey(const Object& map, Visit visit) {
    if (map.Kind != Type::Map)
      throw Error("the metadata note is malformed: a map is missing");
    for (size_t index = 0; index < map.Length; ++index) {
      const Object key = next();
      skip(key);
      visit(key.Kind == Type::String ? key.Raw : "", next());
    }
  }

  std::optional<std::uint64_t> number(const Object& object) {
    if (object.Kind == Type::UInt)
      return object.UInt;
    if (object.Kind == Type::Int && object.Int >= 0)
      return object.Int;
    skip(object);
    return std::nullopt;
  }

  /// A number, or the product of a list of dimensions. Zeros there mean that none is required.
  std::optional<std::uint64_t> numberOrProduct(const Object& object, Metadata& metadata) {
    if (object.Kind != Type::Array)
      return number(object);
    std::uint64_t product = 1;
    for (size_t index = 0; index < object.Length; ++index)
      product = llvm::SaturatingMultiply(
          product, metadata.requiredWorkgroupShape.emplace_back(number(next()).value_or(0)));
    return product == 0 ? std::nullopt : std::optional(product);
  }

  MetadataEntry readKernel() {
    MetadataEntry entry;
    forEachKey(next(), [&](llvm::StringRef key, const Object& value) {
      if (const auto* known = std::ranges::find(kKeys, key, &Key::name); known != kKeys.end())
        entry.values.*known->member = numberOrProduct(value, entry.values);
      else if (key == ".name" && value.Kind == Type::String)
        entry.name = value.Raw;
      else if (key == ".symbol" && value.Kind == Type::String)
        entry.symbol = value.Raw;
      else
        skip(value);
    });
    return entry;
  }

  llvm::msgpack::Reader reader;
};

} // namespace

std::vector<MetadataEntry> readMetadata(Bytes note) { return MetadataReader(note).read(); }

// AMDGPUUsage, "Code Object V2 Metadata". The counts that it repeats are the header's.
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
    metadata.spilledVgprs = entry->mCodeProps.mNumSpilledVGPRs;
    metadata.spilledSgprs = entry->mCodeProps.mNumSpilledSGPRs;
  }
  return true;
}

llvm::StringRef metadataKeyOf(Field field) {
  const auto* key = std::ranges::find(kKeys, std::optional(field), &Key::field);
  return key == kKeys.end() ? "" : key->name;
}

} // namespace gcnregs::input
