#include "command_line.h"

#include "gcnregs/error.h"
#include "support/text.h"

#include <CLI/CLI.hpp>

namespace gcnregs::tool {

void Arguments::flag(const std::string& names, bool& value, const std::string& help) {
  parameters.push_back({names, "", help});
  app.add_flag(names, value, help);
}

void Arguments::text(const std::string& names, const std::string& label, std::string& value,
                     const std::string& help) {
  parameters.push_back({names, label, help});
  app.add_option(names, value, help)->type_name(label);
}

void Arguments::optionalText(const std::string& names, const std::string& label,
                             std::optional<std::string>& value, const std::string& help) {
  parameters.push_back({names, "", help});
  app.add_option_function<std::string>(
         names, [&value](const std::string& given) { value = given; }, help)
      ->type_name("[" + label + "]")
      ->expected(0, 1);
}

void Arguments::list(const std::string& names, const std::string& label,
                     std::vector<std::string>& values, const std::string& help) {
  parameters.push_back({names, label, help});
  // "-I a b" leaves b to the positional arguments, and "[x]" is a name rather than a list.
  const bool isPositional = !names.starts_with('-');
  app.add_option(names, values, help)->type_name(label)->allow_extra_args(isPositional);
}

void Arguments::number(const std::string& names, std::optional<unsigned>& value,
                       const std::string& help, unsigned least) {
  parameters.push_back({names, "N", help});
  constexpr unsigned kMost = 1U << 30;
  app.add_option_function<unsigned>(
         names, [&value](unsigned given) { value = given; }, help)
      ->type_name("N")
      ->check(CLI::Range(least, kMost).description(""))
      ->transform([](std::string text) { // CLI11 would read 0100 as octal.
        return text.starts_with("0x")
                   ? text
                   : text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
      });
}

void Arguments::choice(const std::string& names, std::string& value,
                       const std::vector<std::string>& choices, const std::string& help) {
  parameters.push_back({names, CLI::detail::join(choices, "|"), help});
  value = choices.front();
  app.add_option(names, value, help)
      ->type_name(CLI::detail::join(choices, "|"))
      ->check(CLI::IsMember(choices).description(""));
}

void Arguments::require(const std::string& name) { app.get_option(name)->required(); }

std::vector<Parameter> parametersOf(const Subcommand& subcommand) {
  CLI::App app;
  Arguments arguments(app);
  subcommand.create()->declare(arguments);
  return arguments.parameters;
}

ExitCode dispatch(std::span<const Subcommand> subcommands, int argc, char** argv) {
  CLI::App app("Finds faults in AMD GPU kernels, and explains their use of registers.", "gcnregs");
  app.set_version_flag("--version", "gcnregs " GCNREGS_VERSION);
  app.require_subcommand(1);
  app.footer(
      "Exit status: 0 for no error, 1 if an error was found, 2 if an input could not be checked.");

  const std::string first = argc > 1 ? argv[1] : "--help";
  std::unique_ptr<Command> command;
  std::vector<std::string_view> names;
  for (const Subcommand& subcommand : subcommands) {
    names.emplace_back(subcommand.name);
    Arguments arguments(*app.add_subcommand(subcommand.name, subcommand.summary));
    if (first == subcommand.name) {
      command = subcommand.create();
      command->declare(arguments);
    }
  }
  if (!command && !first.starts_with('-'))
    throw Error("unknown command '" + first + "'; the nearest is '" +
                std::string(nearestName(first, names)) + "', and --help lists them all");
  if (argc < 2) {
    std::cerr << app.help();
    return ExitCode::NotChecked;
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::Success;
  } catch (const CLI::ParseError& error) {
    throw Error(std::string(error.what()) + "; see 'gcnregs " + (command ? first + " " : "") +
                "--help'");
  }
  if (!command)
    throw Error("the command must come first; see 'gcnregs --help'");
  return command->run();
}

} // namespace gcnregs::tool
