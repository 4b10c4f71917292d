#include "query.h"

#include "support/format.h"
#include "support/text.h"

#include <fmt/ranges.h>

namespace gcnregs::tool {
namespace {

std::string_view withoutFeatures(std::string_view name) { return name.substr(0, name.find(':')); }

[[noreturn]] void failUnknown(std::string_view name, std::span<const std::string_view> known) {
  const std::string_view nearest = nearestName(name, known);
  const bool meansArchitecture =
      std::ranges::none_of(known, [](auto other) { return !findArchitecture(other); }) ||
      (!name.empty() && !findDevice(nearest));
  const std::string_view problem =
      meansArchitecture ? "Unknown GPU architecture" : "Unknown GPU device type";
  if (name.empty())
    throw Error(formatted("{}: the name is empty; 'gcnregs list' shows the known ones", problem));
  throw Error(formatted("{} '{}'; the nearest known name is '{}'", problem, name, nearest));
}

} // namespace

Device deviceNamed(const std::string& name) {
  if (findDevice(withoutFeatures(name)))
    return resolveDevice(name);
  if (const std::optional<Architecture> architecture = findArchitecture(name)) {
    std::vector<std::string_view> members;
    for (const Processor* member : processorsOf(*architecture))
      members.push_back(member->name);
    throw Error(formatted("'{}' is an architecture; name one of its processors: {}", name,
                          fmt::join(members, ", ")));
  }
  failUnknown(withoutFeatures(name), deviceNames());
}

void Query::declare(Arguments& arguments) {
  arguments.text("NAME", "", name, "A device or an architecture, in any letter case");
  arguments.require("NAME");
  arguments.flag("--arch", isArchitecture, "Take the name for an architecture");
  arguments.choice("--format", format, {"text", "json"}, "The form of the output");
  arguments.text("--field", "KEY", field, "Print only this value, for $(...)");
}

std::variant<Device, Architecture> Query::subject() const {
  if (!isArchitecture && findDevice(withoutFeatures(name)))
    return resolveDevice(name);
  if (const std::optional<Architecture> architecture = findArchitecture(name))
    return *architecture;
  std::vector<std::string_view> known = isArchitecture ? decltype(known)() : deviceNames();
  std::ranges::copy(architectureNames(), std::back_inserter(known));
  failUnknown(withoutFeatures(name), known);
}

void Query::print(const output::Record& record) const {
  if (!field.empty())
    llvm::outs() << output::bareValue(output::valueOf(record, field)) << '\n';
  else if (format == "json")
    output::writeJson(llvm::outs(), record);
  else
    output::writeText(llvm::outs(), record);
}

} // namespace gcnregs::tool
