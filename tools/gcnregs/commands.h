#pragma once

#include "command_line.h"

namespace gcnregs::tool {

std::span<const Subcommand> subcommands();

// Each command is defined in the file of its name, such as check.cpp for `checkCommand`.
std::unique_ptr<Command> checkCommand();
std::unique_ptr<Command> reportCommand();
std::unique_ptr<Command> annotateCommand();
std::unique_ptr<Command> diffCommand();
std::unique_ptr<Command> serverCommand();
std::unique_ptr<Command> occupancyCommand();
std::unique_ptr<Command> compatCommand();
std::unique_ptr<Command> generateCommand();
std::unique_ptr<Command> infoCommand();
std::unique_ptr<Command> limitsCommand();
std::unique_ptr<Command> listCommand();
std::unique_ptr<Command> explainCommand();

} // namespace gcnregs::tool
