#pragma once

#include <stdexcept>

namespace gcnregs {

/// The exception for a name, an option or an input that cannot be used. The text of `what()` is
/// meant to be shown to the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace gcnregs
