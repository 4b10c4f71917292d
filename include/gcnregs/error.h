#pragma once

#include <stdexcept>

namespace gcnregs {

/// A name or an input that cannot be used. `what()` is written for the user.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace gcnregs
