#include "query.h"

#include "project/device_names.h"

namespace gcnregs::tool {

void Query::declare(Arguments& arguments, bool takesSeveral) {
  const std::string help = "A device, a product, a cloud instance, an architecture, or 'native' "
                           "for the GPUs of this machine";
  if (takesSeveral)
    arguments.list("NAME", "", names, help);
  else
    arguments.text("NAME", "", names.emplace_back(), help);
  arguments.require("NAME");
  arguments.flag("--arch", isArchitecture,
                 "Read NAME as an architecture, even if a device has the same name");
  arguments.choice("--format", format, {"text", "json"}, "The output format (default: text)");
  arguments.text("--field", "KEY", field,
                 "Print only the value of this JSON key, for use in a script");
}

Query::Subject Query::subject(const std::string& name) const {
  if (!isArchitecture && (project::namesDevice(name) || project::isNative(name)))
    return project::deviceNamed(name);
  if (const std::optional<Architecture> architecture = findArchitecture(name))
    return *architecture;
  project::failUnknown(name, isArchitecture);
}

void Query::print(const output::Record& record) const {
  if (!field.empty())
    llvm::outs() << output::bareValue(output::valueOf(record, field)) << '\n';
  else if (format == "json")
    output::writeJson(llvm::outs(), record);
  else
    output::writeText(llvm::outs(), record);
}

void Query::print(std::string_view key, std::span<const output::Record> records) const {
  if (field.empty())
    return output::writeJson(llvm::outs(), key, records);
  for (const output::Record& record : records)
    print(record);
}

} // namespace gcnregs::tool
