// Finds where each kernel and key stands in an `.amdgpu_metadata` block, so that findings can point
// at them. The block is parsed with LLVM's YAML parser, and the first syntax error or missing
// required key is recorded as the fault.

#include "input/assembly/metadata_text.h"

#include "support/format.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <array>

namespace gcnregs::input {
namespace {

namespace yaml = llvm::yaml;

/// What llvm/lib/BinaryFormat/AMDGPUMetadataVerifier.cpp requires of a kernel.
constexpr std::array kRequiredKeys{".name",
                                   ".symbol",
                                   ".kernarg_segment_size",
                                   ".group_segment_fixed_size",
                                   ".private_segment_fixed_size",
                                   ".kernarg_segment_align",
                                   ".wavefront_size",
                                   ".sgpr_count",
                                   ".vgpr_count",
                                   ".max_flat_workgroup_size"};

/// The block as the assembler hands it to the YAML parser, but with all offsets kept: the
/// directive and assembly comments become spaces.
std::string yamlOf(llvm::StringRef text) {
  std::string yaml = text.split(".end_amdgpu_metadata").first.str();
  auto blank = [&](size_t from, size_t to) {
    for (to = std::min(to, yaml.size()); from < to; ++from)
      if (yaml[from] != '\n')
        yaml[from] = ' ';
  };
  blank(0, yaml.find('\n'));
  for (size_t at = 0; at < yaml.size(); ++at) {
    const llvm::StringRef rest = llvm::StringRef(yaml).substr(at);
    if (rest.starts_with("\""))
      at = std::min(yaml.find_first_of("\"\n", at + 1), yaml.size());
    else if (rest.starts_with(";") || rest.starts_with("//"))
      blank(at, yaml.find('\n', at));
    else if (rest.starts_with("/*"))
      blank(at, std::min(yaml.find("*/", at), yaml.size()) + 2);
  }
  return yaml;
}

std::string scalarOf(yaml::Node* node) {
  llvm::SmallString<64> storage;
  auto* scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node);
  return scalar != nullptr ? scalar->getValue(storage).str() : "";
}

MetadataText::Entry readEntry(yaml::MappingNode& kernel, const char* start) {
  MetadataText::Entry entry;
  for (yaml::KeyValueNode& pair : kernel) {
    const std::string key = scalarOf(pair.getKey());
    if (key.empty())
      continue;
    const auto offset =
        static_cast<unsigned>(pair.getKey()->getSourceRange().Start.getPointer() - start);
    if (entry.keys.empty())
      entry.offset = offset;
    entry.keys[key] = offset;
    if (key == ".name")
      entry.name = scalarOf(pair.getValue());
    else if (key == ".symbol")
      entry.symbol = scalarOf(pair.getValue());
  }
  return entry;
}

std::vector<MetadataText::Entry> readKernels(yaml::Node* root, const char* start) {
  std::vector<MetadataText::Entry> entries;
  auto* top = llvm::dyn_cast_or_null<yaml::MappingNode>(root);
  if (top == nullptr)
    return entries;
  for (yaml::KeyValueNode& pair : *top) {
    if (scalarOf(pair.getKey()) != "amdhsa.kernels")
      continue;
    if (auto* kernels = llvm::dyn_cast_or_null<yaml::SequenceNode>(pair.getValue()))
      for (yaml::Node& node : *kernels)
        if (auto* kernel = llvm::dyn_cast<yaml::MappingNode>(&node))
          entries.push_back(readEntry(*kernel, start));
  }
  return entries;
}

} // namespace

MetadataText MetadataText::parse(llvm::StringRef text) {
  const std::string yaml = yamlOf(text);
  struct State {
    const char* start;
    MetadataText result;
  } state{yaml.data(), {}};

  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* context) {
        auto& [start, result] = *static_cast<State*>(context);
        if (!result.fault && diagnostic.getLoc().isValid())
          result.fault = {static_cast<unsigned>(diagnostic.getLoc().getPointer() - start),
                          "the YAML is malformed here: " + diagnostic.getMessage().str()};
      },
      &state);
  yaml::Stream stream(yaml, sources, /*ShowColors=*/false);
  MetadataText& result = state.result;
  result.kernels = readKernels(stream.begin()->getRoot(), yaml.data());

  for (const Entry& entry : result.kernels)
    for (const char* key : kRequiredKeys)
      if (!result.fault && !entry.keys.contains(key))
        result.fault = {entry.offset, formatted("this kernel lacks the key {}", key)};
  return std::move(result);
}

} // namespace gcnregs::input
