#include "input/module.h"

namespace gcnregs::input {

Location codeLocation(const Code& code, Offset offset) {
  Location location;
  if (const Function* function = code.functionAt(offset)) {
    location.symbol = function->name;
    location.offset = offset - function->start;
  }
  return location;
}

} // namespace gcnregs::input
