#include "input/target_choice.h"

#include "gcnregs/error.h"
#include "support/format.h"

#include <fmt/ranges.h>

namespace gcnregs::input {

TargetChoice chooseTarget(std::span<const Target> candidates, const Options& options) {
  const std::optional<Target>& named = options.device ? options.device : options.fallbackDevice;
  if (candidates.empty()) {
    if (!named)
      throw Error("the file does not say which device it is for: pass --device NAME");
    Target target = *named;
    // The drivers that wrote such files never turned XNACK on.
    if (target.processor->xnack == Support::Selectable && target.xnack == Setting::Any)
      target.xnack = Setting::Off;
    return {target};
  }

  for (const Target& candidate : candidates)
    if (named && runsOn(candidate, *named))
      return {candidate};
  const Target& first = candidates.front();
  if (options.device || candidates.size() == 1)
    return {first, !options.device};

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
