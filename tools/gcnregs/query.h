#pragma once

// What the commands that answer questions about devices share.

#include "command_line.h"
#include "gcnregs/device.h"
#include "output/record.h"

#include <variant>

namespace gcnregs::tool {

/// As `resolveDevice`, but the error gives the nearest known name.
Device deviceNamed(const std::string& name);

class Query {
public:
  void declare(Arguments& arguments);

  /// A name that is both, such as gfx906, is the device unless `--arch` is given.
  [[nodiscard]] std::variant<Device, Architecture> subject() const;

  void print(const output::Record& record) const;

private:
  std::string name;
  bool isArchitecture = false;
  std::string format;
  std::string field;
};

} // namespace gcnregs::tool
