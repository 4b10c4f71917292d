// metadata-mismatch: the metadata and the descriptor disagree on the wave size, LDS, scratch or the
// size of the arguments. The runtime reads the metadata and the hardware reads the descriptor, so
// both must be right.

#include "rules/rule.h"
#include "support/format.h"

namespace gcnregs::rules {

Diagnostics metadataMismatch(const Subject& subject) {
  const Kernel& kernel = subject.kernel;
  if (!kernel.descriptor)
    return {};
  Diagnostics diagnostics;
  auto compare = [&](const char* cause, std::string_view what,
                     std::optional<std::uint64_t> inMetadata, Field metadataField,
                     unsigned inDescriptor, Field descriptorField) {
    if (inMetadata && *inMetadata != inDescriptor)
      diagnostics.push_back(
          {metadataField,
           {cause, *inMetadata, inDescriptor},
           formatted("has {} {} in its metadata, but {} in its descriptor", *inMetadata, what,
                     inDescriptor),
           {{descriptorField,
             formatted("the descriptor gives {}; make the two agree", inDescriptor)}}});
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
  return diagnostics;
}

} // namespace gcnregs::rules
