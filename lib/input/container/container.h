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
  GpuCode, ///< If it is not, it is damaged.
  File,    ///< It is treated as a file in a folder is, so its name tells whether it is a source.
};

/// Receives what a container holds. A name may be empty.
class MemberVisitor {
public:
  virtual ~MemberVisitor() = default;

  /// The bytes may last only for the call.
  virtual void member(const std::string& name, Bytes bytes, MemberKind kind = MemberKind::Any) = 0;
  /// As `member`, for a code object whose container says how its kernels are launched.
  virtual void launchedMember(const std::string& name, Bytes bytes, const Launch& launch) = 0;
  virtual void damaged(const std::string& name, const std::string& reason) = 0;
  /// The container's GPU code has been moved to these files.
  virtual void codeLiesIn(const std::string& files) = 0;
  /// Offers an entry of a zip file that can be read later, without the others. Returns whether it
  /// will be.
  virtual bool defer(const std::string& name, Bytes zip, std::uint64_t entry) = 0;
};

/// A bundle's entry is named by its target.
MemberKind kindOfEntry(std::string_view name);

/// The limits on size and time are those for one member. A whole container gets this many times as
/// much, so that a large package passes and a small file cannot take long.
inline std::uint64_t sharesOfContainer(std::uint64_t fileBytes) {
  constexpr std::uint64_t kBytesPerShare = 4 << 20;
  return std::max<std::uint64_t>((fileBytes + kBytesPerShare - 1) / kBytesPerShare, 1);
}

/// Ends the reading of a whole container. It is no `Error`, which would cost only one member.
struct ContainerTooLarge : std::exception {};

/// How much compressed data may expand to. Each member of an outermost archive has the whole
/// `limit`, which all that is nested in it shares.
struct ExpansionBudget {
  std::uint64_t limit = 0;
  std::uint64_t totalLimit = 0; ///< For all members of the container together.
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

// Each of these goes on after a damaged member, and throws `Error` if it can read nothing more.

/// One or more offload bundles and offload binaries, with padding between them.
void openOffloadSequence(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);
/// An ELF or COFF file for a CPU.
void openHostFile(Bytes bytes, MemberVisitor& visitor);
/// `path` is where the members of a thin archive are looked for.
void openArchive(Bytes bytes, const std::string& path, MemberVisitor& visitor);
/// A program of Mesa's Clover.
void openGallium(Bytes bytes, MemberVisitor& visitor);
/// A `.kpack` file of ROCm.
void openKpack(Bytes bytes, MemberVisitor& visitor);
/// An `.aks2` file of AOTriton.
void openAks2(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);

/// A zip file, such as a Python wheel. With `onlyEntry`, that one is read, and its name left empty.
void openZip(Bytes bytes, std::optional<std::uint64_t> onlyEntry, ExpansionBudget& budget,
             MemberVisitor& visitor);
/// A tar file, or any one file, plain or compressed with gzip, bzip2, xz or zstd.
void openStream(Bytes bytes, ExpansionBudget& budget, MemberVisitor& visitor);

/// Undoes the compression of a stream, and passes its contents to `visit`.
void expandStream(Bytes bytes, ExpansionBudget& budget, llvm::function_ref<void(Bytes)> visit);

/// The `.kpack` files that a library's marker section names, joined for a message.
std::string kpackFilesOf(Bytes marker);
bool isTar(Bytes bytes);
/// Whether the bytes end as a zip file does, whatever they start with.
bool hasZipDirectory(Bytes bytes);
bool isGallium(Bytes bytes);
/// Where the next offload bundle or binary may start; the size of `bytes` if nowhere.
size_t findOffloadMagic(Bytes bytes, size_t from);

} // namespace gcnregs::input
