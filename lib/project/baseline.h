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
  bool isWhole = true; ///< No part of the input failed to be read or to assemble.
  /// The devices were chosen, so the input may have code for other targets than those of `kernels`.
  bool hasChosenDevices = false;
  std::span<const KernelReport> kernels;
  /// Whether an entry is covered by the rules and the kernel pattern that the run selected.
  llvm::function_ref<bool(const BaselineEntry&)> isSelected;
};

/// The faults that a project is known to have, place by place. A place is identified by the fields
/// of its finding, so lines may move and messages may be reworded.
class Baseline {
public:
  /// Creates an empty baseline. Its entries will name files relative to the folder of `path`.
  explicit Baseline(std::string path);
  /// Reads a baseline from `text`. Throws `Error` if the text is not a baseline.
  Baseline(std::string path, llvm::StringRef text);
  Baseline(Baseline&&) = default; // A copy would point into the original.

  /// Registers an input of the run. All inputs must be registered before any is filtered or
  /// recorded.
  void expect(const std::string& input);
  /// Removes the known places from an input's faults, and removes each fault that has no place
  /// left.
  void filter(const CheckedFile& input, std::vector<Fault>& faults);
  /// Replaces the input's entries by these faults. Entries that the run did not check are kept.
  void record(const CheckedFile& input, std::span<const Fault> faults);
  /// Marks an entry as checked if its file lay in one of these folders and no longer exists.
  void noteDeletedFiles(std::span<const std::string> folders);

  /// Returns the entries that matched nothing, although the run would have found their faults.
  [[nodiscard]] std::vector<const BaselineEntry*> unusedEntries() const;
  /// Returns the new text of the baseline: the recorded entries, and the old entries for everything
  /// that was not checked. The text keeps the line ends and the byte order mark of the text that
  /// was read.
  [[nodiscard]] std::string text() const;

  std::string path;
  /// The number of places that entries of older versions have hidden without recording them.
  unsigned placesOnTrust = 0;

private:
  struct Tally {
    /// The number of places. For an entry with a measure, or from before version 3, it is the
    /// number of findings.
    std::int64_t count = 0;
    bool isChecked = false; ///< The run would have found the entry's fault if it were still there.
    bool isUsed = false;
    /// The entry has an earlier version, and its fault has been found again.
    bool isReplaced = false;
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
  std::set<std::string> inputs; ///< The run's inputs, spelled as entries spell them.
  std::map<BaselineEntry, std::int64_t> recorded;
  bool isOfFirstRelease = false;
  std::string firstLine; ///< The first line of the text that was read, with its line end.
};

} // namespace gcnregs::project
