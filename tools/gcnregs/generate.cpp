// Writes the man page and the shell completions. Both are made from the arguments that the commands
// declare, so they always match the program.

#include "commands.h"
#include "gcnregs/device.h"
#include "rules/registry.h"
#include "support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

namespace gcnregs::tool {
namespace {

std::string escapedForRoff(llvm::StringRef text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped.append(c == '-' || c == '\\' ? "\\" : "").push_back(c == '\n' ? ' ' : c);
  return escaped;
}

void writeManPage(llvm::raw_ostream& out) {
  auto item = [&](const std::string& term, llvm::StringRef text) {
    out << ".TP\n.B " << escapedForRoff(term) << '\n' << escapedForRoff(text) << '\n';
  };
  out << ".TH GCNREGS 1 \"\" \"gcnregs " GCNREGS_VERSION "\"\n"
         ".SH NAME\ngcnregs \\- check and annotate the registers of AMD GPU kernels\n"
         ".SH SYNOPSIS\n.B gcnregs\n.I COMMAND ARGUMENT...\n.SH COMMANDS\n";
  for (const Subcommand& subcommand : subcommands()) {
    out << ".SS " << subcommand.name << '\n' << escapedForRoff(subcommand.summary) << ".\n";
    for (const auto& [names, label, help] : parametersOf(subcommand))
      item(llvm::join(llvm::split(names, ','), ", ") + " " + label, help);
  }
  out << ".SH RULES\n";
  for (const rules::Rule& rule : rules::allRules())
    item(std::string(rule.name), rules::summaryOf(rule));
  out << ".SH EXIT STATUS\n";
  item("0", "No error was found.");
  item("1", "An error was found, or a warning under --werror. For diff, a kernel got worse. For "
            "compat, some or all of the code does not load.");
  item("2", "An input could not be checked, or the command line is wrong.");
  out << ".SH ENVIRONMENT\n";
  item("GCNREGS_DEVICE", "The device to assemble a source for, if neither --device, the source nor "
                         "the config names a device.");
  item("NO_COLOR", "Turns colour off.");
  out << ".SH FILES\n";
  item(".gcnregs.yaml",
       "The config. Each input uses the nearest config, in its own folder or in a folder above.");
  item("share/doc/gcnregs", "The manual, under the prefix where gcnregs is installed.");
}

/// Returns the completions for a value with this label, joined by spaces. The result is empty if
/// the value has no fixed set of choices.
std::string wordsFor(llvm::StringRef label) {
  std::vector<std::string> words;
  if (label == "NAME") {
    words.emplace_back("native");
    for (const auto& names : {deviceNames(), architectureNames()})
      for (llvm::StringRef name : names) {
        name.consume_front("Radeon ");
        name.consume_front("Instinct ");
        words.push_back(llvm::join(llvm::split(name.lower(), ' '), "-"));
      }
  } else if (label == "RULE") {
    for (const rules::Rule& rule : rules::allRules())
      words.emplace_back(rule.name);
  } else if (label == "FEATURE") {
    for (const Feature& feature : features())
      words.emplace_back(feature.name);
  } else if (label.contains('|')) {
    llvm::append_range(words, llvm::split(label, '|'));
  }
  return llvm::join(words, " ");
}

/// Writes a shell function that bash and zsh share. The function takes the subcommand, the previous
/// word and the current word. It sets `choices`, and sets `files` if file names are valid too.
void writeChooser(llvm::raw_ostream& out) {
  out << "_gcnregs_choose() {\n  local devices='" << wordsFor("NAME") << "'\n"
      << "  choices='' files=''\n  case \"$1 $2 $3\" in\n";
  std::string commands;
  for (const Subcommand& subcommand : subcommands()) {
    auto answer = [](const std::string& label) {
      const std::string words = label == "NAME" ? "$devices" : wordsFor(label);
      return words.empty() ? "files=1" : formatted("choices=\"{}\"", words);
    };
    std::string flags = "--help";
    std::string positional;
    for (const auto& [names, label, help] : parametersOf(subcommand)) {
      if (!names.starts_with('-')) {
        positional += answer(label.empty() ? names : label) + " ";
        continue;
      }
      for (const llvm::StringRef name : llvm::split(names, ',')) {
        flags.append(" ").append(name);
        if (!label.empty())
          out << formatted("  '{} {} '*) {} ;;\n", subcommand.name, name.str(), answer(label));
      }
    }
    out << formatted("  '{0} '*' -'*) choices='{1}' ;;\n  '{0} '*) {2};;\n", subcommand.name, flags,
                     positional);
    commands.append(subcommand.name).append(" ");
  }
  out << "  *) choices='" << commands << "--help --version' ;;\n  esac\n}\n\n";
}

constexpr std::string_view kBash = R"(_gcnregs() {
  local choices files command='' word=${COMP_WORDS[COMP_CWORD]}
  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  _gcnregs_choose "$command" "${COMP_WORDS[COMP_CWORD - 1]}" "$word"
  mapfile -t COMPREPLY < <(compgen ${files:+-f} -W "$choices" -- "$word")
}
complete -o filenames -F _gcnregs gcnregs
)";

constexpr std::string_view kZsh = R"(local choices files command=''
((CURRENT == 2)) || command=$words[2]
_gcnregs_choose "$command" "$words[CURRENT - 1]" "$words[CURRENT]"
compadd -M 'm:{A-Z}={a-z}' -- ${=choices}
[[ -z $files ]] || _files
)";

class Generate : public Command {
public:
  void declare(Arguments& arguments) override {
    arguments.choice("WHAT", what, {"man", "bash", "zsh"},
                     "What to print: the man page, or the completion script for a shell");
    arguments.require("WHAT");
  }

  ExitCode run() override {
    if (what == "man") {
      writeManPage(llvm::outs());
      return ExitCode::Success;
    }
    llvm::outs() << (what == "zsh" ? "#compdef gcnregs\n\n" : "");
    writeChooser(llvm::outs());
    llvm::outs() << (what == "zsh" ? kZsh : kBash);
    return ExitCode::Success;
  }

private:
  std::string what;
};

} // namespace

std::unique_ptr<Command> generateCommand() { return std::make_unique<Generate>(); }

} // namespace gcnregs::tool
