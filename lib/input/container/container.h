#pragma once

#include "gcnregs/model/launch.h"
#include "model/code.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <exception>
#include <optional>
#include <string>

namespace gcnregs::input {

/// What a container says of a member.
enum class MemberKind : std::uint8_t {
  Any,
  GpuCode, ///< The member must be GPU code, and counts as damaged if it is not.
  /// The member is treated like a file in a folder, so its name decides whether it is a source.
  File,
};

/// Receives the members of a container. A member's name may be empty.
class MemberVisitor {
public:
  virtual ~MemberVisitor() = default;

  /// Receives one member. `bytes` may be valid only during the call.
  virtual void member(const std::string& name, Bytes bytes, MemberKind kind = MemberKind::Any) = 0;
  /// Like `member`, for a code object whose container says how its kernels are launched.
  virtual void launchedMember(const std::string& name, Bytes bytes, const Launch& launch) = 0;
  virtual void damaged(const std::string& name, const std::string& reason) = 0;
  /// Reports that the container's GPU code has been moved to the given files.
  virtual void codeLiesIn(const std::string& files) = 0;
  /// Offers an entry of a zip file that can be read later, apart from the other entries. Returns
  /// true if the visitor will read the entry later, and false if the caller must read it now.
  virtual bool defer(const std::string& name, Bytes zip, std::uint64_t entry) = 0;
};

/// Returns the kind of a bundle's entry from its name. An entry is named after its target, so the
/// triple of an AMD GPU means GPU code.
MemberKind kindOfEntry(std::string_view name);

/// Returns the factor by which a whole container may exceed the limits on size and time, which are
/// meant for one member. The factor grows with the file's size, so that a large package passes and
/// a small file cannot take long.
inline std::uint64_t sharesOfContainer(std::uint64_t fileBytes) {
  constexpr std::uint64_t kBytesPerShare = 4 << 20;
  return std::max<std::uint64_t>((fileBytes + kBytesPerShare - 1) / kBytesPerShare, 1);
}

/// Thrown to stop reading a whole container. It does not derive from `Error`, because an `Error`
/// makes the readers skip only one member.
struct ContainerTooLarge : std::exception {};

/// Limits the number of bytes that compressed data may expand to. Each member of the outermost
/// archive gets the whole `limit`, and shares it with everything that is nested in that member.
struct ExpansionBudget {
  std::uint64_t limit = 0;
  std::uint64_t totalLimit = 0; ///< The limit for all members of the container together.
  std::uint64_t used = 0;
  std::uint64_t total = 0;
  unsigned depth = 0;

  /// Counts expanded bytes against the container's limit.
  void charge(std::uint64_t bytes) {
    total += bytes;
    if (total > totalLimit)
      throw ContainerTooLarge();
  }
};

// Each `open` function passes a container's members to the visitor. It continues after a damaged
// member, and throws `Error` if it can read nothing more.

/// Opens one or more offload bundles and offload binaries, which may have padding between them.
void openOffloadSequence(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);
/// Opens an ELF or COFF file for a CPU, whose sections may hold GPU code.
void openHostFile(Bytes bytes, MemberVisitor& visitor);
/// Opens an `ar` archive. The members of a thin archive are looked up relative to `path`.
void openArchive(Bytes bytes, const std::string& path, MemberVisitor& visitor);
/// Opens a program binary of Clover, Mesa's OpenCL driver.
void openGallium(Bytes bytes, MemberVisitor& visitor);
/// Opens a `.kpack` file of ROCm.
void openKpack(Bytes bytes, MemberVisitor& visitor);
/// Opens an `.aks2` file of AOTriton.
void openAks2(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);

/// Opens a zip file, such as a Python wheel. If `onlyEntry` is set, only the entry with that index
/// is read, and the visitor gets an empty name for it.
void openZip(Bytes bytes, std::optional<std::uint64_t> onlyEntry, ExpansionBudget& budget,
             MemberVisitor& visitor);
/// Opens a tar file or a single file, either plain or compressed with gzip, bzip2, xz or zstd.
void openStream(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);

/// Undoes the compression of a stream, and passes its contents to `visit`.
void expandStream(Bytes bytes, ExpansionBudget& budget, llvm::function_ref<void(Bytes)> visit);

/// The `.kpack` files that a library's marker section names, joined for a message.
std::string kpackFilesOf(Bytes marker);
bool isTar(Bytes bytes);
/// Whether the bytes end with the directory of a zip file, whatever they start with.
bool hasZipDirectory(Bytes bytes);
bool isGallium(Bytes bytes);
/// Returns the first offset at or after `from` where an offload bundle or binary may start, or the
/// size of `bytes` if there is none.
size_t findOffloadMagic(Bytes bytes, size_t from);

} // namespace gcnregs::input
