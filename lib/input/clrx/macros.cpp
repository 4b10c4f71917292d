// Parses the parameters and arguments of CLRX macros, and substitutes the arguments into a body.
// Arguments are bound by position, and substitution replaces each `\name` as plain text.

#include "input/clrx/macros.h"

#include "gcnregs/error.h"
#include "support/format.h"

namespace gcnregs::input::clrx {

std::string takeArgument(Cursor& cursor) {
  constexpr llvm::StringRef kOperators = "+-*/%<>=!&|^~?:()[]@";
  if (cursor.rest().starts_with("\""))
    return cursor.expectString();
  std::string text;
  do {
    text += cursor.takeBytes(std::min(cursor.rest().find_first_of(", \t"), cursor.rest().size()));
  } while (!cursor.atEnd() && !cursor.touches(",") &&
           (kOperators.contains(text.back()) || kOperators.contains(cursor.rest().front())));
  return text;
}

std::vector<Macro::Parameter> Macro::parseParameters(Cursor& cursor) {
  std::vector<Parameter> parameters;
  for (cursor.take(","); !cursor.atEnd(); cursor.take(",")) {
    Parameter& parameter = parameters.emplace_back(Parameter{cursor.expectName().str()});
    while (cursor.take(":")) {
      const llvm::StringRef kind = cursor.expectName();
      if (kind != "req" && kind != "vararg")
        throw Error(formatted("a parameter is req or vararg, and not '{}'", kind.str()));
      (kind == "req" ? parameter.isRequired : parameter.takesRest) = true;
    }
    if (cursor.take("="))
      parameter.fallback = takeArgument(cursor);
  }
  return parameters;
}

Substitutions Macro::bind(Cursor& cursor, Symbols& symbols) const {
  Substitutions substitutions;
  for (const Parameter& parameter : parameters) {
    std::string text;
    if (cursor.take("\\%"))
      text = std::to_string(symbols.takeNumber(cursor));
    else
      text = parameter.takesRest ? cursor.takeBytes(cursor.rest().size()).rtrim().str()
                                 : takeArgument(cursor);
    cursor.take(",");
    if (text.empty() && parameter.isRequired)
      throw Error(formatted("the macro '{}' needs a value for '{}'", name, parameter.name));
    substitutions[parameter.name] = text.empty() ? parameter.fallback : text;
  }
  if (!cursor.atEnd())
    throw Error(formatted("the macro '{}' gets more arguments than it takes", name));
  return substitutions;
}

std::string substitute(llvm::StringRef text, const Substitutions& substitutions) {
  std::string result;
  while (text.contains('\\')) {
    auto [before, rest] = text.split('\\');
    const llvm::StringRef name = rest.starts_with("@") ? "@" : rest.take_while(isWordCharacter);
    const auto found = substitutions.find(name);
    result += before;
    if (found != substitutions.end()) {
      result += found->second;
      rest = rest.substr(name.size());
    } else if (!rest.consume_front("()")) {
      result += '\\';
    }
    text = rest;
  }
  return result.append(text);
}

} // namespace gcnregs::input::clrx
