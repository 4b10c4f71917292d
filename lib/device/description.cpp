// Reads what tools print about a GPU, such as this line of lspci:
//
//   03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX
//   7900 XT/7900 XTX] [1002:744c] (rev c8)
//
// Such text has any amount of other words, so the names are picked out of it. They are ranked,
// because the weaker ones mislead. A processor counts first, then a PCI id, then the chip that a
// tool names, and then a product.

#include "device/catalog.h"
#include "device/names.h"
#include "device/support.h"
#include "device/triple.h"
#include "gcnregs/device/processor.h"
#include "support/format.h"

#include <optional>

namespace gcnregs {
namespace {

constexpr size_t kLongestDescription = 1000;
constexpr size_t kMostWordsInName = 6;

constexpr std::string_view kVendorWords =
    "amd,ati,radeon,instinct,firepro,ryzen,athlon,radv,radeonsi";
constexpr std::string_view kFillers =
    "graphics,gfx,series,gpu,igpu,apu,accelerator,processor,card,oam,vf,hf,mxgpu,oem";
constexpr std::string_view kRyzenTiers = "r3,r5,r7,r9";
/// The words that may stand between "Ryzen" and the model number.
constexpr std::string_view kApuGrades = "3,5,7,9,ai,pro,hx,h,max,plus,embedded,gold,silver";
/// Words that mark a device which is not a GPU. lspci names such devices after the chip too: every
/// RDNA card has a "Navi 10 XL Upstream Port".
constexpr std::string_view kOtherDevices = "port,bridge,audio,usb,coprocessor";

/// Returns the words of a text without trademark signs and memory sizes, which may stand anywhere
/// in a name.
NameWords significantWordsOf(std::string_view text) {
  NameWords words;
  for (const std::string& word : wordsOf(text)) {
    const bool isSize = word.ends_with("gb") && isNumber(word.substr(0, word.size() - 2));
    if (word == "gb" && !words.empty() && isNumber(words.back()))
      words.pop_back();
    else if (listsName("mobile,laptop", word) && !words.empty() && isNumber(words.back()) &&
             words.back().size() > 2)
      words.back() += 'm'; // The RX 6800M has a different processor from the RX 6800.
    else if (!isSize && word != "tm" && word != "r" && word != "mobile")
      words.push_back(word == "gfx" && !words.empty() ? "graphics" : word);
  }
  return words;
}

/// Whether the text looks like a file path. Commands accept a file in the same position as a
/// device, and a mistyped path must not be taken for a GPU.
bool looksLikePath(std::string_view text) {
  const size_t dot = text.rfind('.');
  const NameWords extension = wordsOf(dot == std::string_view::npos ? "" : text.substr(dot));
  if (extension.size() == 1 && sameName(text.substr(dot + 1), extension[0]) &&
      !isDigit(extension[0][0]) && !text.starts_with("9.0.")) // 9.0.a and 9.0.c are versions.
    return true;
  return text.starts_with('/') || text.starts_with('.') || text.starts_with('~') ||
         text.ends_with('/') ||
         (text.find('/') != std::string_view::npos && text.find(' ') == std::string_view::npos);
}

std::vector<std::string_view> tokensOf(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(" \t\r\n()[],=\"'", start), text.size());
    if (end > start)
      tokens.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return tokens;
}

/// Converts a version in the form of HSA_OVERRIDE_GFX_VERSION to a processor name: "10.3.0" is
/// gfx1030, and "9.0.10" is gfx90a. Returns an empty string for any other text.
std::string nameOfVersion(std::string_view version) {
  const std::vector<std::string_view> parts = split(version, '.');
  if (parts.size() != 3 || !isNumber(parts[0]) || parts[1].size() != 1)
    return "";
  if (parts[2].size() == 2 && parts[2] >= "10" && parts[2] <= "15")
    return formatted("gfx{}{}{}", parts[0], parts[1], static_cast<char>('a' + parts[2][1] - '0'));
  return parts[2].size() == 1 ? formatted("gfx{}{}{}", parts[0], parts[1], parts[2]) : "";
}

/// Returns the processor name that a token spells out, even if no such processor exists.
std::optional<std::string> processorSpelledBy(std::string_view token, bool mayBeVersion) {
  std::string name(token);
  std::ranges::transform(name, name.begin(), lowered);
  if (const std::optional<TargetTriple> triple = parseTargetTriple(name))
    return triple->targetId;
  if (name.ends_with("_r1") || name.ends_with("_r2")) // Mesa has "gfx1103_r1".
    name.resize(name.rfind('_'));
  if (name.starts_with("gfx") && name.size() > 3 && isDigit(name[3]))
    return name;
  if (std::string spelled = nameOfVersion(name); mayBeVersion && !spelled.empty())
    return spelled;
  return std::nullopt;
}

/// Returns the processors that the text spells out, or `nullopt` if one of them does not exist.
std::optional<Candidates> processorsSpelledIn(std::string_view text) {
  std::vector<std::string_view> tokens = tokensOf(text);
  if (tokens.size() == 2 && sameName(tokens[0], "HSA_OVERRIDE_GFX_VERSION"))
    tokens.erase(tokens.begin());
  Candidates found;
  for (const std::string_view token : tokens) {
    // Three numbers name a processor only if they stand alone. Among other words, they are a
    // driver's version.
    const std::optional<std::string> name = processorSpelledBy(token, tokens.size() == 1);
    const Processor* processor = name ? findProcessor(*name) : nullptr;
    if (processor != nullptr)
      found.push_back({processor->name});
    else if (name)
      return std::nullopt;
  }
  return found;
}

/// Reads "1002:744c", "PCI\VEN_1002&DEV_744C", "0x744c", and lspci's "[AMD/ATI] Device 744c".
Candidates pciIdsIn(const NameWords& words) {
  Candidates found;
  for (size_t at = 0; at < words.size(); ++at) {
    const auto follows = [&](size_t distance, std::string_view list) {
      return at >= distance && listsName(list, words[at - distance]);
    };
    const bool isHex = words[at].starts_with("0x");
    const bool hasVendor =
        follows(1, "1002,0x1002") || (follows(1, "dev,device") && follows(2, "1002,0x1002,ati"));
    const std::string_view processor = processorOfPciId(words[at].substr(isHex ? 2 : 0));
    if (!processor.empty() && (hasVendor || (isHex && (at == 0 || hasAnyOf(words, "id,model")))))
      found.push_back({processor});
  }
  return found;
}

/// Corrects the candidates by the PCI revision. The RX 6750 GRE 10GB is a gfx1031, but has the id
/// 73ff of a gfx1032, so lspci gives it that chip's name too. Only its revision, df, tells it apart
/// (GPUOpen's device_info).
Candidates withRevision(Candidates found, const NameWords& words) {
  if (agree(found) && found.front().processor == "gfx1032" &&
      !std::ranges::search(words, NameWords{"rev", "df"}).empty())
    return {{"gfx1031"}};
  return found;
}

/// Whether the words of a text without spaces are a product label, such as "AMD_Ryzen_7_PRO_7840U",
/// rather than a file name, such as "radeon_780m_out".
bool isLabel(const NameWords& words) {
  return words.size() > 1 &&
         (listsName(kVendorWords, words[0]) || listsName(kRyzenTiers, words[0])) &&
         (hasDigit(words.back()) || listsName(kFillers, words.back()));
}

/// Finds the names of products and chips in a run of words, trying the longest name first.
class Mentions {
public:
  Mentions(const NameWords& text, bool fromLspci) : words(text), isLspci(fromLspci) {
    for (size_t at = 0; at < words.size();) {
      size_t length = std::min(kMostWordsInName, words.size() - at);
      while (length > 0 && !take(at, at + length))
        --length;
      if (length == 0)
        takeApu(at);
      at += std::max<size_t>(length, 1);
    }
  }

  [[nodiscard]] Candidates surest() const {
    // A product name may have been used for several chips, so the chip that a tool names overrules
    // a product that disagrees with it.
    if (!chips.empty() && !(agree(sold) && sold.front().processor == chips.front().processor))
      return {chips.front()};
    // People also call the graphics of later APUs "Vega 8", so a named APU overrules that name.
    if (sold.size() == 2 && kindOf(*sold[0].product) == ProductKind::Apu &&
        sold[1].processor == "gfx902")
      return {sold[0]};
    return sold.empty() ? shared : sold;
  }

private:
  /// Records the name that the words from `begin` to `end` form. Returns whether they form a name.
  bool take(size_t begin, size_t end) {
    const std::string_view before = begin == 0 ? std::string_view() : words[begin - 1];
    const std::string_view after = end == words.size() ? std::string_view() : words[end];
    std::string key;
    for (size_t at = begin; at < end; ++at)
      key += words[at];
    // The next number belongs to the name: "RX Vega 7" is no "RX Vega".
    if (!hasDigit(key) && isNumber(after) && after.size() <= 3)
      return false;
    if (before == "radeon" && key == "vega10")
      key += "graphics";
    const Product* product = productWithKey(key);
    const bool isCodeName = product != nullptr && kindOf(*product) == ProductKind::CodeName;
    if (const std::string_view chip = isCodeName ? product->processor : processorOfLspciChip(key);
        !chip.empty())
      return (isLspci || (isCodeName && introducesChip(before, after))) && isOneProcessor(key) &&
             add(chips, {{chip}});
    // Other vendors use the same numbers and short words, as in "GeForce GTX 780M" and "Mi 8".
    const bool isVouched = begin == 0 ? !isNumber(key) : vouchesFor(before, key);
    if (product != nullptr && (isVouched || (!isDigit(key[0]) && key.size() > 3)))
      return add(sold, {{product->processor, product}});
    return isVouched &&
           (add(shared, sharersOf(key)) || (hasDigit(key) && add(sold, productsEndingIn(key))));
  }

  /// Whether the words around a code name show that it means a chip. Code names are also places and
  /// brands, so they count only in contexts such as "RADV NAVI31", "(navi31, LLVM" and "Navi 31
  /// XTX".
  static bool introducesChip(std::string_view before, std::string_view after) {
    return listsName("amd,ati,ryzen,radv,radeonsi", before) ||
           listsName("drm,llvm,xt,xtx,xl", after);
  }

  /// Whether a code name identifies one processor. Tools give some code names to several: their
  /// "Tonga PRO" is gfx802, but a FirePro with a Tonga is gfx805.
  [[nodiscard]] bool isOneProcessor(std::string_view chip) const {
    return !listsName("hawaii,aquavanjaram,tongapro", chip) &&
           (chip != "tonga" || !hasAnyOf(words, "firepro,gl"));
  }

  static bool vouchesFor(std::string_view before, std::string_view key) {
    const bool hasRadeonsSuffix =
        key.ends_with("xt") || key.ends_with("xtx") || key.ends_with("gre");
    return listsName("amd,radeon,instinct", before) ||
           (hasRadeonsSuffix && !listsName("hd,pro,fx,geforce,3,5,7,9,r5,r7,r9", before));
  }

  /// Reads "Ryzen 7 PRO 7840U", "Ryzen AI Max 395", "Ryzen7 7840U" and "R7-7840HS".
  void takeApu(size_t at) {
    const bool isShort = listsName(kRyzenTiers, words[at]);
    if (!isShort && !listsName("ryzen,ryzen3,ryzen5,ryzen7,ryzen9,athlon,ai,max", words[at]))
      return;
    if (listsName("ai,max", words[at]) && at != 0 && words[at - 1] != "amd")
      return;
    do
      ++at;
    while (at < words.size() && listsName(kApuGrades, words[at]));
    if (at == words.size() || (isShort && isNumber(words[at]) && words[at].size() < 4))
      return;
    const std::string& model = words[at];
    if (const Product* apu = apuWithModel(model.starts_with("hx") ? model.substr(2) : model))
      sold.push_back({apu->processor, apu});
  }

  static bool add(Candidates& list, const Candidates& more) {
    list.insert(list.end(), more.begin(), more.end());
    return !more.empty();
  }

  const NameWords& words;
  bool isLspci;
  Candidates sold;
  Candidates chips;
  Candidates shared;
};

} // namespace

std::string withoutFillers(std::string_view text) {
  std::string rest;
  for (const std::string& word : significantWordsOf(text))
    if (!listsName(kFillers, word))
      rest.append(rest.empty() ? "" : " ").append(word);
  return rest;
}

Candidates candidatesIn(std::string_view description) {
  const NameWords words = significantWordsOf(description.substr(0, kLongestDescription));
  // If a feature such as "xnack" is still in the text, it was not understood. Reject the text
  // rather than drop the feature silently.
  if (description.size() > kLongestDescription || looksLikePath(description) ||
      hasAnyOf(words, "xnack,sramecc,sram"))
    return {};
  const std::optional<Candidates> spelled = processorsSpelledIn(description);
  if (!spelled || !spelled->empty())
    return spelled.value_or(Candidates());
  if (Candidates ids = pciIdsIn(words); !ids.empty())
    return withRevision(std::move(ids), words);
  // lspci gives GPUs the vendor "[AMD/ATI]". A line with "[AMD]" is another part of an APU.
  if (hasAnyOf(words, kOtherDevices) || description.find("[AMD]") != std::string_view::npos)
    return {};
  if (description.find(' ') == std::string_view::npos && !isLabel(words))
    return {};

  const bool isLspci =
      hasAnyOf(words, kVendorWords) && description.find('[') != std::string_view::npos;
  return withRevision(Mentions(words, isLspci).surest(), words);
}

} // namespace gcnregs
