// Finds the AMD GPUs of the host by reading the nodes of the KFD topology in sysfs. If
// HSA_OVERRIDE_GFX_VERSION is set, its version replaces a node's own, as it does in ROCm.
//
// The files are those of node_show in Linux's drivers/gpu/drm/amd/amdkfd/kfd_topology.c: a name and
// a decimal number on each line. CPUs are nodes too.

#include "gcnregs/device/native.h"

#include "device/override.h"
#include "device/support.h"
#include "gcnregs/error.h"
#include "support/format.h"

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

namespace gcnregs {
namespace {

constexpr std::uint64_t kSramEccIsOn = 0x04000000; // HSA_CAP_SRAM_EDCSUPPORTED

using Properties = std::map<std::string, std::uint64_t>;

/// Reads a node's properties. The result is empty for a GPU that a container may not use, because
/// its file cannot be read.
Properties readProperties(const std::filesystem::path& path) {
  Properties properties;
  std::ifstream file(path);
  std::string key;
  for (std::uint64_t value = 0; file >> key >> value;)
    properties[key] = value;
  return properties;
}

/// The version that the environment puts in place of a node's own, as
/// `topology_sysfs_get_node_props` of ROCm's libhsakmt reads it.
std::optional<std::uint64_t> overriddenVersion(const std::string& nodeNumber) {
  for (const std::string& name :
       {formatted("{}_{}", kOverrideVariable, nodeNumber), std::string(kOverrideVariable)}) {
    const char* value = std::getenv(name.c_str());
    if (value == nullptr || *value == '\0')
      continue;
    const std::vector<std::string_view> parts = split(value, '.');
    std::uint64_t version = 0;
    for (const std::string_view part : parts) {
      unsigned number = 100;
      if (parts.size() == 3 &&
          std::from_chars(part.begin(), part.end(), number).ptr == part.end() && number < 100)
        version = (version * 100) + number;
      else
        throw Error(
            formatted("{} is '{}', but ROCm takes three numbers, such as 10.3.0", name, value));
    }
    return version;
  }
  return std::nullopt;
}

Target targetOf(Properties& node, const std::string& number) {
  const std::optional<std::uint64_t> overridden = overriddenVersion(number);
  const std::uint64_t version = overridden.value_or(node["gfx_target_version"]); // 90010 is gfx90a.
  if (version == 0)
    throw Error("this kernel does not say which AMD GPU the machine has; name the device");
  const std::string name =
      formatted("gfx{}{}{:x}", version / 10000, version / 100 % 100, version % 100);
  Target target{findProcessor(name)};
  if (target.processor == nullptr)
    throw Error(formatted(
        "{} {}, which this version of gcnregs does not know",
        overridden ? formatted("{} names", kOverrideVariable) : "this machine has a", name));
  // XNACK is left as "any", since each process chooses its own setting.
  if (target.processor->sramecc == Support::Selectable && node.contains("capability"))
    target.sramecc = (node["capability"] & kSramEccIsOn) != 0 ? Setting::On : Setting::Off;
  return target;
}

} // namespace

std::vector<Target> nativeGpus(const std::string& sysfs) {
  const std::filesystem::path nodes = sysfs + "/class/kfd/kfd/topology/nodes";
  std::map<std::pair<size_t, std::string>, Target> byNumber;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(nodes, absent)) {
    Properties node = readProperties(entry.path() / "properties");
    if (const std::string number = entry.path().filename();
        node["simd_count"] != 0 || node["gfx_target_version"] != 0)
      byNumber[{number.size(), number}] = targetOf(node, number);
  }
  if (byNumber.empty())
    throw Error(formatted("no AMD GPU was found on this machine ({} lists none); name a device",
                          nodes.string()));
  std::vector<Target> gpus;
  gpus.reserve(byNumber.size());
  for (const auto& [number, target] : byNumber)
    gpus.push_back(target);
  return gpus;
}

} // namespace gcnregs
