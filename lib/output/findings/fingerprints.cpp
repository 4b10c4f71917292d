// Computes two hashes for each finding, by which a SARIF viewer tracks it from run to run. One
// reproduces GitHub's hash of the source text. The other depends only on the rule, the kernel and
// the target, so it also works for binaries.

#include "output/findings/fingerprints.h"

#include "output/findings/findings.h"
#include "support/format.h"
#include "support/text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <map>
#include <unordered_map>

namespace gcnregs::output {
namespace {

/// The text as GitHub hashes it: UTF-16 without blanks, with LF for each line end, and an end mark.
std::vector<llvm::UTF16> hashedUnitsOf(llvm::StringRef text) {
  constexpr llvm::UTF16 kEndMark = 0xffff;
  llvm::SmallVector<llvm::UTF16, 0> all;
  llvm::convertUTF8ToUTF16String(validUtf8(text), all);
  std::vector<llvm::UTF16> units;
  llvm::UTF16 previous = 0;
  for (const llvm::UTF16 unit : all) {
    if (unit != ' ' && unit != '\t' && (unit != '\n' || previous != '\r'))
      units.push_back(unit == '\r' ? '\n' : unit);
    previous = unit;
  }
  units.push_back(kEndMark);
  return units;
}

/// A line's hash, and the line's position, counted from 1, among the lines with the same hash.
using LineHash = std::pair<std::uint64_t, unsigned>;

/// Hashes each line of a file exactly as GitHub's upload-sarif action does (src/fingerprints.ts in
/// codeql-action). The action warns about any other value, and alerts that it has hashed before
/// would be closed and opened again.
std::vector<LineHash> lineHashesOf(const std::string& file) {
  constexpr size_t kWindow = 100;
  constexpr std::uint64_t kBase = 37;
  if (!llvm::sys::fs::is_regular_file(file))
    return {};
  const auto buffer = llvm::MemoryBuffer::getFile(file);
  if (!buffer)
    return {};
  const std::vector<llvm::UTF16> units = hashedUnitsOf((*buffer)->getBuffer());
  std::vector<LineHash> hashes;
  std::unordered_map<std::uint64_t, unsigned> counts;
  for (size_t start = 0; start < units.size(); ++start) {
    if (start != 0 && units[start - 1] != '\n')
      continue;
    std::uint64_t hash = 0;
    for (size_t index = start; index < start + kWindow; ++index)
      hash = (hash * kBase) + (index < units.size() ? units[index] : 0);
    hashes.emplace_back(hash, ++counts[hash]);
  }
  return hashes;
}

} // namespace

std::vector<Fingerprint> fingerprintsOf(std::span<const Finding> findings) {
  std::vector<Fingerprint> fingerprints;
  std::map<std::string, std::vector<LineHash>> byFile;
  std::map<std::pair<std::string, std::uint64_t>, unsigned> counts;
  for (const Finding& finding : findings) {
    const Location& place = placeForCodeHost(finding);
    // The message and the member are left out, since their figures change with other code.
    const std::uint64_t hash =
        llvm::xxh3_64bits(formatted("{}\n{}\n{}", finding.rule, finding.kernel, finding.target));
    const std::string own = formatted("{:x}:{}", hash, ++counts[{place.file, hash}]);
    Fingerprint& fingerprint = fingerprints.emplace_back(Fingerprint{own, own});
    if (place.line == 0 || !place.member.empty())
      continue;
    const auto [entry, isNew] = byFile.try_emplace(place.file);
    if (isNew)
      entry->second = lineHashesOf(place.file);
    if (place.line <= entry->second.size()) {
      const auto [ofLine, count] = entry->second[place.line - 1];
      fingerprint.ofLine = formatted("{:x}:{}", ofLine, count);
    }
  }
  return fingerprints;
}

} // namespace gcnregs::output
