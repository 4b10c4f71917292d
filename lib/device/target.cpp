#include "gcnregs/device/target.h"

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

/// Applies "xnack-" or the like. `given` holds the features seen so far.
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

bool agree(Setting left, Setting right) {
  return left == Setting::Any || right == Setting::Any || left == right;
}

} // namespace

std::string Target::id() const {
  return formatted("{}{}{}", processor->name, suffix("sramecc", sramecc), suffix("xnack", xnack));
}

std::optional<Device> findDevice(std::string_view name) {
  for (const Chip& chip : kChips)
    if (sameName(chip.name, name) || listsName(chip.aliases, name))
      return deviceOf(chip);
  for (const Processor& processor : processors())
    if (sameName(processor.name, name) || listsName(processor.aliases, name))
      return deviceOf(processor);
  return std::nullopt;
}

Device resolveDevice(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, ':');
  std::optional<Device> device = parts.empty() ? std::nullopt : findDevice(parts.front());
  if (!device)
    throw Error("Unknown GPU device type");
  std::vector<const Setting*> given;
  for (const std::string_view feature : std::span(parts).subspan(1))
    applyFeature(feature, device->target, given);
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
  return names;
}

bool runsOn(const Target& code, const Target& device) {
  return (code.processor == device.processor ||
          code.processor->name == device.processor->genericTarget) &&
         agree(code.xnack, device.xnack) && agree(code.sramecc, device.sramecc);
}

} // namespace gcnregs
