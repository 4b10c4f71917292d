// Matches the places of faults with the entries of a baseline. An entry hides as many places as it
// counts, and only those with its own cause, registers and figures. An entry with a measure hides
// its fault while the amount is no worse. old_baselines.cpp reads the entries of earlier releases.

#include "project/baseline.h"

#include "gcnregs/error.h"
#include "project/json_file.h"
#include "project/old_baselines.h"
#include "support/files.h"
#include "support/format.h"
#include "support/json_writer.h"
#include "support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <filesystem>

namespace gcnregs::project {
namespace {

/// Whether two target ids differ at most in a mode that one of them leaves open.
bool isSameTarget(llvm::StringRef left, llvm::StringRef right) {
  auto clash = [&](const std::string& mode) {
    return (left.contains(mode + "+") && right.contains(mode + "-")) ||
           (left.contains(mode + "-") && right.contains(mode + "+"));
  };
  return left.split(':').first == right.split(':').first && !clash("xnack") && !clash("sramecc");
}

/// How many of the innermost folders of two paths have the same names.
size_t sharedFolders(llvm::StringRef left, llvm::StringRef right) {
  namespace path = llvm::sys::path;
  left = path::parent_path(left);
  right = path::parent_path(right);
  return std::distance(path::rbegin(left), std::mismatch(path::rbegin(left), path::rend(left),
                                                         path::rbegin(right), path::rend(right))
                                               .first);
}

/// The name of a file without its folder, and for a library without its version.
std::string plainNameOf(llvm::StringRef file) {
  const llvm::StringRef name = llvm::sys::path::filename(file);
  const size_t version = name.find(".so.");
  return (version == llvm::StringRef::npos ? name : name.take_front(version + 3)).str();
}

bool isInBinary(const Finding& finding) { return finding.location.line == 0; }

BaselineEntry entryIn(const llvm::json::Object& saved, const std::string& path) {
  auto required = [&](const char* key) {
    const std::optional<llvm::StringRef> value = saved.getString(key);
    if (!value)
      throw Error(path + ": an entry of the baseline lacks '" + key + "'");
    return value->str();
  };
  auto optional = [&](const char* key) { return saved.getString(key).value_or("").str(); };
  return {required("file"),
          required("kernel"),
          required("target"),
          required("rule"),
          optional("cause"),
          optional("registers"),
          required("figures"),
          optional("measure"),
          numberIn(&saved, "amount").value_or(0),
          saved.getBoolean("certain").value_or(true),
          static_cast<int>(numberIn(&saved, "version").value_or(0))};
}

} // namespace

/// Matches the faults of one input with the entries. Each input may use up the whole count of an
/// entry, whatever other inputs have used.
class Baseline::Filter {
public:
  Filter(Baseline& baseline, const CheckedFile& input)
      : baseline(baseline), input(input), file(baseline.relativePathOf(input.path)),
        old(input.kernels) {}

  void run(std::vector<Fault>& faults) {
    // A certain fault can match only a certain entry, so the certain faults are matched first.
    for (const bool isCertain : {true, false})
      for (Fault& fault : faults)
        if (!fault.occurrences.empty() && fault.occurrences.front().finding.isCertain == isCertain)
          hideRecordedPlaces(fault);
    // An old entry was made from a fault's first place, unless the code has changed since.
    for (const size_t mostPlaces : {size_t{1}, SIZE_MAX})
      for (Fault& fault : faults)
        hideByOldEntry(fault, mostPlaces);
    std::erase_if(faults, [](const Fault& fault) { return fault.occurrences.empty(); });
  }

private:
  /// The entries for one kernel, target and rule.
  struct Candidates {
    std::multimap<std::array<std::string_view, 3>, Stored*>
        byPlace; ///< The entries without a measure, keyed by cause, registers and figures.
    std::vector<Stored*> measured;
    std::vector<Stored*> old;
  };

  const Candidates& candidatesFor(const std::string& owner, const Finding& finding) {
    const auto [known, isNew] =
        candidates.try_emplace({owner, finding.kernel, finding.target, finding.rule});
    Candidates& own = known->second;
    if (!isNew)
      return own;
    for (Stored* stored : baseline.entriesFor(owner, finding)) {
      const BaselineEntry& entry = stored->first;
      if (entry.version < kBaselineVersion)
        own.old.push_back(stored);
      else if (!entry.measure.empty())
        own.measured.push_back(stored);
      else
        own.byPlace.insert({{entry.cause, entry.registers, entry.figures}, stored});
    }
    return own;
  }

  /// Uses up one of an entry's count, and returns false if none is left. `isBorrowed` means that
  /// the entry names another binary, which this input only resembles.
  bool take(Stored& stored, bool isBorrowed = false) {
    std::int64_t& used = uses[&stored];
    if (used == stored.second.count)
      return false;
    ++used;
    stored.second.isUsed = true;
    stored.second.isReplaced |=
        stored.first.version < kBaselineVersion && !isBorrowed && used == stored.second.count;
    return true;
  }

  void hideRecordedPlaces(Fault& fault) {
    const Finding& first = fault.occurrences.front().finding;
    const Candidates& own = candidatesFor(file, first);
    if (const std::optional<Measure>& measure = first.measure) {
      if (llvm::any_of(own.measured, [&](Stored* stored) {
            const BaselineEntry& entry = stored->first;
            return entry.measure == measure->name &&
                   BaselineEntry::allows(*measure, entry.amount) &&
                   (entry.isCertain || !first.isCertain) && take(*stored);
          }))
        fault.occurrences.clear();
      return;
    }
    // Places that agree in all recorded fields cannot be told apart. If there are more of them than
    // the entry counts, each surplus place gets notes that point at the last few hidden ones.
    constexpr size_t kMostEqualPlacesNamed = 4;
    std::map<std::array<std::string, 3>, std::vector<Location>> hidden;
    std::vector<Occurrence> left;
    for (Occurrence& place : fault.occurrences) {
      Finding& finding = place.finding;
      const std::array<std::string, 3> key{validUtf8(finding.cause), finding.registers,
                                           validUtf8(llvm::join(finding.figures, " "))};
      if (llvm::any_of(llvm::make_second_range(
                           llvm::make_range(own.byPlace.equal_range({key[0], key[1], key[2]}))),
                       [&](Stored* stored) {
                         return (stored->first.isCertain || !finding.isCertain) && take(*stored);
                       })) {
        hidden[key].push_back(std::move(finding.location));
        continue;
      }
      for (const Location& equal : llvm::ArrayRef(hidden[key]).take_back(kMostEqualPlacesNamed))
        finding.notes.push_back(
            {"the baseline hides an equal fault here, so this may be the new one instead", equal});
      left.push_back(std::move(place));
    }
    fault.occurrences = std::move(left);
  }

  /// Looks among the first places of the fault for one that an entry of an earlier release records.
  void hideByOldEntry(Fault& fault, size_t mostPlaces) {
    for (const Occurrence& place : llvm::ArrayRef(fault.occurrences).take_front(mostPlaces)) {
      const Finding& finding = place.finding;
      if (baseline.isOfFirstRelease && old.wasWithinLimit(finding))
        return fault.occurrences.clear();
      const std::string& stoodIn = finding.location.file;
      std::vector<Stored*> matching;
      llvm::copy_if(
          candidatesFor(stoodIn == input.path ? file : baseline.relativePathOf(stoodIn), finding)
              .old,
          std::back_inserter(matching),
          [&](const Stored* stored) { return old.records(stored->first, finding); });
      // The entry with the fewest other words is the likeliest to be this finding's own.
      std::ranges::stable_sort(matching, {},
                               [](const Stored* stored) { return stored->first.figures.size(); });
      if (llvm::any_of(matching, [&](Stored* stored) {
            return take(*stored, isInBinary(finding) && stored->first.file != file);
          })) {
        baseline.placesOnTrust += OldBaselines::hidePlacesWith(Finding(finding), fault);
        return;
      }
    }
  }

  Baseline& baseline;
  const CheckedFile& input;
  const std::string file;
  OldBaselines old;
  std::map<std::array<std::string, 4>, Candidates> candidates;
  std::map<const Stored*, std::int64_t> uses;
};

Baseline::Baseline(std::string path)
    : path(std::move(path)), folder(llvm::sys::path::parent_path(absolutePath(this->path))) {}

Baseline::Baseline(std::string path, llvm::StringRef text) : Baseline(std::move(path)) {
  std::vector<std::pair<BaselineEntry, std::int64_t>> entries;
  const llvm::json::Object file =
      readSavedFile(text, this->path, "baseline", "baseline", [&](const llvm::json::Object& saved) {
        entries.emplace_back(
            entryIn(saved, this->path),
            std::clamp<std::int64_t>(saved.getInteger("count").value_or(1), 0, 1 << 30));
      });
  const std::int64_t version = file.getInteger("version").value_or(1);
  if (version < 1 || version > kBaselineVersion)
    throw Error(formatted("{}: it is a baseline of version {}; a later gcnregs may have written it",
                          this->path, version));
  firstLine = text.take_front(text.find('\n') + 1);
  isOfFirstRelease = version == 1;
  for (auto& [entry, count] : entries) {
    if (entry.version == 0)
      entry.version = static_cast<int>(version);
    stored[std::move(entry)].count += count;
  }
  for (Stored& one : stored)
    for (std::string& rule : OldBaselines::rulesFor(one.first))
      index.insert({{plainNameOf(one.first.file), one.first.kernel, std::move(rule)}, &one});
}

std::string Baseline::relativePathOf(const std::string& file) const {
  return validUtf8(std::filesystem::path(absolutePath(file)).lexically_relative(folder).string());
}

bool Baseline::isGone(const BaselineEntry& entry) const {
  return !inputs.contains(entry.file) && !llvm::sys::fs::exists(folder + "/" + entry.file);
}

void Baseline::expect(const std::string& input) { inputs.insert(relativePathOf(input)); }

BaselineEntry Baseline::entryOf(const std::string& file, const Finding& finding) {
  const Measure measure = finding.measure.value_or(Measure());
  return {file,
          validUtf8(finding.kernel),
          finding.target,
          finding.rule,
          validUtf8(finding.cause),
          finding.registers,
          validUtf8(llvm::join(finding.figures, " ")),
          measure.name,
          measure.amount,
          finding.isCertain};
}

/// Returns the entries that may record a finding. A binary may be built into any folder, so it
/// takes the entries whose path ends most like its own. It never takes the entries of another input
/// of the run.
std::vector<Baseline::Stored*> Baseline::entriesFor(const std::string& file,
                                                    const Finding& finding) const {
  std::vector<Stored*> found;
  for (const auto& [key, one] : llvm::make_range(
           index.equal_range({plainNameOf(file), validUtf8(finding.kernel), finding.rule})))
    if (const BaselineEntry& entry = one->first;
        (entry.file == file || (isInBinary(finding) && !inputs.contains(entry.file))) &&
        isSameTarget(entry.target, finding.target))
      found.push_back(one);
  auto likenessOf = [&](const Stored* other) {
    const BaselineEntry& entry = other->first;
    return std::tuple(entry.file == file, sharedFolders(entry.file, file),
                      entry.target == finding.target);
  };
  if (!found.empty()) {
    const auto best = likenessOf(std::ranges::max(found, {}, likenessOf));
    std::erase_if(found, [&](const Stored* other) { return likenessOf(other) != best; });
  }
  return found;
}

/// Marks the entries whose faults the check of this input would have found. A binary also stands
/// for a file of the same name that no longer exists, such as an earlier version.
void Baseline::markChecked(const CheckedFile& input) {
  if (!input.isWhole)
    return;
  const std::string file = relativePathOf(input.path);
  const std::string name = plainNameOf(file);
  std::set<std::string_view> targets;
  for (const KernelReport& kernel : input.kernels)
    targets.insert(kernel.target);
  for (auto one = index.lower_bound({name, "", ""}); one != index.end() && one->first[0] == name;
       ++one) {
    auto& [entry, tally] = *one->second;
    auto isItsTarget = [&, &own = entry](std::string_view target) {
      return isSameTarget(own.target, target);
    };
    const bool hasTarget = llvm::any_of(targets, isItsTarget);
    const bool isItsFile = entry.file == file ? hasTarget || !input.hasChosenDevices
                                              : !input.isSource && hasTarget && isGone(entry);
    tally.isChecked |= isItsFile && input.isSelected(entry);
  }
}

void Baseline::filter(const CheckedFile& input, std::vector<Fault>& faults) {
  markChecked(input);
  if (!faults.empty())
    Filter(*this, input).run(faults);
}

void Baseline::record(const CheckedFile& input, std::span<const Fault> faults) {
  // Filtering marks the old entries that the new ones replace, such as those for an included file.
  std::vector<Fault> copy(faults.begin(), faults.end());
  filter(input, copy);
  const std::string file = relativePathOf(input.path);
  std::map<BaselineEntry, std::int64_t> own;
  for (const Fault& fault : faults)
    for (const Occurrence& place :
         llvm::ArrayRef(fault.occurrences)
             .take_front(fault.occurrences.front().finding.measure ? 1 : SIZE_MAX))
      ++own[entryOf(file, place.finding)];
  recorded.merge(own); // A file that is given twice counts once.
}

void Baseline::noteDeletedFiles(std::span<const std::string> folders) {
  std::vector<std::string> prefixes;
  for (const std::string& given : folders)
    if (llvm::sys::fs::is_directory(given))
      prefixes.push_back(llvm::StringRef(absolutePath(given)).rtrim('/').str() + "/");
  if (prefixes.empty())
    return;
  for (auto& [entry, tally] : stored) {
    if (tally.isChecked || tally.isUsed || !isGone(entry))
      continue;
    const std::string file = absolutePath(folder + "/" + entry.file);
    tally.isChecked =
        llvm::any_of(prefixes, [&](const std::string& prefix) { return file.starts_with(prefix); });
  }
}

std::vector<const BaselineEntry*> Baseline::unusedEntries() const {
  std::vector<const BaselineEntry*> unused;
  for (const auto& [entry, tally] : stored)
    if (tally.isChecked && !tally.isUsed)
      unused.push_back(&entry);
  return unused;
}

std::string Baseline::text() const {
  std::map<BaselineEntry, std::int64_t> entries = recorded;
  for (const auto& [entry, tally] : stored) {
    if (!tally.isChecked && !tally.isReplaced)
      entries[entry] = std::max(entries[entry], tally.count);
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJsonDocument(out, [&](JsonWriter& json) {
    json.attribute("schema", kJsonSchema);
    json.attribute("version", kBaselineVersion);
    json.objects("baseline", entries, [&](const auto& counted) {
      const BaselineEntry& entry = counted.first;
      json.text("file", entry.file);
      json.text("kernel", entry.kernel);
      json.text("target", entry.target);
      json.text("rule", entry.rule);
      if (entry.version == kBaselineVersion) {
        json.text("cause", entry.cause);
        json.textOrNull("registers", entry.registers);
        json.attribute("certain", entry.isCertain);
      } else {
        json.attribute("version", entry.version);
      }
      json.text("figures", entry.figures);
      if (!entry.measure.empty()) {
        json.text("measure", entry.measure);
        json.attribute("amount", entry.amount);
      }
      json.attribute("count", counted.second);
    });
  });
  return savedLike(text, firstLine);
}

} // namespace gcnregs::project
