#pragma once

#include "command_line.h"
#include "gcnregs/device.h"
#include "output/device/record.h"

namespace gcnregs::tool {

/// The arguments and the output that `info`, `limits` and `occupancy` share.
class Query {
public:
  using Subject = std::variant<Device, Architecture>;

  /// Declares the shared arguments. `takesSeveral` allows more than one name.
  void declare(Arguments& arguments, bool takesSeveral = false);

  /// Returns the device or the architecture of this name. A name that fits both, such as gfx906,
  /// means the device unless `--arch` is given.
  [[nodiscard]] Subject subject(const std::string& name) const;
  [[nodiscard]] bool wantsText() const { return field.empty() && format == "text"; }
  void print(const output::Record& record) const;
  /// Prints the records as a JSON list under `key`. With `--field`, prints one line for each.
  void print(std::string_view key, std::span<const output::Record> records) const;

  std::vector<std::string> names;

private:
  bool isArchitecture = false;
  std::string format;
  std::string field;
};

} // namespace gcnregs::tool
