// Reads offload bundles, compressed bundles and offload binaries. A sequence of them is split into
// pieces, and the entries that each piece's header lists are passed to the visitor. The layouts are
// those of clang's documents "Clang Offload Bundler" and "Offloading Design". LLVM's own readers
// are not used, because they trust the offsets in these files and stop at the first fault.

#include "device/triple.h"
#include "input/bytes.h"
#include "input/container/container.h"
#include "input/gaps.h"
#include "support/format.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/MD5.h>
#include <zstd.h>

#include <map>

namespace gcnregs::input {
namespace {

constexpr llvm::StringRef kBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr llvm::StringRef kCompressedMagic = "CCOB";
constexpr llvm::StringRef kBinaryMagic = "\x10\xFF\x10\xAD";

struct Entry {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A bundle or an offload binary, as its header describes it.
struct EntryList {
  std::vector<Entry> entries;
  std::uint64_t size = 0;
};

EntryList listBundle(Bytes bytes) {
  constexpr std::string_view kWhat = "the bundle's header";
  EntryList listing;
  std::uint64_t at = kBundleMagic.size();
  auto next = [&] { return numberAt<std::uint64_t>(bytes, std::exchange(at, at + 8), kWhat); };
  for (std::uint64_t left = next(); left > 0; --left) {
    Entry entry{.name = {}, .offset = next(), .size = next()};
    const std::uint64_t nameSize = next();
    entry.name = asText(slice(bytes, at, nameSize, kWhat));
    at += nameSize;
    if (entry.offset <= bytes.size() && entry.size <= bytes.size() - entry.offset)
      listing.size = std::max(listing.size, entry.offset + entry.size);
    if (entry.size != 0)
      listing.entries.push_back(std::move(entry));
  }
  listing.size = std::max(listing.size, at);
  return listing;
}

// The layout is that of LLVM's OffloadBinary.h. Version 1 has one entry. Version 2 may have
// several, and stores a size with each string.
EntryList listOffloadBinary(Bytes bytes) {
  constexpr std::string_view kWhat = "the offload binary's header";
  constexpr std::uint64_t kHeaderSize = 32;
  constexpr std::uint64_t kEntrySize = 40;
  const auto version = numberAt<std::uint32_t>(bytes, 4, kWhat);
  if (version != 1 && version != 2)
    throw Error(formatted("offload binaries of version {} are not supported", version));
  auto field = [&](std::uint64_t record, unsigned index) {
    return numberAt<std::uint64_t>(bytes, record + (8 * index), kWhat);
  };
  auto text = [&](std::uint64_t offset) {
    return asText(bytes).substr(offset, 256).split('\0').first;
  };
  const std::uint64_t size = field(0, 1);
  EntryList listing{{}, size > bytes.size() ? kHeaderSize : std::max(size, kHeaderSize)};
  // Limit the total number of strings, because damaged entries may all share one long table.
  std::uint64_t stringsLeft = bytes.size() / 16;
  for (std::uint64_t index = 0, count = version == 1 ? 1 : field(0, 3); index < count; ++index) {
    const std::uint64_t entry = field(0, 2) + (index * kEntrySize);
    std::map<llvm::StringRef, std::string> strings;
    for (std::uint64_t string = 0; string < field(entry, 2); ++string) {
      if (stringsLeft-- == 0)
        throw Error(std::string(kWhat) + " is damaged");
      const std::uint64_t record = field(entry, 1) + (string * (version == 1 ? 16 : 24));
      strings[text(field(record, 0))] = text(field(record, 1));
    }
    // An entry without an image holds only metadata.
    if (version == 1 || field(entry, 4) != 0)
      listing.entries.push_back(
          {strings["triple"] + "--" + strings["arch"], field(entry, 3), field(entry, 4)});
  }
  return listing;
}

struct Compressed {
  llvm::compression::Format format;
  Bytes data;
  std::uint64_t expandedSize;
  std::uint64_t size; ///< The size of the compressed bundle, including its header.
  std::uint64_t hash; ///< The start of the expanded bundle's MD5 sum, or 0.
};

Compressed describeCompressed(Bytes bytes) {
  constexpr std::string_view kWhat = "the compressed bundle";
  const auto version = numberAt<std::uint16_t>(bytes, 4, kWhat);
  const auto method = numberAt<std::uint16_t>(bytes, 6, kWhat);
  if (version < 1 || version > 3 || method > 1)
    throw Error(formatted("compressed bundles of version {} and method {} are not supported",
                          version, method));
  std::uint64_t at = 8;
  auto nextSize = [&]() -> std::uint64_t {
    return version == 3 ? numberAt<std::uint64_t>(bytes, std::exchange(at, at + 8), kWhat)
                        : numberAt<std::uint32_t>(bytes, std::exchange(at, at + 4), kWhat);
  };
  const std::uint64_t size = version == 1 ? bytes.size() : nextSize();
  const std::uint64_t expandedSize = nextSize();
  const auto hash = numberAt<std::uint64_t>(bytes, std::exchange(at, at + 8), kWhat);
  const auto format = static_cast<llvm::compression::Format>(method);
  Bytes data = slice(bytes, at, size - at, kWhat);

  // Version 1 does not state its size. A zstd frame knows its own, and zlib ignores what follows.
  if (version == 1 && format == llvm::compression::Format::Zstd)
    data = slice(data, 0, ZSTD_findFrameCompressedSize(data.data(), data.size()), kWhat);
  else if (version == 1)
    data = data.first(std::min(data.size(), asText(data).find(llvm::StringRef("CCOB\1\0", 6))));
  return {format, data, expandedSize, at + data.size(), hash};
}

void expand(const Compressed& bundle, ExpansionBudget& budget, MemberVisitor& visitor) {
  if (bundle.expandedSize > budget.limit)
    throw Error(formatted("it would expand to {} MiB; --max-size raises the limit of {} MiB",
                          bundle.expandedSize >> 20, budget.limit >> 20));
  budget.charge(bundle.expandedSize);
  llvm::SmallVector<std::uint8_t, 0> expanded;
  require(llvm::compression::decompress(bundle.format, {bundle.data.data(), bundle.data.size()},
                                        expanded, bundle.expandedSize),
          "the compressed bundle is damaged");
  // LLVM's zstd frames have no checksum, so damaged data often decompresses without an error.
  if (bundle.hash != 0 && llvm::MD5::hash(expanded).low() != bundle.hash)
    throw Error("the compressed bundle is damaged: its contents do not match its hash");
  visitor.member("", expanded);
}

EntryList list(Bytes bytes) {
  if (asText(bytes).starts_with(kBundleMagic))
    return listBundle(bytes);
  if (asText(bytes).starts_with(kBinaryMagic))
    return listOffloadBinary(bytes);
  if (asText(bytes).starts_with(kCompressedMagic))
    return {{}, describeCompressed(bytes).size};
  throw Error("it is no offload bundle, or its header is damaged");
}

/// Splits a section into its bundles. Each piece reaches to the start of the next.
std::vector<Bytes> splitSequence(Bytes bytes) {
  std::vector<Bytes> pieces;
  for (size_t at = asText(bytes).find_first_not_of('\0'); at < bytes.size();) {
    size_t end = at + 1;
    try {
      end = at + list(bytes.subspan(at)).size;
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): opening the piece will report it.
    }
    // After padding, the next byte that is not zero starts a new piece. Without padding, the bytes
    // may be the rest of a damaged piece, so the next piece starts at the next magic.
    const size_t content = std::min(asText(bytes).find_first_not_of('\0', end), bytes.size());
    end = content > end ? content : findOffloadMagic(bytes, end);
    pieces.push_back(bytes.subspan(at, end - at));
    at = end;
  }
  return pieces;
}

} // namespace

MemberKind kindOfEntry(std::string_view name) {
  return parseTargetTriple(name) ? MemberKind::GpuCode : MemberKind::Any;
}

size_t findOffloadMagic(Bytes bytes, size_t from) {
  const llvm::StringRef text = asText(bytes);
  for (size_t at = from; at < text.size(); ++at) {
    const llvm::StringRef rest = text.substr(at);
    if (rest.starts_with(kBundleMagic) || rest.starts_with(kBinaryMagic) ||
        (rest.starts_with(kCompressedMagic) && rest.size() > 8 && rest[5] == 0 && rest[7] == 0))
      return at;
  }
  return text.size();
}

void openOffloadSequence(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor) {
  const std::vector<Bytes> pieces = splitSequence(bytes);
  if (pieces.size() != 1) {
    for (size_t index = 0; index < pieces.size(); ++index) {
      const std::string name = formatted("#{}", index + 1);
      if (findOffloadMagic(pieces[index].first(std::min<size_t>(pieces[index].size(), 32)), 0) == 0)
        visitor.member(name, pieces[index]);
      else
        visitor.damaged(name, "it is no offload bundle, or its header is damaged");
    }
    return;
  }
  bytes = pieces.front();
  if (asText(bytes).starts_with(kCompressedMagic))
    return expand(describeCompressed(bytes), budget, visitor);
  std::vector<Bytes> listed;
  for (const auto& [name, offset, size] : list(bytes).entries) {
    listed.push_back(asBytes(asText(bytes).substr(offset, size)));
    if (offset > bytes.size() || size > bytes.size() - offset)
      visitor.damaged(name, "it is cut off or lies outside its bundle");
    else
      visitor.member(name, bytes.subspan(offset, size), kindOfEntry(name));
  }
  for (const Bytes gap : gapsBetween(listed, bytes))
    if (asText(gap).contains(llvm::ELF::ElfMagic) || asText(gap).contains(".shstrtab"))
      throw Error("the bundle is damaged: its header leaves a code object out");
}

} // namespace gcnregs::input
