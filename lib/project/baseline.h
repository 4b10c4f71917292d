#pragma once

#include "gcnregs/model/report.h"
#include "model/fault.h"
#include "project/baseline_entry.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <map>
#include <set>
#include <span>

namespace gcnregs::project {

/// One input, and how much of it a run has checked.
struct CheckedFile {
  const std::string& path;
  bool isSource = false;
  bool isWhole = true;           ///< Nothing in it failed to be read or to assemble.
  bool hasChosenDevices = false; ///< It may have code for other targets than those of `kernels`.
  std::span<const KernelReport> kernels;
  /// Whether the run's rules and its pattern for kernels take in an entry.
  llvm::function_ref<bool(const BaselineEntry&)> isSelected;
};

/// The faults that a tree is known to have, place by place. A place is told by the fields of its
/// finding, so lines may move and messages may be reworded.
class Baseline {
public:
  /// An empty one. Files are named from the folder of `path`.
  explicit Baseline(std::string path);
  /// Throws `Error` if the text is no baseline.
  Baseline(std::string path, llvm::StringRef text);
  Baseline(Baseline&&) = default; // A copy would point into the original.

  /// Call it for each input of a run before the first is filtered or recorded.
  void expect(const std::string& input);
  /// Takes the known places out of an input's faults, and the faults that have no other.
  void filter(const CheckedFile& input, std::vector<Fault>& faults);
  /// Puts the faults in the place of the input's entries, as far as the input was checked.
  void record(const CheckedFile& input, std::span<const Fault> faults);
  /// Counts the entries of the files that no longer exist in these folders as checked.
  void noteDeletedFiles(std::span<const std::string> folders);

  /// The entries that the run would have matched if their faults were still there, and did not.
  [[nodiscard]] std::vector<const BaselineEntry*> unusedEntries() const;
  /// What was recorded, and the old entries of all that was not checked. It has the line ends and
  /// the byte order mark of the text that was read.
  [[nodiscard]] std::string text() const;

  std::string path;
  /// The places that older entries have hidden, though they do not record them.
  unsigned placesOnTrust = 0;

private:
  struct Tally {
    std::int64_t count = 0; ///< Of places, or for a measure and before version 3, of findings.
    bool isChecked = false; ///< The run would have found its fault.
    bool isUsed = false;
    bool isReplaced = false; ///< It is of an earlier version, and its fault has been found again.
  };
  using Stored = std::map<BaselineEntry, Tally>::value_type;
  using Key = std::array<std::string, 3>; ///< The file's name, the kernel and the rule.
  class Filter;

  [[nodiscard]] std::string relativePathOf(const std::string& file) const;
  [[nodiscard]] bool isGone(const BaselineEntry& entry) const;
  static BaselineEntry entryOf(const std::string& file, const Finding& finding);
  [[nodiscard]] std::vector<Stored*> entriesFor(const std::string& file,
                                                const Finding& finding) const;
  void markChecked(const CheckedFile& input);

  std::string folder;
  std::map<BaselineEntry, Tally> stored;
  std::multimap<Key, Stored*> index;
  std::set<std::string> inputs; ///< Those of the run, as entries name them.
  std::map<BaselineEntry, std::int64_t> recorded;
  bool isOfFirstRelease = false;
  std::string firstLine; ///< Of the text that was read, with its line end.
};

} // namespace gcnregs::project
