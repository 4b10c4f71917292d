// The runtime reads the metadata and the hardware reads the descriptor, so both must be right.

#include "analysis/launch/allocation.h"
#include "rules/support/common.h"
#include "support/format.h"

namespace gcnregs::rules {

Drafts metadataMismatch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor)
    return {};
  Drafts drafts;
  auto compare = [&](const char* cause, std::string_view what,
                     std::optional<std::uint64_t> inMetadata, Field metadataField,
                     unsigned inDescriptor, Field descriptorField) {
    if (inMetadata && *inMetadata != inDescriptor)
      drafts.push_back({metadataField,
                        {cause, *inMetadata, inDescriptor},
                        formatted("has {} {} in its metadata, but {} in its descriptor",
                                  *inMetadata, what, inDescriptor),
                        {{descriptorField, formatted("the descriptor gives {}; make the two agree",
                                                     inDescriptor)}}});
  };
  const Descriptor& descriptor = *kernel.descriptor;
  const Metadata& metadata = kernel.metadata;
  compare("wave-size", "lanes per wave", metadata.waveSize, Field::MetadataWaveSize,
          kernel.waveSize, Field::WaveSize);
  compare("lds", "bytes of LDS", metadata.ldsBytes, Field::MetadataLdsBytes, descriptor.ldsBytes,
          Field::LdsBytes);
  compare("scratch", "bytes of scratch", metadata.scratchBytes, Field::MetadataScratchBytes,
          descriptor.scratchBytes, Field::ScratchBytes);
  if (descriptor.kernargBytes != 0)
    compare("kernarg-size", "bytes of arguments", metadata.kernargBytes,
            Field::MetadataKernargBytes, descriptor.kernargBytes, Field::KernargBytes);
  return drafts;
}

Drafts staleCount(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor)
    return {};
  const isa::Footprint& used = subject.analysis.used;
  Drafts drafts;
  auto compare = [&](std::string_view key, std::optional<std::uint64_t> stated, Field field,
                     unsigned needed, const std::string& what, Field descriptorField,
                     const std::string& inDescriptor) {
    if (stated && *stated < needed)
      drafts.push_back(
          measured({field,
                    {std::string(key), *stated, needed},
                    formatted("references {}, but its metadata says {}: {}; write {}", what, key,
                              *stated, needed),
                    {{descriptorField, inDescriptor}},
                    field == Field::MetadataSgprs ? Repair::RaiseScalars : Repair::RaiseVectors},
                   formatted("registers beyond {}", key), needed - *stated));
  };

  const unsigned total = analysis::vectorTotal(kernel, *kernel.descriptor, used);
  const std::string agprs = counted(used.agprs, "AGPR");
  const std::string vgprs = statedVgprs(kernel, *kernel.descriptor);
  // An overflow has the same cause, and its note names the metadata.
  if (vgprOverflow(subject).empty() && agprOverflow(subject).empty())
    compare(kernel.metadata.vgprsKey, kernel.metadata.vgprs, Field::MetadataVgprs, total,
            counted(used.vgprs, "VGPR") + (total > used.vgprs ? " and " + agprs : ""), Field::Vgprs,
            vgprs);
  compare(".agpr_count", kernel.metadata.agprs, Field::MetadataAgprs, used.agprs, agprs,
          Field::Vgprs, vgprs);
  // Some writers include the extras in .sgpr_count and some do not.
  if (kernel.processor().allocatesSgprs() && sgprOverflow(subject).empty())
    compare(kernel.metadata.sgprsKey, kernel.metadata.sgprs, Field::MetadataSgprs, used.sgprs,
            counted(used.sgprs, "SGPR"), Field::Sgprs, statedSgprs(kernel, *kernel.descriptor));
  return drafts;
}

} // namespace gcnregs::rules
