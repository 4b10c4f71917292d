#pragma once

#include "input/clrx/sources.h"
#include "input/clrx/symbols.h"

#include <span>

namespace gcnregs::input::clrx {

/// The text that stands for each `\name`.
using Substitutions = llvm::StringMap<std::string>;

struct Macro {
  struct Parameter {
    std::string name;
    std::string fallback = {};
    bool isRequired = false;
    bool takesRest = false;
  };

  /// Reads what follows the name in `.macro`.
  static std::vector<Parameter> parseParameters(Cursor& cursor);
  /// Reads the arguments of a call. Throws `Error` if they do not fit.
  Substitutions bind(Cursor& cursor, Symbols& symbols) const;

  std::string name;
  std::vector<Parameter> parameters;
  std::vector<Statement> body;
};

/// An argument ends at a comma, or at a blank that has no operator beside it.
std::string takeArgument(Cursor& cursor);

std::string substitute(llvm::StringRef text, const Substitutions& substitutions);

} // namespace gcnregs::input::clrx
