// Reads the `.kpack` files of ROCm (ROCm/rocm-systems, shared/kpack/python/rocm_kpack/kpack.py and
// compression.py). A header points to a table in MessagePack, which gives the number of the code
// object for each library and target. The objects follow one another, either uncompressed or each
// as a zstd frame.

#include "input/container/container.h"
#include "input/msgpack.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace gcnregs::input {
namespace {

struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Contents {
  llvm::StringRef scheme = "none";
  std::vector<Extent> blobs;
  Extent frames;
  /// The name of each member, and the number of its code object.
  std::vector<std::pair<std::string, std::optional<std::uint64_t>>> ordinals;
};

/// Returns the numbers under two keys of a map.
std::pair<std::optional<std::uint64_t>, std::optional<std::uint64_t>>
readNumbers(MsgPack& table, llvm::StringRef first, llvm::StringRef second) {
  std::pair<std::optional<std::uint64_t>, std::optional<std::uint64_t>> numbers;
  table.forEachKey([&](const MsgPack::Key& key) {
    if (const std::optional<std::uint64_t> value = table.number(); key.name == first)
      numbers.first = value;
    else if (key.name == second)
      numbers.second = value;
  });
  return numbers;
}

Contents readContents(Bytes bytes) {
  MsgPack table(bytes, "the kpack file's table of contents");
  Contents contents;
  table.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == "compression_scheme")
      contents.scheme = table.text();
    else if (key.name == "zstd_offset")
      contents.frames.offset = table.number().value_or(0);
    else if (key.name == "zstd_size")
      contents.frames.size = table.number().value_or(0);
    else if (key.name == "blobs")
      table.forEachItem([&] {
        const auto [offset, size] = readNumbers(table, "offset", "size");
        contents.blobs.push_back({offset.value_or(0), size.value_or(0)});
      });
    else if (key.name == "toc")
      table.forEachKey([&](const MsgPack::Key& library) {
        table.forEachKey([&](const MsgPack::Key& target) {
          contents.ordinals.emplace_back((library.name.take_front(4096) + "/" + target.name).str(),
                                         readNumbers(table, "ordinal", "original_size").first);
        });
      });
    else
      table.skip();
  });
  return contents;
}

/// Locates the zstd frames. The region `all` holds their count, and then each frame preceded by its
/// size.
std::vector<Extent> findFrames(Bytes bytes, Extent all) {
  constexpr std::string_view kWhat = "the kpack file's list of frames";
  const Bytes frames = slice(bytes, all.offset, all.size, kWhat);
  std::vector<Extent> extents;
  std::uint64_t at = 4;
  for (auto left = numberAt<std::uint32_t>(frames, 0, kWhat); left > 0; --left) {
    const auto size = numberAt<std::uint32_t>(frames, at, kWhat);
    extents.push_back({all.offset + at + 4, size});
    at += 4 + std::uint64_t{size};
  }
  return extents;
}

} // namespace

void openKpack(Bytes bytes, MemberVisitor& visitor) {
  constexpr std::string_view kWhat = "the kpack file's header";
  if (const auto version = numberAt<std::uint32_t>(bytes, 4, kWhat); version != 1)
    throw Error(formatted("kpack files of version {} are not supported", version));
  const auto start = numberAt<std::uint64_t>(bytes, 8, kWhat);
  Contents contents =
      readContents(slice(bytes, start, bytes.size() - start, "the kpack file's table of contents"));
  if (contents.scheme == "zstd-per-kernel")
    contents.blobs = findFrames(bytes, contents.frames);
  else if (contents.scheme != "none")
    throw Error(formatted("kpack files compressed as '{}' are not supported",
                          contents.scheme.take_front(60).str()));

  std::vector<bool> isListed(contents.blobs.size());
  for (const auto& [name, ordinal] : contents.ordinals) {
    const Extent* blob =
        ordinal && *ordinal < isListed.size() ? &contents.blobs[*ordinal] : nullptr;
    if (blob == nullptr || blob->offset > bytes.size() ||
        blob->size > bytes.size() - blob->offset) {
      visitor.damaged(name, "it is cut off or lies outside its kpack file");
      continue;
    }
    isListed[*ordinal] = true;
    visitor.member(name, bytes.subspan(blob->offset, blob->size), MemberKind::GpuCode);
  }
  constexpr std::uint64_t kPaddedHeaderSize = 128;
  if (llvm::is_contained(isListed, false) || (isListed.empty() && start > kPaddedHeaderSize))
    throw Error("the kpack file is damaged: its table of contents leaves code objects out");
}

std::string kpackFilesOf(Bytes marker) {
  MsgPack table(marker, "its reference to .kpack files");
  std::vector<llvm::StringRef> paths;
  table.forEachKey([&](const MsgPack::Key& key) {
    if (key.name == "kpack_search_paths")
      table.forEachItem([&] { paths.push_back(table.text()); });
    else
      table.skip();
  });
  return paths.empty() ? ".kpack files" : llvm::join(paths, ", ") + " (relative to its own folder)";
}

} // namespace gcnregs::input
