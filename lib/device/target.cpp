// Resolves what a user wrote to a device, and decides whether code for one target runs on another.
// `findDevice` first tries the text as the name of a chip, a processor or a product, then as a
// tool's description, then as a PCI id, and last without its filler words.

#include "gcnregs/device/target.h"

#include "device/catalog.h"
#include "device/names.h"
#include "device/support.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <array>

namespace gcnregs {
namespace {

struct Chip {
  std::string_view name;
  std::string_view processor;
  std::string_view aliases = {};
  Setting xnack = Setting::Any;
};

// The device names of CLRX 0.1.9 (utils/GPUId.cpp). A processor's own name stands for its first
// row here. The odd gfx9 numbers are code object v2's names for XNACK being on (AMDGPUUsage,
// "AMDGPU Code Object V2 Supported Processors and Fixed Target Feature Settings").
constexpr auto kChips = std::to_array<Chip>({
    {"Tahiti", "gfx600"},
    {"Pitcairn", "gfx601"},
    {"CapeVerde", "gfx601", "verde"},
    {"Hainan", "gfx602"},
    {"Oland", "gfx602"},
    {"Spectre", "gfx700"},
    {"Spooky", "gfx700"},
    {"Hawaii", "gfx701"},
    {"Kalindi", "gfx703"},
    {"Mullins", "gfx703"},
    {"Bonaire", "gfx704"},
    {"Carrizo", "gfx801"},
    {"Dummy", "gfx801"},
    {"Tonga", "gfx802"},
    {"Iceland", "gfx802", "topaz"},
    {"Fiji", "gfx803"},
    {"Ellesmere", "gfx803", "polaris10,polaris20"},
    {"Baffin", "gfx803", "polaris11,polaris21"},
    {"GFX804", "gfx803", "polaris12,polaris22"},
    {"Goose", "gfx803"},
    {"Horse", "gfx803"},
    {"Stoney", "gfx810"},
    {"GFX900", "gfx900", "vega10"},
    {"GFX901", "gfx900", "", Setting::On},
    {"GFX902", "gfx902", "vega11"},
    {"GFX903", "gfx902", "raven", Setting::On},
    {"GFX904", "gfx904", "vega12"},
    {"GFX905", "gfx904", "", Setting::On},
    {"GFX906", "gfx906", "vega20"},
    {"GFX907", "gfx906", "", Setting::On},
    {"GFX1010", "gfx1010", "navi10"},
    {"GFX1011", "gfx1011"},
});

Device deviceOf(const Chip& chip) {
  return {chip.name, {.processor = findProcessor(chip.processor), .xnack = chip.xnack}};
}

Device deviceOf(const Processor& processor) {
  for (const Chip& chip : kChips)
    if (chip.processor == processor.name)
      return deviceOf(chip);
  return {processor.name, {.processor = &processor}};
}

std::string suffix(std::string_view feature, Setting setting) {
  if (setting == Setting::Any)
    return {};
  return formatted(":{}{}", feature, setting == Setting::On ? '+' : '-');
}

std::optional<Device> findChipOrProcessor(std::string_view name) {
  for (const Chip& chip : kChips)
    if (sameName(chip.name, name) || listsName(chip.aliases, name)) {
      Device device = deviceOf(chip);
      device.target.chip = chip.name;
      return device;
    }
  for (const Processor& processor : processors())
    if (sameName(processor.name, name) || listsName(processor.aliases, name))
      return deviceOf(processor);
  return std::nullopt;
}

/// Returns the candidates' device, or nothing unless all of them have the same AMD processor.
std::optional<Device> deviceOf(const Candidates& candidates) {
  if (!agree(candidates) || candidates.front().processor.empty())
    return std::nullopt;
  Device device = deviceOf(*findProcessor(candidates.front().processor));
  const Product* first = candidates.front().product;
  if (std::ranges::count(candidates, first, &Candidate::product) == std::ssize(candidates))
    device.product = first;
  return device;
}

/// Looks up a name that has no other words around it.
std::optional<Device> findPlainName(std::string_view name) {
  const std::string key = keyOf(name);
  if (std::optional<Device> device = findChipOrProcessor(key))
    return device;
  for (const Processor& processor : processors())
    if (keyOf(processor.name) == key)
      return deviceOf(processor);
  if (const Product* product = findProduct(name))
    return deviceOf({{product->processor, product}});
  return productsEndingIn(key).empty() && sharersOf(key).empty() ? deviceOf(variantsOf(key))
                                                                 : std::nullopt;
}

/// Applies a feature such as "xnack-" to the target. `given` holds the settings that have been
/// applied so far, so that a repeated feature can be rejected.
void applyFeature(std::string_view text, Target& target, std::vector<const Setting*>& given) {
  const std::string_view name = text.substr(0, text.size() - 1);
  const bool isXnack = sameName(name, "xnack");
  if ((!isXnack && !sameName(name, "sramecc")) || (text.back() != '+' && text.back() != '-'))
    throw Error(
        formatted("unknown target feature '{}'; write xnack+, xnack-, sramecc+ or sramecc-", text));
  if ((isXnack ? target.processor->xnack : target.processor->sramecc) != Support::Selectable)
    throw Error(formatted("{} has no {} setting", target.processor->name, name));
  Setting& setting = isXnack ? target.xnack : target.sramecc;
  if (std::ranges::count(given, &setting) != 0)
    throw Error(formatted("the target feature {} is given twice", name));
  given.push_back(&setting);
  setting = text.back() == '+' ? Setting::On : Setting::Off;
}

std::optional<std::string> clash(std::string_view mode, Setting code, Setting device) {
  if (code == Setting::Any || device == Setting::Any || code == device)
    return std::nullopt;
  return formatted("the code needs {} {}, but the device has it {}", mode,
                   code == Setting::On ? "on" : "off", device == Setting::On ? "on" : "off");
}

std::string otherProcessor(const Processor& code, const Processor& device) {
  if (!code.isGeneric())
    return formatted("code for {} runs on no other processor, and the device is {}", code.name,
                     device.name);
  return formatted("{} does not cover {}{}", code.name, device.name,
                   device.genericTarget.empty() ? ""
                                                : formatted("; {} does", device.genericTarget));
}

} // namespace

std::string Target::id() const {
  return formatted("{}{}{}", processor->name, suffix("sramecc", sramecc), suffix("xnack", xnack));
}

std::optional<Device> findDevice(std::string_view name) {
  if (std::optional<Device> device = findPlainName(name))
    return device;
  if (const Candidates candidates = candidatesIn(name); !candidates.empty())
    return deviceOf(candidates);
  // A bare PCI id must have a letter, since a number such as 6800 is also the model of a card.
  if (const std::string id = keyOf(name);
      id.size() == name.size() && !isNumber(id) && !processorOfPciId(id).empty())
    return deviceOf(*findProcessor(processorOfPciId(id)));
  // Filler words are removed only as a last resort, because "Vega 10 Graphics" without "Graphics"
  // names a different chip.
  return name.find_first_of("/\\.:") == std::string_view::npos ? findPlainName(withoutFillers(name))
                                                               : std::nullopt;
}

const Product* findProduct(std::string_view name) {
  const std::string key = keyOf(name);
  if (const Product* product = productWithKey(key))
    return product;
  const Candidates candidates = productsEndingIn(key);
  return agree(candidates) ? candidates.front().product : nullptr;
}

std::vector<const Product*> productsLike(std::string_view name) {
  const std::string key = keyOf(name);
  std::vector<const Product*> like;
  for (const Product& product : products())
    if (key.size() >= 3 && keyOf(product.name).find(key) != std::string::npos)
      like.push_back(&product);
  return like;
}

Device resolveDevice(std::string_view name) {
  const auto [plain, features] = splitFeatures(name);
  std::optional<Device> device = findDevice(plain);
  if (const Product* rented = device ? nullptr : findProduct(plain))
    throw Error(formatted("{} has no AMD GPU: it has {}NVIDIA {}{}", rented->name,
                          rented->gpuCount == 0 ? "" : formatted("{} ", rented->gpuCount),
                          rented->gpuModel, rented->gpuCount == 1 ? " GPU" : " GPUs"));
  if (!device)
    throw Error("Unknown GPU device type");
  std::vector<const Setting*> given;
  const std::vector<std::string_view> parts = split(features, ':');
  for (size_t index = 1; index < parts.size(); ++index)
    applyFeature(parts[index], device->target, given);
  return *device;
}

std::vector<std::string_view> deviceNames() {
  std::vector<std::string_view> names;
  auto add = [&](std::string_view first, std::string_view others) {
    std::vector<std::string_view> all = split(others, ',');
    all.insert(all.begin(), first);
    for (const std::string_view name : all)
      if (std::ranges::none_of(names, [&](auto known) { return sameName(known, name); }))
        names.push_back(name);
  };
  for (const Processor& processor : processors())
    add(processor.name, processor.aliases);
  for (const Chip& chip : kChips)
    add(chip.name, chip.aliases);
  for (const Product& product : products())
    if (!product.processor.empty())
      add(product.name, "");
  return names;
}

std::vector<std::string> otherNamesOf(const Processor& processor) {
  std::vector<std::string> names;
  auto add = [&](std::string_view list) {
    for (const std::string_view given : split(list, ',')) {
      std::string name(given);
      std::ranges::transform(name, name.begin(), lowered);
      if (name != processor.name && std::ranges::count(names, name) == 0)
        names.push_back(name);
    }
  };
  add(processor.aliases);
  for (const Chip& chip : kChips) {
    if (chip.processor == processor.name) {
      add(chip.name);
      add(chip.aliases);
    }
  }
  for (const Product& product : products())
    if (product.processor == processor.name && kindOf(product) == ProductKind::CodeName)
      add(product.name);
  return names;
}

// AMDGPUUsage, "Target ID" and "Generic Processor Versioning". So far every processor joined its
// generic target in version 1.
std::optional<std::string> obstacleTo(const Target& code, const Target& device,
                                      unsigned genericVersion) {
  if (code.processor != device.processor && code.processor->name != device.processor->genericTarget)
    return otherProcessor(*code.processor, *device.processor);
  if (code.processor->isGeneric() && genericVersion < 1)
    return formatted("the code is version {} of {}, and {} needs version 1 or later",
                     genericVersion, code.processor->name, device.processor->name);
  if (auto reason = clash("XNACK", code.xnack, device.xnack))
    return reason;
  return clash("SRAM ECC", code.sramecc, device.sramecc);
}

bool runsOn(const Target& code, const Target& device) { return !obstacleTo(code, device); }

} // namespace gcnregs
