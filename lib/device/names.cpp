// Finds products by their whole names, their last words, or a name that lacks its last letters.

#include "device/names.h"

#include "device/catalog.h"
#include "device/support.h"
#include "gcnregs/device/target.h"

#include <map>

namespace gcnregs {
namespace {

struct ProductIndex {
  std::map<std::string, const Product*, std::less<>> byKey;
  /// Each product under its whole name, and under the last words of that name.
  std::multimap<std::string, const Product*, std::less<>> byLastWords;
  std::map<std::string, const Product*, std::less<>> apusByModel;

  ProductIndex() {
    for (const Product& product : products()) {
      const std::string key = keyOf(product.name);
      byKey.emplace(key, &product);
      byLastWords.emplace(key, &product);
      if (kindOf(product) != ProductKind::CardOfSeries)
        addLastWords(product, key);
      if (kindOf(product) == ProductKind::Apu)
        addModel(product);
    }
  }

  void addLastWords(const Product& product, const std::string& wholeKey) {
    const std::string_view name = product.name;
    for (size_t at = 0; at < name.size(); ++at) {
      if (name[at] != ' ' && name.substr(0, at + 1) != "Standard_")
        continue;
      const std::string key = keyOf(name.substr(at));
      // "7600" is the RX 7600 and not the Ryzen 5 7600, and the Radeon 9100 is no WX 9100.
      const bool needsSeries = isNumber(key) && (kindOf(product) == ProductKind::Apu ||
                                                 name.substr(0, at).ends_with("WX"));
      if (key != wholeKey && key.size() >= 3 && hasDigit(key) && !needsSeries)
        byLastWords.emplace(key, &product);
    }
  }

  void addModel(const Product& product) {
    const NameWords words = wordsOf(product.name);
    for (const std::string& word : words)
      if (word.size() > 1 && hasDigit(word) && apusByModel.emplace(word, &product).second)
        // Also index the name without its tier, which people often omit: "Ryzen 7840U".
        byKey.emplace(words.front() + word, &product);
  }
};

const ProductIndex& productIndex() {
  static const ProductIndex index;
  return index;
}

/// Spells features as a target id does: "+sram-ecc" of code object v3 and "-xnack-" of
/// Tensile's file names become ":sramecc+" and ":xnack-".
std::string asTargetFeatures(std::string_view text) {
  if (!text.starts_with('+'))
    return ":" + std::string(text.substr(1));
  std::string features;
  for (const std::string_view name : split(text.substr(1), '+'))
    features.append(":").append(sameName(name, "sram-ecc") ? "sramecc" : name).append("+");
  return features;
}

} // namespace

std::string keyOf(std::string_view name) {
  std::string key;
  for (const char c : name)
    if (c != ' ' && c != '-' && c != '_')
      key += lowered(c);
  for (const std::string_view word : {"radeon", "instinct", "(tm)", "\xE2\x84\xA2"})
    if (const size_t at = key.find(word); at != std::string::npos)
      key.erase(at, word.size());
  // "amd" is removed only at the start or the end, because it also occurs inside "steamdeck".
  if (key.starts_with("amd") || key.ends_with("amd"))
    key.erase(key.starts_with("amd") ? 0 : key.size() - 3, 3);
  if (constexpr std::string_view kPromo = "promo"; key.ends_with(kPromo))
    key.resize(key.size() - kPromo.size());
  // "Tonga PRO" and "Radeon Vega 10" need other keys, because LLVM's "tongapro" and the chip
  // "vega10" are different processors.
  if (key == "tongapro" && hasAnyOf(wordsOf(name), "pro"))
    return "tonga";
  if (key == "vega10" && hasAnyOf(wordsOf(name), "radeon"))
    return "vega10graphics";
  return key;
}

NameWords wordsOf(std::string_view text) {
  NameWords words(1);
  for (const char c : text) {
    if (isDigit(c) || (lowered(c) >= 'a' && lowered(c) <= 'z'))
      words.back() += lowered(c);
    else if (!words.back().empty())
      words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

bool hasAnyOf(const NameWords& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return listsName(list, word); });
}

bool agree(const Candidates& candidates) {
  return !candidates.empty() && std::ranges::all_of(candidates, [&](const Candidate& candidate) {
    return candidate.processor == candidates.front().processor;
  });
}

const Product* productWithKey(std::string_view key) {
  const auto found = productIndex().byKey.find(key);
  return found == productIndex().byKey.end() ? nullptr : found->second;
}

Candidates productsEndingIn(std::string_view key) {
  Candidates found;
  for (auto [at, end] = productIndex().byLastWords.equal_range(key); at != end; ++at)
    found.push_back({at->second->processor, at->second});
  return found;
}

Candidates variantsOf(std::string_view key) {
  Candidates found;
  if (isNumber(key) || std::ranges::count_if(key, isDigit) < 2)
    return found;
  const auto& all = productIndex().byLastWords;
  for (auto at = all.upper_bound(key); at != all.end() && at->first.starts_with(key); ++at) {
    // An APU's last letter may be all that gives it graphics: the Ryzen 5 5600 has none.
    const ProductKind kind = kindOf(*at->second);
    if ((kind == ProductKind::Card || kind == ProductKind::CardOfSeries) && isDigit(key.back()) &&
        !hasDigit(at->first.substr(key.size())))
      found.push_back({at->second->processor, at->second});
  }
  return found;
}

const Product* apuWithModel(std::string_view model) {
  const auto found = productIndex().apusByModel.find(model);
  return found == productIndex().apusByModel.end() ? nullptr : found->second;
}

Candidates sharersOf(std::string_view key) {
  Candidates found;
  for (const SharedName& shared : sharedNames())
    if (keyOf(shared.name) == key)
      for (const std::string_view processor : split(shared.processors, ','))
        found.push_back({processor});
  return found;
}

NameAndFeatures splitFeatures(std::string_view text) {
  constexpr std::string_view kPciVendor = "1002:";
  const size_t colon = text.find(':', text.starts_with(kPciVendor) ? kPciVendor.size() : 0);
  if (const std::string_view name = text.substr(0, colon);
      colon != std::string_view::npos && (findDevice(name) || findProduct(name) != nullptr) &&
      name.find_first_of("([,") == std::string_view::npos)
    return {std::string(name),
            std::string(text.substr(colon, text.find_last_not_of(" \t\r\n") + 1 - colon))};
  // Inside a longer description, only "xnack" and "sram" are recognised as the start of features.
  for (size_t at = text.find_first_of(":+-"); at != std::string_view::npos;
       at = text.find_first_of(":+-", at + 1)) {
    if (!sameName(text.substr(at + 1, 5), "xnack") && !sameName(text.substr(at + 1, 4), "sram"))
      continue;
    const size_t end = std::min(text.find_first_of(" \t\r\n,)]", at), text.size());
    return {std::string(text.substr(0, at)).append(text.substr(end)),
            asTargetFeatures(text.substr(at, end - at))};
  }
  return {std::string(text), ""};
}

} // namespace gcnregs
