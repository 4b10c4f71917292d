// Holds the call into fmt's formatter on behalf of `formatted`, so that the formatter is compiled
// here and not in every file that formats a string.

#include "support/format.h"

namespace gcnregs {

std::string formatArguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

} // namespace gcnregs
