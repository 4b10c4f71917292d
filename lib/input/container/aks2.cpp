// Reads the kernel images of AOTriton, which holds PyTorch's attention kernels (ROCm/aotriton,
// python/aks2.py). A header of 16 bytes is followed by one xz stream. The stream starts with a
// directory, which gives each image's name, its place, and the LDS and work-items of its launch.
// The code objects follow in a row.

#include "input/bytes.h"
#include "input/container/container.h"

#include <array>
#include <utility>

namespace gcnregs::input {

void openAks2(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor) {
  constexpr std::string_view kWhat = "the aks2 file's directory";
  constexpr std::uint64_t kHeaderSize = 16;
  const auto count = numberAt<std::uint32_t>(bytes, 8, kWhat);
  const auto directorySize = numberAt<std::uint32_t>(bytes, 12, kWhat);
  expandStream(bytes.subspan(kHeaderSize), budget, [&](Bytes contents) {
    const Bytes directory = slice(contents, 0, directorySize, kWhat);
    const Bytes images = contents.subspan(directorySize);
    std::uint64_t at = 0;
    auto next = [&] {
      return numberAt<std::uint32_t>(directory, std::exchange(at, at + 4), kWhat);
    };
    std::uint64_t listedBytes = 0;
    for (std::uint32_t left = count; left > 0; --left) {
      const auto [ldsBytes, workItems, offset, size, nameSize] =
          std::array{next(), next(), next(), next(), next()};
      const std::string name =
          asText(slice(directory, std::exchange(at, at + nameSize), nameSize, kWhat))
              .rtrim('\0')
              .str();
      listedBytes += size;
      if (listedBytes > images.size())
        throw Error("the aks2 file is damaged: its directory lists more than it holds");
      // An image is empty if Triton failed to compile that variant, and has no launch if it was
      // packed without its JSON file.
      if (size != 0)
        visitor.launchedMember(name, slice(images, offset, size, "an image of the aks2 file"),
                               workItems == 0 ? Launch() : Launch{ldsBytes, {workItems}});
    }
    if (at != directory.size() || listedBytes != images.size())
      throw Error("the aks2 file is damaged: its directory leaves code objects out");
  });
}

} // namespace gcnregs::input
