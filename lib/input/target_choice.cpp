// Combines the devices that the user named with the targets that an input states. For a source, the
// user's device wins. For a binary, the first candidate that runs on a named device is chosen. If
// no device settles the choice, the first candidate is assumed, provided that all candidates have
// the same architecture.

#include "input/target_choice.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gcnregs::input {

std::optional<Target> TargetRequest::combinedWith(const std::optional<Target>& stated) const {
  if (!device)
    return stated ? stated : fallback;
  Target target = *device;
  if (stated && target.xnack == Setting::Any && target.processor->xnack == Support::Selectable)
    target.xnack = stated->xnack;
  if (stated && target.sramecc == Setting::Any && target.processor->sramecc == Support::Selectable)
    target.sramecc = stated->sramecc;
  return target;
}

TargetChoice chooseTarget(std::span<const Target> candidates, const Options& options) {
  const std::vector<Target>& named =
      options.devices.empty() ? options.fallbackDevices : options.devices;
  if (candidates.empty()) {
    if (named.empty())
      throw Error("the file does not say which device it is for: pass --device NAME");
    Target target = named.front();
    // The drivers that wrote such files never turned XNACK on.
    if (target.processor->xnack == Support::Selectable && target.xnack == Setting::Any)
      target.xnack = Setting::Off;
    return {target};
  }

  for (const Target& candidate : candidates)
    if (std::ranges::any_of(named, [&](const Target& device) { return runsOn(candidate, device); }))
      return {candidate};
  const Target& first = candidates.front();
  if (!options.devices.empty() || candidates.size() == 1)
    return {first, options.devices.empty()};

  std::vector<std::string_view> names;
  for (const Target& candidate : candidates)
    names.push_back(candidate.processor->name);
  const std::string doubt = formatted("it may be for {}", fmt::join(names, " or "));
  for (const Target& candidate : candidates)
    if (candidate.processor->architecture != first.processor->architecture)
      throw Error(doubt + ": pass --device NAME");
  return {first, true,
          formatted("{}; it is analysed for {}, as {}", doubt,
                    nameOf(first.processor->architecture), first.processor->name)};
}

} // namespace gcnregs::input
