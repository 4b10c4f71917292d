#pragma once

// A thin wrapper around CLI11, whose header takes too long to compile to be included in every
// command's file.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace gcnregs::tool {

enum class ExitCode : unsigned char { Success, Findings, NotChecked };

/// An argument, as the man page and the shell completions describe it.
struct Parameter {
  std::string names;
  std::string label; ///< Names the value, as in FILE or text|json. It is empty for a switch.
  std::string help;
};

/// Declares a subcommand's arguments. `names` is "-d,--device", or "PATH" for a positional one.
/// The variables must live until the subcommand has run.
class Arguments {
public:
  explicit Arguments(CLI::App& app) : app(app) {}

  void flag(const std::string& names, bool& value, const std::string& help);
  void text(const std::string& names, const std::string& label, std::string& value,
            const std::string& help);
  /// Declares an option whose value may be left out.
  void optionalText(const std::string& names, const std::string& label,
                    std::optional<std::string>& value, const std::string& help);
  /// Declares an argument that may be given several times.
  void list(const std::string& names, const std::string& label, std::vector<std::string>& values,
            const std::string& help);
  void number(const std::string& names, std::optional<unsigned>& value, const std::string& help,
              unsigned least = 0);
  /// Declares an argument that takes one of `choices`. The first choice is the default.
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help);
  void require(const std::string& name);

  std::vector<Parameter> parameters;

private:
  CLI::App& app;
};

class Command {
public:
  virtual ~Command() = default;
  virtual void declare(Arguments& arguments) = 0;
  /// Runs the command. Throws `Error` for a problem that the user has to correct.
  virtual ExitCode run() = 0;
};

struct Subcommand {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*create)();
};

std::vector<Parameter> parametersOf(const Subcommand& subcommand);

/// Parses the command line, and runs the subcommand that it names.
ExitCode dispatch(std::span<const Subcommand> subcommands, int argc, char** argv);

} // namespace gcnregs::tool
