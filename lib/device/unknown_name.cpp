// Explains why a name is not a known device, and suggests a near name by edit distance. A wrong
// hint is worse than none, because a user who follows it gets the figures of another GPU. A near
// device name is therefore offered only if it has exactly the digits that were typed.

#include "device/catalog.h"
#include "device/names.h"
#include "device/support.h"
#include "gcnregs/device/architecture.h"
#include "gcnregs/device/target.h"
#include "support/format.h"

#include <numeric>

namespace gcnregs {
namespace {

constexpr std::string_view kWhatToPass =
    "pass the processor that rocminfo prints (gfx...), the id that 'lspci -nn' prints (1002:...), "
    "or 'native'";

/// Returns the edit distance, which counts insertions, deletions, changes and swaps of neighbouring
/// characters.
size_t slipsBetween(std::string_view left, std::string_view right) {
  std::vector<std::vector<size_t>> cost(left.size() + 1, std::vector<size_t>(right.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= left.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= right.size(); ++j) {
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

/// Returns the digits of a key, with the letters that belong to a model number: the "a" of gfx90a,
/// and the "m" of a mobile GPU.
std::string digitsOf(const std::string& key) {
  const std::string_view letters = key.starts_with("gfx9") ? "ac" : "m";
  std::string digits;
  for (const char c : key)
    if (isDigit(c) || (!digits.empty() && letters.find(c) != std::string_view::npos))
      digits += c;
  return digits;
}

/// Returns the nearest of the known names, or nothing if none is near.
std::string_view nearNameOf(std::string_view name, const std::vector<std::string_view>& known,
                            bool keepsDigits) {
  const std::string key = keyOf(name);
  size_t limit = std::min<size_t>(key.size() / 4, 2) + 1;
  std::string_view nearest;
  for (const std::string_view other : known) {
    const std::string otherKey = keyOf(other);
    if (keepsDigits && key.starts_with("gfx") && key == otherKey + otherKey.back())
      return other; // A processor's last digit was typed twice, as in "gfx9000".
    if (key.size() >= otherKey.size() + limit ||
        (keepsDigits ? digitsOf(key) != digitsOf(otherKey) : hasDigit(key) && !hasDigit(otherKey)))
      continue;
    if (const size_t slips = slipsBetween(key, otherKey); slips < limit) {
      limit = slips;
      nearest = other;
    }
  }
  return nearest;
}

/// Returns everything that the name may stand for, including products whose names only contain it.
Candidates looseCandidatesOf(const std::string& name) {
  const std::string key = keyOf(withoutFillers(name));
  for (const Candidates& found : {candidatesIn(name), sharersOf(key), productsEndingIn(key)})
    if (!found.empty())
      return found;
  const auto startsSo = [&](const std::string& word) { return word.starts_with(key); };
  Candidates found;
  for (const Product* product : productsLike(key)) {
    // Reject a match that covers only part of a number, since that is a different model number.
    const std::string whole = keyOf(product->name);
    const size_t end = whole.find(key) + key.size();
    const bool isCut = (isDigit(key.back()) && end < whole.size() && isDigit(whole[end])) ||
                       (isNumber(key) && std::ranges::none_of(wordsOf(product->name), startsSo));
    if (!isCut)
      found.push_back({product->processor, product});
  }
  return found;
}

std::string listOf(const Candidates& candidates) {
  constexpr size_t kMostListed = 16;
  std::string list;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (index == kMostListed - 1 && candidates.size() > kMostListed)
      return formatted("{}, and {} more", list, candidates.size() - index);
    const auto& [processor, product] = candidates[index];
    list += index == 0 ? "" : ", ";
    list += product == nullptr
                ? std::string(processor)
                : formatted("{} ({})", product->name, processor.empty() ? "NVIDIA" : processor);
  }
  return list;
}

/// Explains an unknown name that is not a typo, such as another vendor's GPU. Returns an empty
/// string if there is no such explanation.
std::string diagnosisOf(const std::string& name) {
  const NameWords words = wordsOf(name);
  if (!words.empty() && keyOf(withoutFillers(name)).empty())
    return formatted("many GPUs go by this name; name the Ryzen, or {}", kWhatToPass);
  if (hasAnyOf(words, "ryzen,athlon") && hasDigit(name) && candidatesIn(name).empty())
    return formatted("no graphics are known for this CPU; {}", kWhatToPass);
  if (hasAnyOf(words, "nvidia,geforce,rtx,gtx,intel"))
    return "it is not an AMD GPU";
  return hasAnyOf(words, "1002") ? "no processor is known for this PCI id; pass the product's name"
                                 : "";
}

} // namespace

std::string whyUnknown(std::string_view text, bool onlyArchitectures) {
  const std::string name = splitFeatures(text).name;
  const std::string_view problem =
      onlyArchitectures ? "Unknown GPU architecture" : "Unknown GPU device type";
  if (name.empty())
    return formatted("{}: the name is empty; 'gcnregs list' shows the known ones", problem);

  std::string_view near;
  if (!onlyArchitectures) {
    if (const std::string diagnosis = diagnosisOf(name); !diagnosis.empty())
      return formatted("{} '{}': {}", problem, name, diagnosis);
    const Candidates candidates = looseCandidatesOf(name);
    if (!candidates.empty() && !agree(candidates))
      return formatted("{}: '{}' is ambiguous; it may be {}", problem, name, listOf(candidates));
    near = nearNameOf(name, deviceNames(), true);
    const Product* longer = candidates.empty() ? nullptr : candidates.front().product;
    if (near.empty() && longer != nullptr && 2 * keyOf(name).size() >= keyOf(longer->name).size())
      near = longer->name;
  }
  if (!near.empty())
    return formatted("{} '{}'; the nearest known name is '{}'", problem, name, near);
  // "gfx1104" is an unknown processor, not a typo for the architecture "gfx11".
  if (onlyArchitectures || !keyOf(name).starts_with("gfx"))
    near = nearNameOf(name, architectureNames(), false);
  if (!near.empty())
    return formatted("Unknown GPU architecture '{}'; the nearest known name is '{}'", name, near);
  return formatted("{} '{}'; 'gcnregs list' shows the known ones", problem, name);
}

} // namespace gcnregs
