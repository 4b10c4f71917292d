// Reads zip files, tar files and compressed streams with libarchive, entirely in memory. Members
// are expanded one at a time and charged to an `ExpansionBudget`. Extra checks catch damage that
// libarchive does not report, such as a wrong gzip checksum or a missing end marker.

#include "input/bytes.h"
#include "input/container/container.h"
#include "support/format.h"

#include <archive.h>
#include <archive_entry.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallVector.h>
#include <zlib.h>

#include <array>

namespace gcnregs::input {
namespace {

/// A smaller member of a zip file is not worth a job of its own.
constexpr std::int64_t kLargeMember = 1 << 20;

class Reader {
public:
  explicit Reader(std::initializer_list<int (*)(archive*)> abilities) {
    for (const auto enable : abilities)
      enable(handle.get());
  }

  void open(Bytes bytes) { check(archive_read_open_memory(get(), bytes.data(), bytes.size())); }

  /// Returns the next entry, or null at the end of the archive. libarchive's warnings are ignored,
  /// since they concern matters such as a name that the locale cannot spell.
  archive_entry* nextEntry() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(get(), &entry);
    if (status != ARCHIVE_WARN)
      check(status);
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

  /// Fills `room` from the current entry, and returns the number of bytes read. That number is less
  /// than the size of `room` only if the entry has ended.
  size_t read(std::span<std::uint8_t> room) {
    size_t filled = 0;
    for (la_ssize_t count = 1; count != 0 && filled < room.size(); filled += count)
      check(count = archive_read_data(get(), &room[filled], room.size() - filled));
    return filled;
  }

  void check(la_ssize_t status) {
    if (status >= 0)
      return;
    const char* reason = archive_error_string(get());
    throw Error(
        formatted("the archive is cut off, damaged or locked: {}",
                  reason != nullptr ? llvm::StringRef(reason).trim().str() : "it ends early"));
  }

  archive* get() { return handle.get(); }

private:
  std::unique_ptr<archive, decltype(&archive_read_free)> handle{archive_read_new(),
                                                                archive_read_free};
};

class TooLarge : public Error {
public:
  explicit TooLarge(const ExpansionBudget& budget)
      : Error(formatted("it would expand to more than {} MiB; --max-size raises the limit",
                        budget.limit >> 20)) {}
};

/// Reads a member through `read` and visits it. `stated` is its size, or 0 if that is not known.
void expandMember(std::uint64_t stated, llvm::function_ref<size_t(std::span<std::uint8_t>)> read,
                  ExpansionBudget& budget, llvm::function_ref<void(Bytes)> visit) {
  if (budget.depth == 0)
    budget.used = 0;
  const std::uint64_t room = budget.limit - budget.used;
  llvm::SmallVector<std::uint8_t, 0> bytes;
  // Ask for one byte more than expected. A short read then shows the end of the member, and makes
  // libarchive compare the checksum.
  size_t filled = 0;
  while (filled == bytes.size()) {
    if (std::max<std::uint64_t>(stated, filled) > room) {
      budget.used = budget.limit;
      throw TooLarge(budget);
    }
    bytes.resize_for_overwrite(
        std::min(std::max<std::uint64_t>(stated, (2 * filled) + 4096), room) + 1);
    const size_t count = read(std::span(bytes).subspan(filled));
    filled += count;
    // A member that is too large by itself gets a message of its own, in the next round.
    if (filled <= room)
      budget.charge(count);
  }
  bytes.truncate(filled);
  budget.used += bytes.size();
  ++budget.depth;
  const llvm::scope_exit leave([&] { --budget.depth; });
  visit(bytes);
}

std::string nameOf(archive_entry* entry) {
  const char* name = archive_entry_pathname_utf8(entry);
  llvm::StringRef path = name != nullptr ? name : archive_entry_pathname(entry);
  path.consume_front("./");
  return path.empty() ? "(a name that cannot be read)" : path.str();
}

bool holdsData(archive_entry* entry) {
  return archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr;
}

void expandEntry(Reader& reader, archive_entry* entry, const std::string& name,
                 ExpansionBudget& budget, MemberVisitor& visitor) {
  expandMember(
      std::max<la_int64_t>(archive_entry_size(entry), 0),
      [&](std::span<std::uint8_t> room) { return reader.read(room); }, budget,
      [&](Bytes bytes) { visitor.member(name, bytes, MemberKind::File); });
}

/// The bytes of a file with its compression undone.
class Stream {
public:
  explicit Stream(Bytes bytes) : packed(bytes) {
    reader.open(bytes);
    hasEnded = reader.nextEntry() == nullptr;
    ahead = std::span(chunk).first(pull(chunk));
  }

  /// Returns the first decompressed bytes without consuming them. Call this before any read.
  [[nodiscard]] Bytes start() const { return ahead; }

  size_t read(std::span<std::uint8_t> room) {
    const size_t count = std::min(ahead.size(), room.size());
    std::ranges::copy(ahead.first(count), room.begin());
    ahead = ahead.subspan(count);
    return count + pull(room.subspan(count));
  }

  /// Reads all that is left, and passes it to `visit`.
  void expand(ExpansionBudget& budget, llvm::function_ref<void(Bytes)> visit) {
    expandMember(0, [&](std::span<std::uint8_t> room) { return read(room); }, budget, visit);
  }

  /// Returns the next chunk, which is empty at the end of the stream. The bytes are valid until the
  /// next call.
  Bytes nextChunk() {
    const Bytes next =
        ahead.empty() ? std::span(chunk).first(pull(chunk)) : std::exchange(ahead, {});
    if (const size_t content = asText(next).rtrim('\0').size(); content != 0)
      contentEnd = total - next.size() + content;
    return next;
  }

  [[nodiscard]] std::uint64_t size() const { return total; }
  /// Returns the offset just after the last nonzero byte that `nextChunk` has returned.
  [[nodiscard]] std::uint64_t sizeWithoutZeros() const { return contentEnd; }

private:
  size_t pull(std::span<std::uint8_t> room) {
    const size_t count = hasEnded ? 0 : reader.read(room);
    total += count;
    if (isGzip() && count != 0)
      crc = crc32_z(crc, room.data(), count);
    if (count < room.size() && !std::exchange(hasEnded, true) && isGzip())
      compareGzipTrailer();
    return count;
  }

  [[nodiscard]] bool isGzip() const { return asText(packed).starts_with("\x1f\x8b"); }

  // Compares the CRC in the gzip trailer (RFC 1952), which libarchive does not do. If the trailer's
  // size differs from the total, the file has several gzip members, and the trailer covers only the
  // last of them.
  void compareGzipTrailer() const {
    auto fromEnd = [&](size_t distance) {
      return numberAt<std::uint32_t>(packed, packed.size() - distance, "the gzip trailer");
    };
    if (fromEnd(4) == static_cast<std::uint32_t>(total) && fromEnd(8) != crc)
      throw Error("the archive is damaged: its contents do not match its checksum");
  }

  Bytes packed;
  Reader reader{archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                archive_read_support_filter_xz,   archive_read_support_filter_zstd,
                archive_read_support_format_raw,  archive_read_support_format_empty};
  std::vector<std::uint8_t> chunk = std::vector<std::uint8_t>(1 << 16);
  Bytes ahead; ///< The part of `chunk` that has not been consumed yet.
  std::uint64_t total = 0;
  std::uint64_t contentEnd = 0;
  uLong crc = 0;
  bool hasEnded = false;
};

void openTar(Stream& stream, ExpansionBudget& budget, MemberVisitor& visitor) {
  Reader reader{archive_read_support_format_tar};
  auto supply = [](archive* handle, void* source, const void** data) -> la_ssize_t {
    try { // An exception must not pass through libarchive's frames.
      const Bytes chunk = static_cast<Stream*>(source)->nextChunk();
      *data = chunk.data();
      return std::ssize(chunk);
    } catch (const Error& error) {
      archive_set_error(handle, EIO, "%s", llvm::StringRef(error.what()).split(": ").second.data());
      return ARCHIVE_FATAL;
    }
  };
  reader.check(archive_read_open(reader.get(), &stream, nullptr, supply, nullptr));
  while (archive_entry* entry = reader.nextEntry()) {
    try {
      if (holdsData(entry))
        expandEntry(reader, entry, nameOf(entry), budget, visitor);
    } catch (const TooLarge& error) {
      // A tar stream cannot seek, so reaching the next member means reading through all of this
      // one.
      visitor.damaged(nameOf(entry), error.what());
      if (static_cast<std::uint64_t>(archive_entry_size(entry)) > std::uint64_t{4} << 30)
        throw Error("the members after one of more than 4 GiB were not read");
    }
  }
  // A complete archive ends in blocks of zeros. Read to the end of the stream, because the
  // compression's checksum comes after those blocks.
  const std::uint64_t end = archive_read_header_position(reader.get());
  while (stream.size() < end + budget.limit && !stream.nextChunk().empty()) {
  }
  if (stream.size() == end)
    throw Error("the archive is cut off: its end marker is missing");
  if (stream.sizeWithoutZeros() > end)
    throw Error("the archive is damaged, or several were joined: data follows its end marker");
}

/// Returns the number of entries that a zip file must at least have. This is checked because
/// libarchive takes a damaged directory entry for the end of the directory. The count comes from
/// the end record (APPNOTE, 4.3.16), where 0xffff stands for a count that is kept elsewhere.
unsigned leastEntriesOf(Bytes zip) {
  const auto count =
      numberAt<std::uint16_t>(zip, asText(zip).rfind("PK\5\6") + 10, "the zip file's directory");
  return std::max(count == 0xffff ? 0U : count, asText(zip).starts_with("PK\3\4") ? 1U : 0U);
}

/// Whether another zip file comes before this one in the same bytes. Only the last directory is
/// read, so the earlier file's members would be lost. `firstData` is the offset of the first
/// member's data according to that directory.
bool followsAnotherZip(Bytes zip, std::uint64_t firstData) {
  constexpr size_t kEndRecordSize = 22;
  const llvm::StringRef head = asText(zip).take_front(firstData);
  const llvm::StringRef prefix = head.take_front(head.rfind("PK\3\4"));
  return prefix.starts_with("PK\3\4") || prefix.take_back(kEndRecordSize).starts_with("PK\5\6");
}

} // namespace

// The directory comes last (PKWARE's APPNOTE, 4.3.16).
bool hasZipDirectory(Bytes bytes) {
  constexpr size_t kLongestEndRecord = 22 + 0xffff;
  return asText(bytes).take_back(kLongestEndRecord).contains("PK\5\6");
}

bool isTar(Bytes bytes) { return asText(bytes).substr(257).starts_with("ustar"); }

void openZip(Bytes bytes, std::optional<std::uint64_t> onlyEntry, ExpansionBudget& budget,
             MemberVisitor& visitor) {
  // Without a directory, the members are read in turn.
  const bool hasDirectory = hasZipDirectory(bytes);
  if (!hasDirectory)
    visitor.damaged("", "the zip file is cut off: its directory is missing");
  Reader reader{hasDirectory ? archive_read_support_format_zip_seekable
                             : archive_read_support_format_zip_streamable};
  reader.open(bytes);
  std::uint64_t index = 0;
  for (archive_entry* entry = nullptr;
       index <= onlyEntry.value_or(index) && (entry = reader.nextEntry()) != nullptr; ++index) {
    // libarchive gives the entries in the order of their places, and now stands after the header.
    if (index == 0 && !onlyEntry && followsAnotherZip(bytes, archive_filter_bytes(reader.get(), 0)))
      visitor.damaged("", "several zip files were joined, and only the last was read; split them");
    if (!holdsData(entry) || index != onlyEntry.value_or(index))
      continue;
    const std::string name = onlyEntry ? "" : nameOf(entry);
    if (!onlyEntry && hasDirectory && archive_entry_size(entry) >= kLargeMember &&
        visitor.defer(name, bytes, index))
      continue;
    try {
      expandEntry(reader, entry, name, budget, visitor);
    } catch (const Error& error) {
      visitor.damaged(name, error.what());
      if (!hasDirectory || (budget.depth != 0 && budget.used == budget.limit))
        return;
    }
  }
  if (hasDirectory && !onlyEntry && index < leastEntriesOf(bytes))
    throw Error("the zip file is damaged: its directory leaves members out");
}

void openStream(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor) {
  Stream stream(bytes);
  if (isTar(stream.start()))
    return openTar(stream, budget, visitor);
  stream.expand(budget, [&](Bytes contents) { visitor.member("", contents); });
}

void expandStream(Bytes bytes, ExpansionBudget& budget, llvm::function_ref<void(Bytes)> visit) {
  Stream(bytes).expand(budget, visit);
}

} // namespace gcnregs::input
