#include "project/compare.h"

#include "gcnregs/error.h"
#include "output/kernels.h"
#include "output/terminal.h"
#include "project/json_file.h"

#include <llvm/Support/Path.h>

#include <deque>
#include <map>

namespace gcnregs::project {
namespace {

struct Compared {
  std::string_view figure;
  int costOfGrowth = 0; ///< 1 if more is worse, -1 if it is better, 0 if it costs nothing itself.
};

constexpr auto kCompared = std::to_array<Compared>({
    {"waves_per_simd", -1},
    {"spills", 1},
    {"scratch_bytes", 1},
    {"vgprs"},
    {"agprs"},
    {"sgprs"},
    {"allocated_vgprs"},
    {"lds_bytes"},
    {"wave_size"},
    {"instructions"},
});

std::optional<unsigned> numberIn(const llvm::json::Object* object, llvm::StringRef key) {
  const std::optional<std::int64_t> number =
      object != nullptr ? object->getInteger(key) : std::nullopt;
  return number && std::in_range<unsigned>(*number) ? std::optional<unsigned>(*number)
                                                    : std::nullopt;
}

std::optional<RegisterCounts> countsIn(const llvm::json::Object* object) {
  if (object == nullptr)
    return std::nullopt;
  return RegisterCounts{numberIn(object, "vgprs").value_or(0),
                        numberIn(object, "sgprs").value_or(0)};
}

Difference differenceOf(const KernelReport& before, const KernelReport& after) {
  Difference difference{after.name, after.target, after.file};
  for (const auto& [figure, costOfGrowth] : kCompared) {
    const FigureChange change{figure, output::figureOf(before, figure),
                              output::figureOf(after, figure)};
    // Only compilers count spills, and no count means none.
    const bool isKnown = figure == "spills" || (change.before && change.after);
    if (change.before.value_or(0) == change.after.value_or(0))
      continue;
    difference.changes.push_back(change);
    const int cost = change.after > change.before ? costOfGrowth : -costOfGrowth;
    Trend trend = Trend::Changed;
    if (isKnown && cost != 0)
      trend = cost > 0 ? Trend::Worse : Trend::Better;
    difference.trend = std::min(difference.trend, trend);
  }
  return difference;
}

} // namespace

SavedReport readSavedReport(llvm::StringRef text, const std::string& path) {
  const llvm::json::Object file =
      readSavedFile(text, path, "kernels", "report of 'gcnregs report --format json'");
  std::vector<KernelReport> kernels;
  for (const llvm::json::Value& item : *file.getArray("kernels")) {
    const llvm::json::Object& saved = *item.getAsObject();
    const llvm::json::Object* referenced = saved.getObject("referenced");
    if (!saved.getString("name") || !saved.getString("target") || referenced == nullptr)
      throw Error(path + ": a kernel in it lacks its name, its target or its counts");
    KernelReport& kernel = kernels.emplace_back();
    kernel.file = saved.getString("file").value_or("");
    kernel.name = *saved.getString("name");
    kernel.target = *saved.getString("target");
    kernel.waveSize = numberIn(&saved, "wave_size").value_or(0);
    kernel.instructions = numberIn(&saved, "instructions").value_or(0);
    kernel.referenced = {countsIn(referenced)->vgprs, numberIn(referenced, "agprs").value_or(0),
                         countsIn(referenced)->sgprs};
    kernel.allocated = countsIn(saved.getObject("allocated"));
    kernel.spills = countsIn(saved.getObject("spills"));
    kernel.ldsBytes = numberIn(&saved, "lds_bytes");
    kernel.scratchBytes = numberIn(&saved, "scratch_bytes");
    if (const std::optional<unsigned> waves =
            numberIn(saved.getObject("occupancy"), "waves_per_simd"))
      kernel.occupancy = Occupancy{*waves};
  }
  const llvm::json::Object* summary = file.getObject("summary");
  return {std::move(kernels), numberIn(summary, "failures").value_or(0) == 0 &&
                                  numberIn(summary, "errors").value_or(0) == 0};
}

std::vector<Difference> compare(std::span<const KernelReport> before,
                                std::span<const KernelReport> after) {
  std::vector<const KernelReport*> partners(after.size());
  std::vector<bool> isTaken(before.size());
  for (const bool byFile : {true, false}) {
    auto keyOf = [&](const KernelReport& kernel) {
      return std::tuple(output::validUtf8(kernel.name), kernel.target,
                        byFile ? llvm::sys::path::stem(kernel.file) : "");
    };
    std::map<decltype(keyOf(before.front())), std::deque<size_t>> free;
    for (size_t index = 0; index < before.size(); ++index)
      if (!isTaken[index])
        free[keyOf(before[index])].push_back(index);
    for (size_t index = 0; index < after.size(); ++index) {
      const auto found = free.find(keyOf(after[index]));
      if (partners[index] != nullptr || found == free.end() || found->second.empty())
        continue;
      partners[index] = &before[found->second.front()];
      isTaken[found->second.front()] = true;
      found->second.pop_front();
    }
  }

  std::vector<Difference> differences;
  differences.reserve(after.size());
  for (size_t index = 0; index < after.size(); ++index)
    differences.push_back(
        partners[index] != nullptr
            ? differenceOf(*partners[index], after[index])
            : Difference{after[index].name, after[index].target, after[index].file, Trend::New});
  for (size_t index = 0; index < before.size(); ++index)
    if (!isTaken[index])
      differences.push_back(
          {before[index].name, before[index].target, before[index].file, Trend::Gone});
  std::ranges::stable_sort(differences, {}, &Difference::trend);
  return differences;
}

} // namespace gcnregs::project
