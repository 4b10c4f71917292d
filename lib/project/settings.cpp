// Parses the values that flags and config files share, and merges one layer of options over
// another. A layer counts as setting an option if its value differs from that of a default
// `Options`.

#include "project/settings.h"

#include "gcnregs/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gcnregs::project {

Definition parseDefinition(llvm::StringRef text) {
  const auto [name, number] = text.split('=');
  Definition definition{name.str()};
  if (name.empty())
    throw Error("a symbol is defined as NAME=VALUE, not '" + text.str() + "'");
  if (text.contains('=') && number.getAsInteger(0, definition.value))
    definition.text = number;
  return definition;
}

std::vector<unsigned> parseWorkgroupSize(llvm::StringRef text) {
  std::vector<unsigned> sizes;
  for (const llvm::StringRef part : llvm::split(text, ',')) {
    std::uint16_t size = 0;
    if (part.trim().getAsInteger(10, size) || size == 0 || text.count(',') > 2)
      throw Error("a workgroup size is X, X,Y or X,Y,Z, each from 1 to 65535, not '" + text.str() +
                  "'");
    sizes.push_back(size);
  }
  return sizes;
}

unsigned checkedWaveSize(unsigned size) {
  if (size != 32 && size != 64)
    throw Error("the wave size is 32 or 64");
  return size;
}

Syntax parseSyntax(llvm::StringRef name) {
  if (name != "llvm" && name != "clrx")
    throw Error("the syntax is llvm or clrx, not '" + name.str() + "'");
  return name == "clrx" ? Syntax::Clrx : Syntax::Llvm;
}

Author parseAuthor(llvm::StringRef name) {
  if (name == "auto")
    return Author::Guessed;
  if (name != "hand" && name != "compiler")
    throw Error("code is written by hand, compiler or auto, not '" + name.str() + "'");
  return name == "hand" ? Author::Hand : Author::Compiler;
}

void overlay(Options& options, const Options& upper) {
  auto replace = [&](auto member) {
    if (upper.*member != Options().*member)
      options.*member = upper.*member;
  };
  replace(&Options::devices);
  replace(&Options::fallbackDevices);
  replace(&Options::requiredFeatures);
  replace(&Options::syntax);
  replace(&Options::waveSize);
  replace(&Options::workgroupSize);
  replace(&Options::kernelPattern);
  replace(&Options::measureLiveness);
  replace(&Options::maxExpandedBytes);
  replace(&Options::maxStatements);
  replace(&Options::maxNesting);
  replace(&Options::preprocessor);
  replace(&Options::launchLdsBytes);
  replace(&Options::unsavedFiles);
  replace(&Options::author);
  replace(&Options::baseline);
  replace(&Options::warningsFail);
  replace(&Options::ldsEffort);

  // A launch setting for every kernel replaces what the lower layers set for particular kernels.
  for (KernelLaunch& lower : options.launches) {
    if (upper.launchLdsBytes)
      lower.launch.ldsBytes.reset();
    if (!upper.workgroupSize.empty())
      lower.launch.workgroupSize.clear();
  }
  llvm::append_range(options.launches, upper.launches);
  options.includeDirectories.insert(options.includeDirectories.begin(),
                                    upper.includeDirectories.begin(),
                                    upper.includeDirectories.end());
  for (const Definition& definition : upper.definitions) {
    std::erase_if(options.definitions,
                  [&](const Definition& lower) { return lower.name == definition.name; });
    options.definitions.push_back(definition);
  }
  for (const auto& [rule, level] : upper.levels)
    if (Level& lower = options.levels[rule]; level != Level::On || lower == Level::Off)
      lower = level;
  // A limit for every kernel replaces the same limit in the budgets of the lower layers.
  for (const Budget& budget : upper.budgets)
    for (const BudgetLimit& limit : kBudgetLimits)
      if (budget.kernelPattern.empty() && budget.targets.empty() && budget.*limit.member)
        for (Budget& lower : options.budgets)
          (lower.*limit.member).reset();
  llvm::append_range(options.budgets, upper.budgets);
  llvm::append_range(options.ignores, upper.ignores);
}

} // namespace gcnregs::project
