// Translates the device codes of formats from before code object v3 into targets. The codes of
// Catalyst and AMDCL2 are looked up in tables, and an ISA version is turned into a processor name.

#include "device/legacy.h"

#include "device/support.h"
#include "support/format.h"

#include <array>

namespace gcnregs {
namespace {

struct CodeRow {
  unsigned code;
  std::string_view devices;
};

// The codes in both tables were collected by the CLRX project.
constexpr auto kCatalystMachines = std::to_array<CodeRow>({
    {0x3fd, "tahiti"},  {0x3fe, "pitcairn"}, {0x3ff, "verde"},   {0x402, "oland"},
    {0x403, "bonaire"}, {0x404, "spectre"},  {0x405, "spooky"},  {0x406, "kalindi"},
    {0x407, "hainan"},  {0x408, "hawaii"},   {0x409, "iceland"}, {0x40a, "tonga"},
    {0x40b, "mullins"}, {0x40c, "fiji"},     {0x40d, "carrizo"}, {0x40e, "ellesmere"},
    {0x40f, "baffin"},  {0x411, "dummy"},    {0x412, "gfx804"},
});

constexpr auto kAmdcl2Codes = std::to_array<CodeRow>({
    {1, "gfx700"},
    {2, "gfx700"},
    {3, "gfx703"},
    {4, "gfx703"},
    {6, "gfx704"},
    {7, "gfx701"},
    {8, "gfx802"},
    {9, "gfx802"},
    {12, "gfx803,gfx801"},
    {13, "gfx803,gfx801"},
    {14, "gfx803,gfx801,gfx810"},
    {15, "gfx803,gfx801,gfx810"},
    {16, "gfx803,gfx801,gfx810"},
    {17, "gfx803,gfx810,gfx900"},
    {18, "gfx803"},
    {19, "gfx803,gfx900"},
    {20, "gfx803,gfx900"},
    {21, "gfx803,gfx900"},
    {23, "gfx900"},
    {24, "gfx902"},
    {25, "gfx902"},
    {26, "gfx904"},
    {27, "gfx904"},
    {28, "gfx906"},
    {29, "gfx906"},
});

// The targets have XNACK off, because these drivers reserve no SGPRs for XNACK_MASK. According to
// AMDGPUUsage, an object from the Finalizer states XNACK in a flag, and these drivers leave that
// flag clear.
std::vector<Target> targetsOf(std::span<const CodeRow> rows, unsigned code) {
  std::vector<Target> targets;
  if (const auto row = std::ranges::find(rows, code, &CodeRow::code); row != rows.end())
    for (const std::string_view name : split(row->devices, ','))
      targets.push_back(resolveDevice(name).target);
  for (Target& target : targets)
    if (target.processor->xnack == Support::Selectable)
      target.xnack = Setting::Off;
  return targets;
}

} // namespace

// AMDGPUUsage, "AMDGPU Code Object V2 Supported Processors and Fixed Target Feature Settings".
std::optional<Target> targetOfIsaVersion(unsigned major, unsigned minor, unsigned stepping) {
  const std::string name = formatted("gfx{}{}{:x}", major, minor, stepping);
  const std::optional<Device> device = findDevice(name == "gfx800" ? "iceland" : name);
  if (!device || minor > 9 || stepping > 15)
    return std::nullopt;
  Target target = device->target;
  if (target.processor->xnack == Support::Selectable && target.xnack == Setting::Any)
    target.xnack = major == 8 ? Setting::On : Setting::Off;
  if (target.processor->sramecc == Support::Selectable)
    target.sramecc = Setting::Off;
  return target;
}

std::optional<Target> targetOfCatalystMachine(unsigned machine) {
  const std::vector<Target> targets = targetsOf(kCatalystMachines, machine);
  return targets.empty() ? std::nullopt : std::optional(targets.front());
}

std::vector<Target> targetsOfAmdcl2Code(unsigned code) { return targetsOf(kAmdcl2Codes, code); }

} // namespace gcnregs
