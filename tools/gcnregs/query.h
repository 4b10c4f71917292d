#pragma once

#include "command_line.h"
#include "gcnregs/device.h"
#include "output/device/record.h"

namespace gcnregs::tool {

/// What the commands that answer questions about devices share.
class Query {
public:
  using Subject = std::variant<Device, Architecture>;

  /// `takesSeveral` allows more than one name.
  void declare(Arguments& arguments, bool takesSeveral = false);

  /// A name that is both, such as gfx906, is the device unless `--arch` is given.
  [[nodiscard]] Subject subject(const std::string& name) const;
  [[nodiscard]] bool wantsText() const { return field.empty() && format == "text"; }
  void print(const output::Record& record) const;
  /// As a list under `key`, or a line each.
  void print(std::string_view key, std::span<const output::Record> records) const;

  std::vector<std::string> names;

private:
  bool isArchitecture = false;
  std::string format;
  std::string field;
};

} // namespace gcnregs::tool
